"""A language that tree-sitter parses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from kenning.model.blocks import CALLABLES, DEFINITIONS, Block
from kenning.parse.facts import Parsed
from kenning.parse.language import Language, Rebinding, nameless
from kenning.parse.seams.inline import InlineHandler, set_apart
from kenning.parse.seams.reading import with_called_keys
from kenning.parse.syntax import (
    best_tree,
    flatten,
    line_of,
    lines_of,
    matches,
    nodes_around,
    nodes_within,
    source,
    syntax_tree,
    unspaced,
)
from kenning.parse.walking import TreeWalker

_FIELDS = frozenset({"field_declaration"})


class TreeLanguage(Language):
    """A subclass names its walker, and says what its formatters may change."""

    walker: type[TreeWalker]
    punctuation: frozenset[str] = frozenset(",")
    """The types of node that a formatter may add or drop."""
    transparent: frozenset[str] = frozenset({"parenthesized_expression"})
    """The types of node that a formatter may add or drop, with their brackets, while keeping what is inside."""
    definitions: frozenset[str] = frozenset()
    """The types of node that define a block by their `name` field. They keep out others that share its lines."""

    def tree(self, path: str, text: str) -> Node:
        """The root of a file's syntax tree."""
        return best_tree(text, self.spec.grammars)

    def new_walker(self, path: str, text: str) -> TreeWalker:
        """What will walk that tree."""
        return self.walker(path, text)

    def parse(self, path: str, text: str) -> Parsed:
        root = self.tree(path, text)
        if not root.has_error:
            return with_called_keys(partial(self._walked, root, path, text), path, text, root, self.spec.family)
        from kenning.parse.mending import mended

        whole, problem, lost = mended(root, self.spec)
        parsed = with_called_keys(partial(self._walked, whole, path, text), path, text, whole, self.spec.family)
        if lost:  # What the grammar made of the masked names is better than nothing.
            ids, rough = {block.id for block in parsed.blocks}, self._walked(root, path, text).references
            kept = [each for each in rough if each.line in lost and each.src in ids]
            parsed = replace(parsed, references=list(dict.fromkeys([*parsed.references, *kept])))
        return replace(parsed, problem=problem)

    def _walked(self, root: Node, path: str, text: str, handlers: Sequence[InlineHandler] = ()) -> Parsed:
        walker = self.new_walker(path, text)
        walker.walk(root)
        if handlers:
            set_apart(walker, handlers)
        return walker.names.finish()

    def unmended(self, text: str, blocks: Sequence[Block]) -> Sequence[Block]:
        root = self.tree(blocks[0].path, text)
        return self._walked(root, blocks[0].path, text).blocks if root.has_error else blocks

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        root = self.tree(blocks[0].path, text)
        rough = {each.id: each for each in self.unmended(text, blocks)} if root.has_error else {}
        for block in (rough.get(each.id, each) for each in blocks):
            name = block.name if block.kind in DEFINITIONS else None
            yield nameless(flatten(self.nodes_of(root, block), self.expand), name)

    def rebindings(self, path: str, text: str) -> Iterator[Rebinding]:
        spec = self.spec
        if not spec.rebindings:
            return
        # A query runs only on a tree of its own grammar, so the one that reads the file best must be known.
        trees = {grammar: syntax_tree(text, grammar) for grammar in spec.grammars}
        grammar = min(trees, key=lambda each: trees[each].has_error)
        for captures in matches(trees[grammar], grammar, spec.rebindings):
            statement, target = captures["statement"], _dotted(captures.get("target", ()), spec.prototype)
            yield Rebinding(line_of(statement[0]), target, partial(flatten, statement, self.expand))

    def nodes_of(self, root: Node, block: Block) -> list[Node]:
        """The nodes that a block's fingerprint covers."""
        around = nodes_around(root, block) if self.definitions and block.kind in DEFINITIONS else ()
        kinds = _FIELDS if block.is_field else self.definitions
        found = [node for node in around if node.type in kinds and _defines(node, block)]
        # A constructor has the name of the class around it.
        return [found[-1 if block.kind in CALLABLES else 0]] if found else nodes_within(root, block)

    def expand(self, node: Node) -> list[Node | str]:
        """The tokens and further nodes that stand for `node` in a fingerprint."""
        if node.type in self.punctuation or "comment" in node.type:
            return []
        if not node.child_count:
            return [source(node)]
        if node.type in self.transparent:
            return [*node.named_children]
        return ["<" + node.type, *node.children, ">"]


def _dotted(parts: Iterable[Node], prototype: str) -> str:
    """The name that some nodes spell, as `Cart.total` for `Cart.prototype` and `"total"`. An index ends a part."""
    spelt = (re.sub(r"(?<=[\w$])\[.*", "", unspaced(part)).strip(":'\"") for part in parts)
    first, *rest = re.split(r"\.|::", ".".join(spelt))
    return ".".join([first, *(word for word in rest if word != prototype)])


def _defines(node: Node, block: Block) -> bool:
    first, last = lines_of(node)
    named = (node, *node.children_by_field_name("declarator"))
    names = (source(name) for each in named for name in each.children_by_field_name("name"))
    return block.start <= first and last <= block.end and block.name in names
