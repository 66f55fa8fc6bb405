"""The links of one change: the rules' own, and those that only the changed and the removed blocks have."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from kenning.features.impact.links import Aspect, WalkLink, WalkNode, guess, runs
from kenning.features.impact.rules import LinkRules
from kenning.features.impact.spelling import Spelling
from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains import collection
from kenning.graph.change import Change
from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.graph.tested import Tested
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import ANCHOR, Edge, Effect, effect_of
from kenning.model.ids import folders
from kenning.model.seams import MISSES_A_ROUTE, Seam
from kenning.parse.seams.facts import routing_of
from kenning.parse.specs import spec_of
from kenning.parse.specs.choosing import spec_for

_WATCHING = (Effect.ANCHORS, Effect.BINDS, Effect.REQUIRES)


class Reach:
    """Where a walk starts, and where it can go."""

    def __init__(self, snapshot: Snapshot, change: Change, also: Sequence[Block], unread: Sequence[str]) -> None:
        """`also` are more blocks to take as changed, and `unread` the changed files whose text is left out."""
        structure, removed = Structure(snapshot, collection(snapshot)), change.removed
        self.edited = [*also, *change.changed]
        """The blocks that have changed themselves. `changed` also has all that lie in them."""
        changed = list({inner.id: inner for block in self.edited for inner in snapshot.within(block)}.values())
        self.structure, self.changed, self.removed, self.unread = structure, changed, removed, unread
        self.base = change.base
        """The revision that the change is from, if it is from one."""
        self._removed = {block.id: block for block in removed}
        self._rerouted = {
            file.path for file in change.files if routing_of(file.old.parsed) - routing_of(file.new.parsed)
        }
        self._spelling = Spelling(structure)
        self._rules = LinkRules(structure, self._spelling)
        self._tested = Tested(snapshot)
        self._anchored_on = cache(snapshot.anchored_on)
        missed = (WalkNode(Aspect.MISSES, block.id) for block in removed)
        self.starts = dict.fromkeys([*(runs(block.id) for block in changed), *missed]).keys()
        self.towards_tests = cache(self._towards_tests)
        self.towards_all = cache(self._towards_all)

    @cached_property
    def nodes(self) -> list[WalkNode]:
        """All on the way to the tests, whatever the conditions, nearest first."""
        return list(closure(self.starts, lambda node: [link.far for link in self.towards_tests(node)]))

    def is_test(self, node: WalkNode) -> bool:
        """Whether a node is the running of a test."""
        return node.aspect is Aspect.RUNS and self.structure.block(node.subject).test

    def _towards_tests(self, node: WalkNode) -> list[WalkLink]:
        if node not in self.starts:
            return self._rules.links(node)
        if node.aspect is Aspect.MISSES:
            removed = self._removed[node.subject]
            return [*self._observers(removed.id), *self.namers(removed), *self._left_without_a_route(removed)]
        block = self.structure.block(node.subject)
        links = self._rules.links(node)
        if not spec_of(block.path).family:
            importers = self._rules.links(runs(block.path)) if block.parent else []  # They take the whole file.
            return [*links, *importers, *self.namers(self.structure.block(block.path))]
        if spec_for(block).rules:  # Any code may run a script by its name.
            links = [*links, *self.namers(self.structure.block(block.path))]
        if not (observers := self._observers(block.id)):  # New code is likely run by the tests that ran its callers.
            callers = (link.far.subject for link in links if link.edge.rel == "calls")
            observers = [
                guess(each.edge.src, "tests", block.id, "observed")
                for caller in callers
                for each in self._observers(caller)
            ]
        return [*links, *observers, *self._left_without_a_route(block)]

    def _left_without_a_route(self, block: Block) -> list[WalkLink]:
        """A route that the change has moved or removed leaves no edge, so any request that none takes may mean it."""
        missing = self.structure.snapshot.unsettled_callers(MISSES_A_ROUTE) if block.path in self._rerouted else ()
        return [guess(each, "calls", block.id, Seam.REQUEST.value) for each in missing]

    def _towards_all(self, node: WalkNode) -> list[WalkLink]:
        """Past the change itself, only the graph's edges are followed, since nothing narrows the loose links here."""
        if node.aspect is Aspect.READS:
            return [link for link in self._readers(node) if effect_of(link.edge.rel) in _WATCHING]
        links = [link for link in self.towards_tests(node) if node in self.starts or not link.is_loose]
        return [*links, *self._readers(node)] if node.aspect is not Aspect.MAKES else links

    def _observers(self, block_id: str) -> list[WalkLink]:
        """The change itself makes their coverage expire, so that counts too."""
        return [WalkLink(runs(edge.src), edge) for edge in self._tested.observed_to(block_id, expired_too=True)]

    def namers(self, block: Block) -> Iterator[WalkLink]:
        """The code that names a removed definition, or a file of data or a script, and means no other block by it."""
        is_loaded = spec_for(block).rules or not spec_of(block.path).family
        if block.kind in DEFINITIONS or (block.kind is Kind.FILE and is_loaded):
            for namer in self._spelling.anywhere(block.name):
                others = (
                    self.structure.block(edge.dst)
                    for edge in self.structure.snapshot.edges_from(namer.id)
                    if edge.certain
                )
                if all(other.name != block.name for other in (namer, *others)):
                    yield guess(namer.id, "mentions", block.id, "name")

    def _readers(self, node: WalkNode) -> Iterator[WalkLink]:
        """The docs and notes about a block. A changed one also affects what imports, overrides or links to it."""
        structure, subject = self.structure, node.subject
        for edge in structure.edges_to(subject):
            names_it = node in self.starts and (edge.rel in ("imports", "overrides") or edge.via == Seam.URL)
            if effect_of(edge.rel) is not Effect.CODE or names_it:
                yield WalkLink(WalkNode(Aspect.READS, edge.src), edge)
        block = self._removed.get(subject) or structure.block(subject)
        for edge in structure.snapshot.edges_from(block.id):
            if effect_of(edge.rel) is Effect.BINDS:
                yield WalkLink(WalkNode(Aspect.READS, edge.dst), edge)
        for target in dict.fromkeys((subject, block.parent or subject, block.path, *folders(block.path), "./")):
            for note in self._anchored_on(target) if node.aspect is not Aspect.READS else ():
                yield WalkLink(WalkNode(Aspect.READS, note), Edge(note, ANCHOR, target, "declared", True))
