"""The revisions from which a review is most likely to start."""

from typing import NamedTuple

from kenning.graph.snapshot import Snapshot

_TRUNKS = ("main", "master", "origin/HEAD")
_PARENT = "HEAD~1"


class Bases(NamedTuple):
    """Each is `None` where git has no such revision."""

    parent: str | None
    trunk: str | None
    """The usual name of a main branch, if one is at another commit than the work tree."""


def likely_bases(snapshot: Snapshot) -> Bases:
    """What a person may want to compare with, besides `HEAD`."""
    git = snapshot.git
    head = git.head()
    trunk = next((name for name in _TRUNKS if git.commit(name) not in (None, head)), None)
    return Bases(_PARENT if git.commit(_PARENT) else None, trunk)
