"""What may run a block: the edges that end at it, and the ways in which code is run without being named."""

import re
from collections.abc import Iterator
from functools import cache

from kenning.features.impact.conditions import Narrower
from kenning.features.impact.links import Aspect, WalkLink, WalkNode, guess, runs
from kenning.features.impact.spelling import Spelling
from kenning.features.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.edges import Edge
from kenning.model.seams import COMPUTES_A_PATH, SEAMS, Seam
from kenning.parse.languages import language_of
from kenning.parse.specs.choosing import spec_for

_RUNNING = ("calls", "uses", "inherits")
_WORD_END = re.compile(r"_(?=.)|[a-z](?=[A-Z])")
_DECORATOR_ROOT = re.compile(r"^\s*@(\w+)\.", re.MULTILINE)


class LinkRules:
    """Gives the links of each node."""

    def __init__(self, structure: Structure, spelling: Spelling) -> None:
        self._structure = structure
        self._spelling = spelling
        self._narrower = Narrower(structure, spelling)
        self._reflective = cache(lambda family: {caller.parent for caller in structure.unsettled("*", family)})
        self.links = cache(self._links)

    def _links(self, node: WalkNode) -> list[WalkLink]:
        if node.aspect is Aspect.SPELLS:
            spellers = (block for word in node.subject.split() for block in self._spelling.giving(word))
            return [guess(block.id, "mentions", node.subject, "string") for block in spellers]
        if node.aspect is Aspect.REQUESTS:
            requesters = self._structure.unsettled(COMPUTES_A_PATH, node.subject)
            return [guess(each.id, "mentions", each.id, Seam.REQUEST.value) for each in requesters]
        block = self._structure.block(node.subject)
        if node.aspect is Aspect.MAKES:
            makers = (link for link in self._narrower.makers(block.id) if not self._only_stores(link))
            return [*makers, *self._tests_in(block)]
        links = [*self._users(block), *self._tests_in(block), *self._importers(block), *self._users_of_whole(block)]
        if block.kind in (*CALLABLES, Kind.VARIABLE) and not block.test:
            links += self._dispatchers(block) if block.kind is Kind.METHOD else ()
            links += self._reflectors(block, self._is_orphan(block, links))
            links += self._unseen(block, self._is_orphan(block, links))
        if self._structure.declarers(block.id):
            links += self._computed_requests(block)
        elif block.secondary and block.parent and not block.test:
            links += self._holders(block, self._structure.block(block.parent))
        return links

    def _holders(self, block: Block, parent: Block) -> Iterator[WalkLink]:
        """A library that is given a struct or an object may use any of its members."""
        is_registered = parent.kind is Kind.FILE and block.kind in (Kind.METHOD, Kind.VARIABLE)
        if block.is_field or is_registered or parent.kind in (*CALLABLES, Kind.VARIABLE):
            yield guess(parent.id, "contains", block.id, "implicit")

    def _computed_requests(self, handler: Block) -> Iterator[WalkLink]:
        """A test that computes a path may request any route that is declared on import."""
        structure = self._structure
        declarers = (structure.block(each) for each in structure.declarers(handler.id) if each != handler.id)
        if not structure.is_testing(handler) and all(each.kind not in CALLABLES for each in declarers):
            requesters = filter(structure.is_testing, structure.unsettled(COMPUTES_A_PATH, spec_for(handler).family))
            yield from (guess(each.id, "calls", handler.id, Seam.REQUEST.value) for each in requesters)

    def _only_stores(self, maker: WalkLink) -> bool:
        """Whether a file's own code names a class without calling it, which makes no instance on import."""
        user = self._structure.block(maker.far.subject)
        return maker.edge.rel == "uses" and user.kind is Kind.FILE and not self._structure.is_testing(user)

    def _is_orphan(self, block: Block, links: list[WalkLink]) -> bool:
        """Whether nothing is known to run a block, but for its own tests."""
        if self._structure.declarers(block.id):
            return False
        is_testing, known = self._structure.is_testing, self._structure.block
        return all(not is_testing(block) and is_testing(known(link.far.subject)) for link in links)

    def _users(self, block: Block) -> Iterator[WalkLink]:
        structure = self._structure
        for edge in structure.edges_to(block.id):
            if edge.rel not in _RUNNING or edge.src == block.id:
                continue
            user = structure.block(edge.src)
            if edge.rel == "uses" and edge.src in structure.declarers(block.id):
                yield WalkLink(runs(edge.src), edge, self._narrower.if_requested(block))
            elif edge.via in SEAMS:
                if edge.via != Seam.URL or structure.is_testing(user):  # Showing a link does not follow it.
                    yield WalkLink(runs(edge.src), edge)
            elif not edge.certain:
                yield WalkLink(runs(edge.src), edge, self._narrower.if_made(block))
            elif edge.rel != "uses" or block.kind not in CALLABLES:
                yield WalkLink(runs(edge.src), edge)
            elif user.kind is Kind.VARIABLE:
                yield WalkLink(runs(user.id), edge, self._narrower.if_keyed(block, user))
            elif user.id != block.parent or user.kind is Kind.FILE or self._sets_up(block):
                yield WalkLink(
                    runs(user.id), edge
                )  # Otherwise a class only labels its method: `save.alters_data = True`.

    def _users_of_whole(self, part: Block) -> Iterator[WalkLink]:
        """What shows a template, or reads a group of settings, takes in all that lies in it."""
        structure, whole = self._structure, part
        while whole.parent and (not spec_for(part).family or part.kind is Kind.CHUNK):
            whole = structure.block(whole.parent)
            yield from (WalkLink(runs(edge.src), edge) for edge in structure.edges_to(whole.id) if edge.via in SEAMS)

    def _sets_up(self, method: Block) -> bool:
        return self._structure.is_testing(method) or method.name.startswith(("setUp", "tearDown"))

    def _dispatchers(self, method: Block) -> Iterator[WalkLink]:
        """A call of a base's method, or one on a value of unknown type, may run a method."""
        if not _is_constructor(method):
            for edge in self._structure.outgoing(method, "overrides"):
                yield WalkLink(runs(edge.dst), edge, self._narrower.if_made(method))
            for hidden in self._structure.hidden_by(method):
                edge = Edge(method.id, "overrides", hidden.id, "mixin", False)
                yield WalkLink(runs(hidden.id), edge, self._narrower.if_made(method))
        for caller in self._structure.unsettled(method.name, spec_for(method).family):
            yield guess(caller.id, "calls", method.id, "name", self._narrower.if_made(method))

    def _reflectors(self, block: Block, is_orphan: bool) -> Iterator[WalkLink]:
        """What computes a name that starts as this one does. To get to `visit_Call`, a test must make a `Call`."""
        owner = self._structure.owner(block)
        for cut in (found.end() for found in _WORD_END.finditer(block.name)):
            for caller in self._structure.unsettled(block.name[:cut] + "*", spec_for(block).family):
                is_own = caller.parent in self._structure.ancestry(owner.id) if owner else caller.path == block.path
                if is_own or (owner and is_orphan):
                    conditions = self._narrower.if_made(block) + self._narrower.if_class_made(block.name[cut:])
                    yield guess(caller.id, "calls", block.id, "name", conditions)

    def _unseen(self, block: Block, is_orphan: bool) -> Iterator[WalkLink]:
        """What the language, a library or a string may run."""
        owner = self._structure.owner(block)
        is_implicit = re.fullmatch(spec_for(block).implicit_methods, block.name)
        if owner and (is_implicit or (is_orphan and self._is_callback(block, owner))):
            edge = Edge(owner.id, "contains", block.id, "implicit", False)
            yield WalkLink(WalkNode(Aspect.MAKES, owner.id), edge, is_loose=True)
        elif owner and is_orphan:
            for speller in self._spelling.giving(block.name):
                yield guess(speller.id, "mentions", block.id, "string", self._narrower.if_made(block))
        elif is_orphan and block.kind is Kind.FUNCTION:
            for speller in self._spelling.quoted(block):
                if speller.path == block.path or self._structure.is_testing(speller):
                    yield guess(speller.id, "mentions", block.id, "string")
            yield from self._registry_users(block)
        elif block.id in self._structure.declarers(block.id):
            conditions = self._narrower.if_requested(block)
            yield from (link._replace(conditions=conditions) for link in self._registry_users(block))

    def _is_callback(self, member: Block, owner: Block) -> bool:
        """Whether an orphan is likely run by a library, through a decorator, or by a name that its class computes."""
        structure = self._structure
        if member.kind is Kind.VARIABLE or _is_constructor(member) or structure.has_foreign_base(owner.id):
            return True
        spec = spec_for(member)
        above, reflective = self._structure.above(member), self._reflective(spec.family)
        is_plain = spec.plain_decorators and re.search(spec.plain_decorators, above)
        is_decorated = above.lstrip().startswith("@") and not is_plain
        is_reflective = not reflective.isdisjoint(structure.ancestry(owner.id))
        return (is_decorated or is_reflective) and not self._spelling.is_in_tests(member.name)

    def _registry_users(self, function: Block) -> Iterator[WalkLink]:
        """`@app.route` puts a function in `app`, so what uses `app` may run it, unless it only registers another."""
        structure, roots = self._structure, _DECORATOR_ROOT.findall(self._structure.above(function))
        used = (structure.block(edge.dst) for edge in structure.outgoing(function, "uses"))
        for registry in (each for each in used if each.name in roots):
            users = {edge.src for edge in structure.edges_to(registry.id) if edge.rel in _RUNNING}
            for user in map(structure.block, sorted(users)):
                if user.kind is not Kind.FILE and registry.name not in _DECORATOR_ROOT.findall(structure.above(user)):
                    yield guess(user.id, "calls", function.id, "decorator")

    def _tests_in(self, holder: Block) -> Iterator[WalkLink]:
        """What a test's class or file does, such as setting up, the test does. A class also has its bases' tests."""
        structure = self._structure
        inherits = holder.kind is Kind.CLASS and structure.is_testing(holder)
        for each in structure.ancestry(holder.id) if inherits else [holder.id]:
            for inner in structure.children(each):
                if structure.has_tests(inner):
                    via = "syntax" if each == holder.id else "inheritance"
                    yield WalkLink(runs(inner.id), Edge(holder.id, "contains", inner.id, via, True, inner.start))

    def _importers(self, block: Block) -> Iterator[WalkLink]:
        """A file's own code runs on import. Only test files count, or any change would reach every test."""
        structure = self._structure
        for edge in structure.edges_to(block.id) if block.kind is Kind.FILE else ():
            importer = structure.block(edge.src)
            is_shared = structure.is_testing(block) and structure.is_testing(importer)  # As a `conftest.py` is.
            if edge.rel == "imports" and (is_shared or structure.has_tests(importer)):
                yield WalkLink(runs(edge.src), edge)


def _is_constructor(method: Block) -> bool:
    return method.name in language_of(method).constructors
