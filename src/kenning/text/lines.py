"""A text's lines, and the boundaries that cut it into pieces without loss."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count
from operator import add

from kenning.model.blocks import Block


def with_line_feeds(text: str) -> str:
    """`text` at the same length, with a line feed ending every line, even if it was saved with bare returns."""
    return text if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """The lines, without their ends. Unlike `str.splitlines`, a form feed ends no line, as in editors and git."""
    lines = with_line_feeds(text).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def lines_with_ends(text: str) -> list[str]:
    """The lines, which join back to `text`. A bare return ends one only in a text with no line feed."""
    return re.findall(r"[^\n]*\n|[^\n]+" if "\n" in text else r"[^\r]*\r|[^\r]+", text)


def line_end(text: str) -> str:
    """How the first line of a text ends, if it does."""
    first = text[: text.find("\n") + 1] or text[: text.find("\r") + 1]
    return "\r\n" if first.endswith("\r\n") else first[-1:]


def differ(one: str, other: str) -> bool:
    """Whether two texts differ by more than their line ends, which editors and checkouts change as they please."""
    return one != other and split_lines(one) != split_lines(other)


def gaps(spans: Iterable[tuple[int, int]], length: int) -> Iterator[tuple[int, int]]:
    """The stretches of a text of this length that lie in none of some others."""
    done = 0
    for begin, stop in sorted([*spans, (length, length)]):
        if begin > done:
            yield done, begin
        done = max(done, stop)


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """`text` with spaces in some stretches, which may overlap. No line and no offset moves."""
    parts, done = list[str](), 0
    for begin, stop in sorted(spans):
        if stop > done:
            lines = text[max(begin, done) : stop].split("\n")
            parts += text[done:begin], "\n".join([" " * len(line) for line in lines])
            done = stop
    return "".join([*parts, text[done:]])


class LineTable:
    """Converts between line numbers, counted from 1, and offsets into a text or its bytes."""

    def __init__(self, text: str | bytes) -> None:
        lines = with_line_feeds(text).split("\n") if isinstance(text, str) else text.split(b"\n")
        self._starts = [0, *map(add, accumulate(map(len, lines)), count(1))]
        self._starts[-1] = len(text)
        self.count = len(lines) if lines[-1] else max(1, len(lines) - 1)

    def begin(self, line: int) -> int:
        """The offset of the line's first character."""
        return self._starts[line - 1]

    def stop(self, line: int) -> int:
        """The offset just past the line's end."""
        return self._starts[line]

    def line(self, offset: int) -> int:
        """The line that holds `offset`."""
        return min(bisect_right(self._starts, offset), self.count)


def pieces(blocks: Sequence[Block]) -> Iterator[tuple[int, int, int]]:
    """Cut a file at every block's edges. Yields `(position of the innermost block, begin, stop)` from 0 to its length.

    `blocks` starts with the file, and has each parent before its children, in the order of the text.
    """
    enclosing: list[int] = []
    done = 0
    for position, begin in [*((at, block.begin) for at, block in enumerate(blocks)), (None, blocks[0].stop)]:
        while enclosing:
            stop = blocks[enclosing[-1]].stop
            if (reached := min(stop, begin)) > done:
                yield enclosing[-1], done, reached
                done = reached
            if stop > begin:
                break
            enclosing.pop()
        if position is not None:
            enclosing.append(position)
