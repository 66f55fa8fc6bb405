"""The search index: for each term, packed lists of the blocks and files that hold it.

A posting is one 64-bit number: a slot (see `store.rows`) above an 8-bit impact. Each catch-up adds a segment and
rewrites no old list, so an edit costs its own size. The postings of replaced files are filtered out on reading,
which keeps every count exact, and dropped when segments of like size merge.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable

from kenning.store.database import Database, key

IMPACT_BITS = 8
POSITION_BITS = 20
_FILE_SHIFT = IMPACT_BITS + POSITION_BITS
_TERM_BITS = 48
_LAST_TERM = (1 << _TERM_BITS) - 1
_SEGMENT_BYTES = 48_000_000
"""How much is gathered in memory before it is written. Segments of this size merge only to shed dead postings."""

SCHEMA = """
CREATE TABLE postings (segment_and_term INTEGER PRIMARY KEY, list BLOB NOT NULL);
CREATE TABLE segments (segment INTEGER PRIMARY KEY, bytes INTEGER NOT NULL, first_file INTEGER NOT NULL);
CREATE TABLE dead (file INTEGER PRIMARY KEY);
"""


def term_key(term: str) -> int:
    """Terms are stored only as hashes, so the index holds no vocabulary of text that has left the scope."""
    return key(term) & _LAST_TERM


class Postings:
    """Reads the lists."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._segments = database.column("SELECT segment FROM segments ORDER BY segment")
        self._dead = set(database.column("SELECT file FROM dead"))

    def of(self, term: str) -> "array[int]":
        """The live postings of a term."""
        wanted, sql = term_key(term), "SELECT list FROM postings WHERE segment_and_term = ?"
        lists = (self._database.value(sql, segment << _TERM_BITS | wanted) for segment in self._segments)
        return _live(b"".join(filter(None, lists)), self._dead)

    def files_with(self, terms: Iterable[str]) -> set[int]:
        """The numbers of the files that have postings for all of some terms."""
        found: set[int] | None = None
        for term in terms:
            numbers = {posting >> _FILE_SHIFT for posting in self.of(term)}
            if not (found := numbers if found is None else found & numbers):
                break
        return found or set()


class PostingsWriter:
    """Gathers the postings of one catch-up, whose files must come in rising order of number."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lists: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._bytes = 0
        self._first_file = 0

    def add(self, first_file: int, lists: Iterable[tuple[int, bytes]]) -> None:
        """Add lists by term key."""
        self._first_file = self._first_file or first_file
        for term, postings in lists:
            self._lists[term] += postings
            self._bytes += len(postings)
        if self._bytes > _SEGMENT_BYTES:
            self._flush()

    def finish(self, live_files: int) -> None:
        """Write what is left, and merge so that there are few segments and few dead postings."""
        self._flush()
        mostly_dead = self._database.value("SELECT count(*) FROM dead") > max(live_files, 64)
        while len(last := self._database.rows("SELECT * FROM segments ORDER BY segment DESC LIMIT 2")) == 2:
            (newer, added, _), (older, size, first_file) = last
            if not mostly_dead and (size > 2 * added or size > _SEGMENT_BYTES):
                break
            self._merge(older, newer, first_file)

    def _merge(self, older: int, newer: int, first_file: int) -> None:
        database = self._database
        dead = set(database.column("DELETE FROM dead WHERE file >= ? RETURNING file", first_file))
        span = older << _TERM_BITS, newer << _TERM_BITS | _LAST_TERM
        rows = database.stream("SELECT * FROM postings WHERE segment_and_term BETWEEN ? AND ?", *span)
        for term, postings in rows:
            if live := _live(postings, dead):
                self._lists[term & _LAST_TERM] += live
                self._bytes += len(live) * live.itemsize
        database.run("DELETE FROM postings WHERE segment_and_term BETWEEN ? AND ?", *span)
        database.run("DELETE FROM segments WHERE segment >= ?", older)
        self._first_file = first_file
        self._flush()

    def _flush(self) -> None:
        if self._lists:
            sql = "INSERT INTO segments VALUES (NULL, ?, ?) RETURNING segment"
            base = self._database.value(sql, self._bytes, self._first_file) << _TERM_BITS
            rows = ((base | term, self._lists[term]) for term in sorted(self._lists))
            self._database.run_many("INSERT INTO postings VALUES (?, ?)", rows)
        self._lists.clear()
        self._bytes = self._first_file = 0


def _live(packed: bytes, dead: set[int]) -> "array[int]":
    postings = array("Q", packed)
    return array("Q", [each for each in postings if each >> _FILE_SHIFT not in dead]) if dead else postings
