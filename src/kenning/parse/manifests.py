"""Reads one value out of a manifest. What is not of the documented type counts as absent."""

from typing import Any

Table = dict[str, Any]


def table_in(holder: object, *keys: str) -> Table:
    """The table under some keys, one inside the other."""
    for key in keys:
        holder = table_in(holder).get(key)
    return holder if isinstance(holder, dict) else {}


def text_in(holder: object, key: str) -> str:
    """The string under a key."""
    value = table_in(holder).get(key)
    return value if isinstance(value, str) else ""
