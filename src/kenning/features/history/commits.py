"""Reads git's history of paths, with as few processes as it can."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from kenning.model.errors import BadWorkspace, Refused
from kenning.model.ids import file_id, is_inside, name_of, spellings
from kenning.model.scope import Omission
from kenning.worktree.git import Git, RepositoryAt, RevisionPath

_READ_AHEAD = 24


class NotFetched(Refused):
    """A partial clone lacks something of the past. Kenning never fetches."""

    def __init__(self, what: str) -> None:
        super().__init__(f"this partial clone lacks {what}; `git fetch --refetch --no-filter` gets the rest")


class Commit(NamedTuple):
    """A commit that changed a path. Its `parents` are the nearest earlier ones that did."""

    id: str
    parents: list[str]
    time: int
    author: str
    subject: str


class Commits:
    """A workspace's commits. With a `depth`, it looks no further back than so many, which bounds a vain search."""

    def __init__(self, git: Git, depth: int | None, max_file_bytes: int) -> None:
        self.git = git
        self._max_file_bytes = max_file_bytes
        self._depth = depth
        self._horizons: dict[str, list[str]] = {}
        self._touching: dict[str, dict[str, Commit]] = {}
        self._blobs: dict[RevisionPath, bytes | Omission | None] = {}

    def last_touching(self, commit: str, path: str) -> Commit | None:
        """The latest commit that changed a path, at or before `commit`."""
        if known := self._touching.get(path, {}).get(commit):
            return known
        if not is_inside(name_of(path)) or not (own := self.git.repository_of(path, commit)):
            return None
        options = ("--parents", "--topo-order", "--encoding=UTF-8", "--format=%at%x00%an%x00%s")
        names = spellings(path.removeprefix(own.folder))
        output = _walk(own, "rev-list", *options, own.commit, *self._bounds(own), "--", *names)
        lines = output.decode(errors="replace").split("\n")
        found = [_commit(head, about) for head, about in zip(lines[::2], lines[1::2], strict=False)]
        self._touching[path] = {each.id: each for each in found}
        return found[0] if found else None

    def contents(self, commit: str, paths: Sequence[str]) -> dict[str, bytes | Omission]:
        """What some paths held at a commit. For one path, its next older versions are read in the same go."""
        names = {path: RevisionPath(commit, path) for path in paths if is_inside(name_of(path))}
        if not self._blobs.keys() >= {*names.values()}:
            order = list(self._touching.get(paths[0], ())) if len(paths) == 1 else []
            ahead = order[order.index(commit) :][:_READ_AHEAD] if commit in order else []
            wanted = [*names.values(), *(RevisionPath(each, paths[0]) for each in ahead)]
            self._blobs = {**dict.fromkeys(wanted), **self.git.contents(wanted, self._max_file_bytes)}
        return {path: content for path, name in names.items() if (content := self._blobs[name]) is not None}

    def unfetched(self, commit: str, paths: Sequence[str]) -> list[str]:
        """Those of some paths with no content that a commit has all the same."""
        if not paths or not self.git.is_partial:
            return []
        listed = set[str]()
        for own in self.git.repositories(commit):
            inside = (path.removeprefix(own.folder) for path in paths if path.startswith(own.folder))
            if names := [name for path in inside for name in spellings(path)]:
                listed.update(_paths(own, "ls-tree", "-rz", "--name-only", own.commit, "--", *names))
        return sorted(listed.intersection(paths))

    def changed(self, parent: str, commit: str) -> list[str]:
        """The paths that differ between two commits."""
        own = self.git.maker_of(commit)
        return _paths(own, "diff-tree", "-r", "--relative", "-z", "--name-only", "--no-renames", parent, commit)

    def _bounds(self, own: RepositoryAt) -> list[str]:
        if self._depth and own.folder not in self._horizons:
            oldest = own.git.run("rev-list", "--first-parent", f"--skip={self._depth}", "--max-count=1", own.commit)
            self._horizons[own.folder] = ["^" + each for each in oldest.decode().split()]
        return self._horizons.get(own.folder, [])


def _paths(own: RepositoryAt, *words: str) -> list[str]:
    return [own.folder + file_id(name) for name in os.fsdecode(_walk(own, *words)).split("\0")[:-1]]


def _walk(own: RepositoryAt, *words: str) -> bytes:
    """The output of a command that reads old trees."""
    try:
        return own.git.run(*words)
    except BadWorkspace:
        if own.git.is_partial:
            raise NotFetched("the folders of old commits") from None
        raise


def _commit(head: str, about: str) -> Commit:
    (_, commit, *parents), (time, author, subject) = head.split(), about.split("\0", 2)
    return Commit(commit, parents, int(time) if time.isdigit() else 0, author, subject)
