"""The journal: records that never change, over content-addressed text."""

import os
import time
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from kenning.model.attribution import Attribution
from kenning.model.errors import Refused, StoreError
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.store.database import Damaged
from kenning.store.journal.file import has_journal, listed, open_journal, pieces_of, sealed, unpacked, unsealed
from kenning.store.journal.pieces import Packed

FILE = "file"
"""The kind of a work tree's records. Those of every other kind hold for all work trees."""
VERIFICATION, LEDGER = "verification", "ledger"
LAST = 2**62
"""A cut that is later than any other."""
MODES = ("mode", "folder_mode")
"""The details that a file's record may have beside a version."""

_TICK = 1e-6


class Erasure(StrEnum):
    """How a text or a packet left the journal."""

    FORGOTTEN = "forgotten"
    COLLECTED = "collected"
    DENIED = "denied"
    LOST = "lost"


_CAUSES = {
    Erasure.FORGOTTEN: "has been forgotten, by `kenning journal forget`",
    Erasure.COLLECTED: "has been collected, by `kenning journal gc`",
    Erasure.DENIED: "was denied when this journal was dumped or loaded",
    Erasure.LOST: "was lost to damage in an earlier journal",
}


class Erased(Refused):
    """A text or a packet is no longer in the journal."""

    code = "erased"

    def __init__(self, what: str, how: Erasure) -> None:
        super().__init__(f"{what} {_CAUSES[how]}; `kenning log` lists the states that are left")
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


def file_record(
    path: str, entry: str | Omission | None, mode: int | None = None, folder_mode: int | None = None
) -> Record:
    """The record of a file's version and any unusual modes, of why it is known by path only, or of its deletion."""
    if isinstance(entry, Omission):
        return Record(FILE, path, details=f'{{"omission": "{entry}"}}')
    modes = [f'"{name}": {each}' for name, each in zip(MODES, (mode, folder_mode), strict=True) if each is not None]
    return Record(FILE, path, entry, f"{{{', '.join(modes)}}}" if entry and modes else None)


_OMISSIONS = {file_record("", omission).details: omission for omission in Omission}


def omission_in(record: Record) -> Omission | None:
    """Why a record's file is known by path only, if it is."""
    return _OMISSIONS.get(record.details)


class Journal:
    """What has been seen, in every work tree of one repository."""

    def __init__(self, path: str) -> None:
        self.database = open_journal(path)
        self.stands_in_for: str | None = None
        """In a private cache, the journal that could not be used. Only what a work tree also has may be recorded."""
        self.appended: list[int] = []
        """The cuts that were made through this connection."""

    def close(self) -> None:
        """Let go of the file."""
        self.database.close()

    def position(self, tree: str) -> tuple[str, int]:
        """This journal's identity, and the last cut made in a work tree."""
        sql = "SELECT identity, (SELECT coalesce(max(cut), 0) FROM cuts WHERE tree = ?) FROM journal"
        identity, cut = self.database.rows(sql, tree)[0]
        return identity, cut

    def mark(self, cut: int) -> str:
        """Stands for this very file as far as a cut: not for a copy, nor for one that lost the cut and made another."""
        sql = "SELECT identity, (SELECT checksum FROM cuts WHERE cut = ?) FROM journal"
        identity, checksum = self.database.rows(sql, cut)[0]
        return f"{identity} {os.stat(self.database.path).st_ino} {checksum}"

    def activity(self, *kinds: str) -> int:
        """A number that changes whenever a record of these kinds is added or taken away."""
        sql = "SELECT total(cut) FROM records WHERE kind = ?"
        return hash(sum(self.database.value(sql, kind) for kind in kinds))

    def keep(self, contents: Iterable[Packed]) -> None:
        """Store contents, so that records can point at them."""
        database = self.database
        with database.writing():
            for content in contents:
                if not database.value("SELECT 1 FROM texts WHERE version = ?", content.version):
                    numbers = [self._keep_piece(*piece) for piece in content.pieces]
                    database.run("INSERT INTO texts VALUES (?, ?)", content.version, listed(numbers))
                    database.run("DELETE FROM erased WHERE hash = ?", content.version)

    def keep_afresh(self, content: Packed) -> None:
        """Store a content, and overwrite whatever stood for it, which may have been damaged."""
        with self.database.writing():
            self.database.run_many("UPDATE pieces SET data = ?2 WHERE hash = ?1 AND data != ?2", content.pieces)
            self.database.run("DELETE FROM texts WHERE version = ?", content.version)
            self.keep([content])

    def content(self, version: str) -> bytes:
        """The bytes that have this version."""
        content = unpacked(pieces_of(self.database, version))
        if content is not None and version_of(content) == version:
            return content
        if how := self.erased(version):
            raise Erased(f"the text {version[:12]}", how)
        raise Damaged(self.database.path, f"the text {version} cannot be read")

    def erased(self, version: str) -> Erasure | None:
        """How a text was erased, if it was."""
        how = self.database.value("SELECT how FROM erased WHERE hash = ?", version)
        return Erasure(how) if how else None

    def last(self) -> int:
        """The last cut of any work tree, or 0."""
        return int(self.database.value("SELECT coalesce(max(cut), 0) FROM cuts"))

    def cut(self, cut: int) -> Cut | None:
        """The cut with this number."""
        return next((Cut(*row) for row in unsealed(self.database, "SELECT * FROM cuts WHERE cut = ?", cut)), None)

    def records(self, clauses: str, *values: object) -> list[tuple[int, Record]]:
        """The records that some SQL after `FROM records` selects, each with its cut."""
        rows = unsealed(self.database, f"SELECT records.* FROM records {clauses}", *values)
        return [(cut, Record(kind, subject, version, details)) for kind, subject, cut, version, details in rows]

    def latest(
        self, kind: str | None = None, prefix: str = "", up_to: int | None = None, tree: str | None = None
    ) -> list[tuple[int, Record]]:
        """The last record of each subject that starts so, with its cut, by subject. It may be a tombstone.

        Without a `kind`, of every kind but `file`. With `up_to` or `tree`, among those made by then, or there.
        """
        # Beside max(), SQLite gives the row that has the maximum. A `+` keeps it from picking a worse index.
        clauses = f"""WHERE rowid IN (SELECT row FROM (
                          SELECT rowid AS row, max(cut) FROM records
                          WHERE kind {"=" if kind else "!="} ?1 AND subject >= ?2 AND subject < ?2 || char(1114111)
                          AND +cut <= ?3 AND (?4 IS NULL OR +cut IN (SELECT cut FROM cuts WHERE tree = ?4))
                          GROUP BY kind, subject
                      )) ORDER BY +kind, subject"""
        return self.records(clauses, kind or FILE, prefix, LAST if up_to is None else up_to, tree)

    def live(self, kind: str | None = None, up_to: int | None = None) -> list[Record]:
        """The `latest` records, less the tombstones."""
        return [record for _, record in self.latest(kind, up_to=up_to) if not record.is_tombstone]

    def files(self, tree: str, up_to: int = LAST) -> dict[str, str | Omission]:
        """The files of a work tree at a cut, each with its version or the reason that it is known by path only."""
        latest = (record for _, record in self.latest(FILE, up_to=up_to, tree=tree))
        return {each.subject: entry for each in latest if (entry := each.version or omission_in(each))}

    def history(self, tree: str, path: str) -> list[tuple[int, str | None]]:
        """The cuts at which a file changed in a work tree, newest first, each with its new version."""
        clauses = "CROSS JOIN cuts USING (cut) WHERE kind = 'file' AND subject = ? AND tree = ? ORDER BY cut DESC"
        return [(cut, record.version) for cut, record in self.records(clauses, path, tree)]

    def announce(self, tree: str, files: Mapping[str, bytes | None], attribution: Attribution) -> None:
        """Say what some paths are about to hold, or with `None` that they are about to go.

        Whichever process then sees them so records them under this attribution, in a cut of their own.
        """
        with self.database.writing():
            for path, content in files.items():
                version = None if content is None else version_of(content)
                # What changes nothing is never recorded, so its announcement would wait for someone else's edit.
                if version != next((recorded for _, recorded in self.history(tree, path)), None):
                    sql = "INSERT OR REPLACE INTO announced VALUES (?, ?, ?, ?, ?)"
                    self.database.run(sql, tree, path, version, *_masked(attribution))

    def awaits(self, tree: str) -> bool:
        """Whether a change that was announced in a work tree has not been recorded yet."""
        return bool(self.database.value("SELECT 1 FROM announced WHERE tree = ?", tree))

    def append(
        self, tree: str, commit: str | None, records: Iterable[Record], writer: str | None, reason: str | None
    ) -> int:
        """Add records as one cut, and return it. Announced files follow in one more cut for each attribution."""
        database = self.database
        with database.writing():
            for attribution, group in self._by_attribution(tree, records, _masked(Attribution(writer, reason))).items():
                if self.stands_in_for and any(record.kind != FILE for record in group):
                    raise self._out_of_use("this would be lost")
                cut = self.insert(Cut(0, self._now(), tree, commit, *attribution), group)
                # `forget` or `gc` may have run in another process since these texts were kept.
                if database.value("SELECT 1 FROM records CROSS JOIN erased ON hash = version WHERE cut = ?", cut):
                    raise StoreError("a text was erased from the journal while it was being recorded; retry")
                self.appended.append(cut)
        return cut

    def insert(self, made: Cut, records: Iterable[Record]) -> int:
        """Add a cut as it is given, and return its number. A number of 0 stands for the next."""
        cut: int = made.cut or self.last() + 1
        self.database.run("INSERT INTO cuts VALUES (?, ?, ?, ?, ?, ?, ?)", *sealed(*made._replace(cut=cut)))
        rows = (sealed(each.kind, each.subject, cut, each.version, each.details) for each in records)
        self.database.run_many("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)
        return cut

    def record_packet(self, digest: str, details: str) -> None:
        """Record a packet. This makes no cut."""
        if not self.database.value("SELECT 1 FROM packets WHERE digest = ?", digest):
            with self.database.writing():
                row = sealed(digest, time.time(), details)
                self.database.run("INSERT OR IGNORE INTO packets VALUES (?, ?, ?, ?)", *row)
                self.database.run("DELETE FROM erased WHERE hash = ?", f"packet:{digest}")

    def packets(self, prefix: str) -> list[str]:
        """The details of the packets whose digests start so."""
        rows = unsealed(self.database, "SELECT * FROM packets WHERE digest BETWEEN ?1 AND ?1 || 'g'", prefix)
        found = [details for _, _, details in rows]
        sql = "SELECT how FROM erased WHERE hash BETWEEN ?1 AND ?1 || 'g'"
        if not found and (how := self.database.value(sql, f"packet:{prefix}")):
            raise Erased(f"the packet {prefix}", Erasure(how))
        return found

    def require_own(self, consequence: str) -> None:
        """Refuse what a private cache cannot do while the store has a journal of its own."""
        if self.stands_in_for and has_journal(self.stands_in_for):
            raise self._out_of_use(consequence)

    def _out_of_use(self, consequence: str) -> StoreError:
        advice = "`kenning status --verify` checks it, and KENNING_DIR can name another folder"
        return StoreError(f"{self.stands_in_for} cannot be used, so {consequence}; {advice}")

    def _now(self) -> float:
        """The time, moved past the last cut's if the clock is coarse. `journal load` knows a cut by its time."""
        now, last = time.time(), self.database.value("SELECT time FROM cuts ORDER BY cut DESC LIMIT 1") or 0.0
        return last + _TICK if 0 <= last - now < 1 else now

    def _by_attribution(
        self, tree: str, records: Iterable[Record], own: Attribution
    ) -> dict[Attribution, list[Record]]:
        """Group records, and use up the announcements that they fulfil."""
        left = dict.fromkeys(records)
        files = {
            (each.subject, each.version): each
            for each in left
            if each.kind == FILE and (each.version or each.is_tombstone)
        }
        announced: dict[Attribution, list[Record]] = {}
        sql = "SELECT rowid, path, version, writer, reason FROM announced WHERE tree = ? ORDER BY rowid"
        for row, path, version, *attribution in self.database.rows(sql, tree):
            if record := files.get((path, version)):
                del left[record]
                announced.setdefault(Attribution(*attribution), []).append(record)
                self.database.run("DELETE FROM announced WHERE rowid = ?", row)
        return {own: [*left, *announced.pop(own, ())], **announced} if left or not announced else announced

    def _keep_piece(self, digest: bytes, data: bytes) -> int:
        number: int | None = self.database.value("SELECT number FROM pieces WHERE hash = ?", digest)
        return number or int(
            self.database.value("INSERT INTO pieces VALUES (NULL, ?, ?) RETURNING number", digest, data)
        )


def _masked(attribution: Attribution) -> Attribution:
    if not attribution.reason:
        return attribution
    from kenning.text.secrets import masked

    return attribution._replace(reason=masked(attribution.reason))
