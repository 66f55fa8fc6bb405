"""The grammar leaves a macro's arguments as tokens. They are parsed again here, in place, in case they are code."""

from tree_sitter import Node, Range

from kenning.parse.specs.walked import RUST
from kenning.parse.syntax import syntax_tree_of_parts

GRAMMAR = RUST.grammars[0]


class Arguments:
    """Parses the token trees of one file."""

    def __init__(self, text: str) -> None:
        self._data = text.encode() + b";"
        last = text.count("\n") + 1
        self._semicolon = Range((last, 0), (last, 1), len(self._data) - 1, len(self._data))

    def as_expression(self, tokens: Node) -> Node:
        """A tree in which the brackets are those of a tuple, an array or a block."""
        is_unclosed = tokens.end_byte == len(self._data)  # Recovery from an error has taken in the semicolon.
        return syntax_tree_of_parts(self._data, GRAMMAR, [tokens.range, *([] if is_unclosed else [self._semicolon])])

    def as_items(self, tokens: Node) -> Node | None:
        """The tree of what is inside the brackets, if that is items and nothing else."""
        opening, closing = tokens.children[0], tokens.children[-1]
        if opening.end_byte >= closing.start_byte:
            return None
        inside = Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
        root = syntax_tree_of_parts(self._data, GRAMMAR, [inside])
        return None if root.has_error else root
