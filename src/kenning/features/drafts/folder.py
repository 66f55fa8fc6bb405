"""`draft path`: a copy of the work tree with a draft applied, whose saves become the draft's changes.

A manifest holds the version and stamp of each file as it was put there. A file of the draft is always there as the
draft has it, so a save of it is simply its new content. Any other file is based on the version that was put.
"""

import json
import os
import re
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from kenning.features.drafts.copying import copy_link, original, put
from kenning.features.drafts.draft import Draft, spelt
from kenning.features.drafts.draftable import MAX_BYTES, check_content, check_path, check_size, size_of
from kenning.features.drafts.drafted import Drafted
from kenning.model.errors import BadRequest, BadWorkspace, KenningWarning, Refused, StoreError
from kenning.model.ids import is_inside, name_of, version_of
from kenning.model.scope import PATH_ONLY, Omission, matches
from kenning.sync.upkeep import DISCARDED
from kenning.worktree.files import on_disk, resolved, write_whole
from kenning.worktree.location import Location
from kenning.worktree.reading import read_file, trusted_stamp
from kenning.worktree.scan import scan

_LEFTOVERS = ("*~", ".*.sw?", ".#*", "\\#*#", "4913", ".DS_Store", "*.pyc", ".idea/", ".coverage")
"""What editors and tools leave behind."""
_FORMAT = 1


@dataclass(frozen=True)
class DraftFolder:
    """Where a writer's folder is."""

    path: str


class _Put(NamedTuple):
    version: str
    stamp: int
    cut: int


class Copy:
    """One writer's folder. Its user holds that writer's lock."""

    def __init__(self, location: Location, writer: str) -> None:
        self._root, self._writer = location.root, writer
        self.path = os.path.join(_home(location), _folder_name(writer))
        self._manifest = self.path + ".json"
        self._put: dict[str, _Put] = {}

    @property
    def exists(self) -> bool:
        """Whether it has been made, and is still there."""
        return os.path.exists(self._manifest) and os.path.isdir(self.path)

    def absorb(self, draft: Draft) -> None:
        """Take what has been saved, added or deleted into the draft."""
        self._put = self._read_manifest()
        listed = scan(Location(self.path, None, self._manifest, ""), ()).stamps
        saved, before = [], dict(self._put)
        for path in sorted(listed.keys() | before.keys()):
            if path in before and before[path].stamp == listed.get(path):
                continue
            stamp = self._stamp(path)  # Before reading, so that a save in between is seen next time.
            if isinstance(content := self._saved(draft, path), Omission):
                continue
            if not self._holds(path, content):
                saved.append(replace(self._drafted(draft, path), content=content))
            self._note(path, content, stamp, before[path].cut if path in before else draft.base_cut)
        draft.save(saved)
        if self._put != before:
            self._write_manifest()

    def follow(self, draft: Draft, paths: Iterable[str]) -> None:
        """Make some files, and all of the draft's, what the draft has or else the work tree."""
        before = dict(self._put)
        try:
            for path in sorted({*draft.files, *paths, *self._left_the_scope(draft)}):
                self._place(
                    draft, path, draft.files[path].content if path in draft.files else self._in_tree(draft, path)
                )
        except OSError as error:
            raise BadWorkspace(f"cannot write {error.filename}: {error.strerror}; delete {self.path}") from error
        except BadRequest as error:
            raise BadWorkspace(f"the draft is kept, but its folder lags: {error}; delete {self.path}") from error
        finally:
            if self._put != before:  # Else what has been put would be taken for a save.
                self._write_manifest()

    def refresh(self, draft: Draft) -> DraftFolder:
        """Make the folder, or bring all of it up to the present."""
        if not self.exists:
            self._delete()
            os.makedirs(self.path)
        draft.save([draft.carried(path) for path in draft.files])
        files = {file.path: file for file in draft.snapshot.files()}
        same = {path for path, each in self._put.items() if path in files and files[path].version == each.version}
        self.follow(draft, {*self._put, *(path for path, file in files.items() if file.entry)} - same)
        for path in (path for path, file in files.items() if file.omission is Omission.LINK):
            with suppress(OSError, BadRequest):  # It is there already.
                resolved(self.path, path)
                copy_link(self._root, name_of(path), self.path)
        self._write_manifest()
        return DraftFolder(self.path)

    def mark(self, is_discarded: bool) -> None:
        """Say whether the folder may be deleted to save space."""
        if is_discarded:
            write_whole(self.path + DISCARDED, b"")
        else:
            with suppress(FileNotFoundError):
                os.unlink(self.path + DISCARDED)

    def _left_the_scope(self, draft: Draft) -> list[str]:
        """The files that may no longer be read, less those that hold a save, which would be lost."""
        omitted = (file.path for file in draft.snapshot.files() if not file.entry and file.path in self._put)
        found = {path: on_disk(self.path, path) for path in omitted}
        return [path for path, content in found.items() if isinstance(content, bytes) and self._holds(path, content)]

    def _delete(self) -> None:
        """Remove the folder. The manifest goes first, so that what is missing is never taken for a deletion."""
        with suppress(FileNotFoundError):
            os.unlink(self._manifest)
        shutil.rmtree(self.path, ignore_errors=True)

    def _saved(self, draft: Draft, path: str) -> bytes | Omission | None:
        """What the folder holds at a path, unless a draft may not."""
        if path not in self._put and matches(_LEFTOVERS, path):
            return Omission.EXCLUDED
        known = draft.snapshot.file(path)
        try:
            if not (known and known.version):
                check_path(draft.snapshot, path)
        except (BadRequest, Refused):
            return Omission.EXCLUDED
        try:
            check_size(path, size_of(self.path, path))
            if isinstance(content := on_disk(self.path, path), bytes) and not self._holds(path, content):
                check_content(path, content)
        except Refused as error:
            warnings.warn(f"a save in {self.path} has not joined the draft: {error}", KenningWarning, 2)
            return Omission.EXCLUDED
        return content

    def _drafted(self, draft: Draft, path: str) -> Drafted:
        if path in draft.files:
            return draft.files[path]
        stated = draft.snapshot.scope.language(path)
        if path not in self._put:
            return Drafted(path, None, None, draft.base_cut, stated=stated)
        version, _, cut = self._put[path]
        base = draft.present(path)
        if base is None or version_of(base) != version:
            try:
                base = draft.snapshot.content(version)
            except Refused:
                base = b"\0"  # Its text is not kept. This base matches nothing, so the whole file is stale.
        return Drafted(path, base, base, cut, stated=stated)

    def _in_tree(self, draft: Draft, path: str) -> bytes | None:
        """It goes by the disk, which a commit has just changed."""
        known = draft.snapshot.file(path)
        if known.omission not in (None, *PATH_ONLY) if known else draft.snapshot.scope.omits(path):
            return None
        content = None if size_of(self._root, path) > MAX_BYTES else on_disk(self._root, path)
        return content if isinstance(content, bytes) else None

    def _place(self, draft: Draft, path: str, content: bytes | None) -> None:
        if self._holds(path, content):
            return
        above, _, name = path.rpartition("/")
        link = os.path.join(resolved(self.path, above) if above else self.path, name_of(name))
        if os.path.islink(link):
            os.unlink(link)
        file = resolved(self.path, path)
        if content is not None:
            put(file, content, original(self._root, path))
        elif os.path.lexists(file):
            os.unlink(file)
        self._note(path, content, 0, draft.base_cut)

    def _holds(self, path: str, content: bytes | None) -> bool:
        if content is None:
            return path not in self._put
        return path in self._put and self._put[path].version == version_of(content)

    def _stamp(self, path: str) -> int:
        try:
            return trusted_stamp(os.lstat(resolved(self.path, path)))
        except (OSError, BadRequest):
            return 0

    def _note(self, path: str, content: bytes | None, stamp: int, cut: int) -> None:
        if content is None:
            self._put.pop(path, None)
        else:
            self._put[path] = _Put(version_of(content), stamp, cut)

    def _read_manifest(self) -> dict[str, _Put]:
        try:
            manifest = json.loads(read_file(*os.path.split(self._manifest), MAX_BYTES * 10)[0])
            if manifest["format"] != _FORMAT:
                raise ValueError(manifest["format"])
            return {path: _Put(*each) for path, each in manifest["files"].items() if is_inside(path)}
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise StoreError(f"{self._manifest} cannot be read; save your edits elsewhere and delete it") from error

    def _write_manifest(self) -> None:
        manifest = {"format": _FORMAT, "writer": self._writer, "files": self._put}
        write_whole(self._manifest, json.dumps(manifest).encode())


def folder_writers(location: Location) -> Iterator[str]:
    """Those who have a folder. An older manifest names no writer, but a plain name can be read from its own."""
    for manifest in sorted(Path(_home(location)).glob("*.json")):
        with suppress(OSError, ValueError, AttributeError, BadRequest):
            stated = json.loads(read_file(_home(location), manifest.name, MAX_BYTES * 10)[0]).get("writer")
            writer = stated or manifest.stem.rpartition("-")[0]
            if _folder_name(writer) == manifest.stem:
                yield writer


def _home(location: Location) -> str:
    return os.path.join(location.store, "drafts", location.tree)


def _folder_name(writer: str) -> str:
    """The hash keeps `A` from `a` where the disk ignores case, and `con` from being a device on Windows."""
    name = spelt(writer)
    return f"{re.sub(r'%..|[^A-Za-z0-9-]', '_', name)}-{version_of(name.encode())[:8]}"
