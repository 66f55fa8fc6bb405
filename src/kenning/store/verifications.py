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
    latest = (each for where in (None, tree) for each in journal.latest(KIND, prefix, up_to, where))
    last = {record.subject: (cut, record) for cut, record in latest}
    return [Stored(check, cut, each.version, each.details) for check, (cut, each) in last.items() if each.details]
