"""One content of a file as a tree of its blocks, for comparing it with another."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from kenning.model.blocks import Block, Kind
from kenning.model.ids import version_of
from kenning.model.merging import lines_with_ends
from kenning.parse.decoding import decode
from kenning.parse.facts import Parsed
from kenning.parse.languages import parse
from kenning.parse.outline import Outline

_MAX_PARSED = 10_000_000
"""Characters: five times what is indexed by default. A longer text is one block, as its tree could fill memory."""


class Part(NamedTuple):
    """One of a block's own lines or one of its children, after the blank lines that lead up to it."""

    gap: str
    content: "str | Node"

    @property
    def text(self) -> str:
        """Its text, without the gap."""
        return self.content if isinstance(self.content, str) else self.content.text


@dataclass(frozen=True)
class Node:
    """A block. Blank lines at its end belong to what follows, so that a new neighbour does not change it."""

    id: str
    text: str
    parts: tuple[Part, ...]

    @cached_property
    def children(self) -> "dict[str, Node]":
        """The blocks directly in it, by id."""
        return {part.content.id: part.content for part in self.parts if isinstance(part.content, Node)}

    @property
    def own(self) -> list[str]:
        """Its lines that are in no child and not blank."""
        return [part.content for part in self.parts if isinstance(part.content, str) and part.content]


class Shape:
    """A content, parsed. One that is absent has no blocks, and one that is binary has only its file."""

    def __init__(self, path: str, content: bytes | None) -> None:
        self.path = path
        self.content = content
        self.decoded = None if content is None else decode(content)
        self.text = self.decoded.text if self.decoded else ""

    @cached_property
    def parsed(self) -> Parsed:
        """What the file's language makes of it."""
        if self.decoded and len(self.text) <= _MAX_PARSED:
            return parse(self.path, self.text)
        return Parsed([] if self.content is None else Outline(self.path, self.text).finish())

    @cached_property
    def blocks(self) -> dict[str, Block]:
        """Its blocks by id, in the order of the text."""
        return {block.id: block for block in self.parsed.blocks}

    @cached_property
    def line_end(self) -> str:
        """How its first line ends."""
        return line_end(self.text) or "\n"

    @property
    def is_open(self) -> bool:
        """Whether its last line has no end."""
        return bool(self.text) and not self.text.endswith(("\n", "\r"))

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, each with an end, even the last."""
        return lines_with_ends(self.text + self.line_end * self.is_open)

    @cached_property
    def root(self) -> Node:
        """The file. Chunks are left as plain lines, since an edit to one renumbers the rest."""
        waiting = deque(block for block in self.parsed.blocks[1:] if block.kind is not Kind.CHUNK)
        parts, gap = self._parts(0, len(self.lines), waiting)
        return Node(self.path, "".join(self.lines), (*parts, Part(gap, "")))

    def text_of(self, block_id: str) -> str | None:
        """A block's text, if it is there."""
        block = self.blocks.get(block_id)
        return self.text[block.begin : block.stop] if block else None

    def version_of(self, block_id: str) -> str | None:
        """A block's version, if it is there."""
        if self.content is not None and not self.decoded:
            return version_of(self.content)
        return None if (text := self.text_of(block_id)) is None else version_of(text.encode())

    def last_filled(self, block: Block) -> int:
        """The last line of a block that is not blank."""
        numbers = range(min(block.end, len(self.lines)), block.start, -1)
        return next((number for number in numbers if self.lines[number - 1].strip()), block.start)

    def _parts(self, at: int, stop: int, waiting: deque[Block]) -> tuple[list[Part], str]:
        """The parts of some lines, and the gap after them. Of blocks that share a line, the first takes it."""
        parts, gap = [], ""
        while at < stop:
            while waiting and waiting[0].start <= at:
                waiting.popleft()
            if waiting and waiting[0].start == at + 1:
                block = waiting.popleft()
                end = min(self.last_filled(block), stop)
                inner, rest = self._parts(at, end, waiting)
                inner += [Part(rest, "")] if rest else []
                parts.append(Part(gap, Node(block.id, "".join(self.lines[at:end]), tuple(inner))))
                at, gap = end, ""
            elif (line := self.lines[at]).strip():
                parts.append(Part(gap, line))
                at, gap = at + 1, ""
            else:
                at, gap = at + 1, gap + line
        return parts, gap


@lru_cache(maxsize=64)
def shape(path: str, content: bytes | None) -> Shape:
    """The shape of a content. One operation asks for the same few many times."""
    return Shape(path, content)


def line_end(text: str) -> str:
    """How the first line of a text ends, if it does."""
    first = text[: text.find("\n") + 1] or text[: text.find("\r") + 1]
    return "\r\n" if first.endswith("\r\n") else first[-1:]
