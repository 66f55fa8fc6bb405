"""One SQLite file that many processes share. SQLite's own locks are the only ones, so none outlives its process.

The file may have come with an untrusted repository, so nothing in it is allowed to run or to lead elsewhere.
"""

import hashlib
import os
import stat
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from typing import Any

import apsw

from kenning.model.errors import BadRequest, KenningError, KenningWarning, StoreError

_RETRY_SECONDS = 0.01
_SILENT_RETRIES = 3000
"""Half a minute, which is longer than a first index of a large repository holds its lock."""
_WAL_BYTES = 4_000_000
_SUFFIXES = ("-wal", "-shm", "-journal", "")
_CHECKSUM_BYTES = 8
_ROLLBACK_MAGIC = bytes.fromhex("d9d505f920a163d7")
_FAILURES = (apsw.Error, UnicodeError)
_DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, apsw.ConstraintError, UnicodeDecodeError)
"""Kenning's statements are fixed, so if one fails, the file is not as Kenning left it."""


class Damaged(StoreError):
    """A file of the store is not what Kenning wrote."""

    code = "store-damaged"

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} is damaged: {reason}")
        self.path = path


class Unusable(StoreError):
    """A file of the store cannot be opened, locked or written, as on some network file systems."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"cannot use {path}: {reason}; KENNING_DIR can name another folder for the store")
        self.path = path


def key(text: str) -> int:
    """A 64-bit name for `text`. Tables join on these, since they take a seventh of the space of ids."""
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest(), signed=True)


def remove(path: str) -> None:
    """Delete a database and its side files."""
    for suffix in _SUFFIXES:
        try:
            os.unlink(path + suffix)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise Unusable(path + suffix, str(error.strerror)) from error


def check_files(path: str) -> None:
    """Refuse a database whose files would make SQLite wait for ever, or touch any other file."""
    for file in (path + suffix for suffix in _SUFFIXES):
        with suppress(OSError):
            if not stat.S_ISREG(os.lstat(file).st_mode):
                raise Unusable(file, "it is not a plain file")
    # A rollback journal that ends so names another file, which SQLite deletes. Kenning never makes one.
    with suppress(OSError), open(path + "-journal", "rb") as rollback:
        rollback.seek(-len(_ROLLBACK_MAGIC), os.SEEK_END)
        if rollback.read() == _ROLLBACK_MAGIC:
            raise Unusable(rollback.name, "it belongs to another program's transaction")


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold a lock that ends with its process. It is an empty database."""
    with closing(Database(path)) as database, database.writing():
        yield


class Database:
    """A connection whose failures are Kenning's errors, and which waits for a lock for as long as it is held.

    `path` is absolute, `:memory:`, or empty for a temporary file. An `immutable` one is read without any lock.
    """

    def __init__(self, path: str, immutable: bool = False) -> None:
        self.path = path
        self.damage: Damaged | None = None
        """The damage that it has met, even if a caller went on."""
        if os.path.isabs(path):
            check_files(path)
        flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE | apsw.SQLITE_OPEN_URI
        with self._translating():
            self._connection = apsw.Connection(_uri(path, immutable), flags, _checksumming_vfs())
        self._connection.set_busy_handler(partial(_wait, path))
        for option in ("TRUSTED_SCHEMA", "ENABLE_TRIGGER", "ENABLE_VIEW"):
            self._connection.config(getattr(apsw, f"SQLITE_DBCONFIG_{option}"), 0)
        # Else a statement with a range or a limit is planned anew for each value, which takes longer than running it.
        self._connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
        self.run(f"PRAGMA journal_size_limit = {_WAL_BYTES}")

    @property
    def is_read_only(self) -> bool:
        """Whether its mode or its header forbids writing."""
        return self._connection.readonly("main")

    def close(self) -> None:
        """Close the connection, and drop any open transaction."""
        self._connection.close(True)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        """Run SQL, and return all its rows."""
        try:
            return self._connection.execute(sql, values or None).fetchall()
        except _FAILURES as error:
            raise self._translated(error) from error

    def run(self, sql: str, *values: Any) -> None:
        """Run SQL for its effect."""
        self.rows(sql, *values)

    def column(self, sql: str, *values: Any) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or `None`."""
        return next(iter(self.column(sql, *values)), None)

    def stream(self, sql: str, *values: Any) -> Iterator[Any]:
        """The rows, one at a time."""
        with self._translating():
            yield from self._connection.execute(sql, values or None)

    def used_bytes(self) -> int:
        """Its size without its free pages."""
        pages, free, size = (self.value(f"PRAGMA {name}") for name in ("page_count", "freelist_count", "page_size"))
        return int((pages - free) * size)

    def compact(self) -> None:
        """Write the file afresh, with no free page and no log. This waits for those who read an older state."""
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run SQL once for each row."""
        with self._translating():
            self._connection.executemany(sql, rows).fetchall()

    def use_page_checksums(self) -> None:
        """If the file is still empty, have each page checked whenever it is read. SQLite alone misses most damage."""
        if _checksumming_vfs():
            self._connection.reserve_bytes("main", _CHECKSUM_BYTES)
        with suppress(OSError):  # SQLite fills a short page with zeros, and does not check it.
            if os.path.getsize(self.path) % self.value("PRAGMA page_size"):
                raise Damaged(self.path, "it ends in the middle of a page")

    def is_intact(self) -> bool:
        """Whether every page has its checksum. A page of zeros has it by chance, so that counts as damage."""
        if self.value("PRAGMA checksum_verification") != "1":
            return False
        with suppress(apsw.Error):
            content, size = self._connection.serialize("main"), self.value("PRAGMA page_size")
            zeros = bytes(size)
            return bool(content) and not any(content.startswith(zeros, at) for at in range(0, len(content), size))
        return False

    def use_write_ahead_log(self) -> None:
        """Let readers go on while another process writes."""
        with self._translating():
            while True:
                # SQLite does not wait for this one lock, so two first runs can collide here.
                with suppress(apsw.BusyError):
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                time.sleep(_RETRY_SECONDS)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the write lock, and commit all or nothing. Inside another `writing`, this joins it."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self.end()

    def begin_reading(self) -> None:
        """From the next read until `end`, see nothing that another process writes."""
        self.run("BEGIN")

    def end(self) -> None:
        """Leave the open transaction, if there is one, without committing."""
        if self._connection.in_transaction:
            self.run("ROLLBACK")

    def copy_from(self, other: "Database") -> None:
        """Replace this database's content by `other`'s."""
        with other._translating(), self._connection.backup("main", other._connection, "main") as backup:
            backup.step()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            raise self._translated(error) from error

    def _translated(self, error: Exception) -> KenningError:
        if isinstance(error, UnicodeEncodeError):
            return BadRequest(f"{error.object[:80]!r} is not valid text; give it in UTF-8")
        fails_checksum = getattr(error, "extendedresult", None) == apsw.SQLITE_IOERR_DATA
        if fails_checksum or isinstance(error, _DAMAGE):
            self.damage = Damaged(self.path, "a page does not have its checksum" if fails_checksum else str(error))
            return self.damage
        # When it is a side file that cannot grow, SQLite reports only that input or output failed.
        is_stuck = isinstance(error, apsw.IOError | apsw.CantOpenError)
        if isinstance(error, apsw.FullError) or (is_stuck and _is_full(os.path.dirname(self.path))):
            return StoreError(
                f"the disk that holds {self.path} is full; nothing was lost, so free some space and retry"
            )
        return Unusable(self.path, str(error))


@cache
def _checksumming_vfs() -> str | None:
    """SQLite's checksum shim, which APSW's wheels carry. It leaves alone a file that has no room for checksums."""
    default = apsw.vfs_names()[0]
    # `apsw.sqlite_extra` would find it too, but importing that takes longer than a read does.
    extension = os.path.join(os.path.dirname(apsw.__file__), "sqlite_extra_binaries", "cksumvfs")
    try:
        with closing(apsw.Connection(":memory:")) as loader:
            loader.enable_load_extension(True)
            loader.load_extension(extension)
    except (apsw.Error, AttributeError, UnicodeError):
        return None
    apsw.set_default_vfs(default)  # Loading makes it the default for whoever else uses APSW in this process.
    return "cksmvfs"


def _uri(path: str, immutable: bool) -> str:
    """Only a URI can spell a name that is not UTF-8."""
    if not immutable and path.isprintable():
        return path
    return "file:" + "".join(f"%{byte:02x}" for byte in os.fsencode(path)) + ("?immutable=1" if immutable else "")


def _is_full(folder: str) -> bool:
    from shutil import disk_usage

    return os.path.isdir(folder) and disk_usage(folder).free < _WAL_BYTES


def _wait(path: str, retries: int) -> bool:
    if retries == _SILENT_RETRIES:
        warnings.warn(f"still waiting for another process, which has locked {path}", KenningWarning, 2)
    time.sleep(_RETRY_SECONDS)
    return True
