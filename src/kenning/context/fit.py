"""Fits candidates into a budget: all the required ones or a refusal, then the others in order while they fit."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from kenning.context import render
from kenning.context.packet import Candidate, Exclusion, PacketItem
from kenning.context.selection import Selection
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import InsufficientBudget
from kenning.model.tokens import estimate, with_margin

_TITLE_TOKENS = 22
_COUNT_TOKENS = estimate(render.exclusions([], 999))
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

    def fit(self, required: Iterable[Candidate], optional: Iterable[Candidate], gone: Iterable[Exclusion]) -> Fitted:
        """Choose, and render. `gone` are exclusions for other reasons than the budget."""
        for candidate in required:
            step = self._selection.step(candidate, candidate.levels[-1], with_imports=False)
            self._selection.take(step, 0)
        self._selection.cost = self._cost()
        if (needed := with_margin(self._selection.cost)) > self._budget:
            raise InsufficientBudget(self._budget, needed)
        self._fill(optional)
        while with_margin(self._cost()) > self._budget:
            candidate = self._selection.take_back()
            self._missed = {candidate.block.id: candidate} | self._missed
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
                    break
            else:
                self._missed.setdefault(candidate.block.id, candidate)
                if (misses := misses + 1) == _MAX_MISSES:
                    return

    def _cost(self) -> int:
        return _TITLE_TOKENS + estimate(self._notice + render.sections(self._selection.items())) + _COUNT_TOKENS

    def _rendered(self, excluded: tuple[Exclusion, ...]) -> Fitted:
        items = self._selection.items()
        shown = self._notice + render.sections(items)
        spent = _TITLE_TOKENS + estimate(shown)
        room = min(_room(self._budget) - spent, _room(int(self._budget * _EXCLUSIONS_SHARE)))
        listed = 0
        while listed < len(excluded) and estimate(render.exclusions(excluded[: listed + 1], len(excluded))) <= room:
            listed += 1
        tail = render.exclusions(excluded[:listed], len(excluded))
        tokens = min(with_margin(spent + estimate(tail)), self._budget)
        return Fitted(tuple(item for item, _ in items), excluded, shown + tail, tokens)


def _room(budget: int) -> int:
    """The largest estimate that stays within a budget once its margin is added."""
    return bisect_right(range(budget), budget, key=with_margin) - 1
