"""Reads the journal's records of one kind, and mends the texts that they point at."""

from typing import NamedTuple

from kenning.model.errors import KenningError
from kenning.store.journal import Journal
from kenning.store.pieces import Packed


class Live(NamedTuple):
    """The latest record of a subject."""

    subject: str
    version: str | None
    details: str
    cut: int


def live(journal: Journal, kind: str, prefix: str = "", up_to: int | None = None) -> list[Live]:
    """The latest record, up to a cut, of each subject that starts so and still has details."""
    latest = journal.latest(kind, prefix, up_to)
    return [Live(each.subject, each.version, each.details, cut) for cut, each in latest if each.details]


def intact(journal: Journal, version: str) -> bytes | None:
    """A content, unless it has been erased or no longer has its hash."""
    try:
        return journal.content(version)
    except KenningError:
        return None


def keep_afresh(journal: Journal, content: Packed) -> None:
    """Store a content, and overwrite whatever stood for it, which may have been damaged."""
    database = journal.database
    with database.writing():
        database.run_many("UPDATE pieces SET data = ?2 WHERE hash = ?1 AND data != ?2", content.pieces)
        database.run("DELETE FROM texts WHERE version = ?", content.version)
        journal.keep([content])
