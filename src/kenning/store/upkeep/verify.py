"""Checks a whole journal: SQLite's structure, every hash, and all that records and packets point at."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from kenning.model.errors import StoreError
from kenning.model.ids import version_of
from kenning.store.database import Database
from kenning.store.journal import Record, format_of, unlisted
from kenning.store.upkeep.needs import listed_versions, needed_by

_SHOWN = 20


@dataclass(frozen=True)
class Audit:
    """What a check of the journal covered, and the first few faults that it found."""

    path: str
    cuts: int
    records: int
    texts: int
    erased: int
    faults: tuple[str, ...]
    more: int


def verify(path: str) -> Audit:
    """Check the journal at `path`, and change nothing."""
    faults: list[str] = []
    counts = dict.fromkeys(("cuts", "records", "texts", "erased"), 0)
    try:
        with closing(Database(path)) as database:
            format_of(database)
            database.begin_reading()
            for check in (_structure, _texts, _pointers):
                faults.extend(check(database))
            counts = {table: database.value(f"SELECT count(*) FROM {table}") for table in counts}
    except StoreError as error:
        faults.append(str(error))
    return Audit(path, **counts, faults=tuple(faults[:_SHOWN]), more=len(faults[_SHOWN:]))


def _structure(database: Database) -> Iterator[str]:
    reports = (line for (report,) in database.stream("PRAGMA integrity_check") for line in report.splitlines())
    yield from (line for line in reports if line != "ok" and not line.startswith("***"))
    for (cut,) in database.stream("SELECT DISTINCT cut FROM records WHERE cut NOT IN (SELECT cut FROM cuts)"):
        yield f"the cut @{cut} has records, and is missing"


def _texts(database: Database) -> Iterator[str]:
    for number, digest, data in database.stream("SELECT * FROM pieces"):
        plain = _unpacked(data)
        if plain is None or bytes.fromhex(version_of(plain)) != digest:
            yield f"the piece {number} does not have its hash"
    for version, listed in database.stream("SELECT * FROM texts"):
        try:
            numbers = unlisted(listed)
        except (struct.error, TypeError):
            numbers = []
        pieces = (database.value("SELECT data FROM pieces WHERE number = ?", number) for number in numbers)
        if version_of(b"".join(_unpacked(data) or b"" for data in pieces)) != version:
            yield f"the text {version} does not have its hash"


def _pointers(database: Database) -> Iterator[str]:
    known = set(database.column("SELECT version FROM texts UNION SELECT hash FROM erased"))
    records = database.stream("SELECT cut, kind, subject, version, details FROM records")
    for cut, *fields in records:
        try:
            missing = {*needed_by(Record(*fields))} - known
            yield from (f"a {fields[0]} record at @{cut} needs the missing text {each}" for each in sorted(missing))
        except (ValueError, TypeError):
            yield f"a {fields[0]} record at @{cut} has details that are not a JSON object"
    for digest, details in database.stream("SELECT digest, details FROM packets"):
        try:
            missing = {*listed_versions(details)} - known
            yield from (f"the packet {digest} needs the missing text {each}" for each in sorted(missing))
        except (ValueError, TypeError):
            yield f"the packet {digest} has details that are not a JSON object"


def _unpacked(data: bytes) -> bytes | None:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError):
        return None
