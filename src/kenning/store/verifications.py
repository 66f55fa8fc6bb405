"""Reads verifications back from the journal."""

from typing import NamedTuple

from kenning.store.journal import Journal

KIND = "verification"


class Stored(NamedTuple):
    """A verification's record."""

    check: str
    cut: int
    output: str | None
    """The version of its text."""
    details: str


def latest_verifications(journal: Journal, tree: str, prefix: str, up_to: int | None) -> list[Stored]:
    """For each check whose name starts so, the last record made in a work tree, or else in any other, up to a cut."""
    sql = """SELECT subject, cut, version, details FROM records JOIN cuts USING (cut)
             WHERE kind = ?1 AND subject >= ?2 AND subject < ?2 || char(1114111) AND cut <= coalesce(?4, cut)
             ORDER BY subject, tree = ?3, cut"""
    last = {row[0]: row for row in journal.database.stream(sql, KIND, prefix, tree, up_to)}
    return [Stored(*row) for row in last.values() if row[3]]
