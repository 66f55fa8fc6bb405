"""What the languages that tree-sitter parses have in common."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Node

from kenning.model.blocks import Block, Lines
from kenning.parse.guarded import guarded_root
from kenning.parse.specs import Grammar
from kenning.parse.traversal import outermost, preorder


@cache
def loaded(grammar: Grammar) -> tree_sitter.Language:
    """A grammar, which is loaded from its wheel on first use."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Some wheels give a bare address.
        return tree_sitter.Language(getattr(import_module(grammar.package), grammar.function)())


def syntax_tree(text: str, grammar: Grammar) -> Node:
    """The root of `text`'s tree."""
    return guarded_root(tree_sitter.Parser(loaded(grammar)), text.encode())


def best_tree(text: str, grammars: Sequence[Grammar]) -> Node:
    """The tree of the first grammar that reads `text` without an error, or else that of the first."""
    first = syntax_tree(text, grammars[0])
    if not first.has_error:
        return first
    others = (syntax_tree(text, grammar) for grammar in grammars[1:])
    return next((root for root in others if not root.has_error), first)


def syntax_tree_of_parts(data: bytes, grammar: Grammar, parts: list[tree_sitter.Range]) -> Node:
    """The root of the tree of some stretches of `data`, whose nodes keep their places in the whole."""
    return tree_sitter.Parser(loaded(grammar), included_ranges=parts).parse(data).root_node


@cache
def compiled(grammar: Grammar, text: str) -> tree_sitter.Query:
    """A query for the trees of a grammar."""
    return tree_sitter.Query(loaded(grammar), text)


def matches(root: Node, grammar: Grammar, query: str) -> list[dict[str, list[Node]]]:
    """What each match of a query captures, by name."""
    return [captures for _, captures in tree_sitter.QueryCursor(compiled(grammar, query)).matches(root)]


def source(node: Node | None) -> str:
    """The text of a node, or nothing for none."""
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def unspaced(node: Node | None) -> str:
    """The text of a node without its spaces and line breaks, which may stand inside a qualified name."""
    return "".join(source(node).split())


def field_text(node: Node, name: str) -> str:
    """The text of the child in a field, or nothing if there is none."""
    return source(node.child_by_field_name(name))


def operands(node: Node | None) -> list[Node]:
    """The named children of a node, without the comments that may stand anywhere among them."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def line_of(node: Node) -> int:
    """The first line of a node."""
    return node.start_point[0] + 1


def lines_of(node: Node) -> Lines:
    """The first and last line of a node. A line feed at its end opens no further line."""
    (first, _), (last, column) = node.start_point, node.end_point
    return first + 1, last + 1 if column or last == first else last


def syntax_problem(root: Node) -> str | None:
    """Where the first syntax error is, if there is one."""
    if not root.has_error:
        return None
    node = root
    while not node.is_error and (broken := next((child for child in node.children if child.has_error), None)):
        node = broken
    return f"syntax error at line {line_of(node)}"


def nodes_within(root: Node, block: Block) -> list[Node]:
    """The outermost nodes that lie wholly on a block's lines."""

    def is_within(node: Node) -> bool:
        first, last = lines_of(node)
        return block.start <= first and last <= block.end

    return list(outermost(_children_on(root, block), is_within, lambda node: _children_on(node, block)))


def nodes_around(root: Node, block: Block) -> Iterator[Node]:
    """The named nodes that share a line with a block, each before those inside it."""
    return preorder([root], lambda node: [child for child in _children_on(node, block) if child.is_named])


def descendants(*nodes: Node) -> Iterator[Node]:
    """Some nodes, with all the named ones inside them."""
    return preorder(nodes, lambda node: node.named_children)


def terms(node: Node, is_group: Callable[[Node], bool]) -> Iterator[Node]:
    """The operands of a node, and theirs in turn, for as long as they only group others."""
    return outermost([node], lambda each: not is_group(each), operands)


def decorations_before(node: Node, kind: str) -> list[Node]:
    """The nodes of one type right before a node, in order. Comments may stand among them."""
    found, above = [], node.prev_named_sibling
    while above and (above.type == kind or above.is_extra):
        if above.type == kind:
            found.append(above)
        above = above.prev_named_sibling
    return found[::-1]


def _children_on(node: Node, block: Block) -> list[Node]:
    """The children that share a line with a block."""
    children = node.children
    first = bisect_left(children, block.start, key=lambda child: lines_of(child)[1])
    return children[first : bisect_right(children, block.end, key=line_of)]


def flatten(nodes: list[Node], expand: Callable[[Node], list[Node | str]]) -> Iterator[str]:
    """The tokens of `nodes`, where `expand` says which tokens and further nodes stand for each node."""
    pending: list[Node | str] = [*reversed(nodes)]
    while pending:
        if isinstance(part := pending.pop(), str):
            yield part
        else:
            pending += expand(part)[::-1]
