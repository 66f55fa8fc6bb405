"""Files and blocks as the index has them.

Each version of a file gets a new **number**. A block's **slot** is that number above its position in the file, so a
file's blocks are one range. Edges name blocks by the **key** of their id instead, which outlives every edit.
They are filed under the **origin** of the file that draws them, which does too, so an edit rewrites few of them.
"""

from typing import Any, NamedTuple

from kenning.model.blocks import Block, Kind
from kenning.model.scope import PATH_ONLY, Omission
from kenning.store.index.postings import POSITION_BITS
from kenning.store.journal.journal import Record, file_record

EDGE_BITS = 24
"""An edge's own number is its file's origin above so many bits."""
SAVED_STAMP = -1
"""That of a file in an index from another clone, whose text this journal may lack. No hash is ever -1."""
Row = tuple[Any, ...]
_KINDS = {kind.value: kind for kind in Kind}


class File(NamedTuple):
    """A path that the scan listed."""

    number: int
    path: str
    stamp: int = 0
    """A hash of its size, times and inode, or 0 if those cannot be trusted yet."""
    version: str | None = None
    """The hash of its content, unless that was left out."""
    git_blob: str | None = None
    omission: Omission | None = None
    problem: str | None = None
    encoding: str | None = None
    mode: int | None = None
    """Its permissions, if they are not those that a new file usually gets."""
    folder_mode: int | None = None
    """What all the folders above it allow, if that keeps others out."""
    origin: int = 0
    """The number with which its path entered the index."""
    language: str = ""
    """Its language, if the path does not give it. Until it is read, what `.gitattributes` states."""

    @property
    def identity(self) -> str:
        """All that its parse depends on, but for the parser."""
        return f"{self.path}\0{self.version}\0{self.language}"

    @property
    def entry(self) -> str | Omission | None:
        """What the journal records of it: its version, why it is known by path only, or nothing."""
        return self.version or (self.omission if self.omission in PATH_ONLY else None)

    @property
    def record(self) -> Record:
        """What the journal records of it."""
        return file_record(self.path, self.entry, self.mode, self.folder_mode)


def slot(number: int, position: int = 0) -> int:
    """The slot of a file's block. The file's own block is at position 0."""
    return number << POSITION_BITS | position


def slot_span(number: int) -> tuple[int, int]:
    """The first and the last slot that a file's blocks can have."""
    return slot(number), slot(number + 1) - 1


def edge_span(origin: int) -> tuple[int, int]:
    """The first and the last number that a file's edges can have."""
    return origin << EDGE_BITS, (origin + 1 << EDGE_BITS) - 1


def block_from(row: Row) -> Block:
    """The block in a row as `Reader` selects it."""
    (
        id,
        kind,
        path,
        name,
        start,
        end,
        begin,
        stop,
        parent,
        signature,
        head,
        head_end,
        doc,
        doc_end,
        test,
        secondary,
        language,
    ) = row
    header, doc_lines = (head, head_end) if head else None, (doc, doc_end) if doc else None
    return Block(
        id,
        _KINDS[kind],
        path,
        name,
        start,
        end,
        begin,
        stop,
        parent,
        signature,
        header,
        doc_lines,
        bool(test),
        bool(secondary),
        language,
    )
