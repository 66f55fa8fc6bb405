"""Fills a private cache from a store that can be read and not written, as in an agent's sandbox."""

import os
from contextlib import closing, suppress

from kenning.model.errors import StoreError
from kenning.store.database import locked
from kenning.store.index.index import Index
from kenning.store.journal.file import beyond_files, inspected, open_journal, opened_to_read
from kenning.worktree.location import Location


def fill_cache(cache: Location, home: Location) -> None:
    """Copy a store into a cache, unless that has all but its files, with which a cache catches up by itself.

    If the store cannot be read, the cache stays as it is.
    """
    with suppress(StoreError, OSError), closing(open_journal(cache.journal)) as copy:

        def is_behind() -> bool:
            with inspected(home.journal) as journal:
                return beyond_files(journal) != beyond_files(copy)

        if is_behind():
            with locked(os.path.join(cache.store, "index", "filling.lock")):
                if is_behind():
                    _copy_index(cache, home)  # First, so that the journal is the later of the two.
                    with inspected(home.journal) as journal:
                        copy.copy_from(journal)


def _copy_index(cache: Location, home: Location) -> None:
    """An index knows its journal by the file's inode too, so the copy is told that of the journal's copy."""
    source = home.index if os.path.exists(home.index) else home._replace(tree="main").index
    with suppress(StoreError), opened_to_read(source) as original, closing(Index(cache.index)) as index:
        index.database.copy_from(original)
        if (state := index.state()).journal:
            old, new = (f" {os.stat(each.journal).st_ino} " for each in (home, cache))
            index.set_state(state._replace(journal=state.journal.replace(old, new, 1)))
