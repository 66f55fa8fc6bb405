"""The index of one work tree: opening and emptying it, and the little that a read needs to know whether it is fresh."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from kenning.model.errors import StoreError
from kenning.store.database import Database, remove
from kenning.store.index.schema import SCHEMA

_MAPPED_BYTES = 48_000_000


class State(NamedTuple):
    """What an index was made from."""

    build: str = ""
    """A hash of the code that derives the index."""
    journal: str = ""
    """The journal's mark at `cut`."""
    cut: int = 0
    stored: int = 0
    """Stands for the journal's documents and captures."""
    policy: str = ""
    """A hash of all that decides the scope."""
    generation: int = 0
    """Rises with every update."""


class Index:
    """An open index."""

    def __init__(self, path: str) -> None:
        self.database = Database(path)
        try:
            self.database.use_page_checksums()
            # It can be derived again, so a commit need not wait for the disk.
            self.database.run("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -48000; PRAGMA temp_store = MEMORY")
            if not self.database.value("PRAGMA page_count"):
                self.database.run("PRAGMA auto_vacuum = FULL")
            self.database.use_write_ahead_log()
        except StoreError:
            self.close()  # Windows deletes no file that is open.
            raise

    def close(self) -> None:
        """Let go of the file."""
        self.database.close()

    def state(self) -> State:
        """What it was made from. An index that is new, or has another layout, was made from nothing."""
        if self.database.value("SELECT sql FROM sqlite_schema WHERE name = 'state'") != SCHEMA.split(";")[0].strip():
            return State()
        return State(*self.database.rows("SELECT * FROM state")[0])

    def set_state(self, state: State) -> None:
        """Say what it has now been made from."""
        self.database.run(
            "UPDATE state SET (build, journal, cut, stored, policy, generation) = (?, ?, ?, ?, ?, ?)", *state
        )

    def set_repositories(self, folders: Iterable[str]) -> None:
        """Say, while it is empty, which folders are repositories."""
        self.database.run_many("INSERT INTO repositories VALUES (?)", [(folder,) for folder in folders])

    def reset(self) -> None:
        """Empty it, whatever its layout was."""
        sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage"
        self.database.run("PRAGMA secure_delete = ON")  # It may hold what a later scope leaves out.
        for name in self.database.column(sql):  # A virtual table is first, and takes its own tables with it.
            self.database.run('DROP TABLE IF EXISTS "{}"'.format(name.replace('"', '""')))
        self.database.run("PRAGMA secure_delete = OFF")
        self.database.run(SCHEMA)


def empty_index() -> Database:
    """An index of no files, in memory."""
    database = Database(":memory:")
    database.run(SCHEMA)
    return database


def copy_index(source: str, target: str, build: str) -> bool:
    """Make `target` a copy of the index `source`, if `build` built that. It appears whole, and replaces nothing."""
    partial = f"{target}.{os.urandom(4).hex()}"
    try:
        with closing(Index(source)) as index, closing(Database(partial)) as copy:
            index.database.begin_reading()
            if index.state().build != build:
                return False
            copy.copy_from(index.database)
        os.link(partial, target)
        return True
    finally:
        remove(partial)


def copy_for_linking(source: Database, path: str) -> None:
    """Write the tables that the linker reads, as `source` sees them in its open transaction, to a new file."""
    with closing(Database(path)) as copy:
        copy.run("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8000")
        with copy.writing():
            for table in ("files", "blocks", "facts", "exports", "repositories"):
                create, *indexes = source.column(
                    "SELECT sql FROM sqlite_schema WHERE tbl_name = ? ORDER BY type DESC", table
                )
                copy.run(create)
                marks = ", ".join("?" * len(source.rows(f"PRAGMA table_info({table})")))
                copy.run_many(f"INSERT INTO {table} VALUES ({marks})", source.stream(f"SELECT * FROM {table}"))
                copy.run(";".join(indexes))


def open_copy_for_linking(path: str) -> Database:
    """Every worker maps the same pages, which also spares a system call for each of its many small reads."""
    copy = Database(path, immutable=True)
    copy.run(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
    return copy
