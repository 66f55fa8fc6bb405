"""From a packet's targets, along edges, to the code and prose that explain them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from kenning.features.context.excerpts import CONTAINERS, Excerpts
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.search import Area, area_of
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, Block, Kind, primary
from kenning.model.edges import Edge

WHOLE = (Level.FULL, Level.CODE)
SIGNATURE = (Level.SIGNATURE,)

_USING = {"calls": "called by", "uses": "used by", "inherits": "base of", "overrides": "overridden by"}
_MAX_CALLERS, _MAX_TESTS, _MAX_PROSE, _MAX_GUESSES = 6, 3, 2, 5
_NEAREST_USERS, _NEAREST_TESTS = 200, 10
"""Of a block's users and tests, only so many are looked at."""
_SHORT = 800
"""What a target uses, its first test and the first prose about it are shown whole up to so many characters."""

Use = tuple[Edge, Block]
"""An edge, and the block at its far end."""


class Expansion:
    """The candidates around some targets, in groups that a packet takes in order."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, targets: Sequence[Block]) -> None:
        self._snapshot, self._excerpts, self._targets = snapshot, excerpts, targets
        self._used_by, self._users_of = cache(self._find_used), cache(self._find_users)

    def target(self, block: Block, why: str = "") -> Candidate:
        """A target: whole, or as its outline if it is a file or class that has one."""
        file = self._snapshot.file(block.path) if block.parent is None else None
        if file and file.omission:
            why = ", ".join(filter(None, (why, f"known by path only: {file.omission}")))
            return Candidate(block, Role.TARGET, (Level.REFERENCE,), why)
        if block.kind in CONTAINERS and any(each.header for each in primary(self._snapshot.children(block))):
            return Candidate(block, Role.TARGET, SIGNATURE, why, lines=self._excerpts.outline(block))
        levels = (Level.FULL, Level.REFERENCE) if block.parent is None else (Level.FULL,)
        return Candidate(block, Role.TARGET, levels, why)

    def signatures(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The signature of each definition that some targets certainly use."""
        return (self._evidence(edge, block, SIGNATURE) for edge, block in self._certainly_used(targets))

    def imports(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The import lines that some targets use."""
        for target in map(self.target, targets):
            if imports := self._excerpts.imports_for(target.block, self._excerpts.of(target, target.levels[0])):
                yield imports

    def called_by(self, targets: Sequence[Block]) -> list[Block]:
        """What some targets certainly call."""
        return [block for edge, block in self._certainly_used(targets) if edge.rel == "calls"]

    def callees(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The code under test, and then the short definitions that it or any other target uses."""
        tests = [target for target in targets if target.test]
        under_test = [(edge, block) for edge, block in self._certainly_used(tests) if block.kind in CALLABLES]
        for edge, block in under_test:
            yield replace(self._evidence(edge, block, (*WHOLE, Level.SIGNATURE)), brings_imports=True)
        for edge, block in self._certainly_used([*targets, *(block for _, block in under_test)]):
            yield self._evidence(edge, block, (Level.CODE, Level.SIGNATURE) if block.size <= _SHORT else SIGNATURE)

    def surroundings(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """What a test may be testing, a file's loose text, and each target's first test and first prose, if short."""
        for target in targets:
            guessed = [(edge, block) for edge, block in self._used_by(target) if not edge.certain and target.test]
            for edge, block in guessed[:_MAX_GUESSES]:
                yield self._evidence(edge, block, (*WHOLE, Level.SIGNATURE))
            if target.parent is None:
                loose = (each for each in self._snapshot.children(target) if not each.header)
                yield from (Candidate(each, Role.EVIDENCE, WHOLE, "") for each in loose)
            name = self._name(target.id)
            for role, why, uses in (
                (Role.EVIDENCE, f"tests {name}", self._tests(target)),
                (Role.BACKGROUND, f"refers to {name}", self._prose(target)),
            ):
                yield from (Candidate(each, role, (Level.CODE,), why) for _, each in uses[:1] if each.size <= _SHORT)

    def leads(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The callers, tests and prose of some targets, each as the line that names one, and what they may call."""
        lead = self._excerpts.lead
        for target in targets:
            name = self._name(target.id)
            yield from self.callers(target)
            yield from self.tests(target)[:_MAX_TESTS]
            yield from (lead(each, f"refers to {name}", edge.line) for edge, each in self._prose(target)[:_MAX_PROSE])
            guessed = [(edge, block) for edge, block in self._used_by(target) if not edge.certain]
            yield from (lead(block, self._why(edge)) for edge, block in guessed[:_MAX_GUESSES])

    def tests(self, target: Block) -> list[Candidate]:
        """The tests that certainly use a target, as leads."""
        why = f"tests {self._name(target.id)}"
        return [self._excerpts.lead(test, why, edge.line) for edge, test in self._tests(target)[:_NEAREST_TESTS]]

    def callers(self, target: Block) -> Iterator[Candidate]:
        """The nearest code that certainly uses a target, as leads. The last says so if there is more."""
        users = [(edge, user) for edge, user in self._using(target) if not user.test and user.kind is not Kind.FILE]
        why = f"uses {self._name(target.id)}"
        for count, (edge, user) in enumerate(users[:_MAX_CALLERS], 1):
            is_cut = count == _MAX_CALLERS < len(users)
            yield self._excerpts.lead(user, f"{why}, as do more that `refs` lists" if is_cut else why, edge.line)

    def _certainly_used(self, targets: Sequence[Block]) -> list[Use]:
        return [(edge, block) for target in targets for edge, block in self._used_by(target) if edge.certain]

    def _using(self, target: Block) -> list[Use]:
        return [(edge, user) for edge, user in self._users_of(target) if edge.rel in _USING]

    def _tests(self, target: Block) -> list[Use]:
        return [(edge, user) for edge, user in self._using(target) if user.test]

    def _prose(self, target: Block) -> list[Use]:
        naming = ((edge, each) for edge, each in self._users_of(target) if edge.rel not in _USING)
        prose = ((edge, each) for edge, each in naming if each.kind in (Kind.SECTION, Kind.CHUNK))
        return [(edge, each) for edge, each in prose if area_of(each.path) is not Area.ASIDE]

    def _find_users(self, target: Block) -> list[Use]:
        """What certainly uses a block, and then what refers to it. Calls come first, nearest first."""
        edges = sorted(
            self._snapshot.edges_to(target.id),
            key=lambda edge: (edge.rel != "calls", -_shared_length(edge.src, target.path)),
        )
        using = [edge for edge in edges if edge.certain and edge.rel in _USING]
        naming = [edge for edge in edges if edge.rel in ("ref", "mentions")]
        return [(edge, self._snapshot.known(edge.src)) for each in (using, naming) for edge in each[:_NEAREST_USERS]]

    def _find_used(self, block: Block) -> list[Use]:
        edges = (edge for edge in self._snapshot.edges_from(block.id) if edge.rel in _USING)
        ordered = sorted(edges, key=lambda edge: (edge.rel != "calls", edge.line or 0))
        uses = ((edge, self._snapshot.known(edge.dst)) for edge in ordered)
        return [(edge, used) for edge, used in uses if used.kind is not Kind.FILE]

    def _evidence(self, edge: Edge, block: Block, levels: tuple[Level, ...]) -> Candidate:
        return Candidate(block, Role.EVIDENCE, levels, self._why(edge))

    def _why(self, edge: Edge) -> str:
        return f"{'' if edge.certain else 'perhaps '}{_USING[edge.rel]} {self._name(edge.src)}"

    def _name(self, block_id: str) -> str:
        is_the_target = len(self._targets) == 1 and block_id == self._targets[0].id
        return "the target" if is_the_target else block_id.rpartition("::")[2]


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(other))
