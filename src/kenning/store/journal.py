"""The journal: records that never change, over content-addressed text. docs/journal.md gives its format."""

import os
import struct
import time
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kenning.model.errors import StoreError
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.store.database import Damaged, Database
from kenning.store.pieces import Packed

FORMAT = 1

_SCHEMA = f"""
CREATE TABLE journal (identity TEXT NOT NULL);
CREATE TABLE pieces (number INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE texts (version TEXT PRIMARY KEY, pieces BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE cuts (
    cut INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL, tree TEXT NOT NULL, git_commit TEXT, writer TEXT, reason TEXT
);
CREATE INDEX cuts_by_tree ON cuts (tree);
CREATE TABLE records (
    kind TEXT NOT NULL, subject TEXT NOT NULL, cut INTEGER NOT NULL REFERENCES cuts, version TEXT, details TEXT,
    PRIMARY KEY (kind, subject, cut)
) WITHOUT ROWID;
CREATE TABLE packets (digest TEXT PRIMARY KEY, time REAL NOT NULL, details TEXT NOT NULL);
CREATE TABLE announced (
    tree TEXT NOT NULL, path TEXT NOT NULL, version TEXT, writer TEXT, reason TEXT, UNIQUE (tree, path)
);
PRAGMA user_version = {FORMAT};
"""


class Record(NamedTuple):
    """One fact. A later record of the same kind and subject replaces it, and one with nothing else is a tombstone."""

    kind: str
    subject: str
    version: str | None = None
    """The text that it points at."""
    details: str | None = None
    """A JSON object."""


class Cut(NamedTuple):
    """One transaction of the journal."""

    cut: int
    time: float
    tree: str
    git_commit: str | None
    writer: str | None
    reason: str | None


class Attribution(NamedTuple):
    """Who made a change, and why."""

    writer: str | None = None
    reason: str | None = None


def file_record(path: str, entry: str | Omission | None) -> Record:
    """The record of a file's version, of why it is known by path only, or of its deletion."""
    if isinstance(entry, Omission):
        return Record("file", path, details=f'{{"omission": "{entry}"}}')
    return Record("file", path, entry)


class Journal:
    """What has been seen, in every work tree of one repository."""

    def __init__(self, path: str) -> None:
        self.database = database = Database(path)
        self.attribution = Attribution()
        """Goes to what is announced through this connection without an attribution of its own."""
        found = database.value("PRAGMA user_version")
        if found > FORMAT:
            raise StoreError(f"{path} has format {found}, and this Kenning reads up to {FORMAT}; upgrade Kenning")
        if not found:
            database.use_write_ahead_log()
            with database.writing():
                if not database.value("PRAGMA user_version"):
                    database.run(_SCHEMA)
                    database.run("INSERT INTO journal VALUES (?)", os.urandom(16).hex())

    def position(self, tree: str) -> tuple[str, int]:
        """This journal's identity, and the last cut made in a work tree."""
        sql = "SELECT identity, (SELECT coalesce(max(cut), 0) FROM cuts WHERE tree = ?) FROM journal"
        identity, cut = self.database.rows(sql, tree)[0]
        return identity, cut

    def keep(self, contents: Iterable[Packed]) -> None:
        """Store contents, so that records can point at them."""
        database = self.database
        with database.writing():
            for content in contents:
                if not database.value("SELECT 1 FROM texts WHERE version = ?", content.version):
                    numbers = [self._keep_piece(*piece) for piece in content.pieces]
                    listed = struct.pack(f"<{len(numbers)}I", *numbers)
                    database.run("INSERT INTO texts VALUES (?, ?)", content.version, listed)

    def content(self, version: str) -> bytes:
        """The bytes that have this version."""
        listed = self.database.value("SELECT pieces FROM texts WHERE version = ?", version)
        try:
            sql = "SELECT data FROM pieces WHERE number = ?"
            return b"".join(zlib.decompress(self.database.value(sql, *at)) for at in struct.iter_unpack("<I", listed))
        except (zlib.error, struct.error, TypeError) as error:
            raise Damaged(self.database.path, f"the text {version} cannot be read") from error

    def cut(self, cut: int) -> Cut | None:
        """The cut with this number."""
        return next((Cut(*row) for row in self.database.rows("SELECT * FROM cuts WHERE cut = ?", cut)), None)

    def files(self, tree: str, up_to: int = 2**62) -> dict[str, str | Omission]:
        """The files of a work tree at a cut, each with its version or the reason that it is known by path only."""
        sql = """SELECT subject, version, details ->> 'omission', max(cut) FROM records JOIN cuts USING (cut)
                 WHERE kind = 'file' AND tree = ? AND cut <= ? GROUP BY subject"""
        rows = self.database.rows(sql, tree, up_to)
        return {path: version or Omission(omission) for path, version, omission, _ in rows if version or omission}

    def history(self, tree: str, path: str) -> list[tuple[int, str | None]]:
        """The cuts at which a file changed in a work tree, newest first, each with its new version."""
        sql = """SELECT cut, version FROM records JOIN cuts USING (cut)
                 WHERE kind = 'file' AND subject = ? AND tree = ? ORDER BY cut DESC"""
        return self.database.rows(sql, path, tree)

    def announce(self, tree: str, files: Mapping[str, bytes | None], attribution: Attribution | None = None) -> None:
        """Say what some paths are about to hold, or with `None` that they are about to go.

        Whichever process then sees them so records them under this attribution, in a cut of their own.
        """
        rows = (
            (tree, path, None if content is None else version_of(content), *(attribution or self.attribution))
            for path, content in files.items()
        )
        with self.database.writing():
            self.database.run_many("INSERT OR REPLACE INTO announced VALUES (?, ?, ?, ?, ?)", rows)

    def awaits(self, tree: str) -> bool:
        """Whether a change that was announced in a work tree has not been recorded yet."""
        return bool(self.database.value("SELECT 1 FROM announced WHERE tree = ?", tree))

    def append(
        self, tree: str, commit: str | None, records: Iterable[Record], writer: str | None, reason: str | None
    ) -> int:
        """Add records as one cut, and return it. Announced files follow in one more cut for each attribution."""
        database = self.database
        with database.writing():
            for attribution, group in self._by_attribution(tree, records, Attribution(writer, reason)).items():
                sql = "INSERT INTO cuts VALUES (NULL, ?, ?, ?, ?, ?) RETURNING cut"
                cut: int = database.value(sql, time.time(), tree, commit, *attribution)
                rows = ((each.kind, each.subject, cut, each.version, each.details) for each in group)
                database.run_many("INSERT INTO records VALUES (?, ?, ?, ?, ?)", rows)
        return cut

    def record_packet(self, digest: str, details: str) -> None:
        """Record a packet. This makes no cut."""
        if not self.database.value("SELECT 1 FROM packets WHERE digest = ?", digest):
            self.database.run("INSERT OR IGNORE INTO packets VALUES (?, ?, ?)", digest, time.time(), details)

    def packets(self, prefix: str) -> list[str]:
        """The details of the packets whose digests start so."""
        return self.database.column("SELECT details FROM packets WHERE digest BETWEEN ?1 AND ?1 || 'g'", prefix)

    def _by_attribution(
        self, tree: str, records: Iterable[Record], own: Attribution
    ) -> dict[Attribution, list[Record]]:
        """Group records, and use up the announcements that they fulfil."""
        left = dict.fromkeys(records)
        announced: dict[Attribution, list[Record]] = {}
        sql = "SELECT rowid, path, version, writer, reason FROM announced WHERE tree = ? ORDER BY rowid"
        for row, path, version, *attribution in self.database.rows(sql, tree):
            if (record := file_record(path, version)) in left:
                del left[record]
                announced.setdefault(Attribution(*attribution), []).append(record)
                self.database.run("DELETE FROM announced WHERE rowid = ?", row)
        return {own: [*left, *announced.pop(own, ())], **announced} if left or not announced else announced

    def _keep_piece(self, digest: bytes, data: bytes) -> int:
        number: int | None = self.database.value("SELECT number FROM pieces WHERE hash = ?", digest)
        return number or int(
            self.database.value("INSERT INTO pieces VALUES (NULL, ?, ?) RETURNING number", digest, data)
        )
