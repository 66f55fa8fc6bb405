"""Adds a table to a TOML text, or takes it out, and leaves every other character alone.

Each edit is checked by reading its result. What cannot be done safely raises `ValueError`.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from kenning.features.setup.prose import appended, excised


def has(text: str, parent: str, name: str) -> bool:
    """Whether `parent.name` is set."""
    return name in _split(text, parent)[1]


def with_table(text: str, parent: str, name: str, fields: Mapping[str, object]) -> str:
    """`text` with the table `parent.name`, unless it has one. The fields hold strings or lists of them."""
    if has(text, parent, name):
        return text
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
    rest, tables = _split(text, parent)
    return _checked(appended(text, f"[{parent}.{name}]\n{lines}"), parent, (rest, {**tables, name: fields}))


def without_table(text: str, parent: str, name: str) -> str:
    """`text` without the table `parent.name` and those below it. Comments after a table's last key stay."""
    rest, tables = _split(text, parent)
    if tables.pop(name, None) is None:
        return text
    header = rf"""^[ \t]*\[[ \t]*{parent}[ \t]*\.[ \t]*["']?{name}["']?[ \t]*[.\]].*\n?"""
    keys = r"(?:(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*[^\[#\s].*\n?)*"
    while found := re.search(header + keys, text, re.MULTILINE):
        text = excised(text, *found.span())
    return _checked(text, parent, (rest, tables))


def _split(text: str, parent: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings outside `parent`, and those in it."""
    settings = tomllib.loads(text, parse_float=str)  # Else a `nan` would differ from itself.
    if not isinstance(tables := settings.pop(parent, {}), dict):
        raise ValueError(f"its {parent} is not a table")
    return settings, tables


def _checked(text: str, parent: str, expected: object) -> str:
    with suppress(ValueError):
        if _split(text, parent) == expected:
            return text
    raise ValueError(f"its {parent} is not written as [{parent}.NAME] tables")
