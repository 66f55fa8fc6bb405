"""Adds a table to a TOML text, or takes it out, and leaves every other character alone.

Each edit is checked by reading its result. What cannot be done safely raises `ValueError`.
"""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import Item, Table, Whitespace

from kenning.features.setup.prose import appended, excised


def has(text: str, parent: str, name: str) -> bool:
    """Whether `parent.name` is set."""
    return name in _split(text, parent)[1]


def with_table(text: str, parent: str, name: str, fields: Mapping[str, object]) -> str:
    """`text` with the table `parent.name` at its end, where it comes between no comment and what that is about."""
    rest, tables = _split(text, parent)
    return _checked(appended(text, tomlkit.dumps({parent: {name: fields}})), parent, (rest, {**tables, name: fields}))


def without_table(text: str, parent: str, name: str) -> str:
    """`text` without the table `parent.name` and those below it. Comments after a table's last key stay."""
    rest, tables = _split(text, parent)
    if tables.pop(name, None) is None:
        return text
    document = tomlkit.parse(text)
    for outer, part in document.body:  # A table that others interrupt is in several parts.
        if outer and outer.key == parent and isinstance(part, Table):
            for at, (inner, item) in enumerate(part.value.body):
                if inner and inner.key == name:
                    part.value.body[at] = None, Whitespace(_after_last_key(item))
    edited = document.as_string()
    if text.startswith(edited):
        edited = excised(text, len(edited), len(text))
    return _checked(edited, parent, (rest, tables))


def _after_last_key(item: Item) -> str:
    """The comments and blank lines that end a table. They are about what follows, but tomlkit would delete them."""
    if not isinstance(item, Table) or not item.value.body:
        return ""
    backwards = item.value.body[::-1]
    loose = [each.as_string() for _, each in takewhile(lambda entry: entry[0] is None, backwards)]
    return "".join(reversed(loose)) or _after_last_key(backwards[0][1])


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
