"""The files that a run sees in the workspace's place: the work tree, with some replaced and some hidden."""

import os
import shutil
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from kenning.features.drafts.copying import copy_link, original, put
from kenning.features.drafts.draftable import HISTORIES
from kenning.features.impact import inherited_settings, installations
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import Refused
from kenning.model.ids import file_id, folders
from kenning.model.scope import Omission, Scope
from kenning.worktree.files import name_on_disk, resolved
from kenning.worktree.git import RevisionPath
from kenning.worktree.location import Location

_MAX_DEPTH = 200
"""Deeper folders are hidden from a run. No project has them, and walking them would exhaust Python's stack."""


@dataclass(frozen=True)
class Tree:
    """A state to run in. It needs no open store."""

    location: Location
    files: Mapping[str, bytes | None]
    """How it differs from the work tree."""
    hidden: frozenset[str]
    """Files and folders, by their names on disk."""
    dependencies: tuple[str, ...]
    """The folders of installed packages that hold nothing hidden or replaced."""
    foreign: tuple[str, ...]
    """The folders of another user or group. An overlay can add no file to one unless its layer has that folder too."""
    above: Mapping[str, bytes]
    """The settings that test runners take from the repository around the workspace, by their paths from it."""

    def lay_above(self, root: str) -> None:
        """Put the settings from above the workspace around a folder that stands for it."""
        for path, content in self.above.items():
            put(os.path.normpath(os.path.join(root, path)), content, None)

    def lay(self, layer: str) -> None:
        """Make the layer that goes over the work tree in an overlay. Its size is that of the difference."""
        os.makedirs(layer)
        self._write(layer)
        for folder in self.foreign:
            with suppress(FileExistsError, NotADirectoryError):
                os.mkdir(os.path.join(layer, folder))
        for whiteout in (os.path.join(layer, name) for name in sorted(self._absent())):
            with suppress(FileExistsError, NotADirectoryError):  # Something else in the layer covers it.
                os.makedirs(os.path.dirname(whiteout), exist_ok=True)
                os.mknod(whiteout, stat.S_IFCHR, 0)

    def copy(self, copy: str) -> None:
        """Make a copy of the whole state, but for its dependencies."""
        os.makedirs(copy)
        self._copy_folder("", copy, {*self._absent(), *self.dependencies, *map(self._on_disk, self.files)})
        self._write(copy)

    def _absent(self) -> set[str]:
        return {*self.hidden, *(self._on_disk(path) for path, content in self.files.items() if content is None)}

    def _on_disk(self, path: str) -> str:
        return name_on_disk(self.location.root, path)

    def _write(self, top: str) -> None:
        for path, content in self.files.items():
            name = self._on_disk(path)
            if content is None or not self.hidden.isdisjoint([name, *(each[:-1] for each in folders(name))]):
                continue
            resolved(top, path)  # It raises if a copied link is on the way.
            file, replaced = os.path.join(top, name), original(self.location.root, path)
            if os.path.isdir(file):
                shutil.rmtree(file)
            put(file, content, replaced)
            # An interpreter may trust cached bytecode whose source has the same size and the same whole second.
            later = max(time.time(), os.lstat(replaced).st_mtime + 1 if replaced else 0)
            os.utime(file, (later, later))

    def _copy_folder(self, folder: str, copy: str, skipped: set[str]) -> None:
        for entry in list(os.scandir(os.path.join(self.location.root, folder))):
            name = folder + entry.name
            if name in skipped:
                continue
            if entry.is_symlink():
                if not copy_link(self.location.root, name, copy):
                    os.symlink(os.path.realpath(entry.path), os.path.join(copy, name))
            elif entry.is_dir():
                os.mkdir(os.path.join(copy, name))
                self._copy_folder(name + "/", copy, skipped)
            elif entry.is_file():
                with suppress(FileNotFoundError, PermissionError):
                    shutil.copy2(entry.path, os.path.join(copy, name))


def tree_of(snapshot: Snapshot, more: Mapping[str, bytes | None] | None = None) -> Tree:
    """The state of any snapshot, with some more files replaced."""
    if os.name != "posix":
        raise Refused("running code needs Linux, or with --unconfined another Unix; on Windows, use WSL")
    files = {**_differences(snapshot), **(more or {})}
    known = {file.path: file.omission for file in snapshot.present().files()}
    survey = _Survey(snapshot.location, snapshot.scope, known)
    hidden = frozenset(survey.hidden_in("", is_dependency=False))
    touched = {folder for path in (*hidden, *files) for folder in folders(path)}
    dependencies = tuple(each for each in survey.dependencies if each + "/" not in touched)
    foreign = {each for folder in survey.foreign for each in folders(folder + "/.")}
    return Tree(snapshot.location, files, hidden, dependencies, tuple(sorted(foreign)), inherited_settings(snapshot))


def _differences(snapshot: Snapshot) -> dict[str, bytes | None]:
    """A file that is known by path only has no text in the journal, so it differs only where git can supply it."""
    if not snapshot.overlay:
        return {}
    now = {file.path: file for file in snapshot.present().files()}
    then = {file.path: file for file in snapshot.files()}
    files: dict[str, bytes | None] = {path: None for path, file in now.items() if file.entry and path not in then}
    differing = [file for path, file in then.items() if path not in now or now[path].git_blob != file.git_blob]
    files |= {file.path: snapshot.content(file.version) for file in differing if file.version}
    unread = [file.path for file in differing if file.entry and not file.version]
    if unread and snapshot.revision and snapshot.cut is None:
        found = snapshot.git.contents(RevisionPath(snapshot.revision, path) for path in unread)
        files |= {place.path: content if isinstance(content, bytes) else None for place, content in found.items()}
    return files


class _Survey:
    """Walks the whole work tree, since the files that git ignores, such as `.env`, are not in the index."""

    def __init__(self, location: Location, scope: Scope, known: Mapping[str, Omission | None]) -> None:
        self._location = location
        self._scope = scope
        self._known = known
        self._owner = os.getuid(), os.getgid()
        self.dependencies: list[str] = []
        self.foreign: list[str] = []

    def hidden_in(self, folder: str, is_dependency: bool) -> Iterator[str]:
        path = os.path.join(self._location.root, folder)
        try:
            status = os.stat(path)
            entries = {each.name: each for each in os.scandir(path)}
        except OSError:
            yield folder[:-1]
            return
        if folder.count("/") > _MAX_DEPTH:
            yield folder[:-1]
            return
        if folder and (status.st_uid, status.st_gid) != self._owner:
            self.foreign.append(folder[:-1])
        if folder and not is_dependency and installations.holds_packages(path, entries):
            self.dependencies.append(folder[:-1])
            if not self._scope.denies_any and not self._location.store.startswith(f"{self._location.root}/{folder}"):
                return
            is_dependency = True
        withheld = False
        for name, entry in entries.items():
            if name in HISTORIES or entry.path in (self._location.store, self._location.git_dir):
                yield folder + name
            elif entry.is_dir(follow_symlinks=False):
                if name != installations.BYTECODE or self._scope.denies_any:
                    yield from self.hidden_in(f"{folder}{name}/", is_dependency)
            elif self._is_withheld(file_id(folder + name), is_dependency):
                withheld = withheld or installations.has_bytecode(name)
                yield folder + name
        if withheld and installations.BYTECODE in entries:  # Bytecode holds a source's strings.
            yield folder + installations.BYTECODE

    def _is_withheld(self, path: str, is_dependency: bool) -> bool:
        """Installed packages bring certificates and sample keys that they need, so there only `deny` counts."""
        omission = self._known[path] if path in self._known else self._scope.omits(path)
        return omission is Omission.DENIED or (omission is Omission.SECRET and not is_dependency)
