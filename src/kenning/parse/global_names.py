"""What the languages whose names are global share: a definition is found by its full name, whatever file holds it.

A symbol is named with its namespaces, and a block's id without them. Each named scope has a space, in which every
file exports what it adds to that scope.
"""

import sys
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.language import nameless
from kenning.parse.outline import OutlineEntry
from kenning.parse.preamble import Preambles
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import flatten, line_of, lines_of, nodes_within
from kenning.parse.tree_language import TreeLanguage
from kenning.parse.walking import TreeWalker

CONSTRUCTOR = "new"
"""The symbol of a constructor that is named after its class. As a keyword, it names no method."""


def space_of(family: str, prefix: str) -> str:
    """The space of the scope whose symbols start with `prefix`. It has no dot, so no member's key can be the same."""
    return f"{family}/{prefix.replace('.', '/')}"


def key_of(family: str, prefix: str, symbol: str) -> str:
    """The key under which a scope's member is exported."""
    return f"{space_of(family, prefix)}.{symbol}"


def enclosing(scope: LexicalScope) -> list[LexicalScope]:
    """The named scopes from `scope` outwards, ending with the file's."""
    found = []
    each: LexicalScope | None = scope
    while each:
        if each.prefix is not None:
            found.append(each)
        each = each.parent
    return found


class GlobalWalker(TreeWalker):
    """Adds blocks, and binds and exports their symbols."""

    family: str
    comment_markers: tuple[str, ...] = ("//",)
    attributes: frozenset[str] = frozenset()
    """The types of node that start a definition and are left out of its signature."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.preambles = Preambles(text, self.comment_markers)
        self.nodes: dict[OutlineEntry, Node] = {}

    def add(
        self,
        kind: Kind,
        name: str,
        node: Node,
        scope: LexicalScope,
        body: Node | None = None,
        owners: Iterable[str] = (),
    ) -> OutlineEntry:
        """Add the block that is `node`. Its signature is the text before `body`, or else its first line.

        `owners` are the names that qualify its own, as in `Cart::total`.
        """
        first = next((child for child in node.children if child.type not in self.attributes), node)
        head = (node.text or b"")[first.start_byte - node.start_byte :]
        head = head[: body.start_byte - first.start_byte].rstrip() if body else head.partition(b"\n")[0]
        # An id is one line, even where a name in the code is not.
        names = [" ".join(each.split()) for each in (scope.owner.qualified, *owners, name)]
        entry = OutlineEntry(kind, names[-1], *lines_of(node), scope.owner, ".".join(filter(None, names)))
        entry.signature = head.decode("utf-8", "replace")
        entry.header = line_of(first), line_of(first) + head.count(b"\n")
        self.nodes[entry] = node
        return self.outline.add(self.preambles.attach(entry))

    def declare(
        self,
        scope: LexicalScope,
        symbol: str,
        entry: OutlineEntry | None,
        nature: Nature = Nature.VALUE,
        value: Chain | None = None,
    ) -> None:
        """Bind a symbol in a named scope, with what it holds if it is a variable."""
        scope.bind(symbol, Binding(value, scope, entry=entry, nature=nature))

    def publish(self, scope: LexicalScope, symbol: str, key: str | None = None) -> None:
        """Export a symbol, under the key that its scope gives it unless another is named."""
        self.export(key or self.key(scope, symbol), f"{scope.prefix}{symbol}")

    def export(self, key: str, chain: Chain) -> None:
        """Export a chain that starts at no local name."""
        self.names.export(key, Binding(chain, self.names.file))

    def key(self, scope: LexicalScope, symbol: str) -> str:
        """The key of a symbol in a named scope."""
        return key_of(self.family, scope.prefix or "", symbol)

    def space(self, scope: LexicalScope) -> Chain:
        """All that any file adds to a named scope."""
        return chains.space(space_of(self.family, scope.prefix or ""))

    def members(self, parent: LexicalScope, symbol: str, owner: OutlineEntry) -> LexicalScope:
        """The scope inside a class or namespace."""
        scope = self.names.members(parent, owner, implicit=True)
        scope.prefix = f"{enclosing(parent)[0].prefix}{symbol}."
        return scope

    def namespace(self, parent: LexicalScope, symbols: Iterable[str]) -> LexicalScope:
        """The scope inside nested namespaces, each of which sees what other files add to it."""
        for symbol in symbols:
            inner = self.members(parent, symbol, parent.owner)
            self.look_in(inner, self.space(inner))
            self.declare(parent, symbol, None, value=self.space(inner))
            self.export(self.key(parent, symbol), self.space(inner))
            parent = inner
        return parent

    def look_in(self, scope: LexicalScope, chain: Chain, seen_from: LexicalScope | None = None) -> None:
        """Let a named scope take the names that it lacks from a module, a space or a class."""
        scope.bind(chains.WILDCARD, Binding(chain, seen_from or scope))

    def local(self, scope: LexicalScope, name: str, chain: Chain, node: Node) -> None:
        """Declare a local name, which from `node` on hides any other that is spelt the same."""
        scope.bind(name, Binding(chain, scope, node.start_byte, sys.maxsize))


class GlobalLanguage(TreeLanguage):
    """Fingerprints a definition's own node and not its lines, which a formatter may make it share with others."""

    walker: type[GlobalWalker]

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        root, walker = self.tree(blocks[0].path, text), self.walker(blocks[0].path, text)
        walker.walk(root)
        walker.outline.finish()
        nodes = {entry.id: node for entry, node in walker.nodes.items()}
        for block in blocks:
            name = block.name if block.kind in DEFINITIONS else None
            tokens = self.tokens(text, root, block, nodes.get(block.id))
            yield nameless(tokens, name)

    def tokens(self, text: str, root: Node, block: Block, node: Node | None) -> Iterable[str]:
        """The tokens of a block, which is `node` if one node is all of it."""
        return flatten([node] if node else nodes_within(root, block), self.expand)
