"""Reads `.knowledge/config.toml`."""

from collections.abc import Iterable
from typing import Any

from kenning.model.errors import BadConfig
from kenning.model.ids import normal
from kenning.model.scope import CONFIG, MAX_FILE_BYTES, Scope, compiled
from kenning.parse.decoding import decode

VERSION = 1

_LISTS = ("include", "exclude", "deny")
_KEYS = ("version", "checks", "tests", "max_file_bytes", *_LISTS, "roles", "owners")
_ROLES = ("source", "test", "generated", "vendored", "policy", "untrusted")


def scope_from(config: bytes, environments: tuple[str, ...]) -> Scope:
    """The scope that a config's bytes describe."""
    settings = read_settings(config) if config else {}
    if _whole_number(settings, "version", VERSION) > VERSION:
        raise BadConfig(
            f"{CONFIG} has version {settings['version']}, and this Kenning reads {VERSION}; upgrade Kenning"
        )
    include, exclude, deny = (_patterns(settings, name) for name in _LISTS)
    roles, owners = _table(settings, "roles"), _table(settings, "owners")
    if unknown := [role for role, _ in roles if role not in _ROLES]:
        raise BadConfig(f"{CONFIG}: there is no role {unknown[0]!r}; under [roles], use {', '.join(_ROLES)}")
    max_file_bytes = _whole_number(settings, "max_file_bytes", MAX_FILE_BYTES)
    return Scope(include, exclude, deny, max_file_bytes, environments, roles, owners)


def read_settings(config: bytes) -> dict[str, Any]:
    """The keys of a config, which are all known ones. Their values are for their readers to check."""
    import tomllib

    if (decoded := decode(config)) is None:
        raise BadConfig(f"{CONFIG} is not text")
    if "\n<<<<<<< " in "\n" + decoded.text:
        raise BadConfig(f"{CONFIG} has a merge conflict; resolve it")
    try:
        settings = {name.lower(): value for name, value in tomllib.loads("\n".join(decoded.text.splitlines())).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadConfig(f"{CONFIG} is not valid TOML: {error}") from error
    for name in settings:
        if name not in _KEYS:
            raise BadConfig(f"{CONFIG} has the unknown key {name!r}; {advice_on(name, _KEYS)}")
    return settings


def advice_on(name: str, keys: Iterable[str]) -> str:
    """What to say of a key that is none of `keys`."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, keys, 1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"its keys are {', '.join(keys)}"


def _whole_number(settings: dict[str, Any], name: str, default: int) -> int:
    value = settings.get(name, default)
    if type(value) is not int or value < 1:
        raise BadConfig(f"{CONFIG}: {name} must be a whole number above 0, not {value!r}")
    return value


def _table(settings: dict[str, Any], name: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    table = settings.get(name, {})
    if not isinstance(table, dict):
        raise BadConfig(f"{CONFIG}: {name} must be a table, with a list of patterns for each key")
    # A key written below a table's heading falls into the table, and a lost `deny` would go unnoticed.
    if misplaced := [key for key in table if key.lower() in _KEYS]:
        raise BadConfig(f"{CONFIG}: {misplaced[0]} is under [{name}]; move it above the first table")
    return tuple((key, _patterns(table, key)) for key in table)


def _patterns(settings: dict[str, Any], name: str) -> tuple[str, ...]:
    value = settings.get(name, [])
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(pattern, str) for pattern in listed):
        raise BadConfig(f'{CONFIG}: {name} must be a list of patterns, such as ["build/", "*.log"]')
    slashed = (normal(pattern).strip().replace("\\", "/") for pattern in listed)
    patterns = tuple(pattern[1:] if pattern.startswith("./") else pattern for pattern in slashed)
    try:
        if patterns:
            compiled(patterns)
    except ValueError as error:
        raise BadConfig(f"{CONFIG}: {name} has a pattern that git would not take: {error}") from error
    return patterns
