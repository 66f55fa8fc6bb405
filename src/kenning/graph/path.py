"""`path`: a shortest chain of edges between two blocks."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kenning.graph.lookup import look_up_all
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
    starts, ends = look_up_all(snapshot, start), look_up_all(snapshot, end)
    forwards = _shortest(snapshot, starts, ends)
    edges = (_shortest(snapshot, ends, starts) or [])[::-1] if forwards is None else forwards
    touched = (edges[0].src, edges[0].dst) if edges else [block.id for block in ends]
    first = [block.id for block in starts if block.id in touched][:1]
    steps: list[tuple[str, Edge | None]] = [(name, None) for name in first]
    for edge in edges:
        steps.append((edge.dst if edge.src == steps[-1][0] else edge.src, edge))
    shown = bounded(steps, limit, lambda step: Step(**vars(snapshot.item(snapshot.known(step[0]))), edge=step[1]))
    certain = bool(steps) and all(edge.certain for edge in edges)
    return Chain(shown.items, shown.more, certain, backwards=bool(edges) and forwards is None)


def shortest_route(
    snapshot: Snapshot,
    starts: Sequence[Block],
    ends: Sequence[Block],
    follows: Callable[[Edge, str], bool] = lambda edge, far: True,
    most_steps: float = math.inf,
) -> list[Edge] | None:
    """The edges from any of some blocks to any of some others. Of equally short routes, the surest is given.

    `follows` says whether an edge may be taken to the id at its far end.
    """
    reached_by: dict[str, tuple[str, Edge] | None] = dict.fromkeys(start.id for start in starts)
    level = dict.fromkeys(reached_by, 0)  # How many uncertain edges are on the way to each.
    length = 0
    while level and length < most_steps and not any(end.id in level for end in ends):
        steps = [
            (doubts if edge.certain else doubts + 1, near, far, edge)
            for near, doubts in level.items()
            for far, edge in _onwards(snapshot, snapshot.known(near), starts)
            if follows(edge, far)
        ]
        level, length = {}, length + 1
        for doubts, near, far, edge in sorted(steps, key=lambda step: step[0]):
            if far not in reached_by:
                level[far], reached_by[far] = doubts, (near, edge)
    reached = [end.id for end in ends if end.id in level]
    if not reached:
        return None
    route, at = [], min(reached, key=level.__getitem__)
    while step := reached_by[at]:
        at, edge = step
        route.append(edge)
    return route[::-1]


def _shortest(snapshot: Snapshot, starts: Sequence[Block], ends: Sequence[Block]) -> list[Edge] | None:
    """That a test ran a block says nothing of how, so it is the last resort."""
    route = shortest_route(snapshot, starts, ends)
    if route is not None:
        return route
    tested, ids = Tested(snapshot), {end.id for end in ends}
    return [edge for start in starts for edge in tested.observed_from(start.id) if edge.dst in ids][:1] or None


def _onwards(snapshot: Snapshot, block: Block, starts: Sequence[Block]) -> Iterator[tuple[str, Edge]]:
    """A block's own edges, and its overrides, which a call of it may run. A start also leads to all that it holds."""
    yield from ((edge.dst, edge) for edge in snapshot.edges_from(block.id))
    if block.kind is Kind.METHOD:
        yield from ((edge.src, edge) for edge in snapshot.edges_to(block.id) if edge.rel == "overrides")
    elif any(start.encloses(block) for start in starts):
        yield from ((edge.dst, edge) for edge in map(containment, snapshot.children(block)) if edge)
