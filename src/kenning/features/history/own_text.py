"""The lines that are a block's own, and how they differ between two of its versions. Blank lines do not count."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from kenning.model.blocks import Kind
from kenning.parse.file import ParsedFile
from kenning.text.differences import differences
from kenning.text.hunks import CAME, WENT, DiffLine, Hunk, hunks
from kenning.text.lines import LineTable, pieces, split_lines


class OwnText:
    """One version of a file, divided among its blocks. A chunk's lines count as its file's."""

    def __init__(self, file: ParsedFile) -> None:
        self._file = file

    def lines(self, block_id: str) -> list[str]:
        """A block's own lines."""
        return [text for _, text in self._numbered[block_id]]

    def number(self, block_id: str, place: int) -> int:
        """The number in the file of a block's own line, counted from 1, or of its last if it has fewer."""
        numbered = self._numbered[block_id]
        return numbered[min(place, len(numbered)) - 1][0] if numbered else 0

    def blanks_between(self, first: int, last: int) -> bool:
        """Whether nothing is written between two lines."""
        return not any(map(str.strip, self._file.lines[first : last - 1]))

    def layout(self, block_id: str) -> list[str | tuple[str]]:
        """A block's own lines, with the id of each child, as a tuple, in its place among them."""
        places: list[tuple[int, str | tuple[str]]] = [*self._numbered[block_id], *self._children[block_id]]
        return [each for _, each in sorted(places, key=lambda place: place[0])]

    @cached_property
    def _numbered(self) -> defaultdict[str, list[tuple[int, str]]]:
        file, table = self._file, LineTable(self._file.text)
        own: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for position, begin, stop in pieces(file.blocks) if file.blocks else ():
            block = file.blocks[position]
            lines = enumerate(split_lines(file.text[begin:stop]), table.line(begin))
            own[file.path if block.kind is Kind.CHUNK else block.id] += (each for each in lines if each[1].strip())
        return own

    @cached_property
    def _children(self) -> defaultdict[str, list[tuple[int, tuple[str]]]]:
        children: defaultdict[str, list[tuple[int, tuple[str]]]] = defaultdict(list)
        for block in self._file.blocks:
            if block.parent and block.kind is not Kind.CHUNK:
                children[block.parent].append((block.start, (block.id,)))
        return children


Owner = tuple[OwnText, str]
"""A file's text, and the id of a block in it."""


def own_hunks(before: Owner, after: Owner) -> Iterator[Hunk]:
    """The differences in a block's own lines, numbered as in their files. A hunk ends where a child is left out."""
    (old, old_id), (new, new_id) = before, after
    for hunk in hunks(old.lines(old_id), new.lines(new_id), context=1):
        lines, last_old, last_new = list[DiffLine](), 0, 0
        for mark, at, new_at, text in hunk:
            line = DiffLine(mark, old.number(old_id, at), new.number(new_id, new_at), text)
            side, last = (old, last_old) if mark == WENT else (new, last_new)
            if last and not side.blanks_between(last, line.number):
                yield tuple(lines)
                lines, last_old, last_new = [], 0, 0
            lines.append(line)
            last_old, last_new = last_old if mark == CAME else line.old, last_new if mark == WENT else line.new
        yield tuple(lines)


def reordered(old: OwnText, new: OwnText, block_id: str) -> set[str]:
    """The children that a block has kept and that have changed places, with each other or with its own lines."""
    before, after = old.layout(block_id), new.layout(block_id)
    shared = set(before) & set(after)
    is_rewritten = old.lines(block_id) != new.lines(block_id)
    kept = {each for each in shared if isinstance(each, tuple)} if is_rewritten else shared
    before, after = ([each for each in side if each in kept] for side in (before, after))
    children, new_children = ([each for each in side if isinstance(each, tuple)] for side in (before, after))
    if children == new_children:  # Then a child that stands elsewhere has passed one of the lines.
        return {each[0] for each, was in zip(after, before, strict=True) if isinstance(each, tuple) and each != was}
    stretches = differences(children, new_children)
    return {each[0] for stretch in stretches for each in new_children[stretch.new_begin : stretch.new_stop]}
