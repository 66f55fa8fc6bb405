"""One SQLite file that many processes share. SQLite's own locks are the only ones, so none outlives its process."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import apsw

from kenning.model.errors import StoreError

_RETRY_SECONDS = 0.01
_WAL_BYTES = 4_000_000
_FAILURES = (apsw.Error, UnicodeDecodeError)
"""The second comes from a text that damage has made into something else than UTF-8."""


class Damaged(StoreError):
    """A file of the store is not what Kenning wrote."""

    code = "store-damaged"

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} is damaged: {reason}")
        self.path = path


def key(text: str) -> int:
    """A 64-bit name for `text`. Tables join on these, since they take a seventh of the space of ids."""
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest(), signed=True)


def remove(path: str) -> None:
    """Delete a database and its side files."""
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


class Database:
    """A connection whose failures are Kenning's errors, and which waits for a lock for as long as it is held."""

    def __init__(self, path: str) -> None:
        self.path = path
        with self._translating():
            self._connection = apsw.Connection(path)
        self._connection.set_busy_handler(_wait)
        self.run(f"PRAGMA trusted_schema = OFF; PRAGMA journal_size_limit = {_WAL_BYTES}")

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

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run SQL once for each row."""
        with self._translating():
            self._connection.executemany(sql, rows).fetchall()

    def use_write_ahead_log(self) -> None:
        """Let readers go on while another process writes."""
        with self._translating():
            while True:
                # SQLite does not wait for this one lock, so two first runs can collide here.
                with suppress(apsw.BusyError):
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                _wait(0)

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
        with self._translating(), self._connection.backup("main", other._connection, "main") as backup:
            backup.step()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            raise self._translated(error) from error

    def _translated(self, error: Exception) -> StoreError:
        is_corrupt = isinstance(error, apsw.CorruptError | apsw.NotADBError | UnicodeDecodeError)
        if is_corrupt or str(error).startswith("no such "):
            return Damaged(self.path, str(error))
        # When it is a side file that cannot grow, SQLite reports only that input or output failed.
        is_stuck = isinstance(error, apsw.IOError | apsw.CantOpenError)
        if isinstance(error, apsw.FullError) or (is_stuck and _is_full(os.path.dirname(self.path))):
            return StoreError(
                f"the disk that holds {self.path} is full; nothing was lost, so free some space and retry"
            )
        return StoreError(f"cannot use {self.path}: {error}; KENNING_DIR can name another folder for the store")


def _is_full(folder: str) -> bool:
    from shutil import disk_usage

    return os.path.isdir(folder) and disk_usage(folder).free < _WAL_BYTES


def _wait(attempts: int) -> bool:
    time.sleep(_RETRY_SECONDS)
    return True
