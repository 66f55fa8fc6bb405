"""The versions that have lately left an index, so that one which comes back can take up where it was.

Its postings are still in their lists, and its probes in their table, both under its old number. This adds its edges.
They still hold unless an answer that they rest on differs now, so each update also leaves its **shift**: the answers
that came or went. Shifts cancel out, which is why a switch of branch and a switch back add up to nothing.
"""

import json
import zlib
from array import array
from functools import cached_property
from typing import NamedTuple

from kenning.store.database import Database, key
from kenning.store.index.rows import File, Row, edge_span

MAX_DEPARTURES = 3000
_MAX_SHIFTS = 200

Answer = tuple[int, int]
"""A probe, and a hash of what one file says to it."""


class Departure(NamedTuple):
    """A version as it left."""

    number: int
    shift: int
    """That of the update in which it left."""
    packed_edges: bytes

    @property
    def edges(self) -> list[Row]:
        """Those that it drew."""
        return list(zip(*json.loads(zlib.decompress(self.packed_edges)), strict=True))


class Departures:
    """One update's use of them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def has(self, path: str) -> bool:
        """Whether any version of a path may come back."""
        return bool(self._database.value("SELECT 1 FROM departures WHERE path = ?", key(path)))

    def add(self, file: File) -> None:
        """Note a version that is about to be removed."""
        sql = "SELECT src, rel_code, dst, via_code, certain, line FROM edges WHERE edge BETWEEN ? AND ?"
        columns = list(zip(*self._database.rows(sql, *edge_span(file.origin)), strict=True))
        edges = zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 1)
        row = file.number, key(file.path), key(file.identity), self._shift, edges
        self._database.run("INSERT INTO departures VALUES (?, ?, ?, ?, ?)", *row)

    def take(self, file: File) -> Departure | None:
        """How this version left, if it has. Its postings then count again."""
        sql = """DELETE FROM departures WHERE number = (
                     SELECT max(number) FROM departures WHERE path = ? AND identity = ?
                 ) RETURNING number, shift, edges"""
        for row in self._database.rows(sql, key(file.path), key(file.identity)):
            self._database.run("DELETE FROM dead WHERE file = ?", row[0])
            return Departure(*row)
        return None

    def shifted_since(self, first: int) -> set[Answer]:
        """The answers that differ between just before some earlier update and just before this one."""
        net: set[Answer] = set()
        for packed in self._database.column("SELECT answers FROM shifts WHERE shift >= ?", first):
            numbers = array("q", packed)
            net ^= set(zip(numbers[::2], numbers[1::2], strict=True))
        return net

    def finish(self, shift: set[Answer] | None) -> None:
        """Record this update's shift, and let go of what is old or has lost its postings. With none, of all."""
        database = self._database
        if shift is not None:
            packed = array("q", [number for answer in shift for number in answer]).tobytes()
            database.run("INSERT INTO shifts VALUES (?, ?)", self._shift, packed)
        sql = """DELETE FROM departures WHERE number IN (
                     SELECT number FROM departures EXCEPT SELECT * FROM (
                         SELECT number FROM departures WHERE number IN dead AND shift > ? ORDER BY shift DESC LIMIT ?
                 )) RETURNING number"""
        gone = database.rows(sql, self._shift - _MAX_SHIFTS, 0 if shift is None else MAX_DEPARTURES)
        database.run_many("DELETE FROM probes WHERE rowid = ?", gone)
        database.run("DELETE FROM shifts WHERE coalesce(shift < (SELECT min(shift) FROM departures), TRUE)")

    @cached_property
    def _shift(self) -> int:
        return int(self._database.value("SELECT coalesce(max(shift), 0) + 1 FROM shifts"))
