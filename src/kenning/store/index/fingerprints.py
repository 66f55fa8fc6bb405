"""Remembers fingerprints, since each costs a parse. It is a file of its own, so that any read may add to it."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from kenning.model.errors import StoreError
from kenning.store.database import Database, key, remove

_SCHEMA = "CREATE TABLE IF NOT EXISTS fingerprints (name INTEGER PRIMARY KEY, source INTEGER, value TEXT)"


class FingerprintCache:
    """One fingerprint for each id, with a `source` that says what it was made from. A failure is only a miss."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._known: dict[int, tuple[int, str]] = {}
        try:
            with self._opened() as database:
                self._known = {row[0]: row[1:] for row in database.rows("SELECT name, source, value FROM fingerprints")}
        except StoreError:
            with suppress(StoreError):
                remove(path)

    def get(self, name: str, source: str) -> str | None:
        """The fingerprint of `name`, if it was made from this source."""
        made_from, found = self._known.get(key(name), (None, None))
        return found if made_from == key(source) else None

    def add(self, found: Mapping[str, tuple[str, str]]) -> None:
        """Remember a source and a fingerprint for each name."""
        rows = {key(name): (key(source), fingerprint) for name, (source, fingerprint) in found.items()}
        self._known |= rows
        with suppress(StoreError), self._opened() as database, database.writing():
            sql = "INSERT OR REPLACE INTO fingerprints VALUES (?, ?, ?)"
            database.run_many(sql, ((name, *rest) for name, rest in rows.items()))

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        with closing(Database(self._path)) as database:
            database.use_page_checksums()
            database.run("PRAGMA synchronous = OFF")
            database.run(_SCHEMA)
            yield database
