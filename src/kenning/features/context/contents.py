"""The blocks chosen for a packet so far, and what they cost. No line is counted or shown twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kenning.features.context import render
from kenning.features.context.excerpts import Excerpts, Line
from kenning.features.context.packet import Candidate, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import version_of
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
    lines: frozenset[Line] = frozenset()
    extent: Sequence[int] = ()
    """The lines whose absence a fold must mark."""
    seen_at: Level | None = None
    """The level at which an earlier packet showed it, if that is why this one does not."""

    @property
    def why(self) -> str:
        """The reason that the packet gives."""
        return ", ".join(filter(None, (self.candidate.why, self.seen_at and "seen")))

    @property
    def is_lead(self) -> bool:
        """Whether it is only named."""
        return self.candidate.role is Role.LEAD

    @cached_property
    def is_fenced(self) -> bool:
        """Whether its text is not from the repository as it stands, or could pass for part of the packet's frame."""
        if self.candidate.text is not None or is_stored(self.candidate.block.path):
            return True
        return render.poses_as_frame(render.signed(sorted(self.lines), self.candidate.edits))

    def heading(self, after: Block | None = None) -> str:
        """What introduces it. It may leave out the path of the item that it comes after, in its role."""
        if self.is_lead:
            return render.lead_heading(self.candidate, after)
        is_plain = self.candidate.is_match and not self.seen_at
        return render.heading(self.candidate, self.level, "" if is_plain else self.why, after)

    def text(self, shown_elsewhere: set[Line]) -> str:
        """Its lines, as the packet shows them."""
        if self.is_lead:
            return render.lead_line(self.candidate)
        edits = None if self.seen_at else self.candidate.edits
        text = render.excerpt(sorted(self.lines - shown_elsewhere), self.extent, edits)
        return fenced(text) if self.is_fenced else text


class Contents:
    """Grows by steps, each a candidate with what it brings, and can take the last ones back."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, seen: Seen) -> None:
        self._snapshot, self._excerpts, self._seen = snapshot, excerpts, seen
        self._steps: list[tuple[list[Choice], int]] = []
        self.chosen: dict[str, Choice] = {}
        self._shown: defaultdict[str, set[Line]] = defaultdict(set)
        self._latest: dict[tuple[Role, str], Block] = {}
        self.cost = 0
        """A running estimate. Only rendering gives the true one."""

    def holds(self, candidate: Candidate, level: Level) -> bool:
        """Whether the packet shows this much of a candidate already, alone or inside another block."""
        block, known = candidate.block, self.chosen.get(candidate.block.id)
        shown = self._shown[block.path]
        if candidate.role is Role.LEAD:
            quoted = candidate.best_line.line if candidate.best_line else block.start
            return known is not None or any(line.number == quoted for line in shown)
        if candidate.edits:
            return known is not None and known.candidate.edits is not None
        if known and not known.is_lead:
            has_lines = candidate.lines is None or candidate.lines <= {line.number for line in known.lines}
            is_same = has_lines or known.candidate.lines == candidate.lines
            return is_same and (known.seen_at or known.level).covers(level)
        lines = self._excerpts.of(candidate, level) if shown else []
        return bool(lines) and shown.issuperset(lines)

    def step(self, candidate: Candidate, level: Level) -> list[Choice]:
        """What adding a candidate would add."""
        choice = self._choice(candidate, level)
        brought = [each for each in candidate.brings if not self.holds(each, each.levels[-1])]
        if candidate.brings_imports and choice.level.covers(Level.EXCERPT):
            brought += filter(None, [self._excerpts.imports_for(candidate.block, sorted(choice.lines))])
        return [choice, *(self._choice(each, each.levels[-1]) for each in brought)]

    def cost_of(self, step: Iterable[Choice]) -> int:
        """About how many tokens a step would add."""
        text = []
        for choice in step:
            block = choice.candidate.block
            if block.id not in self.chosen:
                text.append(choice.heading(self._latest.get((choice.candidate.role, block.path))))
            text.append(choice.text(self._shown[block.path]))
        return estimate("".join(text))

    def take(self, step: list[Choice], cost: int) -> None:
        """Add a step."""
        self._steps.append((step, cost))
        self.cost += cost
        self._apply(step)

    def take_back(self, count: int) -> list[Candidate]:
        """Undo the last steps, and return their candidates."""
        undone = [self._steps.pop() for _ in range(count)][::-1]
        self.chosen.clear()
        self._shown.clear()
        self._latest.clear()
        for step, _ in self._steps:
            self._apply(step)
        self.cost -= sum(cost for _, cost in undone)
        return [step[0].candidate for step, _ in undone]

    def excerpts(self) -> list[tuple[Choice, str]]:
        """The choices and their texts, in the order of the packet."""
        texts, taken = {}, defaultdict[str, set[Line]](set)
        for choice in sorted(self.chosen.values(), key=_claim):
            block = choice.candidate.block
            texts[block.id] = choice.text(taken[block.path])
            taken[block.path] |= choice.lines
        return [(each, texts[each.candidate.block.id]) for each in self._in_order()]

    def _in_order(self) -> list[Choice]:
        """By role. Targets stand as they were chosen, and the rest file by file, as each file was first chosen."""
        first_chosen: dict[tuple[Role, str], int] = {}
        for choice in self.chosen.values():
            first_chosen.setdefault((choice.candidate.role, choice.candidate.block.path), len(first_chosen))

        def place(choice: Choice) -> tuple[int, ...]:
            role, block = choice.candidate.role, choice.candidate.block
            if role is Role.TARGET:
                return (_ROLES.index(role),)
            in_file = () if role is Role.LEAD else (block.begin, -block.stop)
            return _ROLES.index(role), first_chosen[role, block.path], *in_file

        return sorted(self.chosen.values(), key=place)

    def _choice(self, candidate: Candidate, level: Level) -> Choice:
        lines = frozenset(self._excerpts.of(candidate, level))
        if seen_at := self._seen_at(candidate, level, lines):
            return Choice(candidate, Level.REFERENCE, seen_at=seen_at)
        extent = self._excerpts.extent(candidate, level)
        is_whole = bool(extent) and {line.number for line in lines}.issuperset(extent)
        folds_nothing = is_whole and level in (Level.CODE, Level.EXCERPT)
        return Choice(candidate, Level.FULL if folds_nothing else level, lines, extent)

    def _seen_at(self, candidate: Candidate, level: Level, lines: frozenset[Line]) -> Level | None:
        """The level at which the reader has been shown all that this would show."""
        block = candidate.block
        if block.id not in self._seen or level is Level.REFERENCE or candidate.is_imports or candidate.text is not None:
            return None
        version, seen_at = self._seen[block.id]
        if seen_at is Level.EXCERPT or candidate.edits:
            return seen_at if version == excerpt_version(self._snapshot, candidate, lines) else None
        return seen_at if seen_at.covers(level) and version == self._snapshot.version(block) else None

    def _apply(self, step: list[Choice]) -> None:
        for choice in step:
            block = choice.candidate.block
            known = self.chosen.get(block.id)
            self.chosen[block.id] = _merged(known, choice) if known else choice
            self._shown[block.path] |= choice.lines
            self._latest[choice.candidate.role, block.path] = block


def excerpt_version(snapshot: Snapshot, candidate: Candidate, lines: Iterable[Line]) -> str:
    """Stands for a version of a block, the lines that are shown of it, and what those are compared with."""
    block, former = candidate.block, version_of(candidate.former or b"")
    offsets = sorted(line.number - block.start for line in lines)
    return version_of(f"{snapshot.version(block)} {offsets} {former}".encode())


def _claim(choice: Choice) -> tuple[bool, bool, bool, int]:
    """A line goes to the first that claims it: a changed block, a block shown whole, then the innermost."""
    block = choice.candidate.block
    return not choice.candidate.edits, not choice.level.covers(Level.CODE), block.kind is Kind.FILE, block.size


def _merged(known: Choice, new: Choice) -> Choice:
    """One block, chosen twice, has its first reason in its highest role, and the lines and edits of both."""
    candidate = min(known.candidate, new.candidate, key=lambda each: (_ROLES.index(each.role), each.is_imports))
    if new.candidate.edits:
        candidate = replace(candidate, edits=new.candidate.edits, former=new.candidate.former)
    fuller = known if (known.seen_at or known.level).covers(new.seen_at or new.level) else new
    extent = () if candidate.is_imports else known.extent or new.extent
    return replace(fuller, candidate=candidate, lines=known.lines | new.lines, extent=extent)
