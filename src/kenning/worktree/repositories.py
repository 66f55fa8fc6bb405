"""Answers for several repositories as `Git` does for one, so that no feature needs to know how many there are."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from kenning.model.errors import BadRequest
from kenning.model.ids import folders
from kenning.model.scope import Omission
from kenning.worktree.git import Git, RepositoryAt, RevisionPath
from kenning.worktree.location import Location
from kenning.worktree.revisions import Revisions, joint


class Repositories(Git):
    """The workspace's own repository, if it has one, and those inside it. Paths are the workspace's."""

    def __init__(self, location: Location, inner: Mapping[str, Location], taken_back: Sequence[str]) -> None:
        """`inner` is by folder, and `taken_back` has the ignored files and folders that are read all the same."""
        super().__init__(location)
        places = {"": location, **inner} if location.git_dir else inner
        self._members = {
            folder: Git(
                places[folder], location.top, {each[len(folder) :] for each in inner if each.startswith(folder)}
            )
            for folder in sorted(places)
        }
        self.inner_folders, self._taken_back = sorted(inner), frozenset(taken_back)
        self._revisions = Revisions(self._members)

    @property
    def is_usable(self) -> bool:
        return any(git.is_usable for git in self._members.values())

    @cached_property
    def shallow_commits(self) -> frozenset[str]:
        return frozenset(commit for git in self._members.values() for commit in git.shallow_commits)

    @cached_property
    def is_partial(self) -> bool:
        return any(git.is_partial for git in self._members.values())

    def commit(self, revision: str) -> str | None:
        return self._revisions.resolved(revision)

    def head(self) -> str | None:
        """A submodule may have moved on from the commit that is recorded for it."""
        heads = {folder: commit for folder, git in self._members.items() if (commit := git.commit("HEAD"))}
        found = [RepositoryAt(folder, self._members[folder], commit) for folder, commit in heads.items()]
        every = joint(found)
        return joint(each for each in found if each.commit != self._revisions.pin(each.folder, every)) or None

    def existing(self, revision: str) -> str:
        if commit := self.commit(revision):
            return commit
        if "" in self._members or not self._members:
            return super().existing(revision)
        raise BadRequest(f"{revision[:100]!r} is not a commit of any repository in {self._root}; `git log` lists them")

    def repositories(self, revision: str) -> list[RepositoryAt]:
        return list(filter(None, (self._revisions.at(folder, revision) for folder in self._members)))

    def repository_of(self, path: str, revision: str) -> RepositoryAt | None:
        """Before a folder became a submodule, the repository around it may have had its files."""
        return next(filter(None, (self._revisions.at(folder, revision) for folder in self._around(path))), None)

    def maker_of(self, commit: str) -> RepositoryAt:
        return next(RepositoryAt(folder, git, commit) for folder, git in self._members.items() if git.commit(commit))

    def revision_of(self, repositories: Sequence[RepositoryAt]) -> str:
        return joint(repositories)

    def is_versioned(self, path: str) -> bool:
        nearest = (each for each in (path, *folders(path), "") if each in self._members or each in self._taken_back)
        return next(nearest, None) in self._members

    def tree(self, revision: str, *paths: str) -> dict[str, str]:
        self.existing(revision)
        blobs: dict[str, str] = {}
        for folder, git, commit, _ in self.repositories(revision):
            is_whole = not paths or folder.startswith(tuple(path.rstrip("/") + "/" for path in paths))
            inside = [] if is_whole else [path.removeprefix(folder) for path in paths if path.startswith(folder)]
            if is_whole or inside:
                blobs |= {folder + path: blob for path, blob in git.tree(commit, *inside).items()}
        return blobs

    def commits_touching(self, path: str, limit: int) -> list[str]:
        return [commit for _, git, (own,) in self._shares([path]) for commit in git.commits_touching(own, limit)]

    def contents(
        self, places: Iterable[RevisionPath], limit: int | None = None
    ) -> dict[RevisionPath, bytes | Omission]:
        asked: dict[Git, dict[RevisionPath, RevisionPath]] = {}
        for place in places:
            if own := self.repository_of(place.path, place.revision):
                asked.setdefault(own.git, {})[place] = RevisionPath(own.commit, place.path.removeprefix(own.folder))
        found: dict[RevisionPath, bytes | Omission] = {}
        for git, inner in asked.items():
            held = git.contents(inner.values(), limit)
            found |= {place: held[there] for place, there in inner.items() if there in held}
        return found

    def blobs(self, wanted: Iterable[str], limit: int | None = None) -> dict[str, bytes]:
        found, hashes = dict[str, bytes](), set[str]()
        for name in wanted:
            revision, colon, path = name.partition(":")
            if not colon:
                hashes.add(name)
                continue
            # As for git, a path is from the top of the outermost work tree, unless it starts with `./`.
            path = self._prefix + path[2:] if path.startswith("./") else path
            is_inside = path.startswith(self._prefix)
            if own := self.repository_of(path.removeprefix(self._prefix) if is_inside else "", revision):
                there = path.removeprefix(self._prefix + own.folder) if own.folder else path
                found |= dict(zip([name], own.git.blobs([f"{own.commit}:{there}"], limit).values(), strict=False))
        for git in self._members.values():
            found |= git.blobs(hashes - found.keys(), limit)
        return found

    def changed_since(self, revision: str) -> set[str]:
        self.existing(revision)
        commits = {each.git: each.commit for each in self.repositories(revision)}
        changed = self._gathered(lambda git: git.changed_since(commits[git]) if git in commits else git.tracked())
        return {path for path in changed if path + "/" not in self._members}

    def tracked(self) -> set[str]:
        return set(self._gathered(Git.tracked))

    def untracked(self) -> set[str]:
        """As `git status` does, it names a repository that is no submodule. No commit vouches for what that holds."""
        return set(self._gathered(Git.untracked))

    def ignored(self) -> list[str]:
        return sorted(path for path in self._gathered(Git.ignored) if path not in self._members)

    def ignored_among(self, paths: Iterable[str]) -> list[str]:
        return [folder + path for folder, git, own in self._shares(paths) for path in git.ignored_among(own)]

    def untracked_in(self, folder: str) -> list[str]:
        return [top + path for top, git, (own,) in self._shares([folder]) for path in git.untracked_in(own)]

    def not_checked_out(self) -> set[str]:
        return set(self._gathered(Git.not_checked_out))

    def converted(self, paths: set[str]) -> set[str]:
        return {folder + path for folder, git, own in self._shares(paths) for path in git.converted(set(own))}

    def was_converted(self, revision: str, path: str) -> bool:
        own = self.repository_of(path, revision)
        return own is not None and own.git.was_converted(own.commit, path.removeprefix(own.folder))

    def _around(self, path: str) -> list[str]:
        return [folder for folder in (*folders(path), "") if folder in self._members]

    def _gathered(self, ask: Callable[[Git], Iterable[str]]) -> Iterator[str]:
        return (folder + path for folder, git in self._members.items() for path in ask(git))

    def _shares(self, paths: Iterable[str]) -> Iterator[tuple[str, Git, list[str]]]:
        """Each repository that has any of some paths today, with those as it names them."""
        shares: dict[str, list[str]] = {}
        for path in paths:
            for folder in self._around(path)[:1]:
                shares.setdefault(folder, []).append(path.removeprefix(folder))
        return ((folder, self._members[folder], own) for folder, own in shares.items())
