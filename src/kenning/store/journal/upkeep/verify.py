"""Checks a whole journal: SQLite's structure, every checksum and hash, and all that records and packets point at."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from kenning.model.ids import version_of
from kenning.store.database import Damaged, Database
from kenning.store.journal.file import inspected, is_sealed, pieces_of, unpacked
from kenning.store.journal.journal import Record
from kenning.store.journal.upkeep.needs import needed_by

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
    found, counts = list(faults(path)), dict.fromkeys(("cuts", "records", "texts", "erased"), 0)
    with suppress(Damaged), inspected(path) as database:
        counts = {table: database.value(f"SELECT count(*) FROM {table}") for table in counts}
    return Audit(path, **counts, faults=tuple(found[:_SHOWN]), more=len(found[_SHOWN:]))


def faults(path: str) -> Iterator[str]:
    """All that is wrong with the journal at `path`, as far as it can be read."""
    try:
        with inspected(path) as database:
            for check in (_structure, _checksums, _texts, _pointers):
                yield from check(database)
    except Damaged as damage:
        yield str(damage).removeprefix(f"{path} is damaged: ")


def _structure(database: Database) -> Iterator[str]:
    reports = (line for (report,) in database.stream("PRAGMA integrity_check") for line in report.splitlines())
    yield from (line for line in reports if line != "ok" and not line.startswith("***"))
    for (cut,) in database.stream("SELECT DISTINCT cut FROM records WHERE cut NOT IN (SELECT cut FROM cuts)"):
        yield f"the cut @{cut} has records, and is missing"


def _checksums(database: Database) -> Iterator[str]:
    if database.value("SELECT count(*) FROM journal") != 1:
        yield "it has no identity"
    for table in ("cuts", "records", "packets"):
        for number, *row in database.stream(f"SELECT rowid, * FROM {table}"):
            if not is_sealed(tuple(row)):
                yield f"row {number} of the {table} does not have its checksum"


def _texts(database: Database) -> Iterator[str]:
    for number, digest, data in database.stream("SELECT * FROM pieces"):
        if (plain := unpacked([data])) is None or bytes.fromhex(version_of(plain)) != digest:
            yield f"the piece {number} does not have its hash"
    for (version,) in database.stream("SELECT version FROM texts"):
        if (plain := unpacked(pieces_of(database, version))) is None or version_of(plain) != version:
            yield f"the text {version} does not have its hash"


def _pointers(database: Database) -> Iterator[str]:
    known = set(database.column("SELECT version FROM texts UNION SELECT hash FROM erased"))
    sql = """SELECT format('a %s record at @%d', kind, cut), kind, subject, version, details FROM records
             UNION ALL SELECT 'the packet ' || digest, 'packet', digest, NULL, details FROM packets"""
    for what, *fields in database.stream(sql):
        try:
            missing = {*needed_by(Record(*fields))} - known
            yield from (f"{what} needs the missing text {each}" for each in sorted(missing))
        except (ValueError, TypeError, RecursionError):
            yield f"{what} has details that are not a JSON object"
