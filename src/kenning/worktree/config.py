"""Reads `.knowledge/config.toml`."""

import os
import posixpath
import re
from collections.abc import Iterable
from typing import Any

from kenning.model.errors import BadConfig
from kenning.model.ids import normal, slashed
from kenning.model.scope import CONFIG, MAX_FILE_BYTES, Scope, compiled
from kenning.text.conflicts import conflict_line
from kenning.text.decoding import decode

VERSION = 1

_LISTS = ("include", "exclude", "deny")
_VALUES = ("version", "checks", "max_file_bytes", *_LISTS)
_TABLES = ("tests", "roles", "owners")
_ROLES = ("source", "test", "generated", "vendored", "policy", "untrusted")
_DEEP_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){32}"""
"""No key has more than two parts, and `tomllib` takes memory by the square of their number."""
_SEVERAL = "seems to be several; give each as its own string, and a comma or a space in a name as [,] or [ ]"
_MOUNTS = ("app", "code", "home", "mnt", "opt", "repo", "root", "srv", "usr", "var", "work", "workspace")
"""Where a checkout lies on another machine or in a container, with or without a last `s`."""
_MISTAKES = {
    r"[\0-\x1f]": "has a control character, as a backslash makes between double quotes; write / between folders",
    r"\{[^{},]*+,[^{}]*+\}": "has braces, which `.gitignore` does not expand; write one pattern for each choice",
    r"/[ ,;|]| [/*]": _SEVERAL,
    r"\A!?[\^\"']|[\"']\Z|\.\*\$\Z": "has quotes, or is a regular expression; write it as in `.gitignore`",
    r"(\A|[!/])\.\.(/|\Z)|\A!?(~|[A-Za-z]:|file:|\$\{?[A-Z_]+\}?|%[A-Z_]+%)/": (
        "leads out of the workspace; write it from the workspace's root"
    ),
}
"""Patterns that would quietly match nothing, which for `deny` is the worst that can happen."""


def scope_from(config: bytes, root: str, encoding: str | None = None) -> Scope:
    """The scope that the bytes of the config at `root` describe."""
    settings = read_settings(config, encoding)
    include, exclude, deny = (_patterns(settings, name) for name in _LISTS)
    for pattern in deny:
        if _is_absolute(pattern.removeprefix("!"), root):
            raise BadConfig(f"{CONFIG}: in deny, {pattern!r} is an absolute path; write it from the workspace's root")
        if _is_several(pattern.removeprefix("!"), root):
            raise BadConfig(f"{CONFIG}: in deny, {pattern!r} {_SEVERAL}")
    roles = _known(_table(settings, "roles"), _ROLES, "role")
    owners = _table(settings, "owners")
    return Scope(
        include,
        exclude,
        deny,
        _whole_number(settings, "max_file_bytes", MAX_FILE_BYTES),
        (),
        tuple((role, _patterns(roles, role)) for role in roles),
        tuple((owner, _patterns(owners, owner)) for owner in owners),
    )


def read_settings(config: bytes, encoding: str | None = None) -> dict[str, Any]:
    """The keys of a config, which are all known ones. Their values are for their readers to check."""
    written = _toml(config, encoding) if config else {}
    version = _whole_number({name.lower(): value for name, value in written.items()}, "version", VERSION)
    if version > VERSION:  # Before the keys, since a later version may have others.
        raise BadConfig(f"{CONFIG} has version {version}, and this Kenning reads {VERSION}; upgrade Kenning")
    settings = _known(written, (*_VALUES, *_TABLES), "key")
    # A key written below a table's heading falls into the table, and a lost `deny` would go unnoticed.
    for name, table in settings.items():
        for key in table if isinstance(table, dict) else ():
            if name in _TABLES and key.lower() in _VALUES:
                raise BadConfig(f"{CONFIG}: {key} is under [{name}]; move it above the first table")
    return settings


def advice_on(name: str, keys: Iterable[str]) -> str:
    """What to say of a key that is none of `keys`."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, keys, 1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"its keys are {', '.join(keys)}"


def _is_absolute(pattern: str, root: str) -> bool:
    """Whether a leading `/` means the disk's root, here or on its writer's machine. Outside, it still bars `ingest`."""
    if not pattern.startswith("/") or os.path.lexists(os.path.join(root, pattern.split("/")[1])):
        return False
    if os.path.join(os.path.realpath(pattern), "").startswith(os.path.join(root, "")):
        return True
    if home := re.match(r"/(home|Users)/[^/*]+/(?=.)", pattern):
        return not os.path.isdir(home[0])
    top, *below = pattern.strip("/").split("/")
    is_elsewhere = top.removesuffix("s") in _MOUNTS and not os.path.lexists(pattern.partition("*")[0])
    return is_elsewhere and any(name == os.path.basename(root) or _has(root, name) for name in below)


def _is_several(pattern: str, root: str) -> bool:
    """A space is common in a name, so it counts only where a word names something and the whole does not."""
    if re.search(r"(?<!\[)[,;|](?!\])", pattern):
        return True
    words = re.split(r"(?<!\[) +", pattern)
    through_spaces = re.sub(r"/[^ ]*\Z", "", pattern)
    return len(words) > 1 and not _has(root, through_spaces) and any(_has(root, word) for word in words)


def _has(root: str, name: str) -> bool:
    return bool(name.strip("/")) and os.path.lexists(os.path.join(root, name.strip("/")))


def _toml(config: bytes, encoding: str | None) -> dict[str, Any]:
    import tomllib

    if (decoded := decode(config, encoding)) is None:
        raise BadConfig(f"{CONFIG} is not text; save it as UTF-8")
    text = re.sub(r"\r+\n?", "\n", decoded.text)
    if line := conflict_line(text):
        raise BadConfig(f"{CONFIG} has a merge conflict at line {line}; resolve it")
    try:
        if re.search(_DEEP_KEY, text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise BadConfig(f"{CONFIG} is nested too deeply; its values are lists, and tables of lists") from None
    except ValueError as error:
        hint = "; write / between folders" if "\\" in text else ""
        hint = '; write " for each curly quote' if re.search("[\u2018\u2019\u201c\u201d]", text) else hint
        raise BadConfig(f"{CONFIG} is not valid TOML: {error}{hint}") from error


def _known(table: dict[str, Any], keys: tuple[str, ...], noun: str) -> dict[str, Any]:
    """A table with its keys in lower case, each of which is one of `keys`."""
    known: dict[str, Any] = {}
    for name, value in table.items():
        if (key := name.lower()) not in keys:
            raise BadConfig(f"{CONFIG}: there is no {noun} {name[:80]!r}; {advice_on(key[:80], keys)}")
        if key in known:
            raise BadConfig(f"{CONFIG} has {key} twice, in different letter case; join the two")
        known[key] = value
    return known


def _whole_number(settings: dict[str, Any], name: str, default: int) -> int:
    value = settings.get(name, default)
    if type(value) is not int or not 0 < value < 2**63:
        raise BadConfig(f"{CONFIG}: {name} must be a whole number above 0, such as {default}")
    return value


def _table(settings: dict[str, Any], name: str) -> dict[str, Any]:
    table = settings.get(name, {})
    if not isinstance(table, dict):
        raise BadConfig(f"{CONFIG}: {name} must be a table, with a list of patterns for each key")
    return table


def _patterns(settings: dict[str, Any], name: str) -> tuple[str, ...]:
    value = settings.get(name, [])
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(pattern, str) for pattern in listed):
        raise BadConfig(f'{CONFIG}: {name} must be a list of patterns, such as ["build/", "*.log"]')
    patterns = tuple(_regular(pattern) for pattern in listed if pattern.strip())
    try:
        if patterns:
            compiled(patterns)
    except ValueError as error:
        raise BadConfig(f"{CONFIG}: {name} has a pattern that git would not take: {error}") from error
    for pattern in patterns:
        for mistake, problem in _MISTAKES.items():
            if re.search(mistake, pattern):
                raise BadConfig(f"{CONFIG}: in {name}, {pattern!r} {problem}")
    return patterns


def _regular(typed: str) -> str:
    """A pattern that may be typed as a path is, with `./` or with backslashes, which escape only brackets."""
    pattern = normal(typed).strip(" ")
    sign, pattern = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    parts = re.split(r"(\\[][])", pattern)
    path = "".join(part if at % 2 else slashed(part) for at, part in enumerate(parts))
    if path and posixpath.normpath(path) in (".", "/"):
        return sign + "**"
    return sign + re.sub(r"\A#", r"\\#", re.sub(r"(?:\A\.|(?=/))(?:/\.?(?=/))*/", "/", path))
