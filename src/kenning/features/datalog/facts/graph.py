"""The facts about blocks and edges."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from kenning.features.datalog.program import FactSet
from kenning.features.datalog.syntax import Given, Row, Value
from kenning.graph.adjacency import IMPLIED, Adjacency
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import EFFECTS, Edge, effect_of
from kenning.text.tokens import estimate

ID_COLUMNS = frozenset({"Block", "Parent", "Src", "Dst", "Note"})
"""The columns that hold nothing but the ids of blocks."""


class GraphFacts:
    """Each is looked up in the index by whichever argument is given."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._graph = snapshot, Adjacency(snapshot)
        self._block = cache(snapshot.block)
        self._edges_at = cache(self._graph.at)

    def relations(self) -> Iterator[FactSet]:
        """All of them."""
        snapshot, field, named = self._snapshot, self._field, self._snapshot.blocks_named
        yield field("block", (), "every block", lambda block: ())
        yield field("definition", (), "a class, function, method, type or variable", _is_definition)
        yield field("test", (), "a test runner would collect it", lambda block: () if block.test else None)
        yield field("kind", ("Kind",), "file, class, function, note, ...", lambda it: (it.kind.value,), self._of_kind)
        yield field("name", ("Name",), "a bare name, title or base name", lambda it: (it.name,), named)
        yield field("path", ("Path",), "the file that it is in", lambda it: (it.path,), snapshot.blocks_in)
        yield field("parent", ("Parent",), "what it lies directly in", _parent, self._children)
        yield field("lines", ("Start", "End"), "from 1, inclusive", lambda it: (it.start, it.end))
        yield field("signature", ("Text",), "its declaration on one line", lambda it: (it.signature,))
        yield field("text", ("Text",), "all of its text", lambda it: (snapshot.text(it),))
        yield field("tokens", ("Count",), "the cost of reading it", lambda it: (estimate(snapshot.text(it)),))
        yield field("version", ("Hash",), "the hash of its text", lambda it: (snapshot.version(it),))
        ends = ("Src", "Rel", "Dst")
        yield FactSet("edge", ends, "every certain edge", partial(self._triples, True), (0, 2))
        yield FactSet("guess", ends, "every edge that is not certain", partial(self._triples, False), (0, 2))
        yield FactSet("via", (*ends, "Rule"), "the rule that drew a certain edge", self._vias, (0, 2))
        yield FactSet("effect", ("Rel", "Effect"), "what a relation does: code, requires, withdraws, ...", _effects)
        yield from map(self.named, EFFECTS)

    def named(self, rel: str) -> FactSet:
        """The certain edges of one relation."""

        def rows(given: Given) -> Iterator[Row]:
            edges = self._edges(given[0], rel, given[1])
            return ((edge.src, edge.dst) for edge in edges if edge.certain and edge.rel == rel)

        return FactSet(rel, ("Src", "Dst"), f"certain edges; effect: {effect_of(rel).name.lower()}", rows, (0, 1))

    def _field(
        self,
        name: str,
        columns: tuple[str, ...],
        meaning: str,
        values: Callable[[Block], Row | None],
        having: Callable[[str], Iterable[Block]] | None = None,
    ) -> FactSet:
        """A relation between a block and its `values`. `having` finds the blocks with a first value."""

        def rows(given: Given) -> Iterator[Row]:
            blocks: Iterable[Block]
            if given[0] is not None:
                blocks = filter(None, [self._block(str(given[0]))])
            else:
                blocks = having(str(given[1])) if having and given[1] is not None else self._graph.blocks()
            return ((block.id, *found) for block in blocks if (found := values(block)) is not None)

        # A kind has too many blocks to be a good start for a join.
        return FactSet(name, ("Block", *columns), meaning, rows, (0, 1) if having and name != "kind" else (0,))

    def _of_kind(self, kind: str) -> list[Block]:
        return self._snapshot.blocks_of_kind(Kind(kind)) if kind in tuple(Kind) else []

    def _children(self, block_id: str) -> list[Block]:
        block = self._block(block_id)
        return self._snapshot.children(block) if block else []

    def _triples(self, certain: bool, given: Given) -> Iterator[Row]:
        return ((edge.src, edge.rel, edge.dst) for edge in self._edges(*given) if edge.certain == certain)

    def _vias(self, given: Given) -> Iterator[Row]:
        return ((edge.src, edge.rel, edge.dst, edge.via) for edge in self._edges(*given[:3]) if edge.certain)

    def _edges(self, src: Value | None, rel: Value | None, dst: Value | None) -> Iterable[Edge]:
        implied = tuple(each for each in IMPLIED if rel in (each, None))
        if src is None and dst is None:
            return self._graph.edges(implied)
        # A block has few edges out, and may have thousands in.
        return self._edges_at(str(dst if src is None else src), src is not None, implied)


def _is_definition(block: Block) -> Row | None:
    return () if block.kind in DEFINITIONS else None


def _parent(block: Block) -> Row | None:
    return (block.parent,) if block.parent else None


def _effects(_: Given) -> Iterator[Row]:
    return ((rel, effect.name.lower()) for rel, effect in EFFECTS.items())
