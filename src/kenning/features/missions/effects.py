"""What a candidate changes, and whether a mission allows that."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from kenning.features.missions.mission import Mission, Part
from kenning.features.missions.regions import Region
from kenning.features.missions.tending import Tending
from kenning.graph.change import Change, FileChange
from kenning.graph.ownership import ownership
from kenning.graph.roles import FileRole, conventional_role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.scope import KNOWLEDGE
from kenning.parse.knowledge import place_of
from kenning.text.lines import differ, split_lines

_GOVERNING = Region((KNOWLEDGE, ".gitmodules"))
_PROTECTED = "is a mission, policy or knowledge; a candidate may only confirm and mend notes on code that it may write"
_EXACT_LINES = 20_000
"""In a longer stretch of changes, a line that only moved is not counted, since matching in order is quadratic."""


class Bound(StrEnum):
    """Which of a mission's bounds a candidate has left."""

    PROTECTED = "protected"
    DENY = "deny"
    WRITE = "write"
    EFFECTS = "effects"
    SKELETON = "skeleton"
    BASELINE = "baseline"
    OVERLAP = "overlap"


@dataclass(frozen=True)
class Violation:
    """One way in which a candidate has left its mission."""

    id: str
    bound: Bound
    why: str


@dataclass(frozen=True)
class _Touched:
    """A block whose own lines differ, with its id and the ids of those around it, innermost first."""

    path: str
    lineage: tuple[str, ...]


@dataclass(frozen=True)
class Remit:
    """A mission, with the blocks that its authority named at the bound revision."""

    mission: Mission
    authority: Sequence[Block]


class Effects:
    """The difference that a candidate makes to some paths. The notes that it has tended stand apart from the rest."""

    def __init__(self, base: Snapshot, candidate: Snapshot, paths: Collection[str], remit: Remit, part: Part) -> None:
        self.base, self.candidate, self._remit = base, candidate, remit
        knowledge = {path for path in paths if place_of(path) and not remit.mission.deny.denies(path)}
        tending = Tending(base, candidate, part.write or remit.mission.write, {each.path for each in remit.authority})
        self.tended = tuple(tending.among(knowledge)) if knowledge else ()
        self.paths = sorted(set(paths).difference(*(each.paths for each in self.tended)))
        self.change = Change.between(base, candidate, self.paths)
        self._touched = [each for file in self.change.files for each in self._touched_in(file)]
        self.lines = sum(lines_changed(file.old.text, file.new.text) for file in self.change.files)

    def outside(self, write: Region, whose: str) -> Iterator[Violation]:
        """What is changed beyond a write scope."""
        for each in self._touched:
            if not write.holds(each.path, each.lineage):
                yield Violation(each.lineage[0], Bound.WRITE, f"is outside the write scope of {whose}")

    def forbidden(self) -> Iterator[Violation]:
        """What no write scope can allow."""
        for path in self.paths:
            if self._is_policy(path):
                yield Violation(path, Bound.PROTECTED, _PROTECTED)
            elif self._remit.mission.deny.denies(path):
                yield Violation(path, Bound.DENY, "is denied by the mission")
        fixed = {block.id for block in self._remit.authority}
        for each in self._touched:
            if not fixed.isdisjoint(each.lineage):
                yield Violation(each.lineage[0], Bound.PROTECTED, "is the mission's authority")

    def excessive(self) -> Iterator[Violation]:
        """How the budget for effects is overrun."""
        mission = self._remit.mission
        budget = mission.budget
        for unit, used, most in (("files", len(self.paths), budget.files), ("lines", self.lines, budget.lines)):
            if used > most:
                yield Violation(mission.path, Bound.EFFECTS, f"allows {most} changed {unit}, and there are {used}")

    def _is_policy(self, path: str) -> bool:
        roles = (conventional_role(path), ownership(self.base, path).role)
        return _GOVERNING.denies(path) or place_of(path) is not None or FileRole.POLICY in roles

    def _touched_in(self, file: FileChange) -> list[_Touched]:
        found = {
            block.id: _Touched(file.path, tuple(each.id for each in side.enclosing(block)))
            for side in (self.base, self.candidate)
            for block in side.blocks_in(file.path)
            if file.differs(block.id)
        }
        if file.is_beyond_blocks:
            found[file.path] = _Touched(file.path, (file.path,))
        return list(found.values())


def rewritten(old: Snapshot, new: Snapshot) -> list[str]:
    """The files that have other lines in two snapshots. A checkout may have changed line ends."""
    then, now = old.versions(), new.versions()
    paths = sorted({path for path, _ in then.items() ^ now.items()})
    return [path for path in paths if differ(old.file_text(path), new.file_text(path))]


def lines_changed(old: str, new: str) -> int:
    """Those removed and those added, as a diff counts them."""
    before, after = split_lines(old), split_lines(new)
    for _ in range(2):  # Drop the lines that they share at one end, and turn them round for the other.
        shared = sum(takewhile(bool, map(str.__eq__, before, after)))
        before, after = before[shared:][::-1], after[shared:][::-1]
    if max(len(before), len(after)) > _EXACT_LINES:
        return len(before) + len(after) - 2 * (Counter(before) & Counter(after)).total()
    return len(before) + len(after) - 2 * _common(before, after)


def _common(before: Sequence[str], after: Sequence[str]) -> int:
    """The length of a longest common subsequence. `difflib` finds a shorter one, in cubic time where lines repeat.

    A row of the usual table is one integer here, with a zero bit wherever the row's value goes up.
    """
    places: dict[str, int] = {}
    for at, line in enumerate(before):
        places[line] = places.get(line, 0) | 1 << at
    row = ones = (1 << len(before)) - 1
    for line in after:
        matched = row & places.get(line, 0)
        row = (row + matched | row - matched) & ones
    return len(before) - row.bit_count()
