"""Writes the files of knowledge. Each write is whole or absent, and none follows a link out of the workspace."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, BadWorkspace, OutOfScope
from kenning.model.ids import path_id
from kenning.model.notes import Confirmation, Note
from kenning.model.scope import CONFIG, Omission
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.knowledge.records import read_record, write_confirmation, write_record
from kenning.parse.sniff import sniff
from kenning.text.decoding import decode
from kenning.worktree.files import resolved


class KnowledgeFiles:
    """The work tree's notes and records, for writing. It writes only what can be read back, and lists its paths."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.touched: list[str] = []
        self.pruned: list[str] = []

    def create(self, path: str, text: str) -> None:
        """Write a new note. Its name may not be another's in any letter case, as many disks could not hold both."""
        with self._locked(path) as file:
            folder, name = os.path.split(file)
            for other in map(path_id, os.listdir(folder) if os.path.isdir(folder) else ()):
                if other.casefold() == path_id(name).casefold():
                    taken = f"{path.rpartition('/')[0]}/{other}"
                    raise BadRequest(f"{taken} exists already; change it, or pick another name")
            self._check(path, text)
            self._put(path, text.encode())

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """Change a note as it is on disk now, in its own encoding."""
        with self._locked(path) as file:
            with open(file, "rb") as opened:
                old = opened.read()
            decoded = decode(old)
            if decoded is None:
                raise BadRequest(f"{path} is not text")
            text = change(decoded.text)
            self._check(path, text)
            try:
                new = decoded.encode(text)
            except UnicodeEncodeError:
                new = text.encode()  # Its old encoding cannot hold the new text.
            if new != old:
                self._put(path, new)

    def record(self, place: Place, fields: Mapping[str, str]) -> None:
        """Write a link or a distinction."""
        self._put_record(place, *write_record(place, fields))

    def confirm(self, confirmation: Confirmation, replacing: Iterable[Confirmation] = (), folder: str = "") -> None:
        """Write a confirmation, here or in an inner repository, and delete those that it takes the place of."""
        path, text = write_confirmation(confirmation)
        self._put_record(Place.CONFIRMATION, folder + path, text)
        self.prune(old for old in replacing if old.path != folder + path)

    def prune(self, confirmations: Iterable[Confirmation]) -> None:
        """Delete confirmations that are of no more use."""
        for confirmation in confirmations:
            self.remove(confirmation.path)
            self.touched.remove(confirmation.path)
            self.pruned.append(confirmation.path)

    def readable(self, path: str, text: str) -> Note:
        """The note that a text would declare. It refuses one that could not be read back."""
        self._check_size(path, len(text.encode(errors="replace")))
        try:
            if "\0" in text:
                raise Malformed(text.count("\n", 0, text.index("\0")) + 1, "a NUL character")
            text.encode()
            return read_note(path, lay_out(text, with_relations=place_of(path) is Place.NOTE))
        except (Malformed, UnicodeEncodeError) as error:
            raise _unreadable(path, error) from error

    def remove(self, path: str) -> None:
        """Delete a file. The journal keeps its text."""
        with self._locked(path):
            self._put(path, None)

    def _put_record(self, place: Place, path: str, text: str) -> None:
        with self._locked(path):
            read_record(place, text)
            self._put(path, text.encode())

    def _check(self, path: str, text: str) -> None:
        if sniff(path, text) is Omission.SECRET:
            raise OutOfScope(f"{path} would hold a private key, so it is not written")
        self.readable(path, text)

    def _check_size(self, path: str, size: int) -> None:
        most = self._snapshot.scope.max_file_bytes
        if size > most:
            raise BadRequest(f"{path} would have more than {most} bytes; shorten it, or raise max_file_bytes")

    def _put(self, path: str, content: bytes | None) -> None:
        self._check_size(path, len(content or b""))
        with self._snapshot.transaction() as transaction:
            transaction.write(path, content)
        if path not in self.touched:
            self.touched.append(path)

    @contextmanager
    def _locked(self, path: str) -> Iterator[str]:
        """The journal's write lock also keeps two processes from changing one note at once."""
        if omission := self._snapshot.scope.omits(path):
            raise OutOfScope(f"{path} would be out of scope ({omission}); change {CONFIG}")
        try:
            with self._snapshot.transaction():
                yield resolved(self._snapshot.location.root, path)
        except OSError as error:
            raise BadWorkspace(f"cannot change {path}: {error.strerror}") from error
        except (Malformed, UnicodeEncodeError) as error:
            raise _unreadable(path, error) from error


def _unreadable(path: str, error: Exception) -> BadRequest:
    return BadRequest(f"{path} is not written, as it would not be readable: {error}")
