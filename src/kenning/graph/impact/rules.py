"""What may run a block: the edges that end at it, and the ways in which code is run without being named."""

import re
from collections.abc import Iterator
from functools import cache

from kenning.graph.impact.links import Aspect, Link, Node, guess, runs
from kenning.graph.impact.spelling import Spelling
from kenning.graph.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.edges import Edge
from kenning.parse.languages import language_of
from kenning.store.unsettled import unsettled_callers

_RUNNING = ("calls", "uses", "inherits")
_TYPE_CHECK = re.compile(r"\b(isinstance|issubclass)\((\([^()]*\)|[^()])*\)|\b(except|catch)\b.*|\binstanceof [\w.]+")
_HOOK = re.compile(
    r"__\w+|operator\W.*|~\w+|constructor|initialize|to_?[sS](tring)?|ToString|String|Error|[eE]quals|(Get)?[hH]ashCode"
)
"""The methods that a language calls by itself."""


class Rules:
    """Gives the links of each node."""

    def __init__(self, structure: Structure, spelling: Spelling) -> None:
        self._structure = structure
        self._spelling = spelling
        self._unsettled = cache(lambda name: unsettled_callers(structure.snapshot.index.database, name))
        self.links = cache(self._links)

    def _links(self, node: Node) -> list[Link]:
        if node.aspect is Aspect.SPELLS:
            spellers = (block for word in node.subject.split() for block in self._spellers(word))
            return [guess(block.id, "mentions", node.subject, "string") for block in spellers]
        block = self._structure.block(node.subject)
        if node.aspect is Aspect.MAKES:
            return [*self._makers(block), *self._tests_in(block)]
        links = [*self._users(block), *self._tests_in(block), *self._importers(block)]
        if block.kind in (*CALLABLES, Kind.VARIABLE) and not block.test:
            links += self._dispatchers(block)
            links += self._unseen(block, is_orphan=all(self._is_from_tests(link, block) for link in links))
        return links

    def _users(self, block: Block) -> Iterator[Link]:
        for edge in self._structure.edges_to(block.id):
            if edge.rel in _RUNNING and edge.src != block.id:
                conditions = self._keyed(block, edge) if edge.certain else self._if_made(block)
                yield Link(runs(edge.src), edge, conditions)

    def _keyed(self, block: Block, edge: Edge) -> tuple[Node, ...]:
        """A function that a table holds under a string runs only for the tests that spell the string."""
        if edge.rel != "uses" or block.kind is not Kind.FUNCTION:
            return ()
        if (table := self._structure.block(edge.src)).kind is not Kind.VARIABLE:
            return ()
        text, name = self._structure.lines(table, table.start, table.end), re.escape(block.name)
        keys = re.findall(rf"""["'](\w+)["']\s*(?::|=>)\s*(?:\w+\.)*{name}\b""", text)
        unkeyed = len(re.findall(rf"""(?<!["'])\b{name}\b""", text)) - len(keys)
        return self._if_spelt(*keys) if keys and unkeyed < 1 else ()

    def _dispatchers(self, block: Block) -> Iterator[Link]:
        """A call of a base's method, or one on a value of unknown type, may run a method."""
        if block.kind is Kind.METHOD and block.name not in language_of(block.path).constructors:
            for edge in self._structure.outgoing(block, "overrides"):
                yield Link(runs(edge.dst), edge, self._if_made(block))
            for caller in self._unsettled(block.name):
                yield guess(caller, "calls", block.id, "name", self._if_made(block))
        for cut in re.finditer(r"_(?=.)|[a-z](?=[A-Z])", block.name):
            prefix, rest = block.name[: cut.end()], block.name[cut.end() :]
            for caller in self._unsettled(prefix + "*"):
                if block.kind is Kind.METHOD or self._structure.block(caller).path == block.path:
                    yield guess(caller, "calls", block.id, "name", self._if_made(block) + self._if_named(rest))

    def _if_named(self, word: str) -> tuple[Node, ...]:
        """The condition under which a computed name ends so: `visit_Call` needs a `Call`."""
        named = self._structure.snapshot.index.blocks_named(word)
        classes = [block for block in named if block.kind is Kind.CLASS and block.name == word]
        return self._if_any_made(classes[0]) if len(classes) == 1 else ()

    def _unseen(self, block: Block, is_orphan: bool) -> Iterator[Link]:
        """What the language, a library or a string may run. An orphan is what no code but tests is known to call."""
        if owner := self._structure.owner(block):
            if _HOOK.fullmatch(block.name) or (is_orphan and self._is_callback(block, owner)):
                yield Link(
                    Node(Aspect.MAKES, owner.id), Edge(owner.id, "contains", block.id, "implicit", False), (), True
                )
            elif is_orphan:
                for speller in self._spellers(block.name):
                    yield guess(speller.id, "mentions", block.id, "string", self._if_made(block))
        elif is_orphan and block.kind is Kind.FUNCTION:
            for speller in self._spelling.quoted(block.name):
                yield guess(speller.id, "mentions", block.id, "string")
            for edge in self._registries(block):
                yield Link(runs(edge.dst), Edge(block.id, edge.rel, edge.dst, "decorator", False, edge.line), (), True)

    def _is_callback(self, member: Block, owner: Block) -> bool:
        return member.kind is Kind.VARIABLE or self._structure.has_foreign_base(owner)

    def _registries(self, function: Block) -> Iterator[Edge]:
        """The objects whose decorators take a function in, as `app` does with `@app.route`."""
        first = function.header[0] if function.header else function.start
        above = self._structure.lines(function, function.start, first - 1) if function.start < first else ""
        roots = re.findall(r"^\s*@(\w+)\.", above, re.MULTILINE)
        for edge in self._structure.outgoing(function, "uses") if roots else ():
            if self._structure.block(edge.dst).name in roots:
                yield edge

    def _makers(self, cls: Block) -> Iterator[Link]:
        for edge in self._structure.edges_to(cls.id):
            if edge.rel == "inherits":
                yield Link(Node(Aspect.MAKES, edge.src), edge)
            elif edge.rel == "calls" or (edge.rel == "uses" and self._passes_on(edge, cls)):
                yield Link(runs(edge.src), edge)
        for speller in self._spelling.quoted(cls.name):
            if speller.kind is Kind.VARIABLE and speller.name != "__all__":
                yield guess(speller.id, "mentions", cls.id, "string")

    def _passes_on(self, edge: Edge, cls: Block) -> bool:
        """Whether a block may hand a class to code that makes one. Declaring it or checking for it does not."""
        user = self._structure.block(edge.src)
        if user.kind not in CALLABLES or not user.header or user.header[1] == user.end:
            return True
        lines, name = self._structure.lines, rf"\b{re.escape(cls.name)}\b"
        head = lines(user, user.start, user.header[1])
        body = lines(
            user, user.doc[1] + 1 if user.doc and user.doc[0] > user.header[1] else user.header[1] + 1, user.end
        )
        if not re.search(name, head + body):
            return True  # It has another name here.
        return bool(re.search(rf"(=\s*|@.*)[\w.]*{name}", head) or re.search(name, _TYPE_CHECK.sub("", body)))

    def _tests_in(self, holder: Block) -> Iterator[Link]:
        """What a test's class or file does, such as setting up, the test does. A class also has its bases' tests."""
        if holder.kind in CALLABLES or not (holder.kind is Kind.CLASS or self._structure.children(holder)):
            return
        inherits = holder.kind is Kind.CLASS and self._structure.is_testing(holder)
        for each in self._structure.ancestry(holder.id) if inherits else [holder.id]:
            for inner in self._structure.children(self._structure.block(each)):
                if inner.test or (
                    inner.kind is Kind.CLASS and any(each.test for each in self._structure.children(inner))
                ):
                    via = "syntax" if each == holder.id else "inheritance"
                    yield Link(runs(inner.id), Edge(holder.id, "contains", inner.id, via, True, inner.start))

    def _importers(self, block: Block) -> Iterator[Link]:
        """A file's own code runs on import. Only test files count, or any change would reach every test."""
        structure = self._structure
        for edge in structure.edges_to(block.id) if block.kind is Kind.FILE else ():
            importer = structure.block(edge.src)
            counts = structure.is_testing(importer) and (
                structure.is_testing(block) or structure.holds_tests(importer.path)
            )
            if edge.rel == "imports" and counts:
                yield Link(runs(edge.src), edge)

    def _if_made(self, member: Block) -> tuple[Node, ...]:
        owner = self._structure.owner(member)
        return self._if_any_made(owner) if owner else ()

    def _if_any_made(self, cls: Block) -> tuple[Node, ...]:
        """The condition that a test makes an instance of a class, unless one is made on import or in no known way."""
        made = Node(Aspect.MAKES, cls.id)
        makers = [self._structure.block(link.far.subject) for link in self.links(made)]
        on_import = any(maker.kind is Kind.FILE and not self._structure.is_testing(maker) for maker in makers)
        return (made,) if makers and not on_import else ()

    def _if_spelt(self, *words: str) -> tuple[Node, ...]:
        """The condition that a test spells a word, unless none does: then they must all get it from elsewhere."""
        is_spelt = any(map(self._in_tests, words))
        return (Node(Aspect.SPELLS, " ".join(words)),) if is_spelt else ()

    def _spellers(self, word: str) -> list[Block]:
        quoting = (block for block in self._spelling.quoted(word) if block.kind in CALLABLES)
        return [*self._in_tests(word), *quoting]

    def _in_tests(self, word: str) -> list[Block]:
        return list(filter(self._structure.is_testing, self._spelling.anywhere(word)))

    def _is_from_tests(self, link: Link, block: Block) -> bool:
        return self._structure.is_testing(self._structure.block(link.far.subject)) and not self._structure.is_testing(
            block
        )
