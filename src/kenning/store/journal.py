"""The journal: records that never change, over content-addressed text. docs/journal.md gives its format."""

import os
import struct
import time
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kenning.model.errors import Refused, StoreError
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.store.database import Damaged, Database
from kenning.store.pieces import Packed

FORMAT = 1
FILE = "file"
"""The kind of a work tree's records. Those of every other kind hold for all work trees."""
LAST = 2**62
"""A cut that is later than any other."""

_TICK = 1e-6

# Every table has row ids, by which `journal dump` steps over a damaged page.
_SCHEMA = f"""
CREATE TABLE journal (identity TEXT NOT NULL);
CREATE TABLE pieces (number INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE texts (version TEXT NOT NULL UNIQUE, pieces BLOB NOT NULL);
CREATE TABLE cuts (
    cut INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL, tree TEXT NOT NULL, git_commit TEXT, writer TEXT, reason TEXT
);
CREATE INDEX cuts_by_tree ON cuts (tree);
CREATE TABLE records (
    kind TEXT NOT NULL, subject TEXT NOT NULL, cut INTEGER NOT NULL REFERENCES cuts, version TEXT, details TEXT,
    UNIQUE (kind, subject, cut)
);
CREATE INDEX records_by_cut ON records (cut);
CREATE TABLE packets (digest TEXT PRIMARY KEY, time REAL NOT NULL, details TEXT NOT NULL);
CREATE TABLE erased (hash TEXT PRIMARY KEY, how TEXT NOT NULL);
CREATE TABLE announced (
    tree TEXT NOT NULL, path TEXT NOT NULL, version TEXT, writer TEXT, reason TEXT, UNIQUE (tree, path)
);
PRAGMA user_version = {FORMAT};
"""


class Erased(Refused):
    """A text or a packet is no longer in the journal. `how` is `forgotten`, `collected`, `denied` or `lost`."""

    code = "erased"

    def __init__(self, what: str, how: str) -> None:
        cause = {
            "forgotten": "has been forgotten, by `kenning journal forget`",
            "collected": "has been collected, by `kenning journal gc`",
            "denied": "was denied when this journal was dumped or loaded",
        }.get(how, "was lost to damage in an earlier journal")
        super().__init__(f"{what} {cause}; `kenning log` lists the states that are left")
        self.how = how


class Record(NamedTuple):
    """One fact. A later record of the same kind and subject replaces it, and one with nothing else is a tombstone."""

    kind: str
    subject: str
    version: str | None = None
    """The text that it points at."""
    details: str | None = None
    """A JSON object. Under `versions`, it lists any further texts that it needs."""

    @property
    def is_tombstone(self) -> bool:
        """Whether it says that its subject is gone."""
        return self.version is None and self.details is None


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
        return Record(FILE, path, details=f'{{"omission": "{entry}"}}')
    return Record(FILE, path, entry)


def format_of(database: Database) -> int:
    """A journal's format, which is 0 if it is new. A newer one than this code knows is refused."""
    found: int = database.value("PRAGMA user_version")
    if found > FORMAT:
        advice = "it is untouched, so upgrade Kenning, or set KENNING_DIR to another folder"
        raise StoreError(f"{database.path} has format {found}, and this Kenning reads up to {FORMAT}; {advice}")
    return found


def unlisted(pieces: bytes) -> list[int]:
    """The numbers in a text's list of pieces."""
    return [number for (number,) in struct.iter_unpack("<I", pieces)]


class Journal:
    """What has been seen, in every work tree of one repository."""

    def __init__(self, path: str) -> None:
        self.database = database = Database(path)
        self.attribution = Attribution()
        """Goes to what is announced through this connection without an attribution of its own."""
        self.stands_in_for: str | None = None
        """In a private cache, the journal that could not be used. Only what a work tree also has may be recorded."""
        self.appended: list[int] = []
        """The cuts that were made through this connection."""
        try:
            if not format_of(database):
                self._create()
        except StoreError:
            database.close()
            raise

    def close(self) -> None:
        """Let go of the file."""
        self.database.close()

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
                    database.run("DELETE FROM erased WHERE hash = ?", content.version)

    def content(self, version: str) -> bytes:
        """The bytes that have this version."""
        listed = self.database.value("SELECT pieces FROM texts WHERE version = ?", version)
        try:
            sql = "SELECT data FROM pieces WHERE number = ?"
            content = b"".join(zlib.decompress(self.database.value(sql, number)) for number in unlisted(listed))
        except (zlib.error, struct.error, TypeError):
            content = None
        if content is not None and version_of(content) == version:
            return content
        if how := self.erased(version):
            raise Erased(f"the text {version[:12]}", how)
        raise Damaged(self.database.path, f"the text {version} cannot be read")

    def erased(self, version: str) -> str | None:
        """How a text was erased, if it was."""
        how: str | None = self.database.value("SELECT how FROM erased WHERE hash = ?", version)
        return how

    def cut(self, cut: int) -> Cut | None:
        """The cut with this number."""
        return next((Cut(*row) for row in self.database.rows("SELECT * FROM cuts WHERE cut = ?", cut)), None)

    def files(self, tree: str, up_to: int = LAST) -> dict[str, str | Omission]:
        """The files of a work tree at a cut, each with its version or the reason that it is known by path only."""
        sql = """SELECT subject, version, details ->> 'omission', max(cut) FROM records JOIN cuts USING (cut)
                 WHERE kind = 'file' AND tree = ? AND cut <= ? GROUP BY subject"""
        rows = self.database.rows(sql, tree, up_to)
        return {path: version or Omission(omission) for path, version, omission, _ in rows if version or omission}

    def live(self, kind: str | None = None, up_to: int = LAST) -> list[Record]:
        """The latest record of each subject that has not been deleted: of one kind, or of every kind but `file`."""
        sql = f"""SELECT kind, subject, version, details, max(cut) FROM records
                  WHERE kind {"=" if kind else "!="} ? AND +cut <= ? GROUP BY kind, subject ORDER BY kind, subject"""
        latest = (Record(*row[:4]) for row in self.database.rows(sql, kind or FILE, up_to))
        return [record for record in latest if not record.is_tombstone]

    def history(self, tree: str, path: str) -> list[tuple[int, str | None]]:
        """The cuts at which a file changed in a work tree, newest first, each with its new version."""
        sql = """SELECT cut, version FROM records CROSS JOIN cuts USING (cut)
                 WHERE kind = 'file' AND subject = ? AND tree = ? ORDER BY cut DESC"""
        return self.database.rows(sql, path, tree)

    def announce(self, tree: str, files: Mapping[str, bytes | None], attribution: Attribution | None = None) -> None:
        """Say what some paths are about to hold, or with `None` that they are about to go.

        Whichever process then sees them so records them under this attribution, in a cut of their own.
        """
        with self.database.writing():
            for path, content in files.items():
                version = None if content is None else version_of(content)
                # What changes nothing is never recorded, so its announcement would wait for someone else's edit.
                if version != next((recorded for _, recorded in self.history(tree, path)), None):
                    sql = "INSERT OR REPLACE INTO announced VALUES (?, ?, ?, ?, ?)"
                    self.database.run(sql, tree, path, version, *(attribution or self.attribution))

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
                if self.stands_in_for and any(record.kind != FILE for record in group):
                    advice = "`kenning status --verify` checks it, and KENNING_DIR can name another folder"
                    raise StoreError(f"{self.stands_in_for} cannot be written, so this would be lost; {advice}")
                cut = self.insert(Cut(0, self._now(), tree, commit, *attribution), group)
                # `forget` or `gc` may have run in another process since these texts were kept.
                if database.value("SELECT 1 FROM records CROSS JOIN erased ON hash = version WHERE cut = ?", cut):
                    raise StoreError("a text was erased from the journal while it was being recorded; retry")
                self.appended.append(cut)
        return cut

    def insert(self, made: Cut, records: Iterable[Record]) -> int:
        """Add a cut as it is given, and return its number. A number of 0 stands for the next."""
        sql = "INSERT INTO cuts VALUES (nullif(?, 0), ?, ?, ?, ?, ?) RETURNING cut"
        cut: int = self.database.value(sql, *made)
        rows = ((each.kind, each.subject, cut, each.version, each.details) for each in records)
        self.database.run_many("INSERT INTO records VALUES (?, ?, ?, ?, ?)", rows)
        return cut

    def record_packet(self, digest: str, details: str) -> None:
        """Record a packet. This makes no cut."""
        if not self.database.value("SELECT 1 FROM packets WHERE digest = ?", digest):
            with self.database.writing():
                self.database.run("INSERT OR IGNORE INTO packets VALUES (?, ?, ?)", digest, time.time(), details)
                self.database.run("DELETE FROM erased WHERE hash = ?", f"packet:{digest}")

    def packets(self, prefix: str) -> list[str]:
        """The details of the packets whose digests start so."""
        found = self.database.column("SELECT details FROM packets WHERE digest BETWEEN ?1 AND ?1 || 'g'", prefix)
        sql = "SELECT how FROM erased WHERE hash BETWEEN ?1 AND ?1 || 'g'"
        if not found and (how := self.database.value(sql, f"packet:{prefix}")):
            raise Erased(f"the packet {prefix}", how)
        return found

    def _create(self) -> None:
        database = self.database
        database.use_write_ahead_log()
        with database.writing():
            if not database.value("PRAGMA user_version"):
                database.run(_SCHEMA)
                database.run("INSERT INTO journal VALUES (?)", os.urandom(16).hex())

    def _now(self) -> float:
        """The time, moved past the last cut's if the clock is coarse. `journal load` knows a cut by its time."""
        now, last = time.time(), self.database.value("SELECT time FROM cuts ORDER BY cut DESC LIMIT 1") or 0.0
        return last + _TICK if 0 <= last - now < 1 else now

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
