"""`mission split`: parts that each fit the budget, cut where the graph is thinnest, with every contract kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from kenning.features.missions.activation import at_head, contracts
from kenning.features.missions.mission import Part
from kenning.features.missions.slicing import MissionTooLarge, Slicer
from kenning.features.missions.tables import BadMission, assignments
from kenning.features.notes import Library
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.results import Listing, bounded

_EMPTY = Part("", ())
"""It requires only what every part does: the mission's authority."""
_PARTS_TRIED = 3
"""For each unit. A try compiles a packet, and in one file every part has some tie."""
_MOST_UNITS = 1000
"""Each is held against every part. A mission with so many blocks is no longer one task."""


@dataclass(frozen=True)
class ProposedPart:
    """One part, with the contracts that its packet must hold and the tokens that it requires."""

    name: str
    anchor: tuple[str, ...]
    authority: tuple[str, ...]
    contracts: tuple[str, ...]
    tokens: int
    toml: str
    """What declares it, at the end of the mission's file."""


@dataclass(frozen=True)
class Split(Listing[ProposedPart]):
    """A proposal. It has no parts if the whole fits."""

    needed: int = 0
    budget: int = 0
    crossing: int = 0
    """How many edges lead from one part's anchors to another's."""


def split(present: Snapshot, name: str, limit: int | None) -> Split:
    """Propose parts for a mission on the last commit. Nothing is written."""
    slicer = at_head(present, name)
    budget, needed = slicer.mission.budget.tokens, slicer.needed(slicer.mission.whole)
    if needed <= budget:
        return Split((), 0, needed, budget)
    splitter = _Splitter(slicer)
    found = (each for block in slicer.blocks(slicer.mission.anchor) for each in splitter.units(block, ()))
    units = list(islice(found, _MOST_UNITS + 1))
    if len(units) > _MOST_UNITS:
        raise BadMission(f"{slicer.mission.path} falls into over {_MOST_UNITS} blocks; make several missions of it")
    largest = max(units, key=slicer.needed)
    if (least := slicer.needed(largest)) > budget:
        raise MissionTooLarge(f"{largest.anchor[0]} alone", budget, least, "no split can help, so raise its tokens")
    parts = splitter.grouped(units)
    listed = bounded(parts, limit, lambda part: _proposed(slicer, part))
    crossing = sum(splitter.edges_between(one, other) for at, one in enumerate(parts) for other in parts[:at])
    return Split(listed.items, listed.more, needed, budget, crossing)


class _Extent(NamedTuple):
    """The blocks in a part's anchors, their files, and where their certain edges lead."""

    ids: set[str]
    paths: set[str]
    targets: list[str]


class _Splitter:
    def __init__(self, slicer: Slicer) -> None:
        self._slicer, self._budget = slicer, slicer.mission.budget.tokens
        self._required = cache(lambda part: slicer.required(part, slicer.readable))
        self._extent = cache(self._extent_of)
        self._names: set[str] = set()

    def units(self, block: Block, inherited: Sequence[str]) -> Iterator[Part]:
        """An anchor, or its members if it does not fit. Each of those keeps the contracts of what it lay in."""
        part = Part(self._name(block), (block.id,), authority=tuple(inherited))
        members = self._slicer.readable.children(block) if block.kind in (Kind.FILE, Kind.CLASS) else []
        if not members or self._slicer.needed(part) <= self._budget:
            yield part
            return
        required = contracts(self._slicer, part)
        governing = (each.note.id for each in Library(self._slicer.readable).governors_of([block.id]))
        kept = [*inherited, *(name for name in governing if name in required and name not in self._required(_EMPTY))]
        # The container's own lines may call what no member does. The first member answers for those contracts.
        held = self._required(Part("", tuple(member.id for member in members), authority=tuple(kept)))
        orphaned = [name for name in required if name not in held]
        for member in members:
            yield from self.units(member, [*kept, *orphaned] if member is members[0] else kept)

    def grouped(self, units: Iterable[Part]) -> list[Part]:
        """Each unit joins the part to which it is most closely tied, if it fits. Of equals, the last has most room."""
        parts: list[Part] = []
        for unit in units:
            ties = [self._tie(part, unit) for part in parts]
            tied = (at for at, tie in enumerate(ties) if any(tie))
            for at in sorted(tied, key=lambda at: (ties[at], at), reverse=True)[:_PARTS_TRIED]:
                joined = _joined(parts[at], unit)
                if self._slicer.needed(joined) <= self._budget:
                    parts[at] = joined
                    break
            else:
                parts.append(unit)
        return parts

    def edges_between(self, one: Part, other: Part) -> int:
        """How many certain edges join two parts' anchors, either way."""
        ours, theirs = self._extent(one), self._extent(other)
        return sum(dst in theirs.ids for dst in ours.targets) + sum(dst in ours.ids for dst in theirs.targets)

    def _tie(self, one: Part, other: Part) -> tuple[int, int, int]:
        """Edges count first, then what both require beside the mission's authority, then a shared file."""
        shared = (self._required(one).keys() & self._required(other).keys()) - self._required(_EMPTY).keys()
        return self.edges_between(one, other), len(shared), len(self._extent(one).paths & self._extent(other).paths)

    def _extent_of(self, part: Part) -> _Extent:
        readable = self._slicer.readable
        blocks = [block for name in part.anchor for block in readable.within(readable.known(name))]
        targets = [edge.dst for block in blocks for edge in readable.edges_from(block.id) if edge.certain]
        return _Extent({block.id for block in blocks}, {block.path for block in blocks}, targets)

    def _name(self, block: Block) -> str:
        name = stem = re.sub(r"\W+", "-", block.name).strip("-")[:40] or "part"
        while name in self._names:
            name = f"{stem}-{int(name[len(stem) + 1 :] or 1) + 1}"
        self._names.add(name)
        return name


def _joined(one: Part, other: Part) -> Part:
    authority = tuple(dict.fromkeys((*one.authority, *other.authority)))
    return replace(one, anchor=(*one.anchor, *other.anchor), authority=authority)


def _proposed(slicer: Slicer, part: Part) -> ProposedPart:
    lines = ["[[parts]]", *assignments({"name": part.name, "anchor": part.anchor, "authority": part.authority}), ""]
    held = tuple(sorted(contracts(slicer, part)))
    return ProposedPart(part.name, part.anchor, part.authority, held, slicer.needed(part), "\n".join(lines))
