"""The grammar leaves a macro's arguments as tokens. They are read again here, in place, in case they are code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node, Range

from kenning.parse.specs.walked import RUST
from kenning.parse.syntax import operands, source, syntax_tree_of_parts

GRAMMAR = RUST.grammars[0]
_NAMED_FUNCTION = re.compile(r"(?P<attributes>(?:# \[[^]]*+] ){0,9})(?:[\w()]++ ){0,4}?fn\s++(?P<name>\$\w++)")


class Defined(NamedTuple):
    """A function that a `macro_rules!` names after one of its arguments."""

    position: int
    attributes: str


def functions_of(definition: Node) -> Iterator[Defined]:
    """Those of a macro that has one rule, where the name stands alone between commas and before any repetition."""
    rules = [each for each in operands(definition) if each.type == "macro_rule"]
    pattern, body = map(rules[0].child_by_field_name, ("left", "right")) if len(rules) == 1 else (None, None)
    parameters = ["".join(each.split()) for each in source(pattern)[1:-1].partition("$(")[0].split(",")]
    outermost = " ".join(
        "{}" if source(each).startswith("{") else source(each) for each in (body.children[1:] if body else ())
    )
    for found in _NAMED_FUNCTION.finditer(outermost):
        if (parameter := found["name"] + ":ident") in parameters:
            yield Defined(parameters.index(parameter), found["attributes"].replace("# ", "#"))


def given_name(tokens: Node, position: int) -> str:
    """One of a macro's arguments, if it is a name."""
    given: list[list[Node]] = [[]]
    for token in tokens.children[1:-1]:
        if source(token) == ",":
            given.append([])
        elif not token.is_extra:
            given[-1].append(token)
    name = "".join(map(source, given[position])) if position < len(given) else ""
    return name if name.isidentifier() else ""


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
