"""Takes texts and packets out of a journal, and their bytes out of the store's files."""

import os
from collections.abc import Collection
from contextlib import closing

from kenning.store.database import Damaged, Database, remove
from kenning.store.index import Index
from kenning.store.journal import Journal
from kenning.store.journal_file import unlisted


def erase(journal: Journal, versions: Collection[str], digests: Collection[str], how: str) -> None:
    """Leave a tombstone for each, and drop the pieces that no other text shares."""
    database = journal.database
    database.run("PRAGMA secure_delete = ON")
    with database.writing():
        database.run_many("DELETE FROM texts WHERE version = ?", zip(versions))
        database.run_many("DELETE FROM packets WHERE digest = ?", zip(digests))
        names = (*versions, *(f"packet:{digest}" for digest in digests))
        database.run_many("INSERT OR REPLACE INTO erased VALUES (?, ?)", ((name, how) for name in names))
        used = {number for (listed,) in database.stream("SELECT pieces FROM texts") for number in unlisted(listed)}
        unused = set(database.column("SELECT number FROM pieces")) - used
        database.run_many("DELETE FROM pieces WHERE number = ?", zip(sorted(unused)))


def compact(database: Database) -> None:
    """Write a database afresh, with no free page and no log. This waits for those who read an older state."""
    database.run("VACUUM")
    database.run("PRAGMA wal_checkpoint(TRUNCATE)")


def empty_indexes(folder: str) -> None:
    """Wipe every work tree's index. Each is emptied in place, since another process may have it open."""
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith(".db") and not os.path.islink(path):
            _empty(path)
        elif ".db." in name:  # A copy that was never finished.
            remove(path)


def _empty(path: str) -> None:
    try:
        with closing(Index(path)) as index:
            with index.database.writing():
                index.reset()
            compact(index.database)
    except Damaged:
        remove(path)
