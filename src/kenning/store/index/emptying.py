"""Wipes the indexes of a store, which hold pieces of what the journal was told to forget."""

import os
from contextlib import closing

from kenning.store.database import Damaged, remove
from kenning.store.index.commits import COMMIT_CACHE
from kenning.store.index.index import Index
from kenning.store.index.parses import PARSE_CACHE, ParseCache


def empty_indexes(folder: str) -> None:
    """Wipe every work tree's index. Each is emptied in place, since another process may have it open."""
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith(".db") and not os.path.islink(path):
            _empty(path)
        elif name == PARSE_CACHE:
            ParseCache(path).erase(lambda _: True)
        elif name == COMMIT_CACHE or ".db." in name:  # The latter is a copy that was never finished.
            remove(path)


def _empty(path: str) -> None:
    try:
        with closing(Index(path)) as index:
            with index.database.writing():
                index.reset()
            index.database.compact()
    except Damaged:
        remove(path)
