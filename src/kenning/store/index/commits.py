"""Remembers which paths each commit changed, and hashes of its subject's words.

It holds no message and no text, and all work trees share it.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from kenning.model.errors import StoreError
from kenning.store.database import Database, remove

COMMIT_CACHE = "commits.cache"
"""Its file, beside the indexes."""
_SCHEMA = "CREATE TABLE IF NOT EXISTS commits (name TEXT UNIQUE, changes BLOB NOT NULL)"
_KEPT = 20_000
"""The rows that were added last. Ten branches with no commit in common would fit."""


class CommitCache:
    """What git said of each commit. A commit never changes, so no entry expires. A failure is only a miss."""

    def __init__(self, path: str) -> None:
        self._path = path

    def get(self, names: Iterable[str]) -> dict[str, bytes]:
        """Those of some entries that are known."""
        import json

        sql = "SELECT name, changes FROM commits WHERE name IN (SELECT value FROM json_each(?))"
        try:
            with self._opened() as database:
                return dict(database.rows(sql, json.dumps(list(names))))
        except StoreError:
            with suppress(StoreError):
                remove(self._path)
            return {}

    def add(self, found: Mapping[str, bytes]) -> None:
        """Remember more entries."""
        with suppress(StoreError), self._opened() as database, database.writing():
            database.run_many("INSERT OR REPLACE INTO commits VALUES (?, ?)", found.items())
            database.run("DELETE FROM commits WHERE rowid <= (SELECT max(rowid) FROM commits) - ?", _KEPT)

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        with closing(Database(self._path)) as database:
            database.use_page_checksums()
            database.run("PRAGMA synchronous = OFF")
            database.run(_SCHEMA)
            yield database
