"""Which blocks and edges an export holds."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from kenning.graph.adjacency import IMPLIED, Adjacency
from kenning.graph.lookup import look_up_all
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Edge
from kenning.model.errors import BadRequest, KenningWarning
from kenning.model.results import Item, bounded


@dataclass(frozen=True)
class ExportedBlock(Item):
    """A block as it is exported."""

    version: str


class Subgraph(NamedTuple):
    """Blocks, and edges that have both their ends among them. Each can be gone through once."""

    nodes: Iterable[ExportedBlock]
    edges: Iterable[Edge]
    cut: str = ""
    """What a limit left out."""


def whole(snapshot: Snapshot, relations: Sequence[str]) -> Subgraph:
    """Every block, with the edges of some relations or of all."""
    graph = Adjacency(snapshot)
    edges = (edge for edge in graph.edges(relations or IMPLIED) if not relations or edge.rel in relations)
    return Subgraph(map(partial(_node, snapshot), graph.blocks()), edges)


def neighbourhood(
    snapshot: Snapshot, names: Sequence[str], depth: int, relations: Sequence[str], limit: int | None
) -> Subgraph:
    """The blocks up to `depth` edges from some others, in either direction, with all the edges between them."""
    if depth < 0:
        raise BadRequest(f"the depth must be at least 0, not {depth}")
    graph = Adjacency(snapshot)

    @cache
    def edges_at(block_id: str, out: bool) -> list[Edge]:
        edges = graph.at(block_id, out, relations or IMPLIED)
        return [edge for edge in edges if not relations or edge.rel in relations]

    starts = [block.id for name in names for block in look_up_all(snapshot, name)]
    found = _nearest(starts, depth, edges_at, limit)
    nodes = bounded(found, limit, lambda block_id: _node(snapshot, snapshot.known(block_id)))
    kept = {node.id for node in nodes.items}
    edges = [edge for node in nodes.items for edge in edges_at(node.id, True) if edge.dst in kept]
    cut = f"at least {nodes.more} more blocks are this near; raise --limit, or use --all" if nodes.more else ""
    if cut:
        warnings.warn(cut, KenningWarning, 2)
    return Subgraph(nodes.items, edges, cut)


def _nearest(
    starts: list[str], depth: int, edges_at: Callable[[str, bool], list[Edge]], limit: int | None
) -> list[str]:
    """Nearest first, and at each distance those with a certain edge first. It stops at the distance that overflows."""
    found = dict.fromkeys(starts)
    frontier = list(found)
    for _ in range(depth):
        if not frontier or (limit is not None and len(found) > limit):
            break
        reached = sorted(
            (not edge.certain, edge.dst if out else edge.src)
            for near in frontier
            for out in (True, False)
            for edge in edges_at(near, out)
        )
        frontier = list(dict.fromkeys(far for _, far in reached if far not in found))
        found |= dict.fromkeys(frontier)
    return list(found)


def _node(snapshot: Snapshot, block: Block) -> ExportedBlock:
    return ExportedBlock(**vars(snapshot.item(block)), version=snapshot.version(block))
