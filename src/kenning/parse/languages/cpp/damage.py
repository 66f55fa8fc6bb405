"""Tells damage from what only the preprocessor could read, which one file in six has and no one needs to hear of."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.parse.syntax import lines_of
from kenning.parse.traversal import outermost

_MACRO = re.compile(r"\b(?!NULL\b)(?:[A-Z][A-Z\d_]+|[A-Z]\w*_[A-Z\d_]{2,}|__\w+)\b")
_LONGEST_EXCUSED = 50
"""In lines. An error that takes in more has cost definitions, whatever caused it."""


def damage(root: Node, text: str) -> str | None:
    """Where the first syntax error is that no macro explains, if there is one."""
    lines = text.split("\n") if root.has_error else []
    for error in _errors(root):
        first, last = lines_of(error)
        near = " ".join(lines[_start_of_statement(lines, first) - 1 : last])
        is_unclosed = error.is_missing and error.type == "}"
        if is_unclosed or last - first > _LONGEST_EXCUSED or not _MACRO.search(near):
            return f"syntax error at line {first}"
    return None


def _start_of_statement(lines: list[str], line: int) -> int:
    floor = max(line - _LONGEST_EXCUSED, 1)
    while line > floor and lines[line - 2] and not lines[line - 2].endswith((";", "{", "}", "*/")):
        line -= 1
    return line


def _errors(root: Node) -> Iterator[Node]:
    return outermost([root], lambda node: node.is_error or node.is_missing, _broken_children)


def _broken_children(node: Node) -> list[Node]:
    return [child for child in node.children if child.has_error]
