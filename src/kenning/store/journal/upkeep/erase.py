"""Takes texts and packets out of a journal, and their bytes out of the store's files."""

from collections.abc import Collection

from kenning.store.journal.file import unlisted
from kenning.store.journal.journal import Erasure, Journal


def erase(journal: Journal, versions: Collection[str], digests: Collection[str], how: Erasure) -> None:
    """Leave a tombstone for each, and drop the pieces that no other text shares."""
    database = journal.database
    database.run("PRAGMA secure_delete = ON")
    with database.writing():
        database.run_many("DELETE FROM texts WHERE version = ?", zip(versions))
        database.run_many("DELETE FROM packets WHERE digest = ?", zip(digests))
        names = (*versions, *(f"packet:{digest}" for digest in digests))
        database.run_many("INSERT OR REPLACE INTO erased VALUES (?, ?)", ((name, how) for name in names))
        if not versions:
            return
        used = {number for (listed,) in database.stream("SELECT pieces FROM texts") for number in unlisted(listed)}
        unused = set(database.column("SELECT number FROM pieces")) - used
        database.run_many("DELETE FROM pieces WHERE number = ?", zip(sorted(unused)))
