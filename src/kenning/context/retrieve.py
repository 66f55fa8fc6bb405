"""From a task's text to the candidates that it is likely to need, in the order in which a packet takes them."""

from dataclasses import dataclass

from kenning.context.packet import Candidate, Level, Role
from kenning.graph.search.query import read_query
from kenning.graph.search.ranking import Filter, Match, rank
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Kind

_SMALL_CONTAINER = 1200
"""A class or file of up to this many characters is shown whole."""


@dataclass(frozen=True)
class Retrieved:
    """What a text found."""

    candidates: list[Candidate]
    is_weak: bool
    """Whether nothing matches well."""


def retrieve(snapshot: Snapshot, text: str, budget: int) -> Retrieved:
    """The best matches, as candidates."""
    ranking = rank(snapshot, read_query(text), Filter())
    return Retrieved([_candidate(match) for match in ranking.best], ranking.is_weak)


def _candidate(match: Match) -> Candidate:
    block = match.block
    role = Role.TARGET if match.is_named else Role.EVIDENCE if block.kind in DEFINITIONS else Role.BACKGROUND
    is_large = block.kind in (Kind.CLASS, Kind.FILE) and block.size > _SMALL_CONTAINER
    return Candidate(block, role, (Level.SIGNATURE if is_large else Level.CODE,), match.why)
