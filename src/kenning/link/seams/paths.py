"""Matches the path of a request with the pattern of a route, however a framework spells its parameters."""

import re
from collections.abc import Sequence
from functools import lru_cache

Segments = tuple[str, ...]

ONE, MANY = "*", "**"
"""A parameter, which may be part of a segment, and any number of segments."""

_REST = re.compile(r"<path:\w+>|\{\w+:path\}|\{\w+\.\.\.\}|\{\*+\w*\}|\{\w+:\.[*+]\}|(?<![^/])\*\w*(?![^/])")
_OPTIONAL = re.compile(r"\(([^()]*)\)|(/:\w+)\?|(/\{\w+)\?\}|\{(/[^{}]*)\}")
_PARAMETER = re.compile(r"<[^>]*>|\{(?:[^{}]|\{[^{}]*\})*\}|:[A-Za-z_]\w*")
_CONSTRAINT = re.compile(r"(?<=\w)\([\\\[.][^()]*\)|\{\$\}")
_MAX_OPTIONAL = 4


def patterns_of(path: str) -> list[Segments]:
    """The segments of a route's path, with and without each optional part."""
    forms = [_REST.sub(MANY, _CONSTRAINT.sub(lambda found: found[0] if found[0] == "(.:format)" else "", path))]
    for _ in range(_MAX_OPTIONAL):
        forms = [each for form in forms for each in _both_ways(form)]
    return list(dict.fromkeys(_split(_PARAMETER.sub(ONE, form)) for form in forms))


def segments_of(path: str) -> Segments:
    """The segments of a request's path. A hole at its start is a base, of any length."""
    spelt = re.sub(r"\{[^{}]*\}|%[sd]", ONE, path.replace(ONE, "x"))
    return _split(re.sub(r"^\*+(?=/|$)|^\*+(?=\w)", MANY + "/", spelt))


def closeness(pattern: Sequence[str], asked: Sequence[str]) -> int | None:
    """How many characters of a request a route spells out, or `None` if the route does not take it."""
    if asked and asked[0] == MANY:
        return _best([closeness(pattern[at:], asked[1:]) for at in range(len(pattern)) if pattern[at] != MANY], 1)
    score = 0
    for at, segment in enumerate(pattern):
        if segment == MANY:
            rest = pattern[at + 1 :]
            found = _best([closeness(rest, asked[start:]) for start in range(at, len(asked) + 1)], 1)
            return None if found is None else score + found
        if at == len(asked) or not _takes(segment, asked[at]):
            return None
        score += 4 * len(segment.replace(ONE, ""))
    return score if len(pattern) == len(asked) else None


def _best(scores: list[int | None], penalty: int) -> int | None:
    """A match that needs a wildcard is a little worse than one that does not."""
    found = [score - penalty for score in scores if score is not None]
    return max(found, default=None)


def _takes(segment: str, asked: str) -> bool:
    """A computed segment is taken only by a parameter. A hole at the end of a word is likely a query."""
    if segment in (asked, ONE):
        return True
    return bool(_regex(segment).fullmatch(asked)) if ONE in segment else segment == asked.rstrip(ONE)


@lru_cache(maxsize=1000)
def _regex(segment: str) -> re.Pattern[str]:
    *inner, last = map(re.escape, segment.split(ONE))
    return re.compile(inner[0] + "".join(f"(?>.+?{each})" for each in inner[1:]) + f".+{last}")


def _both_ways(form: str) -> list[str]:
    if not (found := _OPTIONAL.search(form)):
        return [form]
    kept = found[1] or found[2] or found[4] or (f"{found[3]}}}" if found[3] else "")
    return [form[: found.start()] + each + form[found.end() :] for each in (kept, "")]


def _split(path: str) -> Segments:
    """In lower case, as some frameworks match, and with no two wildcards in a row."""
    parts = [part for part in path.lower().split("/") if part and part != "."]
    return tuple(part for at, part in enumerate(parts) if part != MANY or parts[at - 1 : at] != [MANY])
