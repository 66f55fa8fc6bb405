"""A language that tree-sitter parses."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from kenning.model.blocks import DEFINITIONS, Block
from kenning.parse.facts import Parsed
from kenning.parse.language import Language
from kenning.parse.syntax import flatten, nodes_within, source, syntax_problem, syntax_tree
from kenning.parse.walking import TreeWalker


class TreeLanguage(Language):
    """A subclass names its grammar and its walker, and says what its formatters may change."""

    grammar: str
    """The wheel's import name."""
    punctuation: frozenset[str] = frozenset(",")
    """The types of node that a formatter may add or drop."""
    transparent: frozenset[str] = frozenset({"parenthesized_expression"})
    """The types of node that a formatter may add or drop, with their brackets, while keeping what is inside."""

    @abstractmethod
    def walker(self, path: str, text: str) -> TreeWalker:
        """A walker for one file."""

    def tree(self, path: str, text: str) -> Node:
        """The root of a file's syntax tree."""
        return syntax_tree(text, self.grammar)

    def parse(self, path: str, text: str) -> Parsed:
        root, walker = self.tree(path, text), self.walker(path, text)
        walker.walk(root)
        return walker.names.finish(syntax_problem(root))

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        root = self.tree(blocks[0].path, text)
        for block in blocks:
            # The name is left out where it recurs too, so that a rename keeps the fingerprint.
            name = block.name if block.kind in DEFINITIONS else None
            yield ["<name>" if token == name else token for token in flatten(nodes_within(root, block), self.expand)]

    def expand(self, node: Node) -> list[Node | str]:
        """The tokens and further nodes that stand for `node` in a fingerprint."""
        if node.type in self.punctuation or "comment" in node.type:
            return []
        if not node.child_count:
            return [source(node)]
        if node.type in self.transparent:
            return [*node.named_children]
        return ["<" + node.type, *node.children, ">"]
