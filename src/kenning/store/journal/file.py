"""The journal's file: its tables, its checksums, and how it is made, upgraded and opened. See docs/formats.md."""

import os
import stat
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from kenning.model.errors import StoreError
from kenning.store.database import Damaged, Database, Unusable, remove

PAGE_BYTES = 4096
LARGEST_PIECE = 1 << 20
LARGEST_TEXT = 1 << 29
"""Far above any file or document that is read. Without these two, a few bytes could unpack to fill the memory."""

SCHEMA = (
    "CREATE TABLE journal (identity TEXT NOT NULL) STRICT",
    "CREATE TABLE pieces (number INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL) STRICT",
    "CREATE TABLE texts (version TEXT NOT NULL UNIQUE, pieces BLOB NOT NULL) STRICT",
    "CREATE TABLE cuts (cut INTEGER PRIMARY KEY, time REAL NOT NULL, tree TEXT NOT NULL,"
    " git_commit TEXT, writer TEXT, reason TEXT, checksum INTEGER NOT NULL) STRICT",
    "CREATE TABLE records (kind TEXT NOT NULL, subject TEXT NOT NULL, cut INTEGER NOT NULL,"
    " version TEXT, details TEXT, checksum INTEGER NOT NULL, UNIQUE (kind, subject, cut)) STRICT",
    "CREATE TABLE packets (digest TEXT PRIMARY KEY, time REAL NOT NULL, details TEXT NOT NULL,"
    " checksum INTEGER NOT NULL) STRICT",
    "CREATE TABLE erased (hash TEXT PRIMARY KEY, how TEXT NOT NULL) STRICT",
    "CREATE TABLE announced (tree TEXT NOT NULL, path TEXT NOT NULL,"
    " version TEXT, writer TEXT, reason TEXT, UNIQUE (tree, path)) STRICT",
    "CREATE INDEX cuts_by_tree ON cuts (tree)",
    "CREATE INDEX records_by_cut ON records (cut)",
)
"""The latest format, to the letter: a journal that declares anything else is damaged."""

MIGRATIONS: tuple[str, ...] = ()
"""The SQL that takes format 1 to 2, then 2 to 3, and so on. Each is added with the change to `SCHEMA` that it makes."""

FORMAT = 1 + len(MIGRATIONS)
_LAST_FORMAT = 0xFFFF
"""A higher number is damage to the header, and no newer Kenning."""


def sealed(*fields: object) -> tuple[Any, ...]:
    """A row of `cuts`, `records` or `packets`, with its checksum."""
    spelt = "\x1f".join(["\0" if field is None else str(field) for field in fields])
    return *fields, zlib.crc32(spelt.encode(errors="surrogatepass"))


def is_sealed(row: tuple[Any, ...]) -> bool:
    """Whether a row has its checksum."""
    return bool(sealed(*row[:-1])[-1] == row[-1])


def unsealed(database: Database, sql: str, *values: object) -> Iterator[tuple[Any, ...]]:
    """The rows of a query for all the columns of such a table, each checked and without its checksum."""
    for row in database.rows(sql, *values):
        if not is_sealed(row):
            raise Damaged(database.path, "a row does not have its checksum")
        yield row[:-1]


def listed(numbers: list[int]) -> bytes:
    """A text's list of pieces."""
    return struct.pack(f"<{len(numbers)}I", *numbers)


def unlisted(pieces: bytes) -> list[int]:
    """The numbers in a text's list of pieces."""
    return [number for (number,) in struct.iter_unpack("<I", pieces)]


def unpacked(pieces: Iterable[bytes]) -> bytes | None:
    """The bytes of some compressed pieces, unless they are garbled or too large."""
    plain, size = [], 0
    with suppress(zlib.error, TypeError):
        for piece in pieces:
            unpacking = zlib.decompressobj()
            plain.append(unpacking.decompress(piece, LARGEST_PIECE))
            if not unpacking.eof or (size := size + len(plain[-1])) > LARGEST_TEXT:
                return None
        return b"".join(plain)
    return None


def pieces_of(database: Database, version: str) -> Iterator[bytes]:
    """A text's compressed pieces. Where the journal lacks one, or the whole list, there is an empty one instead."""
    numbers = database.value("SELECT pieces FROM texts WHERE version = ?", version)
    for number in unlisted(numbers) if isinstance(numbers, bytes) and len(numbers) % 4 == 0 else [None]:
        yield database.value("SELECT data FROM pieces WHERE number = ?", number) or b""


def open_journal(path: str) -> Database:
    """The journal at `path`, which is first made, or upgraded, if need be."""
    if not has_journal(path):
        _create(path)
    if not os.path.lexists(path):  # SQLite would delete the log, or play it into a new file.
        raise Damaged(path, "only its log is left")
    database = Database(path)
    try:
        # A write that is acknowledged is on the disk, whatever this SQLite's default is.
        database.run("PRAGMA synchronous = FULL; PRAGMA checkpoint_fullfsync = ON; PRAGMA cell_size_check = ON")
        if _format(database) < FORMAT:
            _migrate(database)
        _check_schema(database)
        if database.is_read_only:
            raise Unusable(path, "it is read-only")
    except StoreError:
        database.close()
        raise
    return database


@contextmanager
def inspected(path: str) -> Iterator[Database]:
    """One state of the journal at `path`, to which nothing can be written."""
    with opened_to_read(path) as database:
        _format(database)
        _check_schema(database)
        yield database


@contextmanager
def opened_to_read(path: str) -> Iterator[Database]:
    """One state of a database, even in a folder that cannot be written."""
    if not os.path.lexists(path):
        raise Damaged(path, "it is gone")
    # To read a file in WAL mode, SQLite makes two more beside it, unless it is told that nothing will change.
    is_frozen = not os.access(os.path.dirname(path), os.W_OK) and not os.path.exists(path + "-wal")
    with closing(Database(path, is_frozen)) as database:
        database.run("PRAGMA query_only = ON; PRAGMA cell_size_check = ON")
        database.begin_reading()
        yield database


def is_misnumbered(path: str) -> bool:
    """Whether a journal claims a later format and has this one's tables, which no later format will."""
    with suppress(StoreError), opened_to_read(path) as database:
        return database.value("PRAGMA user_version") > FORMAT and _has_schema(database)
    return False


def last_seen(path: str, tree: str) -> float | None:
    """When the journal at `path` last recorded anything of a work tree, if it has and can say."""
    with suppress(StoreError), inspected(path) as database:
        seen: float | None = database.value("SELECT max(time) FROM cuts WHERE tree = ?", tree)
        return seen
    return None


def beyond_files(database: Database) -> object:
    """Stands for what a journal has that no work tree can tell: which it is, its other records, and its erasures."""
    others = "SELECT count(*), total(cut) FROM records WHERE kind < 'file' OR kind > 'file'"
    return database.rows(f"SELECT * FROM journal, ({others}), (SELECT count(*) FROM erased)")


def has_journal(path: str) -> bool:
    """Whether there is anything of a journal at `path`. Its log may have outlasted it."""
    with suppress(OSError):
        log = os.lstat(path + "-wal")
        if log.st_size and stat.S_ISREG(log.st_mode):
            return True
    return os.path.lexists(path)


def _create(path: str) -> None:
    """A journal appears whole, so an empty one is known to have lost its content."""
    partial = f"{path}.{os.urandom(4).hex()}"
    try:
        with suppress(OSError):  # SQLite would let all read it, and gives its side files the same mode.
            os.close(os.open(partial, os.O_CREAT | os.O_EXCL, 0o600))
        with closing(Database(partial)) as database:
            database.run(f"PRAGMA page_size = {PAGE_BYTES}")
            with database.writing():
                database.run(";".join(SCHEMA) + f"; PRAGMA user_version = {FORMAT}")
                database.run("INSERT INTO journal VALUES (?)", os.urandom(16).hex())
            database.use_write_ahead_log()
        try:
            os.link(partial, path)
        except OSError:  # Another process was first, or this file system has no hard links.
            if not os.path.lexists(path):
                os.rename(partial, path)
    finally:
        remove(partial)


def _format(database: Database) -> int:
    found: int = database.value("PRAGMA user_version")
    if not 0 < found <= _LAST_FORMAT:
        raise Damaged(database.path, "it is empty, or its header is garbled")
    if found > FORMAT:
        newer = f"it has format {found}, and this Kenning reads up to {FORMAT}"
        advice = " or, if that number is damage, save it with `kenning journal dump`" if _has_schema(database) else ""
        raise Unusable(database.path, f"{newer}, so it stays untouched until you upgrade Kenning{advice}")
    return found


def _migrate(database: Database) -> None:
    with database.writing():
        for migration in MIGRATIONS[_format(database) - 1 :]:  # Another process may have done some meanwhile.
            database.run(migration)
        database.run(f"PRAGMA user_version = {FORMAT}")
        _check_schema(database)


def _check_schema(database: Database) -> None:
    if not _has_schema(database):
        raise Damaged(database.path, "its tables are not a journal's")


def _has_schema(database: Database) -> bool:
    return {*database.column("SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'")} == {*SCHEMA}
