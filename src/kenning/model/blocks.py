"""Blocks: the nodes of the graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

Lines = tuple[int, int]
"""A first and a last line, counted from 1."""


class Kind(StrEnum):
    """What a block is."""

    FILE = "file"
    CLASS = "class"
    FUNCTION = "function"
    METHOD = "method"
    TYPE = "type"
    VARIABLE = "variable"
    KEY = "key"
    SECTION = "section"
    CHUNK = "chunk"
    NOTE = "note"
    DOCUMENT = "document"
    CAPTURE = "capture"
    MEMORY = "memory"


CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD})
DEFINITIONS = CALLABLES | {Kind.CLASS, Kind.TYPE, Kind.VARIABLE}


@dataclass(frozen=True, slots=True)
class Block:
    """A named stretch of one file: lines `start` to `end`, which are characters `begin` up to `stop` of its text."""

    id: str
    kind: Kind
    path: str
    name: str
    """A definition's bare name, a section's or note's title, or a file's base name."""
    start: int
    end: int
    begin: int
    stop: int
    parent: str | None = None
    signature: str = ""
    """The declaration on one line."""
    header: Lines | None = None
    """The lines that hold the declaration or heading."""
    doc: Lines | None = None
    """The lines that hold nothing but the doc comment."""
    test: bool = False
    """Whether a test runner would collect it."""
    secondary: bool = False
    """Whether it is a detail of the block around it, as a struct's field is. It yields ids and names to the others."""
    language: str = ""
    """That of its file, if the path does not give it."""

    @property
    def is_field(self) -> bool:
        """Whether it is a field that outlines leave to its struct."""
        return self.secondary and self.kind is Kind.VARIABLE

    @property
    def size(self) -> int:
        """Its length in characters."""
        return self.stop - self.begin

    def encloses(self, other: "Block") -> bool:
        """Whether `other` is this block or lies inside it."""
        return self.path == other.path and self.begin <= other.begin and other.stop <= self.stop


def primary(blocks: Iterable[Block]) -> list[Block]:
    """The blocks that make up a file's shape, which fingerprints and skeletons record."""
    return [block for block in blocks if not block.secondary]


def foremost(namesakes: list[Block]) -> list[Block]:
    """What a name means: a secondary block only if no other has that name."""
    return primary(namesakes) or namesakes
