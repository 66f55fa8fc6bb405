"""Reads the journal's records of one kind, and mends the texts that they point at."""

from typing import NamedTuple

from kenning.model.errors import KenningError
from kenning.model.ids import version_of
from kenning.store.journal import LAST, Journal
from kenning.store.pieces import Packed


class Live(NamedTuple):
    """The latest record of a subject."""

    subject: str
    version: str | None
    details: str
    cut: int


def live(journal: Journal, kind: str, prefix: str = "", up_to: int | None = None) -> list[Live]:
    """The latest record, up to a cut, of each subject that starts so and has not been deleted."""
    sql = """SELECT subject, version, details, max(cut) FROM records
             WHERE kind = ?1 AND subject >= ?2 AND subject < ?2 || char(1114111) AND cut <= ?3 GROUP BY subject"""
    rows = journal.database.rows(sql, kind, prefix, LAST if up_to is None else up_to)
    return [Live(*row) for row in rows if row[2]]


def activity(journal: Journal, *kinds: str) -> int:
    """A number that changes whenever a record of these kinds is added or taken away."""
    sql = "SELECT coalesce(sum(cut), 0) FROM records WHERE kind = ?"
    return sum(journal.database.value(sql, kind) for kind in kinds)


def intact(journal: Journal, version: str) -> bytes | None:
    """A content, unless it has been erased or no longer has its hash."""
    try:
        content = journal.content(version)
    except KenningError:
        return None
    return content if version_of(content) == version else None


def keep_afresh(journal: Journal, content: Packed) -> None:
    """Store a content, and overwrite whatever stood for it, which may have been damaged."""
    database = journal.database
    with database.writing():
        database.run_many("UPDATE pieces SET data = ?2 WHERE hash = ?1 AND data != ?2", content.pieces)
        database.run("DELETE FROM texts WHERE version = ?", content.version)
        journal.keep([content])
