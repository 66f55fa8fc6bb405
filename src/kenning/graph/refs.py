"""`refs`: the edges that end at a block, or start there."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from kenning.graph.adjacency import Adjacency
from kenning.graph.lookup import look_up_all
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import EFFECTS, Edge
from kenning.model.errors import KenningWarning
from kenning.model.results import Item, Listing, bounded, check_positive


@dataclass(frozen=True)
class Ref(Item):
    """An edge, with the block at its far end. It is `certain` only if the whole way to it is."""

    src: str
    rel: str
    dst: str
    via: str
    certain: bool
    line: int | None
    depth: int


class FarEnd(NamedTuple):
    """A neighbour, and an edge that leads to it. Unlike a `Ref`, it is made without reading any text."""

    id: str
    kind: str
    path: str
    rel: str
    via: str
    certain: bool
    line: int | None


def far_ends(snapshot: Snapshot, block: str, out: bool) -> list[FarEnd]:
    """All that `refs` gives at depth 1, and containment too."""
    start = [snapshot.known(block)]
    edges = (edge for relations in ((), ("contains",)) for _, _, edge in _walk(snapshot, start, out, 1, relations))
    ends = ((snapshot.known(edge.dst if out else edge.src), edge) for edge in edges)
    return [FarEnd(far.id, far.kind, far.path, edge.rel, edge.via, edge.certain, edge.line) for far, edge in ends]


def refs(
    snapshot: Snapshot, name: str, out: bool, depth: int, relations: Sequence[str], limit: int | None
) -> Listing[Ref]:
    """Nearest first, and at each depth the certain ones first.

    `contains`, and the `tests` edges that only repeat a call, show only when `relations` asks for them.
    """
    check_positive("depth", depth)

    def describe(found: tuple[int, bool, Edge]) -> Ref:
        distance, certain, edge = found
        far = snapshot.known(edge.dst if out else edge.src)
        return Ref(**vars(snapshot.item(far)), **asdict(replace(edge, certain=certain)), depth=distance)

    if relations:
        from kenning.parse.knowledge.relations import relation_name

        relations = [relation_name(each) for each in relations]
    found = list(_walk(snapshot, look_up_all(snapshot, name), out, depth, relations))
    warn_of_misspelling(set(relations) - EFFECTS.keys() - {edge.rel for _, _, edge in found})
    return bounded(found, limit, describe)


def warn_of_misspelling(relations: Iterable[str]) -> None:
    """A note may give a relation any name, so an unknown one is no error."""
    for relation in sorted(relations):
        from difflib import get_close_matches

        for nearest in get_close_matches(relation, EFFECTS, 1):
            warnings.warn(f"no edge here is a {relation!r}; did you mean {nearest!r}?", KenningWarning, 2)


def _walk(
    snapshot: Snapshot, starts: list[Block], out: bool, depth: int, relations: Sequence[str]
) -> Iterator[tuple[int, bool, Edge]]:
    frontier = {start.id: True for start in starts}
    seen = set(frontier)
    graph = Adjacency(snapshot)
    for distance in range(1, depth + 1):
        level = [
            (sure and edge.certain, edge)
            for near, sure in frontier.items()
            for edge in graph.at(near, out, relations)
            if not relations or edge.rel in relations
        ]
        level.sort(key=lambda each: (not each[0], each[1].rel, each[1].dst if out else each[1].src))
        frontier = {}
        for certain, edge in level:
            yield distance, certain, edge
            far = edge.dst if out else edge.src
            if far not in seen:
                seen.add(far)
                frontier[far] = certain
        if not frontier:
            return
