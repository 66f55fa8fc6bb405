"""Reads CODEOWNERS and `.gitattributes`. Their patterns are those of `.gitignore`, each with a difference."""

import re
from collections.abc import Iterator

from kenning.graph.roles import FileRole
from kenning.model.ids import normal
from kenning.model.scope import matches
from kenning.parse.lines import split_lines

_WORD = re.compile(r'"[^"]*"|(?:\\.|\S)+')
_SECTION = re.compile(r"\^?\[([^]]+)\](?:\[\d+\])?(\s.*)?")
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(generated|vendored)(?:=(\w+))?")


def fits(pattern: str, path: str) -> bool:
    """Whether one pattern matches a path or a folder above it. A pattern that git would not take matches nothing."""
    try:
        return matches((normal(pattern),), path)
    except ValueError:
        return False


def code_owners(text: str, path: str) -> tuple[str, ...]:
    """The owners on the last line that matches. In GitLab's form, each section has a last line and default owners."""
    by_section: dict[str, list[str]] = {}
    section, defaults = "", list[str]()
    for line in split_lines(text):
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        if heading := _SECTION.fullmatch(line):
            section, defaults = heading[1].lower(), (heading[2] or "").split()
        elif line:
            pattern, *owners = _WORD.findall(line)
            # Unlike in `.gitignore`, `docs/*` stops at the files that lie directly in `docs`.
            if _fits_file(pattern, path) if pattern.endswith("/*") else fits(pattern, path):
                by_section[section] = owners or defaults
    return tuple(dict.fromkeys(owner for owners in by_section.values() for owner in owners))


def attributes(text: str, path: str) -> Iterator[tuple[FileRole, bool | None]]:
    """In order, each role that a line sets or unsets for a path, or with `None` leaves unspecified."""
    for line in split_lines(text):
        pattern, *words = _WORD.findall(line) or ["#"]
        stated = [found for word in words if (found := _ATTRIBUTE.fullmatch(word))]
        if stated and not pattern.startswith("#") and _fits_file(pattern.strip('"'), path):
            for sign, role, value in (found.groups() for found in stated):
                yield FileRole(role), None if sign == "!" else not sign and value != "false"


def _fits_file(pattern: str, path: str) -> bool:
    """Whether a pattern matches the file itself, and not just a folder above it."""
    if pattern.endswith("/"):
        return False
    *above, last = pattern.split("/")
    is_as_deep = not above or "**" in pattern or pattern.lstrip("/").count("/") == path.count("/")
    return is_as_deep and fits(pattern, path) and fits(last, path.rpartition("/")[2])
