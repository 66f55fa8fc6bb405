"""Reads values out of parsed TOML or JSON that a repository wrote, which may have any shape."""

from collections.abc import Iterator, Sequence


def values(table: object, keys: Sequence[str]) -> Iterator[object]:
    """What lies under some keys. A list stands for each of its items, and the key `*` for every key."""
    if isinstance(table, list):
        for item in table:
            yield from values(item, keys)
    elif not keys:
        yield table
    elif isinstance(table, dict):
        yield from values([value for key, value in table.items() if keys[0] in (key, "*")], keys[1:])


def strings(table: object, *dotted_keys: str) -> list[str]:
    """The strings under any of some dotted keys."""
    return [value for keys in dotted_keys for value in values(table, keys.split(".")) if isinstance(value, str)]
