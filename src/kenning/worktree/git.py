"""What Kenning asks of git: which files there are, and what commits hold. Paths come and go as ids."""

import os
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property, partial
from typing import IO, NamedTuple

from kenning.model.errors import BadRequest, BadWorkspace, Refused
from kenning.model.ids import file_id, file_ids, folders, is_inside, name_of, spellings
from kenning.model.scope import Omission, matches_file
from kenning.worktree.git_filters import IndexEntry, checked_out, is_pointer, read_index
from kenning.worktree.git_folder import common_dir, shallow_commits
from kenning.worktree.git_program import Process, program, running
from kenning.worktree.location import Location, locate
from kenning.worktree.reading import read_file

_LONGEST_REVISION = 1024
"""A branch's name has to fit in a path."""
STAGED = ":0"
"""Stands for a revision, and means what git would commit now."""
_SUBMODULE = "160000"
_CHUNK = 1 << 20
_CONVERTING = ("filter", "ident", "working-tree-encoding")


class RevisionPath(NamedTuple):
    """A path at a revision."""

    revision: str
    path: str


class RepositoryAt(NamedTuple):
    """One of a workspace's repositories, at the commit that a revision means in it."""

    folder: str
    """With its last `/`. The workspace's own has none."""
    git: "Git"
    commit: str
    is_pinned: bool = False
    """Whether the repository around it chose that commit, as for a submodule."""


class Git:
    """One workspace's repository, if it has one. `Repositories` stands in for it where there are more."""

    def __init__(self, location: Location, outermost: str | None = None, entered: Collection[str] = ()) -> None:
        """No program in `outermost` is run. `entered` are the folders of inner repositories that others answer for."""
        self._outermost, self._entered = outermost or location.top, entered
        self._root, self._top, self._prefix = location.root, location.top, location.prefix
        self._location, self._git_dir = location, location.git_dir
        self._is_converted: dict[str, bool] = {}
        self.inner_folders: Collection[str] = ()
        """Those of the repositories inside that it answers for as well, each with its last `/`."""

    @property
    def is_usable(self) -> bool:
        """Whether there is a repository and a git to run. If not, no revision names a commit, and all else fails."""
        return self._git_dir is not None and program(self._outermost) is not None

    @cached_property
    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        return shallow_commits(common_dir(self._git_dir)) if self._git_dir else frozenset()

    @cached_property
    def is_partial(self) -> bool:
        """Whether it was cloned with a filter, so that old blobs or trees may be missing."""
        return bool(self._answer("config", "--get-regexp", r"^(extensions\.partialclone|remote\..*\.promisor)$"))

    def started(self, *words: str, settings: Mapping[str, str] | None = None) -> AbstractContextManager[Process]:
        """Start a command, so that other work can go on until `finish`."""
        if self._git_dir is None:
            raise BadRequest(f"{self._root} is not in a git work tree, so it has no revisions")
        return running(program(self._outermost), self._root, self._top, self._git_dir, words, settings or {})

    def finish(self, process: Process) -> bytes:
        """The output of a started command."""
        output, complaint = process.communicate()
        if process.returncode:
            said = complaint.decode(errors="replace").strip()
            raise BadWorkspace(f"git cannot read {self._root}: {said}; `git status` and `git fsck` say more")
        return output

    def run(self, *words: str, settings: Mapping[str, str] | None = None) -> bytes:
        """The output of a command. It must be one that reads no file of the work tree, or filters would run."""
        with self.started(*words, settings=settings) as process:
            return self.finish(process)

    def commit(self, revision: str) -> str | None:
        """The commit that a revision names, if it names one."""
        if not revision.isprintable() or len(revision) > _LONGEST_REVISION or not self.is_usable:
            return None
        output = self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        return output.strip() if output.strip().isalnum() else None

    def head(self) -> str | None:
        """The revision that is checked out."""
        return self.commit("HEAD")

    def repositories(self, revision: str) -> list[RepositoryAt]:
        """Those that a revision has. Git's own commands are for them, and give paths from their folders."""
        return [RepositoryAt("", self, revision)]

    def repository_of(self, path: str, revision: str) -> RepositoryAt | None:
        """The one that answers for a path at a revision."""
        return RepositoryAt("", self, revision)

    def maker_of(self, commit: str) -> RepositoryAt:
        """The one in which a commit that is known to exist was made."""
        return RepositoryAt("", self, commit)

    def revision_of(self, repositories: Sequence[RepositoryAt]) -> str:
        """The revision that means these commits."""
        return repositories[0].commit

    def is_versioned(self, path: str) -> bool:
        """Whether a file in scope that a revision lacks is new, rather than out of git's reach."""
        return True

    def message(self, commit: str) -> str:
        """All that a commit's author wrote."""
        output = self.maker_of(commit).git.run(
            "rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%B", commit, "--"
        )
        return output.decode(errors="replace").partition("\n")[2]

    def pins(self, revision: str, folders: Iterable[str]) -> dict[str, str]:
        """The commit that a revision, or `STAGED`, records for each of some folders that is a submodule in it."""
        listing = ("ls-files", "-zs") if revision == STAGED else ("ls-tree", "-z", revision)
        listed = self._names(*listing, "--", *_pathspecs(folder[:-1] for folder in folders))
        entries = (entry.partition("\t") for entry in listed if entry.startswith(_SUBMODULE))
        return {file_id(name) + "/": max(about.split(), key=len) for about, _, name in entries}

    def existing(self, revision: str) -> str:
        """The commit that a revision names. Raises an error with advice if it names none."""
        if commit := self.commit(revision):
            return commit
        if self.run("rev-parse", "--is-shallow-repository").strip() == b"true":  # It fails if there is no git to ask.
            advice = "this clone is shallow, and `git fetch --unshallow` gets the rest"
        elif ".." in revision:
            advice = "name one and not a range, such as the one that `git merge-base` gives"
        else:
            advice = "`git log` lists them" if self.commit("HEAD") else "its branch has no commits yet"
        raise BadRequest(f"{revision[:100]!r} is not a commit of this repository; {advice}")

    def tree(self, revision: str, *paths: str) -> dict[str, str]:
        """The blob of each regular file in a revision, or of those among `paths`.

        What a sparse checkout leaves out is no part of the workspace, and so it is in no revision either.
        """
        listed = self._names("ls-tree", "-rz", self.existing(revision), "--", *_pathspecs(paths))
        entries = (entry.partition("\t") for entry in listed)
        blobs = {name: about.split()[2] for about, _, name in entries if about.startswith("100") and is_inside(name)}
        return {path: blobs[name] for path, name in file_ids(blobs.keys() - self.not_checked_out()).items()}

    def commits_touching(self, path: str, limit: int) -> list[str]:
        """The latest commits that changed a path, newest first."""
        if self.commit("HEAD") is None or not is_inside(path):
            return []
        return self.run("rev-list", f"--max-count={limit}", "HEAD", "--", *_pathspecs([path])).decode().split()

    def contents(
        self, places: Iterable[RevisionPath], limit: int | None = None
    ) -> dict[RevisionPath, bytes | Omission]:
        """What paths held at revisions, as a checkout would have it, where this clone has that.

        No filter is run. So where git stores what one made, such as an LFS pointer, the content is the work tree's if
        that is known to be unchanged. Otherwise it is git's if that can be read, or else `FILTERED`.
        """
        names = {place: f"{place.revision}:{self._prefix}{place.path}" for place in places}
        blobs = self.blobs(names.values(), limit)
        found = {place: blobs[name] for place, name in names.items() if name in blobs}
        converted = self.converted({place.path for place in found})
        stored = {place: blob for place, blob in found.items() if place.path in converted or is_pointer(blob)}
        indexed = self._indexed({place.path for place in stored})
        contents: dict[RevisionPath, bytes | Omission] = dict(found)
        for place, blob in stored.items():
            real = checked_out(self._location, place.path, blob, indexed.get(place.path))
            contents[place] = real[: limit + 1] if limit and isinstance(real, bytes) else real
        return contents

    def contents_at(self, revision: str, paths: Iterable[str], limit: int | None = None) -> dict[str, bytes | Omission]:
        """`contents`, for paths that one revision is known to have."""
        commit = self.existing(revision)
        places = [RevisionPath(commit, path) for path in sorted(paths)]
        found = self.contents(places, limit)
        if missing := [place.path for place in places if place not in found]:
            raise Refused(f"this clone lacks {missing[0]} as it was at {revision}; fetch that revision in full")
        return {place.path: content for place, content in found.items()}

    def blobs(self, wanted: Iterable[str], limit: int | None = None) -> dict[str, bytes]:
        """The content of each blob that this clone has. A blob is named by its hash, or as `revision:path`.

        A content is cut one byte past `limit`, which shows that it is too large and keeps it out of memory.
        """
        found: dict[str, bytes] = {}
        pending = deque((name, spelt) for name in sorted(set(wanted)) for spelt in spellings(name))
        while pending:  # Git gives up at a blob that a partial clone lacks, and is then started anew for the rest.
            with suppress(EOFError, BrokenPipeError), self.started("cat-file", "--batch") as process:
                while pending:
                    name, spelt = pending.popleft()
                    if "\n" in spelt and "\0" not in spelt:  # A request is a line.
                        spelt = self._answer("rev-parse", "--verify", "--end-of-options", spelt).strip()
                    if name not in found and (content := _blob(process, spelt, limit)) is not None:
                        found[name] = content
        return found

    def changed_since(self, revision: str) -> set[str]:
        """The tracked paths whose content or mode differs from a revision's, and each changed submodule not entered."""
        drivers = self._answer("config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")[:-1]
        settings = dict.fromkeys(drivers, "") | {"core.autocrlf": "input"}
        # Git would look into a submodule under that one's own settings, so it is only asked for the commit.
        options = ("--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
        compare = partial(self._names, "diff", "--relative", *options, settings=settings)
        changed = set(map(file_id, compare(self.existing(revision), "--")))
        converted = self.converted(changed)
        for place, content in self.contents(RevisionPath(revision, path) for path in converted).items():
            if content == read_file(self._root, name_of(place.path), 2**62)[0]:  # Git's filter did not run.
                changed.remove(place.path)
        links = (entry.partition("\t")[2] for entry in self._names("ls-files", "-zs") if entry.startswith(_SUBMODULE))
        unentered = (name for name in links if file_id(name) + "/" not in self._entered)
        changed.update(map(file_id, filter(self._is_dirty_submodule, unentered)))
        return {path for path in changed if path + "/" not in self._entered}

    def whole(self) -> "Git":
        """That of git's whole work tree, of which a project in a subfolder is a part."""
        return Git(self._location._replace(root=self._top, prefix=""))

    def tracked(self) -> set[str]:
        """The paths in git's index."""
        return set(map(file_id, self._names("ls-files", "-z")))

    def untracked(self) -> set[str]:
        """The paths that git neither tracks nor ignores."""
        return set(map(file_id, self._names("ls-files", "-z", "--others", "--exclude-standard")))

    def ignored(self) -> list[str]:
        """The untracked paths that git ignores. A folder that has only such paths stands for them, and ends in `/`."""
        return sorted(map(file_id, self._names("ls-files", "-zoi", "--exclude-standard", "--directory")))

    def ignored_among(self, paths: Iterable[str]) -> list[str]:
        """Those of some files that git ignores."""
        return list(map(file_id, self._names("ls-files", "-zoi", "--exclude-standard", "--", *_pathspecs(paths))))

    def work_trees(self) -> list[str]:
        """The folders of all the repository's work trees."""
        listed = self._names("worktree", "list", "--porcelain", "-z") if self._git_dir else []
        return [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]

    def untracked_in(self, folder: str) -> list[str]:
        """The paths in a folder that git does not track, ignored or not."""
        return sorted(map(file_id, self._names("ls-files", "-zo", "--", *spellings(folder))))

    def not_checked_out(self) -> set[str]:
        """The names of the tracked files that a sparse checkout leaves out."""
        if not os.path.exists(f"{self._git_dir}/info/sparse-checkout") or not self.is_usable:
            return set()
        skipped = (entry[2:] for entry in self._names("ls-files", "-zt") if entry.startswith("S "))
        return {name for name in skipped if not os.path.lexists(os.path.join(self._root, name))}

    def converted(self, paths: set[str]) -> set[str]:
        """Those of some paths whose content git changes on its way in or out, by more than its line ends."""
        if unasked := paths - self._is_converted.keys():
            with self.started("check-attr", "-z", "--stdin", *_CONVERTING) as process:
                output = process.communicate(b"".join(os.fsencode(name) + b"\0" for name in _pathspecs(unasked)))[0]
            fields = os.fsdecode(output).split("\0")
            pairs = zip(fields[::3], fields[2::3], strict=False)
            converted = {file_id(name) for name, value in pairs if value not in ("unspecified", "unset")}
            self._is_converted |= {path: path in converted for path in unasked}
        return set(filter(self._is_converted.__getitem__, paths))

    def was_converted(self, revision: str, path: str) -> bool:
        """Whether a revision's own `.gitattributes` files have a path `converted`. Only a recent git can be asked."""
        from kenning.parse.attributes import stated
        from kenning.text.decoding import text_of

        whole = self._prefix + path
        names = {folder: f"{revision}:{folder}.gitattributes" for folder in sorted({"", *folders(whole)})}
        blobs = self.blobs(names.values())
        values = {
            attribute: value
            for folder, name in names.items()
            for attribute in _CONVERTING
            for pattern, value in stated(text_of(blobs.get(name, b"")), attribute)
            if matches_file(pattern, whole.removeprefix(folder))
        }
        return any(values.values())

    def _indexed(self, paths: set[str]) -> dict[str, IndexEntry]:
        return read_index(os.fsdecode(self.run("ls-files", "-zs", "--debug"))) if paths else {}

    def _is_dirty_submodule(self, name: str) -> bool:
        folder = os.path.normpath(os.path.join(self._root, name))
        if not is_inside(name) or not os.path.isdir(folder):
            return False
        inner = locate(folder)
        if inner.root != folder or not inner.git_dir:  # It is not checked out, or is a link.
            return False
        git = Git(inner, self._outermost)
        return bool(git.untracked() or git.changed_since("HEAD"))

    def _names(self, *words: str, settings: Mapping[str, str] | None = None) -> list[str]:
        return os.fsdecode(self.run(*words, settings=settings)).split("\0")[:-1]

    def _answer(self, *words: str) -> str:
        """The output of a command whose failure is an answer too, the empty one."""
        with self.started(*words) as process:
            output = process.communicate()[0]
        return "" if process.returncode else os.fsdecode(output)


def _pathspecs(paths: Iterable[str]) -> list[str]:
    return [name for path in paths for name in spellings(path)]


def _blob(process: Process, name: str, limit: int | None) -> bytes | None:
    """Ask `cat-file --batch` for one object. Raises `EOFError` if it has ended."""
    assert process.stdin and process.stdout
    if "\n" in name or "\0" in name:
        return None
    process.stdin.write(os.fsencode(name) + b"\n")
    process.stdin.flush()
    if not (header := process.stdout.readline().split()):
        raise EOFError
    if not header[-1].isdigit():
        return None
    size = int(header[-1])
    content = _exactly(process.stdout, size if limit is None else min(size, limit + 1))
    for left in range(size + 1 - len(content), 0, -_CHUNK):  # A line feed follows the content.
        _exactly(process.stdout, min(left, _CHUNK))
    return content if header[1] == b"blob" else None


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
