"""`index`: what catching up took."""

from dataclasses import dataclass

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind


@dataclass(frozen=True)
class Indexed:
    """What a catch-up found: the sizes of the graph, and the files that it parsed and linked to get there."""

    files: int
    blocks: int
    parsed: int
    linked: int


def indexed(snapshot: Snapshot) -> Indexed:
    """What it took to get this snapshot."""
    totals, work = snapshot.totals(), snapshot.caught_up
    return Indexed(totals.get(Kind.FILE, 0), sum(totals.values()), work.parsed, work.linked)
