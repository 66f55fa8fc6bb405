"""A file as a tree of its blocks and lines, for merging it with another version."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from kenning.model.blocks import Block, Kind
from kenning.parse.file import ParsedFile


class MergePart(NamedTuple):
    """One of a block's own lines or one of its children, after the blank lines that lead up to it."""

    gap: str
    content: "str | MergeNode"

    @property
    def text(self) -> str:
        """Its text, without the gap."""
        return self.content if isinstance(self.content, str) else self.content.text


@dataclass(frozen=True)
class MergeNode:
    """A block. Blank lines at its end belong to what follows, so that a new neighbour does not change it."""

    id: str
    text: str
    parts: tuple[MergePart, ...]

    @cached_property
    def children(self) -> "dict[str, MergeNode]":
        """The blocks directly in it, by id."""
        return {part.content.id: part.content for part in self.parts if isinstance(part.content, MergeNode)}

    @property
    def own(self) -> list[str]:
        """Its lines that are in no child and not blank."""
        return [part.content for part in self.parts if isinstance(part.content, str) and part.content]


@lru_cache(maxsize=64)
def root_of(file: ParsedFile) -> MergeNode:
    """The file's node. Chunks are left as plain lines, since an edit to one renumbers the rest."""
    waiting = deque(block for block in file.blocks[1:] if block.kind is not Kind.CHUNK)
    parts, gap = _parts(file, 0, len(file.lines), waiting)
    return MergeNode(file.path, "".join(file.lines), (*parts, MergePart(gap, "")))


def _parts(file: ParsedFile, at: int, stop: int, waiting: deque[Block]) -> tuple[list[MergePart], str]:
    """The parts of some lines, and the gap after them. Of blocks that share a line, the first takes it."""
    parts, gap = [], ""
    while at < stop:
        while waiting and waiting[0].start <= at:
            waiting.popleft()
        line = file.lines[at]
        if waiting and waiting[0].start == at + 1:
            block = waiting.popleft()
            end = min(file.last_filled(block), stop)
            inner, rest = _parts(file, at, end, waiting)
            inner += [MergePart(rest, "")] if rest else []
            parts.append(MergePart(gap, MergeNode(block.id, "".join(file.lines[at:end]), tuple(inner))))
            at, gap = end, ""
        elif line.strip():
            parts.append(MergePart(gap, line))
            at, gap = at + 1, ""
        else:
            at, gap = at + 1, gap + line
    return parts, gap
