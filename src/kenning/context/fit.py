"""Fits candidates into a budget: all the required ones or a refusal, then the others in order while they fit."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kenning.context import render
from kenning.context.packet import Candidate, Exclusion, PacketItem
from kenning.context.selection import Selection
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import InsufficientBudget
from kenning.model.tokens import ceiling, estimate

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


class Fitting:
    """One packet's way into its budget."""

    def __init__(self, snapshot: Snapshot, selection: Selection, budget: int, notice: str | None) -> None:
        self._snapshot, self._selection, self._budget = snapshot, selection, budget
        self._notice = notice + "\n" if notice else ""
        self._missed: dict[str, Candidate] = {}
        self._costs: list[int] = []
        """The estimate of each optional step that was taken."""

    def fit(self, required: Iterable[Candidate], optional: Iterable[Candidate], gone: Iterable[Exclusion]) -> Fitted:
        """Choose, and render. `gone` are exclusions for other reasons than the budget."""
        for candidate in required:
            step = self._selection.step(candidate, candidate.levels[-1], with_imports=False)
            self._selection.take(step, 0)
        if (needed := self._cost(ceiling)) > self._budget:
            raise InsufficientBudget(self._budget, needed)
        self._selection.cost = self._cost(estimate)
        self._fill(optional)
        while (excess := self._cost(ceiling) - self._budget) > 0:
            self._take_back(excess)
        left_out = (each.block for name, each in self._missed.items() if name not in self._selection.chosen)
        excluded = (*gone, *(Exclusion(each.id, self._snapshot.item(each).tokens, "over budget") for each in left_out))
        return self._rendered(excluded)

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
        while excess > 0 and self._costs:
            excess -= self._costs.pop()
            candidate = self._selection.take_back()
            self._missed = {candidate.block.id: candidate} | self._missed

    def _cost(self, count: Callable[[str], int]) -> int:
        return _TITLE_TOKENS + count(self._notice + render.sections(self._selection.items())) + _COUNT_TOKENS

    def _rendered(self, excluded: tuple[Exclusion, ...]) -> Fitted:
        items = self._selection.items()
        shown = self._notice + render.sections(items)
        spent = _TITLE_TOKENS + ceiling(shown)
        room = min(self._budget - spent, int(self._budget * _EXCLUSIONS_SHARE))
        listed = 0
        while listed < len(excluded) and ceiling(render.exclusions(excluded[: listed + 1], len(excluded))) <= room:
            listed += 1
        tail = render.exclusions(excluded[:listed], len(excluded))
        return Fitted(
            tuple(item for item, _ in items), excluded, shown + tail, min(spent + ceiling(tail), self._budget)
        )


def _room(budget: int) -> float:
    """The estimate of a usual text whose ceiling is the budget."""
    return 0.975 * budget - 1.5 * math.sqrt(budget)
