"""The branch since which a person most likely wants a review."""

from kenning.graph.snapshot import Snapshot

_TRUNKS = ("main", "master", "origin/HEAD")


def trunk(snapshot: Snapshot) -> str | None:
    """The usual name of a main branch, if one is at another commit than the work tree."""
    head = snapshot.git.head()
    return next((name for name in _TRUNKS if snapshot.git.commit(name) not in (None, head)), None)
