"""What parsing one file gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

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
    ALIAS = "alias"
    """Only another name for its values: naming it names them."""
    MODULE = "module"
    """A module inside a file. It has members and wildcards, and sees none of the names around it."""
    PART = "part"
    """It adds its members and bases to the class that is its value, as Rust's `impl` does.

    The class finds it by giving a space under whose very key the part is exported.
    """


class Parameters(NamedTuple):
    """What a function takes, in a language that chooses among overloads."""

    least: int
    most: int | None
    """`None` if there is no limit."""
    types: Sequence[str] = ()
    """None, or a name for each parameter, which is `chains.UNKNOWN` for a type variable."""
    virtual: bool = True
    """Whether it can override and be overridden."""


# These two are tuples because a large repository has a million, and they are stored as JSON arrays.
class Symbol(NamedTuple):
    """What a qualified name means in a file. Other files can see nothing else of it."""

    nature: str
    ids: list[str]
    """Its blocks: none for an import or a field, and several for overloads or conditional definitions."""
    values: list[Chain]
    """For a class, the spaces in which other files add members to it."""
    bases: list[Chain]
    overloads: Sequence[tuple[str, Parameters, list[Chain]]] = ()
    """Each block that says what it takes, with what it returns."""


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
    details: dict[str, Any] | None = None
    """What a note or another file of knowledge declares, as JSON."""
    timed_out: bool = False
    """Whether the parser was stopped, so that another try may do better."""
