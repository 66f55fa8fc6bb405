"""How much a parser takes on. A file that is past a limit is kept as text, and reported."""

from collections import Counter
from collections.abc import Sequence

from kenning.model.blocks import Block
from kenning.parse.lines import LineTable

MAX_BLOCKS_IN_FILE = 50_000
"""Only generated tables come near it, and their names would crowd out all others."""
MAX_SHARED_LINE = 10_000
MAX_SHARERS = 10
"""A block is whole lines, so on a longer line with more blocks, as in minified code, each would be all of the rest."""
TOO_DEEP = "nested too deeply"


class PastLimit(Exception):
    """A file is more than a parser takes on. The message says how."""


def check_blocks(blocks: Sequence[Block], text: str) -> None:
    """Raise `PastLimit` if a file's blocks are too many, or too many share a long line."""
    if len(blocks) > MAX_BLOCKS_IN_FILE:
        raise PastLimit(f"more than {MAX_BLOCKS_IN_FILE:,} blocks")
    starts = Counter(block.start for block in blocks if block.size > MAX_SHARED_LINE)
    if crowded := [line for line, count in starts.items() if count > MAX_SHARERS]:
        lines = LineTable(text)
        for line in crowded:
            if lines.stop(line) - lines.begin(line) > MAX_SHARED_LINE:
                raise PastLimit(f"more than {MAX_SHARED_LINE:,} characters, with many blocks, at line {line}")
