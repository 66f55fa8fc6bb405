"""Fits candidates into a budget: all the required ones or a refusal, then the others in order while they fit."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap

from kenning.features.context import render
from kenning.features.context.contents import Choice, Contents
from kenning.features.context.packet import Candidate, Exclusion, PacketItem, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.errors import InsufficientBudget, Refused
from kenning.text.tokens import ceiling, estimate

_TITLE_TOKENS = 22
_COUNT_TOKENS = ceiling(render.exclusions([], 999))
_LEADS_SHARE, _EXCLUSIONS_SHARE = 0.03, 0.1
"""When not all fits, these shares of the budget are kept for saying where else to look."""
_MOST_KEPT = 240
"""And for neither more than so many tokens."""
_MAX_MISSES = 40
"""After so many candidates that do not fit, the packet is full."""
_LARGE_STEP = 0.25
"""A step that takes this share of the budget is checked at once, while a shorter form can still take its place."""


@dataclass(frozen=True)
class Fitted:
    """A packet without its first line."""

    items: tuple[PacketItem, ...]
    excluded: tuple[Exclusion, ...]
    body: str
    tokens: int


@dataclass(frozen=True)
class _Layout:
    """The contents as text, and the most that this costs with the first line."""

    excerpts: list[tuple[Choice, str]]
    text: str
    tokens: int


class Fitting:
    """One packet's way into its budget."""

    def __init__(self, snapshot: Snapshot, contents: Contents, budget: int, notice: str | None) -> None:
        self._snapshot, self._contents, self._budget = snapshot, contents, budget
        self._notice = notice + "\n" if notice else ""
        self._costs: list[int] = []
        """The estimate of each optional step that was taken."""

    def require(self, required: Iterable[Candidate], largest: int) -> None:
        """Take what must fit, or refuse. No refusal suggests a budget above `largest`."""
        for candidate in required:
            self._contents.take(self._contents.step(candidate, candidate.levels[-1]), 0)
        layout = self._layout()
        needed = layout.tokens + _COUNT_TOKENS
        if needed > largest:
            raise Refused(f"the required items take {needed} tokens, which no budget holds; ask for fewer")
        if needed > self._budget:
            raise InsufficientBudget(self._budget, needed)
        self._contents.cost = _TITLE_TOKENS + estimate(layout.text) + _COUNT_TOKENS

    def fit(self, optional: Iterable[Candidate], leads: Iterable[Candidate], gone: Sequence[Exclusion]) -> Fitted:
        """Choose, and render. `gone` are excluded whatever the budget."""
        contents, room = self._contents, _room(self._budget)
        for_leads = self._kept(_LEADS_SHARE)
        unshown = self._fill(optional, room - for_leads - self._kept(_EXCLUSIONS_SHARE), room)
        unnamed = self._fill(leads, min(contents.cost + for_leads, room))
        # What leads and exclusions turn out not to need goes to the candidates that missed.
        room -= estimate(self._tail(self._excluded([*unnamed, *unshown], gone), self._budget))
        unshown = self._fill(unshown, room)
        unnamed = self._fill(unnamed, room)
        layout = self._layout()
        while layout.tokens + _COUNT_TOKENS > self._budget:
            unnamed = self._take_back(layout.tokens + _COUNT_TOKENS - self._budget) + unnamed
            layout = self._layout()
        excluded = self._excluded([*unnamed, *unshown], gone)
        tail = self._tail(excluded, self._budget - layout.tokens)
        items = tuple(starmap(self._item, layout.excerpts))
        return Fitted(items, excluded, layout.text + tail, min(layout.tokens + ceiling(tail), self._budget))

    def _kept(self, share: float) -> int:
        return min(int(self._budget * share), _MOST_KEPT)

    def _fill(self, candidates: Iterable[Candidate], room: float, room_of_first: float = 0) -> list[Candidate]:
        """Take each at the first of its levels that fits, and return those that did not."""
        missed: list[Candidate] = []
        for candidate in candidates:
            is_full = len(missed) >= _MAX_MISSES
            if is_full or not self._take(candidate, room if self._costs else max(room, room_of_first)):
                missed.append(candidate)
        return missed

    def _take(self, candidate: Candidate, room: float) -> bool:
        contents = self._contents
        for level in candidate.levels:
            if contents.holds(candidate, level):
                return True
            step = contents.step(candidate, level)
            cost = contents.cost_of(step)
            if contents.cost + cost > room:
                continue
            contents.take(step, cost)
            self._costs.append(cost)
            if cost < self._budget * _LARGE_STEP or self._layout().tokens + _COUNT_TOKENS <= self._budget:
                return True
            self._take_back(1)
        return False

    def _take_back(self, excess: int) -> list[Candidate]:
        """Undo the last optional steps, until about so many tokens are saved."""
        count = 0
        while excess > 0 and self._costs:
            excess -= self._costs.pop()
            count += 1
        return self._contents.take_back(count)

    def _layout(self) -> _Layout:
        excerpts, texts = self._contents.excerpts(), []
        latest: dict[Role, Block] = {}
        for choice, text in excerpts:
            role = choice.candidate.role
            texts.append((role, choice.heading(latest.get(role)) + text))
            latest[role] = choice.candidate.block
        body = self._notice + render.sections(texts)
        return _Layout(excerpts, body, _TITLE_TOKENS + ceiling(body))

    def _excluded(self, missed: Iterable[Candidate], gone: Sequence[Exclusion]) -> tuple[Exclusion, ...]:
        named = self._contents.chosen.keys() | {each.id for each in gone}
        left_out = {each.block.id: each for each in missed if each.block.id not in named}
        return (*gone, *(Exclusion(name, self._tokens(each), "over budget") for name, each in left_out.items()))

    def _tail(self, excluded: Sequence[Exclusion], left: int) -> str:
        """The last section, with as many exclusions as its share allows. What is gone may have been shown."""
        unshown = [each for each in excluded if each.id not in self._contents.chosen]
        room = min(left, self._kept(_EXCLUSIONS_SHARE))
        listed = bisect_right(
            range(1, min(len(unshown), room) + 1),
            room,
            key=lambda count: ceiling(render.exclusions(unshown[:count], len(unshown))),
        )
        return render.exclusions(unshown[:listed], len(unshown))

    def _item(self, choice: Choice, text: str) -> PacketItem:
        candidate, block = choice.candidate, choice.candidate.block
        place = (block.id, block.kind, self._tokens(candidate), block.path, block.start, block.end)
        return PacketItem(*place, candidate.role, choice.level, candidate.freshness, choice.why, text)

    def _tokens(self, candidate: Candidate) -> int:
        """The cost of reading all of it."""
        return estimate(self._snapshot.text(candidate.block) if candidate.text is None else candidate.text)


def _room(budget: int) -> float:
    """The estimate of a usual text whose ceiling is the budget."""
    return 0.995 * budget - 1.5 * math.sqrt(budget)
