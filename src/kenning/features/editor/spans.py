"""Places in a text, by their offsets in characters."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from kenning.model.blocks import Block
from kenning.text.lines import LineTable

Cursor = Callable[[str], int]
"""Gives a cursor's offset in its file's text. Editors count columns in units of their own."""

_LETTER = re.compile(r"\w")


class Span(NamedTuple):
    """Characters `begin` up to `stop` of a text."""

    begin: int
    stop: int

    def touches(self, other: "Span") -> bool:
        """Whether they overlap or meet, as a cursor at the end of a word meets it."""
        return self.begin <= other.stop and other.begin <= self.stop


@dataclass(frozen=True)
class Extent:
    """A span of a file, with the whole text in which it is counted."""

    path: str
    text: str
    span: Span


@dataclass(frozen=True)
class Labelled:
    """A place that the user can choose to go to."""

    label: str
    extent: Extent


class SourceText:
    """Finds lines, words and declarations in a text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = LineTable(text)

    def line_of(self, offset: int) -> int:
        """The line that holds an offset, counted from 1."""
        return self._lines.line(offset)

    def lines(self, first: int, last: int | None = None) -> Span:
        """Some lines, counted from 1, without the blanks at either end."""
        begin = self._lines.begin(min(first, self._lines.count))
        text = self.text[begin : self._lines.stop(min(last or first, self._lines.count))]
        if not text.strip():
            return Span(begin, begin)
        return Span(begin + len(text) - len(text.lstrip()), begin + len(text.rstrip()))

    def find(self, word: str, within: Span) -> list[Span]:
        """Each place in a span where `word` is not part of a longer one."""
        found, at = [], self.text.find(word, *within) if word else -1
        while at >= 0:
            stop = at + len(word)
            if not (at and _LETTER.match(self.text, at - 1)) and not _LETTER.match(self.text, stop, within.stop):
                found.append(Span(at, stop))
            at = self.text.find(word, stop, within.stop)
        return found

    def first(self, word: str, within: Span) -> Span:
        """The first such place, or else the whole span."""
        return next(iter(self.find(word, within)), within)

    def name_of(self, block: Block) -> Span:
        """Where a block is declared."""
        return self.first(block.name, self.lines(*(block.header or (block.start, block.start))))

    def around(self, offset: int, pattern: str) -> tuple[str, Span] | None:
        """The match of a pattern that a cursor is on."""
        matches = re.compile(pattern).finditer(self.text, *self.lines(self.line_of(offset)))
        return next(((each[0], Span(*each.span())) for each in matches if each.start() <= offset <= each.end()), None)
