"""Remembers parses, for every work tree, draft and past state of a repository. A failure is only a miss.

An index holds the parses of its own files, so this has those that have left one, and those made since a first one.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from kenning.model.errors import StoreError
from kenning.store.database import Damaged, Database, key, remove
from kenning.store.index.layout import FileRows, renumbered
from kenning.store.index.rows import File

PARSE_CACHE = "parses.cache"
"""Its file, beside the indexes."""
_LEAST_BYTES = 4_000_000
_SHARE_OF_INDEX = 1 / 16

_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS parses (
    name INTEGER UNIQUE, path TEXT, checksum INTEGER, outline BLOB, symbols BLOB, refs BLOB, imports BLOB
)"""


class KeptParse(NamedTuple):
    """A parse that is ready for the cache."""

    identity: str
    path: str
    parts: tuple[bytes, ...]
    """Its outline, and its three kinds of facts, which are all empty if it has none."""

    @staticmethod
    def of(rows: FileRows) -> "KeptParse":
        """Pack a file's rows."""
        file = rows.file
        blocks = [(slot, 0, *rest) for slot, _, *rest in rows.blocks]  # A key is quickly made, and does not compress.
        outline = json.dumps((file.problem, file.encoding, blocks, rows.exports, rows.details), separators=(",", ":"))
        return KeptParse(file.identity, file.path, (zlib.compress(outline.encode()), *(rows.facts or [b""] * 3)))


class ParseCache(NamedTuple):
    """The latest parses, up to 4 MB or a sixteenth of an index's size, whichever is more."""

    path: str
    build: str = ""
    """Stands for the parser's version."""
    index_bytes: int = 0

    @contextmanager
    def reading(self) -> Iterator[Callable[[File], FileRows | None]]:
        """A way to look up loaded files. It holds no lock between them."""
        database = None
        with suppress(StoreError):
            database = Database(self.path) if os.path.exists(self.path) else None
        try:
            yield lambda file: self._get(database, file) if database and file.version else None
        finally:
            if database:
                database.close()

    def lacking(self, files: Iterable[File]) -> list[File]:
        """Those of some files whose parses it does not have. The others count as new again."""
        sql = "UPDATE parses SET rowid = (SELECT max(rowid) FROM parses) + 1 WHERE name = ? RETURNING 1"
        with self._tolerating(), self._writing() as database:
            return [file for file in files if not database.value(sql, self._name(file.identity))]
        return []

    def add(self, parses: Iterable[KeptParse]) -> None:
        """Remember more, and let the oldest go."""
        rows = ((self._name(each.identity), each.path, _checksum(each.parts), *each.parts) for each in parses)
        with self._tolerating(), self._writing() as database:
            database.run_many("INSERT OR REPLACE INTO parses VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            limit = max(_LEAST_BYTES, self.index_bytes * _SHARE_OF_INDEX)
            while database.used_bytes() > limit:
                database.run("DELETE FROM parses WHERE rowid IN (SELECT rowid FROM parses ORDER BY rowid LIMIT 10)")

    def erase(self, is_unwanted: Callable[[str], bool]) -> None:
        """Overwrite all that it has of some paths. Unlike the rest, this must not fail in silence."""
        if os.path.exists(self.path):
            with self._tolerating(Damaged), self._writing() as database:
                paths = filter(is_unwanted, database.column("SELECT DISTINCT path FROM parses"))
                database.run("DELETE FROM parses WHERE path IN (SELECT value FROM json_each(?))", json.dumps([*paths]))

    def _get(self, database: Database, file: File) -> FileRows | None:
        sql = "SELECT checksum, outline, symbols, refs, imports FROM parses WHERE name = ?"
        with suppress(StoreError):
            for checksum, outline, *facts in database.rows(sql, self._name(file.identity)):
                if checksum != _checksum((outline, *facts)):
                    break
                problem, encoding, blocks, exports, details = json.loads(zlib.decompress(outline))
                file = file._replace(problem=problem, encoding=encoding)
                blocks = renumbered(blocks, file.number)
                return FileRows(file, blocks, tuple(facts) if all(facts) else None, exports, details)
        return None

    def _name(self, identity: str) -> int:
        return key(f"{self.build}\0{identity}")

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with closing(Database(self.path)) as database:
            database.use_page_checksums()
            database.run(_SCHEMA)
            with database.writing():
                yield database

    @contextmanager
    def _tolerating(self, failure: type[StoreError] = StoreError) -> Iterator[None]:
        try:
            yield
        except failure as error:
            if isinstance(error, Damaged):
                if error.path != self.path:  # It was met in making what is to be added.
                    raise
                remove(self.path)


def _checksum(parts: Iterable[bytes]) -> int:
    """A page of zeros passes SQLite's own check."""
    return zlib.crc32(b"".join(parts))
