"""`path`: a shortest chain of edges between two blocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot, containment
from kenning.graph.tested import Tested
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Edge
from kenning.model.results import Item, Listing, bounded


@dataclass(frozen=True)
class Step(Item):
    """A block in a chain, with the edge that joins it to the one before."""

    edge: Edge | None


@dataclass(frozen=True)
class Chain(Listing[Step]):
    """The blocks from the first one named to the second. There are none if neither leads to the other."""

    certain: bool = False
    backwards: bool = False
    """Whether it is the second that leads to the first."""


def path(snapshot: Snapshot, start: str, end: str, limit: int | None) -> Chain:
    """Follow edges from `start` to `end`, or else the other way. Of equally short chains, the surest is given."""
    first, last = look_up(snapshot, start), look_up(snapshot, end)
    forwards = _shortest(snapshot, first, last)
    edges = (_shortest(snapshot, last, first) or [])[::-1] if forwards is None else forwards
    steps: list[tuple[str, Edge | None]] = [(first.id, None)] if edges or first == last else []
    for edge in edges:
        steps.append((edge.dst if edge.src == steps[-1][0] else edge.src, edge))
    shown = bounded(steps, limit, lambda step: Step(**vars(snapshot.item(snapshot.known(step[0]))), edge=step[1]))
    certain = bool(steps) and all(edge.certain for edge in edges)
    return Chain(shown.items, shown.more, certain, backwards=bool(edges) and forwards is None)


def _shortest(snapshot: Snapshot, start: Block, end: Block) -> list[Edge] | None:
    reached_by: dict[str, tuple[str, Edge]] = {}
    level = {start.id: 0}  # How many uncertain edges are on the way to each.
    while level and end.id not in level:
        steps = [
            (doubts + (not edge.certain), near, far, edge)
            for near, doubts in level.items()
            for far, edge in _onwards(snapshot, snapshot.known(near), start)
        ]
        level = {}
        for doubts, near, far, edge in sorted(steps, key=lambda step: step[0]):
            if far not in reached_by and far != start.id:
                level[far], reached_by[far] = doubts, (near, edge)
    if not level:  # That a test ran a block says nothing of how, so it is the last resort.
        return [edge for edge in Tested(snapshot).observed_from(start.id) if edge.dst == end.id] or None
    route, at = [], end.id
    while at != start.id:
        at, edge = reached_by[at]
        route.append(edge)
    return route[::-1]


def _onwards(snapshot: Snapshot, block: Block, start: Block) -> Iterator[tuple[str, Edge]]:
    """A block's own edges, and its overrides, which a call of it may run. The start also leads to all that it holds."""
    yield from ((edge.dst, edge) for edge in snapshot.edges_from(block.id))
    if block.kind is Kind.METHOD:
        yield from ((edge.src, edge) for edge in snapshot.edges_to(block.id) if edge.rel == "overrides")
    elif start.encloses(block):
        yield from ((edge.dst, edge) for edge in map(containment, snapshot.children(block)) if edge)
