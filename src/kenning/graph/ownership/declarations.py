"""Reads CODEOWNERS and `.gitattributes`. Their patterns are those of `.gitignore`, each with a difference."""

import re
from collections.abc import Iterator

from kenning.graph.roles import FileRole
from kenning.model.scope import matches_file, matches_leniently
from kenning.parse.attributes import WORD, stated
from kenning.text.lines import split_lines

_SECTION = re.compile(r"\^?\[([^]]+)\](?:\[\d+\])?(\s.*)?")


def code_owners(text: str, path: str) -> tuple[str, ...]:
    """The owners on the last line that matches. In GitLab's form, each section has a last line and default owners."""
    by_section: dict[str, list[str]] = {}
    section, defaults = "", list[str]()
    for line in split_lines(text):
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        if heading := _SECTION.fullmatch(line):
            section, defaults = heading[1].lower(), (heading[2] or "").split()
        elif line:
            pattern, *owners = re.findall(WORD, line)
            # Unlike in `.gitignore`, `docs/*` stops at the files that lie directly in `docs`.
            if matches_file(pattern, path) if pattern.endswith("/*") else matches_leniently(pattern, path):
                by_section[section] = owners or defaults
    return tuple(dict.fromkeys(owner for owners in by_section.values() for owner in owners))


def attributes(text: str, path: str) -> Iterator[tuple[FileRole, bool | None]]:
    """In order, each role that a line sets or unsets for a path, or with `None` leaves unspecified."""
    for role in (FileRole.GENERATED, FileRole.VENDORED):
        for pattern, value in stated(text, f"linguist-{role}"):
            if matches_file(pattern, path):
                yield role, None if value is None else value not in (False, "false")
