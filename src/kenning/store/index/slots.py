"""What ranking asks of the index: a little about many blocks at once, by slot, without making a block of each."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kenning.model.blocks import Kind
from kenning.model.seams import SEAMS
from kenning.store.database import Database
from kenning.store.index.postings import POSITION_BITS

_AMONG = "IN (SELECT value FROM json_each(?))"


class Namesake(NamedTuple):
    """A block that has some name."""

    slot: int
    id: str
    kind: str
    name: str


class SlotEdge(NamedTuple):
    """An edge between a slot that was asked about and another."""

    near: int
    rel: str
    far: int
    certain: bool
    far_is_test: bool
    is_seam: bool


class SlotReader:
    """Reads an index. Slots depend on the order of edits, so no answer's order means anything."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def paths(self, numbers: Iterable[int]) -> dict[int, str]:
        """The paths of some files, by number."""
        return dict(self._database.rows(f"SELECT number, path FROM files WHERE number {_AMONG}", _listed(numbers)))

    def numbers(self, folder: str) -> list[int]:
        """The numbers of the files below a folder."""
        return self._database.column("SELECT number FROM files WHERE path >= ?1 AND path < ?1 || char(1114111)", folder)

    def named(self, name: str) -> list[Namesake]:
        """The blocks with this name, whatever the case of its ASCII letters."""
        sql = "SELECT slot, id, kind, name FROM blocks WHERE name = ? COLLATE NOCASE"
        return list(map(Namesake._make, self._database.rows(sql, name)))

    def of_kinds(self, slots: Iterable[int], kinds: Sequence[Kind]) -> list[int]:
        """Those of some slots that hold a block of one of these kinds."""
        sql = f"SELECT slot FROM blocks WHERE slot {_AMONG} AND kind IN ({', '.join('?' * len(kinds))})"
        return self._database.column(sql, _listed(slots), *kinds)

    def parents(self, slots: Iterable[int]) -> dict[int, int]:
        """The slot of each block's parent, if it has one."""
        sql = f"SELECT slot, parent FROM blocks WHERE slot {_AMONG} AND parent IS NOT NULL"
        return dict(self._database.rows(sql, _listed(slots)))

    def first_children(self, slots: Iterable[int]) -> dict[int, int]:
        """The character at which each block's first child begins, if it has one."""
        sql = f"SELECT parent, begin FROM blocks WHERE slot {_AMONG} AND parent = slot - 1"
        return dict(self._database.rows(sql, _listed(slot + 1 for slot in slots)))

    def links(self, slots: Iterable[int], out: bool) -> list[SlotEdge]:
        """The edges that end at some slots or, with `out`, that start there."""
        near, far = ("src", "dst") if out else ("dst", "src")
        sql = f"""SELECT near.slot, e.rel, far.slot, max(e.certain), far.test, max(e.via IN {tuple(sorted(SEAMS))})
                  FROM blocks near
                  CROSS JOIN edges e ON e.{near} = near.key CROSS JOIN blocks far ON far.key = e.{far}
                  WHERE near.slot {_AMONG} GROUP BY 1, 2, 3"""
        return list(map(SlotEdge._make, self._database.rows(sql, _listed(slots))))

    def importers(self, files: Iterable[int]) -> dict[int, int]:
        """How many edges end at each of some files as a whole, if any do. Nearly all are imports."""
        sql = f"SELECT slot, count(*) FROM blocks CROSS JOIN edges ON dst = key WHERE slot {_AMONG} GROUP BY 1"
        return dict(self._database.rows(sql, _listed(files)))

    def sizes(self, files: Iterable[int]) -> dict[int, int]:
        """How many characters some files have."""
        return dict(self._database.rows(f"SELECT slot, stop FROM blocks WHERE slot {_AMONG}", _listed(files)))

    def of_files(self, paths: Iterable[str]) -> dict[str, int]:
        """The slots of those of some paths that have text."""
        sql = f"SELECT path, number << {POSITION_BITS} FROM files WHERE path {_AMONG} AND version NOT NULL"
        return dict(self._database.rows(sql, json.dumps(list(paths))))


def _listed(numbers: Iterable[int]) -> str:
    """As a JSON array."""
    return str(sorted(numbers))
