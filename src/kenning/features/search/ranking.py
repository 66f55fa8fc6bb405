"""Orders the blocks that match a query by a weighted sum of named signals."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, overload

from kenning.features.search.areas import Area, area_of, sideline_of
from kenning.features.search.filter import Filter
from kenning.features.search.lexical import Column, weighed
from kenning.features.search.matches import file_slot
from kenning.features.search.near_words import with_near_words
from kenning.features.search.pool import Pool
from kenning.features.search.query import Query
from kenning.features.search.reasons import POINTING, SUMMED
from kenning.features.search.request import Request
from kenning.features.search.signals import Signals
from kenning.features.search.weights import RULES, weights_for
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block

_REASONS = 3
_JUDGED, _LEAST_COVERAGE = 5, 0.4
"""A text matches well if one of so many first blocks holds such a share of its topic."""
_CROWDING = 3.0
"""What a match loses for a better one of its family. Further ones add less and less."""


class Measures(NamedTuple):
    """The signals of a pool's blocks and of their files."""

    of_blocks: Mapping[str, Column]
    of_files: Mapping[str, Column]

    def scores(self, weights: Mapping[str, float], slots: Collection[int]) -> dict[int, float]:
        """The weighted sum for each of some slots."""
        of_files = weighed(self.of_files, weights, set(map(file_slot, slots)))
        own = weighed(self.of_blocks, weights, slots)
        return {slot: score + of_files[file_slot(slot)] for slot, score in own.items()}


class RankedBlock(NamedTuple):
    """A ranked block."""

    block: Block
    score: float
    slot: int
    measures: Measures
    request: Request
    answer: str | None
    """How it answers a question about edges, if it does."""

    def signal(self, name: str) -> float:
        """The value of one of its signals."""
        if name in self.measures.of_files:
            return self.measures.of_files[name].get(file_slot(self.slot), 0)
        return self.measures.of_blocks.get(name, {}).get(self.slot, 0)

    @property
    def exactness(self) -> float:
        """How surely all of the query is its name, from 0 to 1."""
        return self.signal("exact name")

    @property
    def score_of_words(self) -> float:
        """Its score without what puts an exact name before all else."""
        return self.score - RULES["exact name"] * self.exactness

    @property
    def is_pointed_at(self) -> bool:
        """Whether the query names it, or has it in a stack trace."""
        return any(self.signal(name) >= POINTING[name] for name in ("exact name", "traceback", "named"))

    @property
    def pointers(self) -> list[str]:
        """The signals by which the query points at it, and does not only share its words."""
        return [name for name, least in POINTING.items() if self.signal(name) >= least]

    @property
    def reasons(self) -> list[str]:
        """The signals that count most, the first being the most telling."""
        weights = weights_for(self.request)
        sums = {why: sum(weights[name] * self.signal(name) for name in names) for why, names in SUMMED.items()}
        others = sorted(filter(sums.get, sums), key=lambda why: -sums[why])
        return list(dict.fromkeys(filter(None, (self.answer, *self.pointers, *others))))[:_REASONS] or ["words"]


class Ranking(Sequence[RankedBlock]):
    """All matches, best first. Those outside the pool follow it, and are loaded only when asked for."""

    def __init__(self, snapshot: Snapshot, query: Query, allowed: Filter) -> None:
        self.query = with_near_words(snapshot, query)
        """The query, with the words that it was taken to mean."""
        self._snapshot, self._pool = snapshot, Pool(snapshot, self.query, allowed)
        self._pointers, self._signals = self._pool.matches.pointers, Signals(self._pool)
        self.history = self._pool.files.history
        alone = Measures(self._signals.columns(), self._pool.files.columns)
        used = self._signals.used_by_best(alone.scores(weights_for(query.request), self._pool.blocks))
        self._measures = alone._replace(of_blocks={**alone.of_blocks, "used by a match": used})
        self.best = self.weighed_as(query.request)

    def weighed_as(self, request: Request) -> list[RankedBlock]:
        """The pool in the order that suits a kind of request."""
        blocks = self._pool.blocks
        scores = self._measures.scores(weights_for(request), blocks)
        slots = sorted(blocks, key=lambda slot: (-scores[slot], blocks[slot].id))
        losses = crowding((blocks[slot] for slot in slots), request)
        matches = [
            RankedBlock(blocks[slot], scores[slot] - loss, slot, self._measures, request, self._answer(slot))
            for slot, loss in zip(slots, losses, strict=True)
        ]
        return sorted(matches, key=lambda each: -each.score)

    @property
    def is_weak(self) -> bool:
        """Whether even the best matches have little of what the text asks for."""
        pointers, first = self._pointers, self.best[:_JUDGED]
        if pointers.answers or pointers.exact or pointers.frames:
            return False
        if self.query.is_report and any(match.pointers for match in first):
            return False
        return all(self._signals.coverage(match.block) < _LEAST_COVERAGE for match in first)

    def __len__(self) -> int:
        return len(self._pool.matching)

    @overload
    def __getitem__(self, at: int) -> RankedBlock: ...
    @overload
    def __getitem__(self, at: slice) -> list[RankedBlock]: ...
    def __getitem__(self, at: int | slice) -> RankedBlock | list[RankedBlock]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        if at < len(self.best):
            return self.best[at]
        slot = self._pool.rest[at - len(self.best)]
        return self.best[-1]._replace(block=self._snapshot.block_at(slot), slot=slot, answer=self._answer(slot))

    def _answer(self, slot: int) -> str | None:
        pointers, relation = self._pointers, self.query.intent.relation
        if not relation or slot not in pointers.answers:
            return None
        return f"{'' if pointers.answers[slot] == 1 else 'perhaps '}{relation.label} {pointers.asked_about}"


def crowding(in_order: Iterable[Block], request: Request) -> Iterator[float]:
    """What each of some blocks, best first, loses for the better ones of its family.

    A sideline is one family. But for a report, whose fault may be in several of them, so are the blocks of a file.
    """
    taken = Counter[str]()
    for block in in_order:
        sideline = sideline_of(block.path) if area_of(block.path) is Area.ASIDE else None
        family = sideline or block.path
        yield _CROWDING * taken[family] ** 0.5 if sideline or request is not Request.REPORT else 0
        taken[family] += 1
