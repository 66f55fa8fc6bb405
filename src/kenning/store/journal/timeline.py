"""All that a reader may ask of the journal, as one work tree sees it."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kenning.model.errors import KenningError
from kenning.model.scope import Omission
from kenning.model.stored import CAPTURE, DOCUMENT, is_stored
from kenning.store.journal.file import unsealed
from kenning.store.journal.journal import FILE, MODES, Cut, Erasure, Journal, Record

_PREFIXES = {DOCUMENT: "document", CAPTURE: "capture"}
"""The kinds of record that are read as files, by how their paths start."""
_VISIBLE = "(tree = ?1 OR EXISTS (SELECT 1 FROM records WHERE records.cut = cuts.cut AND +kind != 'file'))"


class Live(NamedTuple):
    """The latest record of a subject."""

    subject: str
    version: str | None
    details: str
    cut: int


def _live(latest: Iterable[tuple[int, Record]]) -> list[Live]:
    return [Live(each.subject, each.version, each.details, cut) for cut, each in latest if each.details]


def kind_of(path: str) -> str:
    """The kind of the records that hold a path's versions."""
    return _PREFIXES[path[: path.index(":") + 1]] if is_stored(path) else FILE


class Timeline:
    """One work tree's files, with the documents and captures that all work trees share."""

    def __init__(self, journal: Journal, tree: str) -> None:
        self._journal = journal
        self._database = journal.database
        self._tree = tree
        self.cut, self.last, self.content, self.erased = journal.cut, journal.last, journal.content, journal.erased
        self.latest, self.packets, self.require_own = journal.latest, journal.packets, journal.require_own
        self.appended = journal.appended

    def of(self, made: Cut) -> "Timeline":
        """That of the work tree in which a cut was made."""
        return Timeline(self._journal, made.tree)

    @cached_property
    def first(self) -> int | None:
        """The work tree's first cut."""
        first: int | None = self._database.value("SELECT min(cut) FROM cuts WHERE tree = ?", self._tree)
        return first

    def history(self, path: str) -> list[tuple[int, str | None]]:
        """The cuts at which a file changed, newest first, each with its new version."""
        return self._journal.history(self._tree, path)

    def live(self, kind: str, prefix: str = "", up_to: int | None = None) -> list[Live]:
        """The latest record, up to a cut, of each subject that starts so and still has details."""
        return _live(self.latest(kind, prefix, up_to))

    def live_here_first(self, kind: str, prefix: str, up_to: int | None) -> list[Live]:
        """As `live`, but a record made in this work tree stands before a later one made in another."""
        latest = (each for tree in (None, self._tree) for each in self.latest(kind, prefix, up_to, tree))
        return _live({record.subject: (cut, record) for cut, record in latest}.values())

    def intact(self, version: str) -> bytes | None:
        """A content, unless it has been erased or no longer has its hash."""
        try:
            return self.content(version)
        except KenningError:
            return None

    def record(self, path: str, up_to: int) -> tuple[int, Record] | None:
        """A path's latest record at a cut, with the cut that made it."""
        clauses = """CROSS JOIN cuts USING (cut)
                     WHERE kind = ? AND subject = ? AND cut <= ? AND (kind != 'file' OR tree = ?)
                     ORDER BY records.cut DESC LIMIT 1"""
        return next(iter(self._journal.records(clauses, kind_of(path), path, up_to, self._tree)), None)

    def modes(self, path: str) -> tuple[int | None, int | None]:
        """The unusual permissions that a file and its folders had when its text was last recorded."""
        clauses = """CROSS JOIN cuts USING (cut) WHERE kind = 'file' AND subject = ? AND tree = ? AND version NOT NULL
                     ORDER BY records.cut DESC LIMIT 1"""
        details = next((record.details for _, record in self._journal.records(clauses, path, self._tree)), None)
        found = map(json.loads(details or "{}").get, MODES)
        mode, folder_mode = (each & 0o777 if isinstance(each, int) else None for each in found)
        return mode, folder_mode

    def files(self, up_to: int) -> dict[str, str | Omission]:
        """The work tree's files at a cut, each with its version or the reason that it is known by path only."""
        return self._journal.files(self._tree, up_to)

    def stored(self, up_to: int) -> list[Record]:
        """The documents and captures at a cut."""
        return [record for kind in _PREFIXES.values() for record in self._journal.live(kind, up_to)]

    def all_erased(self) -> dict[str, Erasure]:
        """How each erased text was erased, by its version."""
        return {version: Erasure(how) for version, how in self._database.rows("SELECT * FROM erased")}

    def records_at(self, cut: int) -> list[Record]:
        """The records of a cut, of every kind."""
        return [record for _, record in self._journal.records("WHERE cut = ? ORDER BY +kind, subject", cut)]

    def cuts(self, up_to: int) -> list[Cut]:
        """The cuts that concern this work tree, newest first."""
        sql = f"SELECT * FROM cuts WHERE cut <= ?2 AND {_VISIBLE} ORDER BY cut DESC"
        return [Cut(*row) for row in unsealed(self._database, sql, self._tree, up_to)]

    def edits(self, cut: int, count: int, later: bool = False) -> list[int]:
        """The nearest cuts before or after one that changed files here. The first only saw them, and is left out."""
        sql = f"""SELECT cut FROM cuts WHERE tree = ? AND cut {">" if later else "<"} ? AND cut > ?
                  AND EXISTS (SELECT 1 FROM records WHERE records.cut = cuts.cut AND +kind = 'file')
                  ORDER BY cut {"" if later else "DESC"} LIMIT ?"""
        return self._database.column(sql, self._tree, cut, self.first, count)
