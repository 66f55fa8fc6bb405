"""Which lines a change added to a block and deleted from it. Blank lines make no difference."""

from collections import defaultdict

from kenning.features.context.packet import LineChanges
from kenning.graph.change import FileChange
from kenning.model.blocks import Block, Kind
from kenning.parse.file import ParsedFile
from kenning.text.differences import differences
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens

_RENAMED_SHARE = 0.5
"""A new block is an old one under another name if they have this share of their lines in common."""


class FileLines:
    """One version of a file, line by line."""

    def __init__(self, file: ParsedFile) -> None:
        self.plain, self.masked = split_lines(file.text), split_lines(without_tokens(file.text))
        self._children: defaultdict[str | None, list[Block]] = defaultdict(list)
        for block in file.blocks:
            self._children[block.parent].append(block)

    def own(self, block: Block) -> list[int]:
        """The lines of a block that are not blank and lie in none of its members. A chunk is no member."""
        members = (each for each in self._children[block.id] if each.kind is not Kind.CHUNK)
        inner = {number for each in members for number in range(each.start, each.end + 1)}
        numbers = range(block.start, min(block.end, len(self.plain)) + 1)
        own = [number for number in numbers if number not in inner and self.plain[number - 1].strip()]
        return own or [number for number in numbers if block.start == block.end]

    def part_at(self, block: Block, number: int) -> Block:
        """The chunk of a block that has a line, or else the block."""
        chunks = (each for each in self._children[block.id] if each.kind is Kind.CHUNK)
        return next((each for each in chunks if each.start <= number <= each.end), block)


def edits_of(old: FileLines, earlier: Block, new: FileLines, block: Block) -> dict[Block, LineChanges]:
    """How a block differs from its earlier version. If it is cut into chunks, how each of those does."""
    before, after = old.own(earlier), new.own(block)
    added: defaultdict[Block, set[int]] = defaultdict(set)
    deleted: defaultdict[Block, dict[int, list[str]]] = defaultdict(dict)
    for stretch in differences([old.plain[at - 1] for at in before], [new.plain[at - 1] for at in after]):
        fresh = after[stretch.new_begin : stretch.new_stop]
        for number in fresh:
            added[new.part_at(block, number)].add(number)
        gone = [old.masked[at - 1] for at in before[stretch.begin : stretch.stop]]
        if not gone:
            continue
        if fresh or not stretch.new_begin:
            neighbour = place = fresh[0] if fresh else block.start
        else:
            neighbour = after[stretch.new_begin - 1]
            place = neighbour + 1
        deleted[new.part_at(block, neighbour)].setdefault(place, []).extend(gone)
    parts = sorted({*added, *deleted}, key=lambda part: (part.begin, part.id))
    return {part: LineChanges(frozenset(added[part]), deleted[part]) for part in parts}


def renamed_in(file: FileChange) -> dict[str, Block]:
    """For the id of each new block that is a removed one under another name, that one."""
    renamed: dict[str, Block] = {}
    removed = {block: set(file.old.own_lines[block.id]) for block in file.removed}
    for block in file.changed:
        lines = set(file.new.own_lines[block.id])
        if block.id in file.old.by_id or not lines:
            continue
        shares = {
            old: len(lines & its_lines) / max(len(lines), len(its_lines))
            for old, its_lines in removed.items()
            if old.kind is block.kind
        }
        closest = max(shares, key=shares.__getitem__, default=None)
        if closest and shares[closest] >= _RENAMED_SHARE:
            renamed[block.id] = closest
            del removed[closest]
    return renamed
