"""A snapshot as relations. Nothing is read, or even imported, until a program names it."""

from collections.abc import Iterator
from functools import cached_property

from kenning.datalog.facts.graph import GraphFacts
from kenning.datalog.program import Relation
from kenning.graph.snapshot import Snapshot


class SnapshotFacts:
    """The facts of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._graph = GraphFacts(snapshot)
        self._of_graph = {each.name: each for each in self._graph.relations()}

    def relation(self, name: str) -> Relation | None:
        """The relation with this name."""
        return self._of_graph.get(name) or self._of_knowledge.get(name)

    def relations(self) -> Iterator[Relation]:
        """All of them."""
        yield from self._of_graph.values()
        yield from self._of_knowledge.values()

    @cached_property
    def _of_knowledge(self) -> dict[str, Relation]:
        from kenning.datalog.facts.knowledge import KnowledgeFacts

        knowledge = KnowledgeFacts(self._snapshot)
        found = {each.name: each for each in knowledge.relations()}
        coined = [name for name in knowledge.declared_relations() if name not in found and name not in self._of_graph]
        return found | {name: self._graph.named(name) for name in coined}
