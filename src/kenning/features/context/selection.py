"""The blocks chosen for a packet so far, and what they cost. No line is counted or shown twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from kenning.features.context import render
from kenning.features.context.excerpts import Excerpts, Line
from kenning.features.context.packet import IMPORTS, Candidate, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.stored import fenced, is_stored
from kenning.text.tokens import estimate

Seen = Mapping[str, tuple[str, Level]]
"""The version and level of each block that the reader has already been shown."""

_ROLES = list(Role)


@dataclass(frozen=True)
class Choice:
    """A candidate at one level."""

    candidate: Candidate
    level: Level
    lines: frozenset[Line]
    seen_at: Level | None = None
    """The level at which an earlier packet showed it, if that is why this one does not."""

    @property
    def why(self) -> str:
        """The reason that the packet gives."""
        return ", ".join(filter(None, (self.candidate.why, self.seen_at and "seen")))

    @property
    def heading(self) -> str:
        """The line that introduces it."""
        return render.heading(self.candidate, self.level, self.why)

    @cached_property
    def is_fenced(self) -> bool:
        """Whether its text comes from outside the repository, or could pass for part of the packet's frame."""
        is_foreign = self.candidate.text is not None or is_stored(self.candidate.block.path)
        return is_foreign or render.poses_as_frame(self.lines)

    def text(self, shown_elsewhere: set[Line]) -> str:
        """Its lines, as the packet shows them."""
        text = render.excerpt(sorted(self.lines - shown_elsewhere), self.level)
        return fenced(text) if self.is_fenced else text


class Selection:
    """Grows by steps, each a candidate with what it brings, and can take the last ones back."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, seen: Seen) -> None:
        self._snapshot, self._excerpts, self._seen = snapshot, excerpts, seen
        self._steps: list[list[Choice]] = []
        self.chosen: dict[str, Choice] = {}
        self._shown: defaultdict[str, set[Line]] = defaultdict(set)
        self.cost = 0
        """A running estimate. Only rendering gives the true one."""

    def holds(self, candidate: Candidate, level: Level) -> bool:
        """Whether the packet shows this much of a candidate already, alone or inside another block."""
        if known := self.chosen.get(candidate.block.id):
            return (known.seen_at or known.level).covers(level) and (
                candidate.lines is None
                or known.candidate.lines == candidate.lines
                or candidate.lines <= {line.number for line in known.lines}
            )
        shown = self._shown[candidate.block.path]
        return bool(shown and (lines := self._lines(candidate, level)) and shown.issuperset(lines))

    def step(self, candidate: Candidate, level: Level, with_imports: bool) -> list[Choice]:
        """What adding a candidate would add."""
        choices = [self._choice(candidate, level)]
        brought = [each for each in candidate.brings if not self.holds(each, each.levels[-1])]
        if with_imports and choices[0].level.covers(Level.CODE):
            brought += filter(None, [self._excerpts.imports_for(candidate.block, sorted(choices[0].lines))])
        return choices + [self._choice(each, each.levels[-1]) for each in brought]

    def cost_of(self, step: Iterable[Choice]) -> int:
        """About how many tokens a step would add."""
        text = []
        for choice in step:
            block = choice.candidate.block
            text.append("" if block.id in self.chosen else choice.heading)
            text.append(choice.text(self._shown[block.path]))
        return estimate("".join(text))

    def take(self, step: list[Choice], cost: int) -> None:
        """Add a step."""
        self._steps.append(step)
        self.cost += cost
        self._apply(step)

    def take_back(self, count: int) -> list[Candidate]:
        """Undo the last steps, and return their candidates."""
        undone = [self._steps.pop() for _ in range(count)][::-1]
        self.chosen.clear()
        self._shown.clear()
        for step in self._steps:
            self._apply(step)
        return [step[0].candidate for step in undone]

    def excerpts(self) -> list[tuple[Choice, str]]:
        """The choices and their texts: by role, then file by file as each was first chosen, then by line."""
        texts, taken = {}, defaultdict[str, set[Line]](set)
        for choice in sorted(self.chosen.values(), key=_claim):
            block = choice.candidate.block
            texts[block.id] = choice.text(taken[block.path])
            taken[block.path] |= choice.lines
        first_chosen: dict[tuple[Role, str], int] = {}
        for choice in self.chosen.values():
            first_chosen.setdefault((choice.candidate.role, choice.candidate.block.path), len(first_chosen))

        def place(choice: Choice) -> tuple[int, ...]:
            role, block = choice.candidate.role, choice.candidate.block
            return _ROLES.index(role), first_chosen[role, block.path], block.begin, -block.stop

        return [(each, texts[each.candidate.block.id]) for each in sorted(self.chosen.values(), key=place)]

    def _choice(self, candidate: Candidate, level: Level) -> Choice:
        version, seen_at = self._seen.get(candidate.block.id, ("", Level.REFERENCE))
        was_shown = version and level is not Level.REFERENCE and seen_at.covers(level) and candidate.why != IMPORTS
        if was_shown and version == self._snapshot.version(candidate.block):
            return Choice(candidate, Level.REFERENCE, frozenset(), seen_at)
        lines = frozenset(self._lines(candidate, level))
        folds_nothing = level is Level.CODE and len(lines) == len(self._lines(candidate, Level.FULL))
        return Choice(candidate, Level.FULL if folds_nothing else level, lines)

    def _lines(self, candidate: Candidate, level: Level) -> list[Line]:
        if candidate.text is None or level is Level.REFERENCE:
            return self._excerpts.of(candidate, level)
        return [Line(number, 0, text) for number, text in enumerate(candidate.text.splitlines(), 1)]

    def _apply(self, step: list[Choice]) -> None:
        for choice in step:
            block = choice.candidate.block
            self._shown[block.path] |= choice.lines
            self.chosen[block.id] = _merged(known, choice) if (known := self.chosen.get(block.id)) else choice


def _claim(choice: Choice) -> tuple[bool, bool, int]:
    """A line goes to the first that claims it: a block shown whole, then the innermost."""
    block = choice.candidate.block
    return not choice.level.covers(Level.CODE), block.kind is Kind.FILE, block.size


def _merged(known: Choice, new: Choice) -> Choice:
    """One block, chosen twice, has its first reason in its highest role, and the lines of both."""
    candidate = min(known.candidate, new.candidate, key=lambda each: (_ROLES.index(each.role), each.why == IMPORTS))
    fuller = known if (known.seen_at or known.level).covers(new.seen_at or new.level) else new
    return replace(fuller, candidate=candidate, lines=known.lines | new.lines)
