"""The search index: for each term, packed lists of the blocks and of the files that hold it.

A posting is one 64-bit number: a slot (see `store.rows`) above an 8-bit impact. Each catch-up adds a segment and
rewrites no old list, so an edit costs its own size. The postings of replaced files are filtered out on reading,
which keeps every count exact, and dropped when segments of like size merge. Every list is sorted.
"""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from kenning.store.database import Database, key

IMPACT_BITS = 8
FULL_IMPACT = (1 << IMPACT_BITS) - 1
POSITION_BITS = 20
_FILE_SHIFT = IMPACT_BITS + POSITION_BITS
_TERM_BITS = 48
_LAST_TERM = (1 << _TERM_BITS) - 1
_WIDTH = 8
_PLAIN, _COMPRESSED = b"p", b"z"
_WORTH_COMPRESSING = 16 * _WIDTH
_SEGMENT_BYTES = 32_000_000
"""How much is gathered in memory before it is written. Segments of this size merge only to shed dead postings."""
_SEARCH_COST = 25
"""Finding one file in a list takes as long as looking at so many postings."""

Lists = tuple[int, bytes, bytes]
"""A term's key, with its packed postings of whole files and of blocks."""
_TERM = itemgetter(0)


class Run(NamedTuple):
    """Lists in the order of their terms, end to end. An object for each would take five times the memory."""

    terms: bytes
    ends: bytes
    postings: bytes

    @staticmethod
    def of(in_order: "Iterable[tuple[int, array[int], array[int]]]") -> "Run":
        """Pack each term's key, its postings of files, and those of blocks."""
        terms, ends, postings = array("Q"), array("Q", [0]), array("Q")
        for term, files, blocks in in_order:
            terms.append(term)
            postings += files
            ends.append(len(postings) * _WIDTH)
            postings += blocks
            ends.append(len(postings) * _WIDTH)
        return Run(terms.tobytes(), ends.tobytes(), postings.tobytes())

    def lists(self) -> Iterator[Lists]:
        """Unpack them."""
        ends = memoryview(self.ends).cast("Q")
        each = map(self.postings.__getitem__, map(slice, ends, ends[1:]))
        return zip(memoryview(self.terms).cast("Q"), each, each, strict=True)


def term_key(term: str) -> int:
    """Terms are stored only as hashes, so the index holds no vocabulary of text that has left the scope."""
    return key(term) & _LAST_TERM


class Postings:
    """Reads the lists."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._dead = set(database.column("SELECT file FROM dead"))

    def in_blocks(self, term: str) -> "array[int]":
        """A posting for each block whose own text or name has a term."""
        return self._list("blocks", term)

    def in_files(self, term: str) -> "array[int]":
        """A posting for each file that has a term anywhere."""
        return self._list("files", term)

    def files_with(self, terms: Iterable[str]) -> set[int]:
        """The numbers of the files that have all of some terms."""
        found: set[int] | None = None
        for term in terms:
            numbers = {posting >> _FILE_SHIFT for posting in self.in_files(term)}
            if not (found := numbers if found is None else found & numbers):
                break
        return found or set()

    def present(self, terms: Iterable[str]) -> list[str]:
        """Those of many terms that some file has, sorted. Most are expected to be absent."""
        by_key = {term_key(term): term for term in terms}
        sql = f"""SELECT DISTINCT value FROM segments CROSS JOIN json_each(?)
                  CROSS JOIN postings ON segment_and_term = segment << {_TERM_BITS} | value"""
        stored = (by_key[each] for each in self._database.column(sql, str(list(by_key))))
        return sorted(filter(self.in_files, stored))

    def _list(self, column: str, term: str) -> "array[int]":
        sql = f"""SELECT {column} FROM segments CROSS JOIN postings ON segment_and_term = segment << {_TERM_BITS} | ?
                  ORDER BY segment"""
        return _live(b"".join(map(_expanded, self._database.column(sql, term_key(term)))), self._dead)


class PostingsWriter:
    """Gathers the postings of one catch-up, whose files must come in rising order of number."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._runs: list[Run] = []
        self._first_file = 0

    def add(self, first_file: int, run: Run) -> None:
        """Add the lists of some files."""
        self._first_file = self._first_file or first_file
        self._runs.append(run)
        if self._gathered() > _SEGMENT_BYTES:
            self._flush()

    def finish(self, live_files: int) -> None:
        """Write what is left, and merge so that there are few segments and few dead postings."""
        self._flush()
        mostly_dead = self._database.value("SELECT count(*) FROM dead") > max(live_files, 64)
        while self._database.value("SELECT count(*) FROM segments") > 1:
            last = self._database.rows("SELECT * FROM segments ORDER BY segment DESC LIMIT 2")
            (newer, added, _), (older, size, first_file) = last
            if not mostly_dead and (size > 2 * added or size > _SEGMENT_BYTES):
                break
            self._merge(older, newer, first_file)

    def shed(self) -> None:
        """Drop every dead posting now."""
        first, last, first_file = self._database.rows(
            "SELECT min(segment), max(segment), min(first_file) FROM segments"
        )[0]
        if first and self._database.value("SELECT 1 FROM dead"):
            self._merge(first, last, first_file)

    def _gathered(self) -> int:
        return sum(len(run.postings) for run in self._runs)

    def _merge(self, older: int, newer: int, first_file: int) -> None:
        database = self._database
        dead = set(database.column("DELETE FROM dead WHERE file >= ? RETURNING file", first_file))
        self._runs = [Run.of(self._live_lists(segment, dead)) for segment in range(older, newer + 1)]
        self._first_file = first_file
        database.run("DELETE FROM postings WHERE segment_and_term >= ?", older << _TERM_BITS)
        database.run("DELETE FROM segments WHERE segment >= ?", older)
        self._flush()

    def _live_lists(self, segment: int, dead: set[int]) -> "Iterator[tuple[int, array[int], array[int]]]":
        sql, base = "SELECT * FROM postings WHERE segment_and_term BETWEEN ? AND ?", segment << _TERM_BITS
        for term, *stored in self._database.stream(sql, base, base | _LAST_TERM):
            files, blocks = (_live(_expanded(each), dead) for each in stored)
            if files or blocks:
                yield term & _LAST_TERM, files, blocks

    def _flush(self) -> None:
        if size := self._gathered():
            sql = "INSERT INTO segments VALUES (NULL, ?, ?) RETURNING segment"
            base = self._database.value(sql, size, self._first_file) << _TERM_BITS
            self._database.run_many("INSERT INTO postings VALUES (?, ?, ?)", _rows(base, self._runs))
        self._runs, self._first_file = [], 0


def _rows(base: int, runs: list[Run]) -> Iterator[Lists]:
    """Those of a segment: each term once, in order, with all that some runs have of it."""
    for term, lists in groupby(merge(*(run.lists() for run in runs), key=_TERM), _TERM):
        files = blocks = b""
        for _, more_files, more_blocks in lists:
            files += more_files
            blocks += more_blocks
        yield base | term, _stored(files), _stored(blocks)


def _stored(packed: bytes) -> bytes:
    """Neighbours share their high bytes, so a list shrinks to a third once it is laid out by place in the number."""
    if len(packed) <= _WORTH_COMPRESSING:
        return _PLAIN + packed.rstrip(b"\0")
    return _COMPRESSED + zlib.compress(b"".join([packed[place::_WIDTH] for place in range(_WIDTH)]), 1)


def _expanded(stored: bytes) -> bytes | bytearray:
    if stored.startswith(_PLAIN):
        return stored[1:] + bytes((1 - len(stored)) % _WIDTH)
    by_place = zlib.decompress(stored[1:])
    packed, count = bytearray(len(by_place)), len(by_place) // _WIDTH
    for place in range(_WIDTH):
        packed[place::_WIDTH] = by_place[place * count : (place + 1) * count]
    return packed


def _live(packed: bytes | bytearray, dead: set[int]) -> "array[int]":
    postings = array("Q", packed)
    if len(dead) * _SEARCH_COST > len(postings):
        return array("Q", [each for each in postings if each >> _FILE_SHIFT not in dead]) if dead else postings
    for file in dead:
        del postings[bisect_left(postings, file << _FILE_SHIFT) : bisect_left(postings, (file + 1) << _FILE_SHIFT)]
    return postings
