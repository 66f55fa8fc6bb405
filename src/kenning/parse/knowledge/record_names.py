"""The names by which decision records refer to each other."""

import posixpath
import re

AMENDED_BY = "amended_by"


def numbered(path: str, number: str) -> str:
    """Another id for a record: its folder and number, which is how records refer to each other."""
    return posixpath.join(posixpath.dirname(path), str(int(number)))


def number_of(path: str) -> int:
    """The number in a record's name."""
    return int(re.findall(r"\d{1,20}", posixpath.basename(path))[0])


def other_names(path: str) -> tuple[str, ...]:
    """What else a record is called: its path and its name without their suffix, and its `numbered` id."""
    stem = posixpath.splitext(path)[0]
    return stem, posixpath.basename(stem), numbered(path, str(number_of(path)))
