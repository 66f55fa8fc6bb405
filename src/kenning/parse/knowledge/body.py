"""The part of a note's file that is meant for readers."""

from contextlib import suppress

from kenning.parse.knowledge.front_matter import Malformed, read_front_matter
from kenning.text.lines import split_lines


def below_front_matter(text: str) -> list[str]:
    """The lines after the front matter, or all of them if that is malformed."""
    lines = split_lines(text)
    with suppress(Malformed):
        return lines[read_front_matter(lines).end :]
    return lines
