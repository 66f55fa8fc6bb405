"""Where snapshots come from."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import KenningWarning
from kenning.store.database import Damaged, remove
from kenning.sync.catch_up import Store, usable
from kenning.sync.location import Location, in_private_cache
from kenning.sync.progress import Progress

T = TypeVar("T")


class Source:
    """Gives snapshots of one workspace. It keeps nothing open between them, so threads can share it."""

    def __init__(self, location: Location, progress: Progress) -> None:
        self.location = location
        self._progress = progress

    @contextmanager
    def now(self) -> Iterator[Snapshot]:
        """The present, after catching up with the work tree."""
        with self._caught_up() as store:
            yield Snapshot(store, store.index.database, store.journal.content)

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        """Run an operation on the present. Damage that it meets is worked around, and it is run again."""
        return self._despite_damage(lambda: self._read(operation))

    def write(self, operation: Callable[[Snapshot], T]) -> T:
        """Run an operation that changes something, once, on the present."""
        with self.now() as snapshot:
            return operation(snapshot)

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        """Run an operation whose results are too many to hold. The snapshot stays open until the last."""
        with self.now() as snapshot:
            yield from operation(snapshot)

    def _read(self, operation: Callable[[Snapshot], T]) -> T:
        with self.now() as snapshot:
            return operation(snapshot)

    def _caught_up(self) -> "closing[Store]":
        return closing(self._despite_damage(self._open))

    def _open(self) -> Store:
        store = Store(usable(self.location))
        try:
            store.catch_up(self._progress)
        except BaseException:
            store.close()
            raise
        return store

    def _despite_damage(self, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except Damaged as damage:
            if damage.path != self.location.journal:
                remove(damage.path)  # An index, or a private cache's journal: neither is the only copy of anything.
            else:
                self.location = in_private_cache(self.location)
                warnings.warn(f"{damage}; it is kept as it is, and reads use {self.location.store}", KenningWarning, 2)
            return attempt()
