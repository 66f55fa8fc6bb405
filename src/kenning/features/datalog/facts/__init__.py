"""A snapshot as relations. Nothing is read, or even imported, until a program names it."""

from collections.abc import Collection, Iterator
from functools import cached_property

from kenning.features.datalog.facts.graph import GraphFacts
from kenning.features.datalog.program import FactSet
from kenning.graph.snapshot import Snapshot
from kenning.graph.verification import Result
from kenning.model.blocks import Kind
from kenning.model.edges import Effect
from kenning.model.notes import Confirmer, Freshness
from kenning.model.stored import Trust

_WORDS = {
    "Kind": tuple(map(str, Kind)),
    "Effect": tuple(each.name.lower() for each in Effect),
    "Freshness": tuple(map(str, Freshness)),
    "Who": tuple(map(str, Confirmer)),
    "Class": tuple(map(str, Trust)),
    "Result": tuple(map(str, Result)),
}


class SnapshotFacts:
    """The facts of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._graph = GraphFacts(snapshot)
        self._of_graph = {each.name: each for each in self._graph.relations()}

    def relation(self, name: str) -> FactSet | None:
        """The relation with this name."""
        return self._of_graph.get(name) or self._of_knowledge.get(name)

    def relations(self) -> Iterator[FactSet]:
        """All of them."""
        yield from self._of_graph.values()
        yield from self._of_knowledge.values()

    def words(self, column: str) -> Collection[str]:
        """All that a column of this name can hold, or nothing if it can hold any string."""
        if column == "Rel":
            return [each.name for each in self.relations() if each.columns == ("Src", "Dst")]
        return _WORDS.get(column, ())

    @cached_property
    def _of_knowledge(self) -> dict[str, FactSet]:
        from kenning.features.datalog.facts.knowledge import KnowledgeFacts

        knowledge = KnowledgeFacts(self._snapshot)
        found = {each.name: each for each in knowledge.relations()}
        coined = [name for name in knowledge.declared_relations() if name not in found and name not in self._of_graph]
        return found | {name: self._graph.named(name) for name in coined}
