"""Writes a journal as JSON lines, and saves what it can of a damaged one. docs/journal.md gives the format."""

import base64
import json
import struct
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from kenning.model.errors import KenningWarning, StoreError
from kenning.model.ids import version_of
from kenning.store.database import Database
from kenning.store.journal import FORMAT, LAST, Cut, Record, format_of, unlisted
from kenning.store.upkeep.lines import is_loadable
from kenning.store.upkeep.needs import Denies, listed_versions, needed_by, only_denied

_SINGLE_STEPS = 4096
"""Past a damaged page, so many row ids are tried one by one. Then the steps double."""
_COLUMNS: dict[str, tuple[Any, ...]] = {
    "cuts": (int, float, str, str | None, str | None, str | None),
    "records": (str, str, int, str | None, str | None),
    "packets": (str, float, str),
    "texts": (str, bytes),
    "erased": (str, str),
}
"""A damaged page can give a row of any types."""


def dump(path: str, tree: str, denies: Denies) -> Iterator[str]:
    """The lines of one state of the journal at `path`, less the texts that are denied."""
    with closing(Database(path)) as database:
        database.run("PRAGMA writable_schema = ON")  # Only so does SQLite read a file that has lost its end.
        database.run("PRAGMA query_only = ON")
        format_of(database)
        database.begin_reading()
        salvage = _Salvage(database, tree)
        count = 0
        for line in salvage.lines(denies):
            count += 1
            yield json.dumps(line)
        yield json.dumps({"type": "end", "lines": count, "damaged": salvage.is_damaged})
    if salvage.is_damaged:
        warnings.warn(f"{path} is damaged; the dump has all that could be read of it", KenningWarning, 2)
    if salvage.denied:
        warnings.warn(f"the dump leaves out {len(salvage.denied)} texts that today's scope denies", KenningWarning, 2)


class _Salvage:
    """Reads tables by row id and trusts no index, so that damage costs only the rows that it touched."""

    def __init__(self, database: Database, tree: str) -> None:
        self._database, self._tree = database, tree
        self._written: dict[int, str] = {}
        self.is_damaged = False
        self.denied: set[str] = set()

    def lines(self, denies: Denies) -> Iterator[dict[str, Any]]:
        yield {"type": "journal", "format": FORMAT, "tree": self._tree}
        records: list[Record] = []
        for made, group in self._cuts():
            records += group
            yield _cut_line(made, group)
        missing = {version for record in records for version in needed_by(record)}
        for line in self._lines_from("packets", "packet", "digest", "time", "details"):
            missing.update(listed_versions(line["details"]))
            yield line
        denied = only_denied(records, denies)
        for version, listed in self._rows("texts"):
            if version in denied:
                self.denied.add(version)
            elif lines := self._text(version, listed):
                missing.discard(version)
                yield from lines
        erased = {line["hash"]: line["how"] for line in self._lines_from("erased", "erased", "hash", "how")}
        lost = missing - erased.keys() - self.denied
        self.is_damaged |= bool(lost)
        for name, how in sorted((erased | dict.fromkeys(self.denied, "denied") | dict.fromkeys(lost, "lost")).items()):
            yield {"type": "erased", "hash": name, "how": how}

    def _cuts(self) -> Iterator[tuple[Cut, list[Record]]]:
        """Each cut with its records. Records whose cut cannot be read get one that has only its number."""
        by_cut: defaultdict[int, dict[tuple[str, str], Record]] = defaultdict(dict)
        for kind, subject, cut, version, details in self._rows("records"):
            record = Record(kind, subject, version, details)
            if self._is_sound(_cut_line(self._stand_in(cut), [record])):
                by_cut[cut][kind, subject] = record
        cuts = {row[0]: Cut(*row) for row in self._rows("cuts") if self._is_sound(_cut_line(Cut(*row), []))}
        self.is_damaged |= bool(by_cut.keys() - cuts.keys())
        for cut in sorted(cuts.keys() | by_cut.keys()):
            yield cuts.get(cut) or self._stand_in(cut), list(by_cut[cut].values())

    def _stand_in(self, cut: int) -> Cut:
        return Cut(cut, float(cut), self._tree, None, None, "lost to damage")

    def _lines_from(self, table: str, kind: str, *columns: str) -> Iterator[dict[str, Any]]:
        lines = ({"type": kind, **dict(zip(columns, row, strict=True))} for row in self._rows(table))
        return filter(self._is_sound, lines)

    def _text(self, version: str, listed: bytes) -> list[dict[str, Any]]:
        """A text's line after those of its new pieces, or nothing if it does not have its hash."""
        with suppress(StoreError, zlib.error, struct.error, TypeError):
            numbers = unlisted(listed)
            packed = {each: self._database.value("SELECT data FROM pieces WHERE number = ?", each) for each in numbers}
            plain = {number: zlib.decompress(data) for number, data in packed.items()}
            if version_of(b"".join(plain[number] for number in numbers)) == version:
                new = {number: version_of(plain[number]) for number in packed if number not in self._written}
                self._written |= new
                pieces = ({"type": "piece", "hash": new[each], "data": _ascii(packed[each])} for each in new)
                return [*pieces, {"type": "text", "version": version, "pieces": [self._written[n] for n in numbers]}]
        self.is_damaged = True
        return []

    def _rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        types = _COLUMNS[table]
        after, failures = 0, 0
        while after < LAST:
            try:
                for row_id, *row in self._database.stream(f"SELECT rowid, * FROM {table} WHERE rowid > ?", after):
                    if row_id > after and all(map(isinstance, row, types)):
                        after, failures = row_id, 0
                        yield tuple(row)
                    else:
                        self.is_damaged = True
                return
            except StoreError:
                self.is_damaged = True
                failures += 1
                after += 1 << max(0, failures - _SINGLE_STEPS)

    def _is_sound(self, line: dict[str, Any]) -> bool:
        self.is_damaged |= not (is_sound := is_loadable(line))
        return is_sound


def _cut_line(made: Cut, records: list[Record]) -> dict[str, Any]:
    return {"type": "cut", **made._asdict(), "records": [each._asdict() for each in records]}


def _ascii(data: bytes) -> str:
    return base64.b64encode(data).decode()
