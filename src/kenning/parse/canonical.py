"""The one form of a text that parsers and fingerprints see, however an editor saved it."""

from collections.abc import Sequence
from dataclasses import replace

from kenning.model.blocks import Block
from kenning.model.ids import normal
from kenning.text.lines import LineTable, with_line_feeds


def canonical(text: str) -> str:
    """The same lines with composed accents, each ending in a line feed that has no space before it."""
    text = with_line_feeds(text)
    if text and text[-1] != "\n":
        text += "\n"
    if "\r" in text or " \n" in text or "\t\n" in text:
        text = "\n".join([line.rstrip(" \t\r") for line in text.split("\n")])
    return normal(text)


def moved(blocks: Sequence[Block], source: str, target: str) -> list[Block]:
    """Blocks of the text `source`, at the same lines and columns of `target`, which has as many lines."""
    if source == target:
        return list(blocks)
    old, new = LineTable(source), LineTable(target)

    def offset(at: int) -> int:
        line = old.line(at)
        return len(target) if at == len(source) else min(new.begin(line) + at - old.begin(line), new.stop(line) - 1)

    return [replace(block, begin=offset(block.begin), stop=offset(block.stop)) for block in blocks]
