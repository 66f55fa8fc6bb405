"""Reads drafts back from the journal."""

from typing import NamedTuple

from kenning.store.journal import Journal

KIND = "draft"


class Stored(NamedTuple):
    """The record of one file of a draft. Without details, the file has left the draft."""

    subject: str
    version: str | None
    details: str | None
    cut: int


def latest_drafted(journal: Journal, prefix: str, up_to: int | None = None) -> list[Stored]:
    """The last record, up to a cut, of each subject that starts so."""
    sql = """SELECT subject, version, details, max(cut) FROM records
             WHERE kind = ?1 AND subject >= ?2 AND subject < ?2 || char(1114111) AND cut <= coalesce(?3, cut)
             GROUP BY subject ORDER BY subject"""
    return [Stored(*row) for row in journal.database.rows(sql, KIND, prefix, up_to)]
