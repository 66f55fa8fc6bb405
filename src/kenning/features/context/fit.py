"""Fits candidates into a budget: all the required ones or a refusal, then the others in order while they fit."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import starmap

from kenning.features.context import render
from kenning.features.context.packet import Candidate, Exclusion, PacketItem
from kenning.features.context.selection import Choice, Selection
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import InsufficientBudget, Refused
from kenning.text.tokens import ceiling, estimate

_TITLE_TOKENS = 22
_COUNT_TOKENS = ceiling(render.exclusions([], 999))
_EXCLUSIONS_SHARE = 0.05
_EXCLUSIONS_RESERVE = 0.012
"""The share of the budget that is kept for exclusions. They may use what else is left, up to their own share."""
_MAX_MISSES = 40
"""After so many candidates that do not fit, the packet is full."""


@dataclass(frozen=True)
class Fitted:
    """A packet without its first line."""

    items: tuple[PacketItem, ...]
    excluded: tuple[Exclusion, ...]
    body: str
    tokens: int


@dataclass(frozen=True)
class _Layout:
    """A selection as text, and the most that this costs with the first line."""

    excerpts: list[tuple[Choice, str]]
    text: str
    tokens: int


class Fitting:
    """One packet's way into its budget."""

    def __init__(self, snapshot: Snapshot, selection: Selection, budget: int, notice: str | None) -> None:
        self._snapshot, self._selection, self._budget = snapshot, selection, budget
        self._notice = notice + "\n" if notice else ""
        self._missed: dict[str, Candidate] = {}
        self._costs: list[int] = []
        """The estimate of each optional step that was taken."""

    def fit(
        self, required: Iterable[Candidate], optional: Iterable[Candidate], gone: Iterable[Exclusion], largest: int
    ) -> Fitted:
        """Choose, and render. `gone` are left out whatever the budget, and no refusal suggests more than `largest`."""
        for candidate in required:
            step = self._selection.step(candidate, candidate.levels[-1], with_imports=False)
            self._selection.take(step, 0)
        layout = self._layout()
        if (needed := layout.tokens + _COUNT_TOKENS) > largest:
            raise Refused(f"the required items take {needed} tokens, which no budget holds; ask for fewer")
        if needed > self._budget:
            raise InsufficientBudget(self._budget, needed)
        self._selection.cost = _TITLE_TOKENS + estimate(layout.text) + _COUNT_TOKENS
        self._fill(optional)
        while (excess := (layout := self._layout()).tokens + _COUNT_TOKENS - self._budget) > 0:
            self._take_back(excess)
        left_out = (each for name, each in self._missed.items() if name not in self._selection.chosen)
        excluded = (*gone, *(Exclusion(each.block.id, self._tokens(each), "over budget") for each in left_out))
        return self._finished(layout, excluded)

    def _fill(self, optional: Iterable[Candidate]) -> None:
        selection, room = self._selection, _room(round(self._budget * (1 - _EXCLUSIONS_RESERVE)))
        misses = 0
        for candidate in optional:
            for level in candidate.levels:
                if selection.holds(candidate, level):
                    break
                step = selection.step(candidate, level, with_imports=True)
                if selection.cost + (cost := selection.cost_of(step)) <= room:
                    selection.take(step, cost)
                    self._costs.append(cost)
                    break
            else:
                self._missed.setdefault(candidate.block.id, candidate)
                if (misses := misses + 1) == _MAX_MISSES:
                    return

    def _take_back(self, excess: int) -> None:
        """Undo the last optional steps, until about so many tokens are saved."""
        count = 0
        while excess > 0 and self._costs:
            excess -= self._costs.pop()
            count += 1
        undone = self._selection.take_back(count)
        self._missed = {candidate.block.id: candidate for candidate in undone} | self._missed

    def _layout(self) -> _Layout:
        excerpts = self._selection.excerpts()
        sections = render.sections((choice.candidate.role, choice.heading + text) for choice, text in excerpts)
        text = self._notice + sections
        return _Layout(excerpts, text, _TITLE_TOKENS + ceiling(text))

    def _finished(self, layout: _Layout, excluded: tuple[Exclusion, ...]) -> Fitted:
        room = min(self._budget - layout.tokens, int(self._budget * _EXCLUSIONS_SHARE))
        listed = bisect_right(
            range(1, min(len(excluded), room) + 1),
            room,
            key=lambda count: ceiling(render.exclusions(excluded[:count], len(excluded))),
        )
        tail = render.exclusions(excluded[:listed], len(excluded))
        items = tuple(starmap(self._item, layout.excerpts))
        return Fitted(items, excluded, layout.text + tail, min(layout.tokens + ceiling(tail), self._budget))

    def _item(self, choice: Choice, text: str) -> PacketItem:
        candidate, block = choice.candidate, choice.candidate.block
        place = (block.id, block.kind, self._tokens(candidate), block.path, block.start, block.end)
        return PacketItem(*place, candidate.role, choice.level, candidate.freshness, choice.why, text)

    def _tokens(self, candidate: Candidate) -> int:
        """The cost of reading all of it."""
        return estimate(candidate.text or self._snapshot.text(candidate.block))


def _room(budget: int) -> float:
    """The estimate of a usual text whose ceiling is the budget."""
    return 0.975 * budget - 1.5 * math.sqrt(budget)
