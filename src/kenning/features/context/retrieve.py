"""From a task's text to the candidates that it is likely to need, in the order in which a packet takes them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from kenning.features.context.excerpts import Excerpts
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.search import Filter, Match, Ranking, code_share, read_query
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.parse.specs import is_prose

_SMALL_CONTAINER = 1200
"""A class or file of up to this many characters is shown whole."""
_CHARACTERS_PER_TOKEN, _HEADING_TOKENS = 4.3, 32
_THRIFT = 0.8
"""How much a block's cost counts against it. At 1 the order is by odds per token, which leaves large gaps unfilled."""
_SIGNATURE_LOSS = 2.5
"""How much less a signature is worth than the code, as a difference of scores."""
_WEAK_MATCHES = 8
"""A question that nothing matches well gets so many, and not a packet full of noise."""
_TARGETS = ("exact name", "traceback", "named")


@dataclass(frozen=True)
class Retrieved:
    """What a text found."""

    candidates: Iterable[Candidate]
    is_weak: bool
    """Whether nothing matches well."""


def retrieve(snapshot: Snapshot, text: str, budget: int) -> Retrieved:
    """The best match, and then the others by their worth for each token that they cost."""
    query = read_query(text)
    ranking = Ranking(snapshot, query, Filter())
    if not ranking.best:
        return Retrieved([], True)
    is_weak = ranking.is_weak
    first, *others = ranking.best[: _WEAK_MATCHES if is_weak and not query.is_report else None]
    others = [match for match in others if not (match.block.kind is Kind.FILE and _is_large(match.block))]
    candidates = map(_candidate, sorted(others, key=lambda match: -_worth(match)))
    return Retrieved(chain(_leading(snapshot, first, budget, query.is_report), candidates), is_weak)


def _leading(snapshot: Snapshot, match: Match, budget: int, is_report: bool) -> Iterator[Candidate]:
    """The best match is shown even if only its signature fits. For a question, so is its doc comment or outline."""
    candidate, block = _candidate(match), match.block
    yield replace(candidate, levels=tuple(dict.fromkeys((*candidate.levels, Level.SIGNATURE))))
    if is_report:
        return
    if _is_large(block):
        yield replace(candidate, lines=Excerpts(snapshot).outline(block))
    elif block.kind in DEFINITIONS and block.size / _CHARACTERS_PER_TOKEN < budget / 3:
        yield replace(candidate, levels=(Level.FULL,))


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
    role = Role.TARGET if why in _TARGETS else Role.BACKGROUND if is_prose(block.path) else Role.EVIDENCE
    return Candidate(block, role, (Level.SIGNATURE if _is_large(block) else Level.CODE,), why)
