"""The patterns of `.gitignore`, matched without backtracking.

The usual translation to a regular expression takes minutes on `*a*a*a*a*a*a*a*b`, and patterns come from the
repository. Here each wildcard but the last settles for its first fit, which never loses a match.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

MAX_PATTERN = 4096
"""In characters. No path is longer."""

_FOLDERS = "(?:[^/]*+/)*"
_TOKEN = re.compile(r"\\.|\[[!^]?+]?+(?:\[:[a-z]++:]|\\.|[^]\\]){0,256}+]|\*+|.", re.DOTALL)
_MEMBER = re.compile(r"\[:([a-z]+):]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
    "blank": r" \t",
    "space": r" \t-\r",
    "cntrl": r"\x00-\x1f\x7f",
    "graph": "!-~",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
}


class _Rule(NamedTuple):
    is_negated: bool
    floats: bool
    """Whether it can start in any folder."""
    expression: str


class Patterns:
    """Lines of a `.gitignore`. A folder's path ends in `/`. Raises `ValueError` for a line that is no pattern."""

    def __init__(self, lines: Iterable[str]) -> None:
        rules = (_rule(line) for line in lines if line.strip(" ") and not line.startswith("#"))
        self._runs = [(sign, _any_of(list(run))) for sign, run in groupby(rules, lambda rule: rule.is_negated)]

    def cover(self, path: str) -> bool:
        """Whether a path or a folder above it matches. A `!` undoes an earlier match that is no deeper than its own."""
        deepest = 0
        for is_negated, expressions in self._runs:
            depth = _depth(expressions, path)
            if depth >= deepest:
                deepest = 0 if is_negated else depth
        return deepest > 0

    def verdict(self, path: str) -> bool | None:
        """What the last line that matches the path itself says, as git asks at each step of its walk."""
        whole = len(path.removesuffix("/"))
        return next((not is_negated for is_negated, each in reversed(self._runs) if _depth(each, path) == whole), None)


def is_valid(line: str) -> bool:
    """Whether git would make a pattern of a line."""
    try:
        return bool(_rule(line))
    except ValueError:
        return False


def _depth(expressions: list[re.Pattern[str]], path: str) -> int:
    """The length of the longest part of a path that matches, or 0."""
    depth = 0
    for expression in expressions:
        if found := expression.match(path):
            depth = max(depth, found.end())
    return depth


def _any_of(rules: list[_Rule]) -> list[re.Pattern[str]]:
    """Patterns of a single name share one expression, since each folder is then tried once for them all."""
    names = "|".join(rule.expression for rule in rules if rule.floats)
    shared = [f"{_FOLDERS}(?:{names})"] if names else []
    return [re.compile(each) for each in (*shared, *(rule.expression for rule in rules if not rule.floats))]


def _rule(line: str) -> _Rule:
    if len(line) > MAX_PATTERN:
        raise ValueError(f"a pattern has at most {MAX_PATTERN} characters, and {line[:20]!r}... has {len(line)}")
    tokens = _TOKEN.findall(line.removeprefix("!"))
    while tokens and tokens[-1] == " ":
        tokens.pop()
    if not tokens or tokens[-1] == "\\":
        raise ValueError(f"{line!r} ends too soon")
    end = "(?=/)" if tokens[-1] == "/" and tokens.pop() else r"(?=/|\Z)"
    names: list[list[str]] = [[]]
    for token in tokens:
        if token in ("/", "\\/"):
            names.append([])
        else:
            names[-1].append(token)
    if len(names) == 1:
        return _Rule(line.startswith("!"), True, _name(names[0]) + end)
    return _Rule(line.startswith("!"), False, _path(names if names[0] else names[1:]) + end)


def _path(names: list[list[str]]) -> str:
    stretches: list[list[str]] = [[]]
    for name in names:
        if len(name) == 1 and name[0].startswith("**"):
            stretches.append([])
        else:
            stretches[-1].append(_name(name))
    last = "/".join(stretches.pop() or [_name(["*"])])
    if not stretches:
        return last
    first, *middle = ("".join(name + "/" for name in stretch) for stretch in stretches)
    return first + "".join(f"(?>{_FOLDERS}?{each})" for each in middle) + _FOLDERS + last


def _name(tokens: list[str]) -> str:
    stretches = [""]
    for token in tokens:
        if token.startswith("*"):
            stretches.append("")
        else:
            stretches[-1] += _character(token)
    first, *others = stretches
    starred = [f"(?>[^/]*?{each})" for each in others[:-1]] + [f"[^/]*{each}" for each in others[-1:]]
    return (first or "(?=[^/])") + "".join(starred)


def _character(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token == "[" or not token.startswith("["):
        return re.escape(token[-1])
    is_negated = token[1] in "!^"
    listed = token[2:-1] if is_negated else token[1:-1]
    members = "".join(
        _CLASSES.get(named, "") if named else re.escape(low) + (f"-{re.escape(high)}" if high > low else "")
        for named, low, high in _MEMBER.findall(listed)
    )
    return f"[^/{members}]" if is_negated else f"(?!/)[/{members}]"
