"""Extends a definition over its doc comment: by the syntax tree, or by the text where no tree places comments well.

The two differ at the margins, and each language's blocks rest on one of them, so neither can stand for the other.
"""

from collections.abc import Callable

from tree_sitter import Node

from kenning.parse.outline import OutlineEntry
from kenning.parse.syntax import lines_of


def attach_siblings(entry: OutlineEntry, node: Node, belongs: Callable[[Node], bool]) -> None:
    """Extend a block over the nodes right above its own, as long as they belong to it."""
    above = node.prev_named_sibling
    while above and belongs(above):
        (first, last), before, is_comment = lines_of(above), above.prev_sibling, "comment" in above.type
        if last < entry.start - 1 or (is_comment and before and lines_of(before)[1] == first):
            return  # It stands apart, or it trails the code before it.
        if is_comment and last < entry.start and (not entry.doc or entry.doc[0] == last + 1):
            entry.doc = first, entry.doc[1] if entry.doc else last
        entry.start, above = first, above.prev_named_sibling


class Preambles:
    """The comments of one file. `markers` start a line comment, and `/* */` counts if `//` is one of them."""

    def __init__(self, text: str, markers: tuple[str, ...]) -> None:
        self._lines = ["", *(line.strip() for line in text.split("\n"))]
        self._markers = markers
        self._taken: set[int] = set()

    def attach(self, entry: OutlineEntry) -> OutlineEntry:
        """Extend a block over the comment right above it. Only the first block on a line gets that comment."""
        first = entry.start
        if first not in self._taken:
            self._taken.add(first)
            while above := self._comment_ending_at(entry.start - 1):
                entry.start = above
            entry.doc = (entry.start, first - 1) if entry.start < first else None
        return entry

    def _comment_ending_at(self, line: int) -> int | None:
        if self._lines[line].startswith(self._markers):
            return line
        if "//" not in self._markers or not self._lines[line].endswith("*/"):
            return None
        while line and "/*" not in self._lines[line]:
            line -= 1
        alone = self._lines[line].startswith("/*") and self._lines[line].count("*/") < 2
        return line if alone else None
