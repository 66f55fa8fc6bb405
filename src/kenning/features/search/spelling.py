"""What a text spells as code: identifiers, dotted names, paths, and the frames of a stack trace in any language."""

import re
from typing import NamedTuple

WORD = re.compile(r"\w+")

_NAME = re.compile(r"(?<![\w$])(?!\d)[\w$]+(?:(?:\.|::|#|->)(?!\d)[\w$]+)*")
_CODE_LIKE = re.compile(r"[_.$:#>]|.[A-Z][a-z]|[a-z][A-Z]")
_LOCATION = r"""(?<![\w./\\-])([\w./\\-]+\.[A-Za-z]\w{0,5})\b(?:(?:", line |:line |#L|[:(])(\d{1,7}))?"""
_MAX_NAMES, _MAX_LOCATIONS, _LONGEST_LINE = 150, 80, 1000


class CitedPath(NamedTuple):
    """A path in a text, perhaps from another machine, and perhaps one frame of a stack trace."""

    path: str
    line: int | None
    beside: frozenset[str]
    """The other words on its line, where a stack trace names the function."""


def dotted(name: str) -> str:
    """A qualified name with dots, whatever its language puts between the parts."""
    return re.sub(r"::|#|->|\\", ".", name.removesuffix("()"))


def names_in(text: str) -> tuple[str, ...]:
    """The names that look like code, or stand where only code would."""
    return tuple(dict.fromkeys(dotted(found[0]) for found in _NAME.finditer(text) if _is_code(found)))[:_MAX_NAMES]


def locations_in(text: str) -> tuple[CitedPath, ...]:
    """The paths, with the innermost frame of a stack trace first."""
    found = [
        CitedPath(path.replace("\\", "/"), int(number) if number else None, _beside(line, path))
        for line in text.splitlines()
        if "." in line
        for path, number in re.findall(_LOCATION, line[:_LONGEST_LINE])
        if number or "/" in path or "\\" in path or not line.startswith((">>>", " ", "\t"))
    ]
    if "most recent call last" in text:
        found.reverse()
    # A log names one place on many lines, and may name many files that are no frames.
    places = {(each.path, each.line): each for each in reversed(found)}
    in_order = [places[place] for place in dict.fromkeys((each.path, each.line) for each in found)]
    return tuple(sorted(in_order, key=lambda each: each.line is None)[:_MAX_LOCATIONS])


def _is_code(found: re.Match[str]) -> bool:
    name, text, start = found[0], found.string, found.start()
    before = text[max(0, start - 2) : start]
    is_capital_in_sentence = len(name) > 2 and name[0].isupper() and before.endswith(" ") and before[0].isalpha()
    return is_capital_in_sentence or text.startswith(("(", "`"), found.end()) or bool(_CODE_LIKE.search(name))


def _beside(line: str, path: str) -> frozenset[str]:
    return frozenset(WORD.findall(line[:_LONGEST_LINE].replace(path, " ")))
