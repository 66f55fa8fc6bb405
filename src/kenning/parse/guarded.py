"""Runs tree-sitter within limits, since some texts cost a grammar the square of their length."""

from time import thread_time

from tree_sitter import Node, Parser, Point

from kenning.parse.limits import TOO_DEEP, PastLimit

MAX_PARSE_SECONDS = 5
"""Of processor time. The largest file that is read by default takes a tenth of it."""
MAX_TREE_DEPTH = 10_000
"""Each operator of a sum is a level, and finding a node's parent costs its depth."""
_ALWAYS_QUICK = 30_000
_PIECE = 1024


def guarded_root(parser: Parser, data: bytes) -> Node:
    """The root of the tree of `data`. Raises `PastLimit`."""
    if len(data) <= _ALWAYS_QUICK:
        return parser.parse(data).root_node
    deadline = thread_time() + MAX_PARSE_SECONDS

    def read(at: int, _: Point) -> bytes:
        return data[at : at + _PIECE] if thread_time() < deadline else b""

    tree = parser.parse(read)
    if thread_time() >= deadline:
        raise PastLimit(f"more than {MAX_PARSE_SECONDS} seconds to parse")
    # The nodes of that tree would call `read` for their text. This parse reuses them all, and gives them the bytes.
    root = parser.parse(data, tree).root_node
    _check_depth(root)
    return root


def _check_depth(root: Node) -> None:
    level = [root]
    for room in range(MAX_TREE_DEPTH, -1, -1):
        # A node with few descendants cannot reach the limit, so most of a tree is never visited.
        if not (level := [child for node in level if node.descendant_count > room for child in node.children]):
            return
    raise PastLimit(TOO_DEEP)
