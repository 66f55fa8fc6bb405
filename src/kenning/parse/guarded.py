"""Runs tree-sitter within limits, since some texts cost a grammar the square of their length."""

from tree_sitter import Node, Parser, Tree

from kenning.parse.limits import ALWAYS_QUICK, MAX_OPEN_ANGLES, MAX_TREE_DEPTH, TOO_DEEP, PastLimit, TooSlow, is_late

_PIECE = 1024
_ALL_BUT_ANGLES_AND_ENDS = bytes(set(range(256)) - set(b"<>;{}"))


def guarded_root(parser: Parser, data: bytes) -> Node:
    """The root of the tree of `data`. Raises `PastLimit`."""
    if data.count(b"<") > MAX_OPEN_ANGLES and _has_too_many_open_angles(data):
        raise PastLimit(TOO_DEEP)
    # A watched tree would ask Python for each node's text. A second parse reuses its nodes and hands over the bytes.
    tree = parser.parse(data) if len(data) <= ALWAYS_QUICK else parser.parse(data, _watched_tree(parser, data))
    level = [tree.root_node]
    for room in range(MAX_TREE_DEPTH, -1, -1):
        # A node with few descendants cannot reach the limit, so most of a tree is never visited.
        if not (level := [child for node in level if node.descendant_count > room for child in node.children]):
            return tree.root_node
    raise PastLimit(TOO_DEEP)


def _has_too_many_open_angles(data: bytes) -> bool:
    return b"<" * (MAX_OPEN_ANGLES + 1) in data.replace(b"<<", b"").translate(None, _ALL_BUT_ANGLES_AND_ENDS)


def _watched_tree(parser: Parser, data: bytes) -> Tree:
    """The text ends early if time runs out. A progress callback would be the way, but crashes tree-sitter 0.25."""
    try:
        tree = parser.parse(lambda at, _: b"" if is_late() else data[at : at + _PIECE])
    except SystemError as error:
        cause: BaseException = error  # It wraps what was raised in the callback, such as an interrupt.
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None
    if is_late():
        raise TooSlow
    return tree
