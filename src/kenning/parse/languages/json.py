"""JSON, also with the comments and trailing commas that settings files have."""

import json
import re
from collections.abc import Sequence
from typing import Any

from kenning.parse.keys import MAX_DEPTH, MAX_KEYS, DataLanguage, Key, check_nesting

# Strings are matched only to step over them. Nothing here fails after a long way, so that bad input stays cheap.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//.*|/\*(?s:.*?)(?:\*/|\Z))")
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def read_json(text: str) -> Any:
    """The value of a text. Raises `ValueError` if it is malformed."""
    return _read(text)[0]


def without_comments(text: str) -> str:
    """A text of the same length, with spaces for its comments."""
    return _COMMENT.sub(_blanked, text)


def _read(text: str) -> tuple[Any, str]:
    """The value, and the text as strict JSON of the same length."""
    try:
        return json.loads(text), text
    except json.JSONDecodeError:
        strict = _LAST_COMMA.sub(_blanked, without_comments(text))
    try:
        return json.loads(strict) if strict.strip() else None, strict
    except json.JSONDecodeError as error:
        raise ValueError(f"syntax error at line {error.lineno}") from None


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0]


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _members(text: str, opening: int, depth: int) -> list[Key]:
    """The keys of the object at an offset in strict JSON, or just enough of them to be too many."""
    keys: list[Key] = []
    at = _after_gap(text, opening + 1)
    while text[at] != "}" and len(keys) <= MAX_KEYS:
        name, after_name = _DECODER.raw_decode(text, at)
        begin = _after_gap(text, after_name)
        value, stop = _DECODER.raw_decode(text, begin)
        children = _members(text, begin, depth + 1) if isinstance(value, dict) and depth < MAX_DEPTH else []
        keys.append(Key((name,), at, stop, value, children))
        at = _after_gap(text, stop)
    return keys


class Json(DataLanguage):
    """JSON and JSONC."""

    def documents(self, text: str) -> list[Key]:
        value, strict = _read(text)
        check_nesting(value)
        return [Key((), 0, len(text), value, _members(strict, strict.index("{"), 1) if isinstance(value, dict) else [])]

    def joined(self, text: str, seams: Sequence[int], old: str, old_stop: int) -> str:
        """A comma stands between two members. The last has one only if the last had one before, as JSONC allows."""
        had_comma = _around(old, old_stop)[0].endswith(",")
        for seam in sorted(seams, reverse=True):
            before, after = _around(text, seam)
            if before and after and not before.endswith(("{", "[", ":")) and not after.startswith((",", ":")):
                comma = "," if had_comma or after[0] not in "}]" else ""
                text = text[: len(before.removesuffix(","))] + comma + text[len(before) :]
        return text


def _around(text: str, seam: int) -> tuple[str, str]:
    """The JSON on each side of an offset, without the comments and the space that are next to it."""
    bare = without_comments(text)
    return bare[:seam].rstrip(), bare[seam:].lstrip()


LANGUAGE = Json()
