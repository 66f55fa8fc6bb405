"""Orders the blocks that match a query by a weighted sum of named signals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, overload

from kenning.features.search.filter import Filter
from kenning.features.search.lexical import Column
from kenning.features.search.pool import Pool
from kenning.features.search.query import Query
from kenning.features.search.signals import Signals
from kenning.features.search.weights import WEIGHTS
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block

_POINTING = {"exact name": 0.1, "note": 0.1, "traceback": 0.1, "named": 0.7, "quoted": 1.5}
"""The signals that are the first reason from this value on, whatever they add to the score."""
_SUMMED = {
    "words": ("title", "words", "code words"),
    "name": ("name", "whole name"),
    "path": ("path", "folder", "named file"),
    **{name: (name,) for name in ("identifiers", "quoted", "named", "class", "file", "used by a match")},
}
"""The other reasons, each with the signals that it stands for."""
_REASONS = 3
_JUDGED, _LEAST_COVERAGE = 5, 0.4
"""A text matches well if one of so many first blocks holds such a share of its topic."""


class RankedBlock(NamedTuple):
    """A ranked block."""

    block: Block
    score: float
    signals: Mapping[str, float]
    """The value of each signal that it has."""
    answer: str | None
    """How it answers a question about edges, if it does."""

    @property
    def exactness(self) -> float:
        """How surely all of the query is its name, from 0 to 1."""
        return self.signals.get("exact name", 0)

    @property
    def score_of_words(self) -> float:
        """Its score without what puts an exact name before all else."""
        return self.score - WEIGHTS["exact name"] * self.exactness

    @property
    def is_pointed_at(self) -> bool:
        """Whether the query names it, or has it in a stack trace."""
        return any(self.signals.get(name, 0) >= _POINTING[name] for name in ("exact name", "traceback", "named"))

    @property
    def pointers(self) -> list[str]:
        """The signals by which the query points at it, and does not only share its words."""
        return [name for name, least in _POINTING.items() if self.signals.get(name, 0) >= least]

    @property
    def reasons(self) -> list[str]:
        """The signals that count most, the first being the most telling."""
        values = self.signals
        sums = {why: sum(WEIGHTS[name] * values.get(name, 0) for name in names) for why, names in _SUMMED.items()}
        others = sorted(filter(sums.get, sums), key=lambda why: -sums[why])
        return list(dict.fromkeys(filter(None, (self.answer, *self.pointers, *others))))[:_REASONS] or ["words"]


class Ranking(Sequence[RankedBlock]):
    """All matches, best first. Those outside the pool follow it, and are loaded only when asked for."""

    def __init__(self, snapshot: Snapshot, query: Query, allowed: Filter) -> None:
        self._pool = Pool(snapshot, query, allowed)
        self._signals = Signals(self._pool)
        columns = self._signals.columns()
        self.best = sorted(
            (self._match(slot, block, columns) for slot, block in self._pool.blocks.items()),
            key=lambda match: (-match.score, match.block.id),
        )

    @property
    def is_weak(self) -> bool:
        """Whether even the best matches have little of what the text asks for."""
        pointers, first = self._pool.pointers, self.best[:_JUDGED]
        if pointers.answers or pointers.exact or pointers.frames:
            return False
        if self._pool.query.is_report and any(match.pointers for match in first):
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
        pool, slot = self._pool, self._pool.rest[at - len(self.best)]
        signals = {"exact name": pool.pointers.exact.get(slot, 0)}
        return RankedBlock(pool.snapshot.block_at(slot), self.best[-1].score, signals, self._answer(slot))

    def _match(self, slot: int, block: Block, columns: Mapping[str, Column]) -> RankedBlock:
        values = {name: column[slot] for name, column in columns.items() if column.get(slot)}
        return RankedBlock(block, sum(WEIGHTS[name] * values[name] for name in values), values, self._answer(slot))

    def _answer(self, slot: int) -> str | None:
        pointers, relation = self._pool.pointers, self._pool.query.intent.relation
        if not relation or slot not in pointers.answers:
            return None
        return f"{'' if pointers.answers[slot] == 1 else 'perhaps '}{relation.label} {pointers.asked_about}"
