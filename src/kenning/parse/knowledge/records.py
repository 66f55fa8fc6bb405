"""Links, confirmations and distinctions. Each is a small TOML file named by its content, so branches never clash."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from kenning.model.ids import normal, version_of
from kenning.parse.knowledge import Place
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.lines import split_lines

VERSION = 1

_FIELDS = {Place.LINK: ("src", "rel", "dst"), Place.CONFIRMATION: ("subject", "by"), Place.DISTINCTION: ("a", "b")}


def read_record(place: Place, text: str) -> dict[str, Any]:
    """A record's fields, and its `watched` table. Raises `Malformed`."""
    try:
        found = tomllib.loads("\n".join(split_lines(normal(text))))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise Malformed(int(line[1]) if line else 1, "invalid TOML") from error
    if found.get("version") != VERSION:
        raise Malformed(1, f"this Kenning reads version {VERSION}, and finds {found.get('version')!r}")
    fields, watched = {name: found.get(name) for name in _FIELDS[place]}, found.get("watched", {})
    if not isinstance(watched, dict):
        raise Malformed(1, "`watched` is not a table")
    for name, value in (fields | watched).items():
        if not isinstance(value, str) or not value.strip() or not (name + value).isprintable():
            raise Malformed(1, f"`{name}` is missing or is not a line of text")
    return fields | {"watched": watched}


def write_record(place: Place, fields: Mapping[str, str], watched: Mapping[str, str] | None = None) -> tuple[str, str]:
    """A record's path and text."""
    lines = [f"version = {VERSION}", *(f"{name} = {_quoted(fields[name])}" for name in _FIELDS[place])]
    if watched:
        lines += ["", "[watched]", *(f"{_quoted(name)} = {_quoted(watched[name])}" for name in sorted(watched))]
    text = "\n".join(lines) + "\n"
    hint = re.sub(r"[^a-z0-9]+", "-", fields[_FIELDS[place][0]].lower())[:60].strip("-")
    return f"{place.folder}{hint or 'note'}.{version_of(text.encode())[:12]}.toml", text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
