"""Finds a store that works: the workspace's own, with its index rebuilt if need be, or else a private cache."""

import os
import zlib
from contextlib import closing, suppress

from kenning.model.progress import Progress
from kenning.store.database import Damaged, Unusable, remove
from kenning.store.index.index import Index
from kenning.sync.store import Store, damage_advice, damage_mark, in_cache, usable
from kenning.sync.upkeep import keep_small
from kenning.worktree.location import Location

SIGNS_OF_DAMAGE = (Damaged, Unusable, zlib.error, LookupError, ValueError, TypeError, AssertionError)
"""The last five are what comes of a garbled value that no checksum caught, if the store proves to have one."""


class StoreOpener:
    """One operation's attempts at a store."""

    def __init__(self, home: Location, progress: Progress) -> None:
        self._home, self._progress = home, progress
        self._location = usable(home)
        self._given_up: set[str] = set()

    def open(self) -> Store:
        """A store that has caught up with the work tree."""
        while True:
            try:
                return self._caught_up()
            except SIGNS_OF_DAMAGE as error:
                self.mend(error)

    def mend(self, error: Exception) -> None:
        """Make way for another attempt, once the store is closed. Raises `error` if there is no more to try."""
        location = self._location
        if isinstance(error, Unusable):
            if location != self._home:
                raise error
            self._location = in_cache(location, str(error))
            return
        culprit = _culprit(location, error)
        if culprit is None or culprit in self._given_up:
            raise error
        self._given_up.add(culprit)
        if culprit == self._home.journal:
            with suppress(OSError), open(damage_mark(location), "x"):
                pass
            self._location = in_cache(location, damage_advice(location))
        else:
            remove(culprit)  # An index, or a private cache's journal: neither is the only copy of anything.

    def _caught_up(self) -> Store:
        store = Store(self._location)
        if self._location != self._home:
            store.journal.stands_in_for = self._home.journal
        try:
            if os.path.exists(store.location.pending_commit):
                from kenning.sync.commit import exclusively

                with exclusively(store):  # This waits for a commit that is under way, and settles one that was killed.
                    pass
            store.catch_up(self._progress)
            keep_small(store)
        except BaseException:
            store.close()
            raise
        return store


def _culprit(location: Location, error: Exception) -> str | None:
    """The file to blame. A garbled index can make a sound journal seem to lack a text, so the journal is checked."""
    from kenning.store.journal.upkeep.verify import faults

    if isinstance(error, Damaged) and error.path != location.journal:
        return location.index
    if any(faults(location.journal)):
        return location.journal
    with suppress(Damaged), closing(Index(location.index)) as index:
        index.state()
        if not isinstance(error, Damaged) and index.database.is_intact():
            return None
    return location.index
