"""From a task's text to the candidates that it is likely to need, in the order in which a packet takes them."""

import math
from dataclasses import dataclass

from kenning.context.packet import Candidate, Level, Role
from kenning.graph.search.filter import Filter
from kenning.graph.search.query import read_query
from kenning.graph.search.ranking import Match, Ranking
from kenning.graph.search.signals import code_share
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind

_SMALL_CONTAINER = 1200
"""A class or file of up to this many characters is shown whole."""
_CHARACTERS_PER_TOKEN, _HEADING_TOKENS = 4.3, 32
_THRIFT = 0.8
"""How much a block's cost counts against it. At 1 the order is by odds per token, which leaves large gaps unfilled."""
_SIGNATURE_LOSS = 2.5
"""How much less a signature is worth than the code, as a difference of scores."""
_TARGETS = ("exact name", "traceback", "named")


@dataclass(frozen=True)
class Retrieved:
    """What a text found."""

    candidates: list[Candidate]
    is_weak: bool
    """Whether nothing matches well."""


def retrieve(snapshot: Snapshot, text: str, budget: int) -> Retrieved:
    """The best match, and then the others by their worth for each token that they cost."""
    ranking = Ranking(snapshot, read_query(text), Filter())
    matches = [match for match in ranking.best if not _is_large(match.block) or match.block.kind is not Kind.FILE]
    ordered = matches[:1] + sorted(matches[1:], key=lambda match: -_worth(match))
    return Retrieved([_candidate(match) for match in ordered], ranking.is_weak)


def _worth(match: Match) -> float:
    """The log of a match's odds over its cost. The cost is a guess, since most matches are never read."""
    block = match.block
    if _is_large(block):
        return match.score - _SIGNATURE_LOSS - _THRIFT * math.log(_HEADING_TOKENS)
    return match.score - _THRIFT * math.log(_HEADING_TOKENS + block.size * code_share(block) / _CHARACTERS_PER_TOKEN)


def _is_large(block: Block) -> bool:
    return block.kind in (Kind.CLASS, Kind.FILE) and block.size > _SMALL_CONTAINER


def _candidate(match: Match) -> Candidate:
    block, why = match.block, match.reasons[0]
    role = Role.TARGET if why in _TARGETS else Role.EVIDENCE if block.kind in DEFINITIONS else Role.BACKGROUND
    return Candidate(block, role, (Level.SIGNATURE if _is_large(block) else Level.CODE,), why)
