"""Reads the lines of a dump, which may come from anywhere, and checks each."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kenning.model.errors import BadRequest, StoreError
from kenning.model.ids import is_inside, name_of, version_of
from kenning.model.scope import PATH_ONLY, Omission
from kenning.store.journal.file import FORMAT, unpacked
from kenning.store.journal.journal import FILE, MODES, Cut, Erasure, Record, file_record
from kenning.store.journal.upkeep.needs import listed_versions

_HASH = "[0-9a-f]{64}"
_STAGES = {"cut": 1, "packet": 2, "piece": 3, "text": 3}
"""Records and packets come before texts, since they say which of those are denied."""
_LAST_CUT = 10**12
"""Later cuts must still be few enough digits to be typed."""
_MALFORMED = (ValueError, TypeError, KeyError, OverflowError, RecursionError)


class Header(NamedTuple):
    """The first line, with the name of the work tree in which the dump was made."""

    tree: str


class CutLine(NamedTuple):
    """A cut and its records."""

    made: Cut
    records: list[Record]


class PacketLine(NamedTuple):
    """A recorded packet."""

    digest: str
    time: float
    details: str


class PieceLine(NamedTuple):
    """A piece, whose compressed `data` has been checked against its hash."""

    hash: str
    data: bytes


class TextLine(NamedTuple):
    """A text, as the hashes of its pieces."""

    version: str
    pieces: list[str]


class ErasedLine(NamedTuple):
    """A text or packet that the dump's journal no longer had."""

    hash: str
    how: Erasure


Line = Header | CutLine | PacketLine | PieceLine | TextLine | ErasedLine


def not_a_dump(reason: str) -> BadRequest:
    """The error for a dump that cannot be used."""
    return BadRequest(f"nothing was loaded, since {reason}; `kenning journal dump` writes a whole one")


def read_lines(lines: Iterable[str]) -> Iterator[Line]:
    """The header, then the rest. A dump that is cut short raises its error only at the end."""
    count, stage, is_whole, digest = 0, 0, False, hashlib.sha256()
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            fields = json.loads(text.lstrip("\ufeff"))
            before, stage = stage, _STAGES.get(fields["type"], stage)
            if is_whole or stage < before or (fields["type"] == "journal") != (count == 0):
                raise ValueError("it is out of place")
            if fields["type"] == "end":
                is_whole = True
                _require(fields["lines"] == count, "lines before it are missing")
                _require(fields.get("hash") in (None, digest.hexdigest()), "lines before it have been changed")
                continue
            line = _line(fields)
            digest.update(canonical(fields))
        except _MALFORMED as error:
            detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise not_a_dump(f"line {number} is not part of a dump ({detail})") from error
        count += 1
        yield line
    if not is_whole:
        raise not_a_dump("the dump is cut short" if count else "the dump is empty")


def canonical(fields: dict[str, Any]) -> bytes:
    """A line as the dump's hash takes it in, however it is spaced or ordered."""
    return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()


def is_loadable(fields: dict[str, Any]) -> bool:
    """Whether `read_lines` would take a line with these fields."""
    try:
        _line(fields)
    except _MALFORMED:
        return False
    return True


def _line(fields: dict[str, Any]) -> Line:
    match fields["type"]:
        case "journal":
            if fields["format"] > FORMAT:
                newer = f"the dump has format {fields['format']}, and this Kenning reads up to {FORMAT}"
                raise StoreError(f"{newer}; nothing was loaded, so upgrade Kenning")
            return Header(_text(fields["tree"]))
        case "cut":
            return _cut(fields)
        case "packet":
            details = _text(fields["details"])
            listed_versions(details)
            return PacketLine(_text(fields["digest"], "[0-9a-f]+"), _time(fields), details)
        case "piece":
            data = base64.b64decode(fields["data"], validate=True)
            plain = unpacked([data])
            _require(plain is not None and version_of(plain) == fields["hash"], "the piece does not have its hash")
            return PieceLine(fields["hash"], data)
        case "text":
            return TextLine(_text(fields["version"], _HASH), [_text(each, _HASH) for each in fields["pieces"]])
        case "erased":
            return ErasedLine(_text(fields["hash"]), Erasure(fields["how"]))
    raise ValueError("its type is unknown")


def _cut(fields: dict[str, Any]) -> CutLine:
    _require(type(fields["cut"]) is int and 0 < fields["cut"] < _LAST_CUT, "a cut's number is out of range")
    about = _maybe(fields["git_commit"], "[0-9a-f]{40,64}"), _maybe(fields["writer"]), _maybe(fields["reason"])
    records = [_record(each) for each in fields["records"]]
    _require(len({record[:2] for record in records}) == len(records), "a cut has two records of one subject")
    return CutLine(Cut(fields["cut"], _time(fields), _text(fields["tree"]), *about), records)


def _record(fields: dict[str, Any]) -> Record:
    version, details = _maybe(fields["version"], _HASH), _maybe(fields["details"], "(?s).+")
    listed_versions(details)
    record = Record(_text(fields["kind"]), _text(fields["subject"]), version, details)
    _require(record.kind != FILE or is_inside(name_of(record.subject)), "a file's path leads out of the work tree")
    if record.kind == FILE and details and version:
        modes = json.loads(details)
        _require(all(name in MODES and modes[name] in range(0o1000) for name in modes), "a file's mode is unknown")
        return file_record(record.subject, version, **{name: int(mode) for name, mode in modes.items()})
    if record.kind == FILE and details:
        omission = json.loads(details)["omission"]
        _require(omission in PATH_ONLY, "a file's omission is unknown")
        return file_record(record.subject, Omission(omission))
    return record


def _time(fields: dict[str, Any]) -> float:
    time = float(fields["time"])
    _require(0 <= time < 1e12, "a time is out of range")
    return time


def _text(value: object, pattern: str = "(?s).*") -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise ValueError("a field has the wrong form")
    value.encode()  # JSON can spell half a character, which nothing can store.
    return value


def _maybe(value: object, pattern: str = "(?s).*") -> str | None:
    return None if value is None else _text(value, pattern)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
