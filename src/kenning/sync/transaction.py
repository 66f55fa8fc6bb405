"""The one way in which a feature writes, to the journal or to the work tree."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

from kenning.model.attribution import Attribution
from kenning.model.errors import BadWorkspace
from kenning.model.ids import version_of
from kenning.store.journal.journal import Journal, Record, file_record
from kenning.store.journal.pieces import pack
from kenning.worktree.files import name_on_disk, resolved, write_in_tree
from kenning.worktree.git import Git
from kenning.worktree.location import Location
from kenning.worktree.privacy import closed_folder_mode, unusual_mode


class Transaction:
    """Writes under one writer and reason. `Store.transaction` gives one, and holds the journal's lock meanwhile."""

    def __init__(self, location: Location, journal: Journal, git: Git, attribution: Attribution) -> None:
        self._location, self._journal, self._git, self._attribution = location, journal, git, attribution

    def keep(self, content: bytes, afresh: bool = False) -> str:
        """Store a content for records to point at, and return its version. `afresh` overwrites a damaged copy."""
        packed = pack(content)
        if afresh:
            self._journal.keep_afresh(packed)
        else:
            self._journal.keep([packed])
        return packed.version

    def record(self, records: Iterable[Record]) -> int:
        """Add records as one cut, and return it."""
        return self._journal.append(self._location.tree, self._git.head(), records, *self._attribution)

    def announce(self, files: Mapping[str, bytes | None]) -> None:
        """Have whichever process next sees some files hold these contents, or go, credit that to this writer."""
        self._journal.announce(self._location.tree, files, self._attribution)

    def write(self, path: str, content: bytes | None, mode: int | None = None, folder_mode: int | None = None) -> None:
        """Replace a file in one step, or with `None` delete it. The modes are for a new file and new folders."""
        self.announce({path: content})
        try:
            if content is not None:
                write_in_tree(self._location, path, content, mode, folder_mode)
                return
            with suppress(FileNotFoundError):
                os.unlink(resolved(self._location.root, path))
        except OSError as error:
            raise BadWorkspace(f"cannot write {path}: {error.strerror}") from error

    def keep_unrecorded(self, contents: Mapping[str, bytes | None]) -> None:
        """Record what is about to be overwritten, if the journal lacks it, as it does a picture or a generated file."""
        records = []
        for path, content in contents.items():
            recorded = next((version for _, version in self._journal.history(self._location.tree, path)), None)
            if content is not None and version_of(content) != recorded:
                records.append(self.file_record(path, content))
        if records:
            why = "kept before it is overwritten"
            self._journal.append(self._location.tree, self._git.head(), records, None, why)

    def file_record(self, path: str, content: bytes) -> Record:
        """Keep what a file of the work tree holds, and give the record that says so."""
        root = self._location.root
        name = name_on_disk(root, path)
        return file_record(path, self.keep(content), unusual_mode(root, name), closed_folder_mode(root, name))
