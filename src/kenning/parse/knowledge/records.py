"""Links, confirmations and distinctions. Each is a small TOML file named by its content, so branches never clash."""

import json
import re
import tomllib
from collections.abc import Mapping
from hashlib import shake_128
from typing import Any

from kenning.model.ids import normal, typed_id, version_of
from kenning.model.notes import TABLES, Confirmation
from kenning.parse.knowledge import Place
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.relations import relation_name
from kenning.text.conflicts import conflict_line
from kenning.text.lines import split_lines

VERSION = 1
"""What a reader must know. It goes up only when a field changes its meaning, as a reader passes over unknown fields."""
FORMAT = 2
"""What a confirmation holds. Format 2 added the tables by which a change is judged. Where a reader does not know a
confirmation's format it has only the fingerprints, and so any change is an error."""

_FIELDS = {Place.LINK: ("src", "rel", "dst"), Place.CONFIRMATION: ("subject", "by"), Place.DISTINCTION: ("a", "b")}
_SPELLINGS = {"src": typed_id, "dst": typed_id, "rel": relation_name, "by": str.lower}
_STRING_OR_COMMENT = r""""(?:[^"\\]|\\.)*+"?|'[^']*+'?|#.*"""
_MAX_DOTS = 20
"""No key of a record has a dot outside quotes, and `tomllib` takes time and memory for the square of their number."""
_LONGEST_HINT = 60
_SPARE_FILLER = 16


def read_record(place: Place, text: str) -> dict[str, Any]:
    """A record's fields, and its tables of fingerprints. Raises `Malformed`."""
    found = {name.lower(): value for name, value in _table(text).items()}
    version = found.get("version")
    if type(version) is int and version > VERSION:
        raise Malformed(1, f"upgrade Kenning: this one reads version {VERSION}, and a later one is stated")
    if type(version) is not int or version != VERSION:
        raise Malformed(1, f"`version = {VERSION}` is missing")
    fields = {name: _SPELLINGS.get(name, str)(_line(found.get(name), f"`{name}`")) for name in _FIELDS[place]}
    if place is not Place.CONFIRMATION:
        return fields
    if found.get("format") != FORMAT:
        return fields | {name: _fingerprints(found, name) for name in ("watched", "surroundings")}
    remarks = {name: _line(found[name], f"`{name}`") for name in ("why", "claim") if name in found}
    return fields | remarks | {name: _fingerprints(found, name) for name in TABLES}


def _fingerprints(record: Mapping[str, Any], name: str) -> dict[str, str]:
    table = record.get(name, {})
    if not isinstance(table, dict):
        raise Malformed(1, f"`{name}` is not a table")
    return {_line(target, "a watched id"): _line(value, "a fingerprint") for target, value in table.items()}


def write_record(place: Place, fields: Mapping[str, str]) -> tuple[str, str]:
    """The path and text of a link or a distinction."""
    lines = [f"version = {VERSION}", *(f"{name} = {_quoted(fields[name])}" for name in _FIELDS[place])]
    return _named(place, fields[_FIELDS[place][0]], "\n".join(lines) + "\n")


def write_confirmation(confirmation: Confirmation) -> tuple[str, str]:
    """The path and text of a confirmation.

    Git takes a deleted file and a new one that are half alike for a rename. Two branches that each replace one
    confirmation would then conflict, so the text ends in as much filler again, which no other file has.
    """
    fields = {name: getattr(confirmation, name) for name in ("subject", "by", "why", "claim")}
    lines = [f"version = {VERSION}", f"format = {FORMAT}"]
    lines += (f"{name} = {_quoted(value)}" for name, value in fields.items() if value)
    for heading in TABLES:
        table = getattr(confirmation, heading)
        if table:
            lines += ["", f"[{heading}]", *(f"{_quoted(name)} = {_quoted(table[name])}" for name in sorted(table))]
    text = "\n".join([*lines, "", "# Filler, so that git never takes this file for a rename of another:", "# "])
    filler = shake_128(text.encode()).hexdigest(len(text.encode()) // 2 + _SPARE_FILLER)
    return _named(Place.CONFIRMATION, confirmation.subject, f"{text}{filler}\n")


def _named(place: Place, about: str, text: str) -> tuple[str, str]:
    """The name has one dot, since Windows reserves `aux.*`, `con.*` and the like."""
    hint = re.sub(r"[^a-z0-9]+", "-", about.lower())[:_LONGEST_HINT].strip("-")
    return f"{place.folder}{hint or 'note'}-{version_of(text.encode())[:12]}.toml", text


def _table(text: str) -> dict[str, Any]:
    if conflict := conflict_line(text):
        raise Malformed(conflict, "merge conflict")
    lines = split_lines(text)
    for at, line in enumerate(lines, 1):
        if line.count(".") > _MAX_DOTS and re.sub(_STRING_OR_COMMENT, "", line).count(".") > _MAX_DOTS:
            raise Malformed(at, "nested too deeply")
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        found = re.search(r"line (\d{1,9}), column \d+\)$", str(error))
        raise Malformed(int(found[1]) if found else 1, "invalid TOML") from error


def _line(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip() or re.search(r"[\0-\x1f\x7f-\x9f]", value):
        raise Malformed(1, f"{what} is missing or is not a line of text")
    return normal(value.strip())


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
