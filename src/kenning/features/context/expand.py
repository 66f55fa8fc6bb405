"""From a packet's targets, along edges, to the code and prose that explain them."""

from collections.abc import Iterator, Sequence

from kenning.features.context.excerpts import Excerpts
from kenning.features.context.packet import Candidate, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.edges import Edge

WHOLE = (Level.FULL, Level.CODE)
SIGNATURE = (Level.SIGNATURE,)

_USING = {"calls": "called by", "uses": "used by", "inherits": "base of", "overrides": "overridden by"}
_MAX_CALLERS, _MAX_TESTS, _MAX_PROSE = 8, 3, 3
_SHORT_VALUE = 1500
"""A variable of up to this many characters is shown whole."""


class Expansion:
    """The candidates around some targets, in groups that a packet takes in order."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, targets: Sequence[Block]) -> None:
        self._snapshot, self._excerpts, self._targets = snapshot, excerpts, targets
        self._used = [each for target in targets for each in self._used_by(target)]

    def target(self, block: Block, why: str = "") -> Candidate:
        """A target: whole, or as its outline if it is a file or class that has one."""
        if block.parent is None and (file := self._snapshot.file(block.path)) and file.omission:
            why = ", ".join(filter(None, (why, f"known by path only: {file.omission}")))
            return Candidate(block, Role.TARGET, (Level.REFERENCE,), why)
        has_members = block.kind in (Kind.FILE, Kind.CLASS) and any(
            each.header for each in self._snapshot.children(block)
        )
        if has_members:
            return Candidate(block, Role.TARGET, SIGNATURE, why, lines=self._excerpts.outline(block))
        return Candidate(
            block, Role.TARGET, (Level.FULL, Level.REFERENCE) if block.parent is None else (Level.FULL,), why
        )

    def signatures(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The signature of each definition that some of the targets certainly use."""
        return (self._evidence(edge, block, SIGNATURE) for edge, block in self._certainly_used(targets))

    def imports(self, targets: Sequence[Block]) -> Iterator[Candidate]:
        """The import lines that some of the targets use."""
        shown = ((block, self._excerpts.of(target := self.target(block), target.levels[0])) for block in targets)
        return filter(None, (self._excerpts.imports_for(block, lines) for block, lines in shown))

    def called_by(self, targets: Sequence[Block]) -> list[Block]:
        """What some of the targets certainly call."""
        return [block for edge, block in self._certainly_used(targets) if edge.rel == "calls"]

    def callees(self) -> Iterator[Candidate]:
        """The code of those definitions. For a test that is the code under test, so its direct helpers follow."""
        certain = [(edge, block) for edge, block in self._used if edge.certain]
        yield from self._in_full(certain)
        tests = {target.id for target in self._targets if target.test}
        under_test = [block for edge, block in certain if edge.src in tests and block.kind in CALLABLES]
        helpers = [each for block in under_test for each in self._used_by(block) if each[0].certain]
        yield from self._in_full(sorted(helpers, key=lambda each: each[0].rel != "calls"))

    def surroundings(self) -> Iterator[Candidate]:
        """What a target may call, its tests and callers, and the prose that refers to it."""
        for edge, block in self._used:
            if not edge.certain:
                yield self._evidence(
                    edge, block, (*WHOLE, Level.SIGNATURE) if self._snapshot.known(edge.src).test else SIGNATURE
                )
        for target in self._targets:
            if target.parent is None:
                yield from (
                    Candidate(each, Role.EVIDENCE, WHOLE, "")
                    for each in self._snapshot.children(target)
                    if not each.header
                )
            yield from self._users(target)

    def _certainly_used(self, targets: Sequence[Block]) -> list[tuple[Edge, Block]]:
        ids = {target.id for target in targets}
        return [(edge, block) for edge, block in self._used if edge.certain and edge.src in ids]

    def _users(self, target: Block) -> Iterator[Candidate]:
        edges, name = self._snapshot.edges_to(target.id), self._name(target.id)
        # The nearest in the tree of folders come first, and only so many are looked at.
        edges.sort(key=lambda edge: -_shared_length(edge.src, target.path))
        using = [self._snapshot.known(edge.src) for edge in edges if edge.certain and edge.rel in _USING][:200]
        for test in [block for block in using if block.test][:_MAX_TESTS]:
            yield Candidate(test, Role.EVIDENCE, (*WHOLE, Level.SIGNATURE), f"tests {name}")
        for user in [block for block in using if not block.test and block.kind is not Kind.FILE][:_MAX_CALLERS]:
            yield Candidate(user, Role.EVIDENCE, SIGNATURE, f"uses {name}")
        prose = (self._snapshot.known(edge.src) for edge in edges if edge.rel in ("ref", "mentions"))
        for block in [each for each in prose if each.kind in (Kind.SECTION, Kind.CHUNK)][:_MAX_PROSE]:
            yield Candidate(block, Role.BACKGROUND, (Level.CODE,), f"refers to {name}")

    def _used_by(self, block: Block) -> list[tuple[Edge, Block]]:
        edges = (edge for edge in self._snapshot.edges_from(block.id) if edge.rel in _USING)
        ordered = sorted(edges, key=lambda edge: (edge.rel != "calls", edge.line or 0))
        return [(edge, used) for edge in ordered if (used := self._snapshot.known(edge.dst)).kind is not Kind.FILE]

    def _in_full(self, used: Sequence[tuple[Edge, Block]]) -> Iterator[Candidate]:
        """All get their code before any gets its doc comment."""
        for levels in ((Level.CODE, Level.SIGNATURE), (Level.FULL,)):
            for edge, block in used:
                if block.kind in CALLABLES or block.size <= _SHORT_VALUE:
                    yield self._evidence(edge, block, levels)

    def _evidence(self, edge: Edge, block: Block, levels: tuple[Level, ...]) -> Candidate:
        why = f"{'' if edge.certain else 'perhaps '}{_USING[edge.rel]} {self._name(edge.src)}"
        return Candidate(block, Role.EVIDENCE, levels, why)

    def _name(self, block_id: str) -> str:
        is_the_target = len(self._targets) == 1 and block_id == self._targets[0].id
        return "the target" if is_the_target else block_id.rpartition("::")[2]


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(other))
