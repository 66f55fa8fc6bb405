"""Writes the files of knowledge. Each write is whole or absent, and none follows a link out of the workspace."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, BadWorkspace, OutOfScope
from kenning.model.ids import path_id
from kenning.model.scope import CONFIG, Omission
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.knowledge.records import read_record, write_record
from kenning.parse.sniff import sniff
from kenning.text.decoding import decode
from kenning.worktree.files import resolved


class KnowledgeFiles:
    """The work tree's notes and records, for writing. It writes only what can be read back, and lists its paths."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.touched: list[str] = []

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
                decoded = decode(old := opened.read())
            if decoded is None:
                raise BadRequest(f"{path} is not text")
            self._check(path, text := change(decoded.text))
            try:
                new = decoded.encode(text)
            except UnicodeEncodeError:
                new = text.encode()  # Its old encoding cannot hold the new text.
            if new != old:
                self._put(path, new)

    def record(self, place: Place, fields: Mapping[str, str], **tables: Mapping[str, str]) -> None:
        """Write a record."""
        path, text = write_record(place, fields, **tables)
        with self._locked(path):
            read_record(place, text)
            self._put(path, text.encode())

    def confirm(self, subject: str, by: str, watched: Mapping[str, str], surroundings: Mapping[str, str]) -> None:
        """Write a confirmation, with the surroundings of what it watches."""
        around = {target: found for target, found in surroundings.items() if target in watched}
        self.record(Place.CONFIRMATION, {"subject": subject, "by": by}, watched=watched, surroundings=around)

    def remove(self, path: str) -> None:
        """Delete a file. The journal keeps its text."""
        with self._locked(path):
            self._put(path, None)

    def _check(self, path: str, text: str) -> None:
        if "\0" in text:
            raise Malformed(text.count("\n", 0, text.index("\0")) + 1, "a NUL character")
        if sniff(path, text) is Omission.SECRET:
            raise OutOfScope(f"{path} would hold a private key, so it is not written")
        if len(text.encode()) <= self._snapshot.scope.max_file_bytes:
            read_note(path, lay_out(text, with_relations=place_of(path) is Place.NOTE))

    def _put(self, path: str, content: bytes | None) -> None:
        if len(content or b"") > (most := self._snapshot.scope.max_file_bytes):
            raise BadRequest(f"{path} would have more than {most} bytes; shorten it, or raise max_file_bytes")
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
            raise BadRequest(f"{path} is not written, as it would not be readable: {error}") from error
