"""Places as the protocol spells them: a file by its URI, and an offset by its line and its code units."""

import os
import re
from bisect import bisect_right
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol.types import Position, Range
from pygls.uris import to_fs_path

from kenning.model.blocks import Block
from kenning.model.ids import file_id
from kenning.text.lines import LineTable
from kenning.worktree.files import resolved

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""For each encoding that a client can choose, its codec and the bytes in one of its units."""
_LETTER = re.compile(r"\w")


class Span(NamedTuple):
    """Characters `begin` up to `stop` of a text."""

    begin: int
    stop: int

    def touches(self, other: "Span") -> bool:
        """Whether they overlap or meet, as a cursor at the end of a word meets it."""
        return self.begin <= other.stop and other.begin <= self.stop


class Text:
    """A text with its positions. pygls also ends a line at a form feed or U+2028, which no editor does."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._codec, self._unit = _CODECS[encoding]
        self._starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
        self._lines = LineTable(text)

    def position(self, offset: int) -> Position:
        """Where an offset is."""
        line = bisect_right(self._starts, offset) - 1
        return Position(line, len(self._encoded(self._starts[line], offset)) // self._unit)

    def offset(self, position: Position) -> int:
        """The inverse of `position`. What lies past the end of its line, or of the text, is at that end."""
        if position.line >= len(self._starts):
            return len(self.text)
        begin, stop = [*self._starts[position.line : position.line + 2], len(self.text)][:2]
        before = self._encoded(begin, stop)[: position.character * self._unit].decode(self._codec, "ignore")
        return begin + len(before.rstrip("\r\n"))

    def range(self, span: Span) -> Range:
        """A span, for the editor."""
        return Range(self.position(span.begin), self.position(span.stop))

    def span(self, range: Range) -> Span:
        """The inverse of `range`."""
        return Span(self.offset(range.start), self.offset(range.end))

    def lines(self, first: int, last: int | None = None) -> Span:
        """Some lines, counted from 1, without the blanks at either end."""
        begin = self._lines.begin(min(first, self._lines.count))
        text = self.text[begin : self._lines.stop(min(last or first, self._lines.count))]
        return (
            Span(begin + len(text) - len(text.lstrip()), begin + len(text.rstrip()))
            if text.strip()
            else Span(begin, begin)
        )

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
        matches = re.compile(pattern).finditer(self.text, *self.lines(self._lines.line(offset)))
        return next(((each[0], Span(*each.span())) for each in matches if each.start() <= offset <= each.end()), None)

    def _encoded(self, begin: int, stop: int) -> bytes:
        return self.text[begin:stop].encode(self._codec, "replace")


class Addresses:
    """Between the paths of a workspace and their URIs, for an editor that has opened `folder`."""

    def __init__(self, root: str, folder: str) -> None:
        self._root = root
        # To an editor, a file that is reached through a link is another file, so answers spell the root as it does.
        spelt = os.path.abspath(os.path.join(folder, os.path.relpath(root, os.path.realpath(folder))))
        self._spelt = spelt if os.path.realpath(spelt) == root else root
        self._opened: dict[str, str] = {}

    def opened(self, uri: str) -> str | None:
        """As `path`. From now on the file goes by this URI, since editors differ in their escapes and drive letters."""
        if path := self.path(uri):
            self._opened[path] = uri
        return path

    def path(self, uri: str) -> str | None:
        """The path of a file in the workspace."""
        file = file_of(uri)
        if not file or not (real := Path(os.path.realpath(file))).is_relative_to(self._root):
            return None
        return file_id(real.relative_to(self._root).as_posix())

    def uri(self, path: str) -> str:
        """The inverse of `path`."""
        return self._opened.get(path) or Path(resolved(self._spelt, path)).as_uri()


def file_of(uri: str) -> str | None:
    """The file that a URI names, if it names one."""
    # pygls takes `localhost` for another machine, and loses the bytes of a name that is not UTF-8.
    uri = re.sub(r"(?i)\Afile://localhost/", "file:///", uri)
    uri = re.sub(r"(?i)(%[89a-f][0-9a-f])+", lambda found: unquote(found[0], errors="surrogateescape"), uri)
    with suppress(ValueError):
        file = to_fs_path(uri)
        return file if file and b"\0" not in os.fsencode(file) else None
    return None
