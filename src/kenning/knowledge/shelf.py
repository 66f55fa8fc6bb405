"""Writes the files of knowledge. Each write is whole or absent, and none follows a link out of the workspace."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from kenning.model.errors import BadRequest, BadWorkspace, OutOfScope
from kenning.parse.decoding import decode
from kenning.parse.knowledge import Place
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.knowledge.records import write_record
from kenning.sync.catch_up import Store
from kenning.sync.files import resolved, write_whole


class Shelf:
    """The work tree's notes and records, for writing. It lists the paths that it has touched."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.touched: list[str] = []

    def create(self, path: str, text: str) -> None:
        """Write a new note."""
        _check(path, text)
        with self._locked(path) as file:
            if os.path.lexists(file):
                raise BadRequest(f"{path} exists already; change it with `kenning note edit`, or pick another name")
            self._put(path, file, text.encode())

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """Change a note as it is on disk now, in its own encoding."""
        with self._locked(path) as file:
            with open(file, "rb") as opened:
                decoded = decode(old := opened.read())
            if decoded is None:
                raise BadRequest(f"{path} is not text")
            _check(path, decoded.text)
            _check(path, text := change(decoded.text))
            try:
                new = decoded.encode(text)
            except UnicodeEncodeError:
                new = text.encode()  # Its old encoding cannot hold the new text.
            if new != old:
                self._put(path, file, new)

    def record(self, place: Place, fields: Mapping[str, str], watched: Mapping[str, str] | None = None) -> str:
        """Write a record, and return its path."""
        path, text = write_record(place, fields, watched)
        with self._locked(path) as file:
            self._put(path, file, text.encode())
        return path

    def remove(self, path: str) -> None:
        """Delete a file. The journal keeps its text."""
        with self._locked(path) as file, suppress(FileNotFoundError):
            self._put(path, file, None)

    def _put(self, path: str, file: str, content: bytes | None) -> None:
        self._store.journal.announce(self._store.location.tree, {path: content})
        if content is None:
            os.unlink(file)
        else:
            write_whole(file, content)

    @contextmanager
    def _locked(self, path: str) -> Iterator[str]:
        """The journal's write lock also keeps two processes from changing one note at once."""
        if omission := self._store.scope.omits(path):
            raise OutOfScope(f"{path} would be out of scope ({omission}); change .knowledge/config.toml")
        try:
            with self._store.journal.database.writing():
                yield resolved(self._store.location.root, path)
        except OSError as error:
            raise BadWorkspace(f"cannot write {path}: {error.strerror}") from error
        if path not in self.touched:
            self.touched.append(path)


def _check(path: str, text: str) -> None:
    try:
        text.encode()
        read_note(path, lay_out(text))
    except (Malformed, UnicodeEncodeError) as error:
        raise BadRequest(f"{path} would not be a readable note: {error}") from error
    if "\0" in text:
        raise BadRequest(f"{path} would not be a readable note: the text has a NUL character")
