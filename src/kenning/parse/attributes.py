"""Reads `.gitattributes`."""

import re
from collections.abc import Iterator

from kenning.text.lines import split_lines

WORD = r'"[^"]*"|(?:\\.|\S)+'


def stated(text: str, attribute: str) -> Iterator[tuple[str, str | bool | None]]:
    """In order, each pattern for which a line states an attribute: its value, whether it is set, or `None` for `!`."""
    macros: dict[str, list[str]] = {}
    for line in split_lines(text):
        pattern, *words = re.findall(WORD, line) or ["#"]
        words = [each for word in words for each in macros.get(word, [word])]
        if pattern.startswith("[attr]"):
            macros[pattern.removeprefix("[attr]")] = words
        elif not pattern.startswith("#"):
            for found in filter(None, (re.fullmatch(rf"([-!]?){attribute}(?:=(.*))?", word) for word in words)):
                sign, value = found.groups()
                yield pattern.strip('"'), None if sign == "!" else value or not sign
