"""Finds a store that works: the workspace's own, with its index rebuilt if need be, or else a private cache."""

import os
import zlib
from contextlib import suppress

from kenning.store.database import Damaged, Unusable, remove
from kenning.sync.catch_up import Store, damage_advice, damage_mark, in_cache, usable
from kenning.sync.location import Location
from kenning.sync.progress import Progress

SETBACKS = (Damaged, Unusable, zlib.error, LookupError, ValueError, TypeError, AssertionError)
"""The last five are what comes of a garbled value that no checksum caught. They are raised if they come again."""


class Opening:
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
            except SETBACKS as error:
                self.mend(error)

    def mend(self, error: Exception) -> None:
        """Make way for another attempt, once the store is closed. Raises `error` if there is no more to try."""
        location = self._location
        if isinstance(error, Unusable):
            if location != self._home:
                raise error
            self._location = in_cache(location, str(error))
            return
        is_index = isinstance(error, Damaged) and error.path != location.journal
        culprit = location.journal if not is_index and _is_damaged(location.journal) else location.index
        if culprit in self._given_up:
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
            if os.path.exists(store.location.landing):
                from kenning.sync.landing import recover

                recover(store)
            store.catch_up(self._progress)
        except BaseException:
            store.close()
            raise
        return store


def _is_damaged(journal: str) -> bool:
    from kenning.store.upkeep.verify import faults

    return any(faults(journal))
