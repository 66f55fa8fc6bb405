"""The walk that every tree-sitter language shares. A language's walker adds what to do at each type of node."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.outline import OutlineBuilder, OutlineEntry
from kenning.parse.preamble import attach_siblings
from kenning.parse.scopes import Binding, LexicalScope, Names
from kenning.parse.syntax import line_of, lines_of

Visitor = Callable[[Node, LexicalScope], object]

_NATURES = {Kind.CLASS: Nature.CLASS, Kind.FUNCTION: Nature.FUNCTION, Kind.METHOD: Nature.FUNCTION}


class TreeWalker:
    """Walks one file. A node whose type has no visitor is looked through."""

    decorations: frozenset[str] = frozenset()
    """The types of node that belong to the definition after them, as Rust's attributes do."""

    def __init__(self, path: str, text: str) -> None:
        self.outline = OutlineBuilder(path, text)
        self.names = Names(self.outline)
        self.visitors: dict[str, Visitor] = {}

    def walk(self, root: Node) -> None:
        """Read the whole tree."""
        self.visit(root.named_children, self.names.file)

    def visit(self, nodes: Iterable[Node | None], scope: LexicalScope) -> None:
        """Read `nodes` in order. A loop and not recursion, since operators can nest thousands deep."""
        pending, visitor_of = list(filter(None, nodes)), self.visitors.get
        pending.reverse()
        while pending:
            node = pending.pop()
            if visitor := visitor_of(node.type):
                visitor(node, scope)
            else:
                pending += node.named_children[::-1]

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of an expression. What is inside it, such as its arguments, is recorded, and it is not."""
        self.visit(node.named_children, scope)
        return chains.UNKNOWN

    def use(self, node: Node | None, scope: LexicalScope) -> Chain:
        """Record an expression and all inside it, and return its chain."""
        return self.record(self.chain(node, scope), node, scope) if node else chains.UNKNOWN

    def record(self, chain: Chain, node: Node, scope: LexicalScope, rel: str = "uses") -> Chain:
        """Record a chain that the code at `node` implies, and return it."""
        self.names.refer(scope, chain, line_of(node), node.start_byte, rel)
        return chain

    def visit_block(self, node: Node, scope: LexicalScope) -> None:
        """Read a node whose local names end with it."""
        self.visit(node.named_children, local(scope))

    def define(
        self,
        kind: Kind,
        name: str,
        node: Node,
        scope: LexicalScope,
        body: Node | None = None,
        nature: Nature | None = None,
    ) -> OutlineEntry:
        """Add the block that is `node`, with the comments and decorations right above it, and bind its name.

        The signature is the text before `body`, or else the first line. A tag on `name` shows only in its symbol.
        """
        entry = self.add_block(kind, name, node, scope, body)
        scope.bind(name, Binding(None, scope, entry=entry, nature=nature or _NATURES.get(kind, Nature.VALUE)))
        return entry

    def add_block(
        self, kind: Kind, name: str, node: Node, scope: LexicalScope, body: Node | None = None
    ) -> OutlineEntry:
        """As `define`, but bind nothing."""
        start, end = lines_of(node)
        head = (node.text or b"")[: body.start_byte - node.start_byte] if body else (node.text or b"").split(b"\n")[0]
        header = start, start + head.rstrip().count(b"\n")
        qualified = chains.untagged(f"{scope.prefix or ''}{name}")
        entry = OutlineEntry(kind, chains.untagged(name), start, end, scope.owner, qualified, header=header)
        entry.signature = head.decode("utf-8", "replace")
        self.take_preamble(entry, node)
        return self.outline.add(entry)

    def is_comment(self, node: Node) -> bool:
        """Whether a node is a comment that can be about the definition after it."""
        return "comment" in node.type

    def take_preamble(self, entry: OutlineEntry, node: Node) -> None:
        """Extend a block over the comments and decorations right above its node."""
        attach_siblings(entry, node, lambda above: above.type in self.decorations or self.is_comment(above))


def local(scope: LexicalScope, owner: OutlineEntry | None = None) -> LexicalScope:
    """A scope inside `scope` for names that are declared before they are used."""
    return LexicalScope(scope, owner or scope.owner, ordered=True)


def skip(node: Node, scope: LexicalScope) -> None:
    """The visitor of a node that holds no reference."""


def inside_out(node: Node, operand: Callable[[Node], Node | None]) -> list[Node]:
    """An expression's innermost operand, then each step around it. A builder's calls can be too many to recurse on."""
    spine = [node]
    while inner := operand(spine[-1]):
        spine.append(inner)
    return spine[::-1]


def seen_by(entry: OutlineEntry | None, scope: LexicalScope) -> LexicalScope:
    """`scope` with the same names, in which edges start at `entry`."""
    if not entry:
        return scope
    return LexicalScope(
        scope.parent, entry, scope.prefix, scope.hidden, scope.implicit, scope.deferred, scope.bindings, scope.ordered
    )


def reach(statement: Node) -> int:
    """The byte up to which a statement surely has run."""
    return (statement.parent or statement).end_byte
