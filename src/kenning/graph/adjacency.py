"""All the edges of a snapshot: those in the index, and the `contains` and `tests` edges that are worked out."""

from collections.abc import Container, Iterator

from kenning.graph.snapshot import Snapshot, containment
from kenning.graph.tested import Tested
from kenning.model.blocks import Block
from kenning.model.edges import Edge

IMPLIED = ("contains", "tests")
"""The relations that the index does not store."""


class Adjacency:
    """Blocks and the edges between them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._tested = Tested(snapshot)

    def at(self, block_id: str, out: bool, implied: Container[str] = IMPLIED) -> list[Edge]:
        """The edges that start or end at a block.

        `contains`, and the `tests` edges that only repeat a call, are left out unless `implied` has them.
        """
        snapshot, tested = self._snapshot, self._tested
        edges = snapshot.edges_from(block_id) if out else snapshot.edges_to(block_id)
        observed = tested.observed_from(block_id) if out else tested.observed_to(block_id)
        called = tested.called(edges) if "tests" in implied else ()
        edges += {(edge.src, edge.dst): edge for edge in (*called, *observed)}.values()
        if "contains" in implied and (block := snapshot.block(block_id)):
            edges += filter(None, map(containment, snapshot.children(block) if out else [block]))
        return edges

    def blocks(self) -> Iterator[Block]:
        """Every block, file by file, and then those of the documents and captures."""
        snapshot = self._snapshot
        return (block for path in (*snapshot.paths(), *snapshot.stored_paths()) for block in snapshot.blocks_in(path))

    def edges(self, implied: Container[str] = IMPLIED) -> Iterator[Edge]:
        """Every edge, with `implied` as for `at`."""
        tested = self._tested
        if "contains" in implied:
            yield from filter(None, map(containment, self.blocks()))
        for drawn in self._snapshot.all_edges():
            yield drawn
            if "tests" in implied:
                yield from (edge for edge in tested.called([drawn]) if not tested.was_seen(edge))
        yield from tested.observed()
