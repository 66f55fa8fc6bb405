"""What parsing one file gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from kenning.model.blocks import Block
from kenning.parse.chains import Chain


class Nature(StrEnum):
    """How a symbol behaves when a chain reaches it."""

    CLASS = "class"
    """It has members and instances."""
    FUNCTION = "function"
    """Its values are what a call returns."""
    PROPERTY = "property"
    """Naming it calls it, and gives its values."""
    VALUE = "value"
    """A variable, field, alias or import: naming it gives its values."""


# These two are tuples because a large repository has a million, and they are stored as JSON arrays.
class Symbol(NamedTuple):
    """What a qualified name means in a file. Other files can see nothing else of it."""

    nature: str
    ids: list[str]
    """Its blocks: none for an import or a field, and several for overloads or conditional definitions."""
    values: list[Chain]
    """For a class, the spaces in which other files add members to it."""
    bases: list[Chain]


class Reference(NamedTuple):
    """An expression in a block. Each step that names a block draws an edge, and the last has the relation `rel`."""

    src: str
    rel: str
    chain: Chain
    line: int


@dataclass(frozen=True)
class Parsed:
    """A file's blocks, with all that the linker needs to draw their edges."""

    blocks: list[Block]
    """The file first, then the rest in the order of the text, each parent before its children."""
    symbols: dict[str, Symbol] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    exports: list[tuple[str, Chain]] = field(default_factory=list)
    """Chains that any file can reach by key, for the languages whose names live in packages and not in files."""
    imports: dict[str, list[int]] = field(default_factory=dict)
    """For each name that the file imports, the lines that it takes to show that import."""
    problem: str | None = None
    """Why some or all of the file is kept as plain text."""
