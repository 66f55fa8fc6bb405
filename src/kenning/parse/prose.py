"""What the languages of prose share."""

from bisect import bisect_right
from collections.abc import Sequence

from kenning.model.blocks import Block
from kenning.parse.language import Language


class Prose(Language):
    """A language that is written for people, so that the names in it are mentions."""

    def shown(self, path: str, text: str) -> str:
        """`text` at the same length, without the comments that no reader sees."""
        return text


def block_at(blocks: Sequence[Block], line: int) -> str:
    """The id of the section or chunk that holds a line, or else the file's."""
    return blocks[bisect_right(blocks, line, key=lambda block: block.start) - 1].id
