"""What a packet is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kenning.model.blocks import Block, Kind
from kenning.model.results import NumberedLine


class Role(StrEnum):
    """Why a block is in a packet. A block that could have several takes the first."""

    TARGET = "target"
    CONSTRAINT = "constraint"
    TO_VERIFY = "to-verify"
    EVIDENCE = "evidence"
    COUNTEREXAMPLE = "counterexample"
    BACKGROUND = "background"
    LEAD = "lead"


class Level(StrEnum):
    """How much of a block is shown, from most to least."""

    FULL = "full"
    CODE = "code"
    EXCERPT = "excerpt"
    SIGNATURE = "signature"
    REFERENCE = "reference"

    def covers(self, other: "Level") -> bool:
        """Whether this level shows all that `other` does."""
        return _LEVELS.index(self) <= _LEVELS.index(other)


_LEVELS = list(Level)


@dataclass(frozen=True)
class LineChanges:
    """How a block differs from its earlier version."""

    added: frozenset[int]
    deleted: Mapping[int, Sequence[str]]
    """The lines that are gone, by the number of the present line that follows them."""


@dataclass(frozen=True)
class Candidate:
    """A block that may enter a packet, at the first of its `levels` that fits."""

    block: Block
    role: Role
    levels: tuple[Level, ...]
    why: str
    freshness: str | None = None
    brings: tuple["Candidate", ...] = ()
    """What must enter with it, each at its last level."""
    lines: frozenset[int] | None = None
    """The only lines to show, when those are not what its level gives: an excerpt, an outline or imports."""
    is_imports: bool = False
    """Whether it is a file of which only some import lines are wanted."""
    brings_imports: bool = False
    """Whether the import lines that its code uses enter with it."""
    best_line: NumberedLine | None = None
    """The line that a lead quotes."""
    is_match: bool = False
    """Whether its words alone brought it, so that the text need give no reason."""
    edits: LineChanges | None = None
    former: bytes | None = None
    """The earlier content of its file, if it quotes that."""
    drawn_on: tuple[str, ...] = ()
    """The files of which its `text` was made."""
    text: str | None = None
    """The text itself, when the block is not in the graph."""


@dataclass(frozen=True)
class PacketItem:
    """A block as a packet shows it. `tokens` is the cost of reading all of it, and `text` is what is shown."""

    id: str
    kind: Kind
    tokens: int
    path: str
    start: int
    end: int
    role: Role
    level: Level
    freshness: str | None
    why: str
    text: str


@dataclass(frozen=True)
class Exclusion:
    """A block that was considered and left out."""

    id: str
    tokens: int
    why: str


@dataclass(frozen=True)
class Packet:
    """A compiled packet. `text` is what an agent is given, and it costs at most `tokens`."""

    digest: str
    tokens: int
    budget: int
    notice: str | None
    items: tuple[PacketItem, ...]
    excluded: tuple[Exclusion, ...]
    text: str
