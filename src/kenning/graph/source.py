"""Where snapshots come from."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NoReturn, TypeVar

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, KenningError, KenningWarning
from kenning.store.database import Damaged, remove
from kenning.store.journal import Attribution
from kenning.sync.catch_up import Store, usable
from kenning.sync.location import Location, in_private_cache
from kenning.sync.progress import Progress

T = TypeVar("T")

View = Callable[[Snapshot], Snapshot]
"""Turns a snapshot into one of another state."""


class Source:
    """Gives snapshots of one workspace. It keeps nothing open between them, so threads can share it."""

    def __init__(self, location: Location, progress: Progress, views: Sequence[View] = ()) -> None:
        self.location = location
        self.home = location
        """Where the store belongs. After damage to its journal, `location` has a private cache instead."""
        self._progress = progress
        self._views = views

    @contextmanager
    def now(self) -> Iterator[Snapshot]:
        """The present, after catching up with the work tree."""
        with closing(self._despite_damage(self._open)) as store:
            yield Snapshot(store, store.index.database, store.journal.content)

    @contextmanager
    def viewed(self) -> Iterator[Snapshot]:
        """The state that reads see: the present, through each of the views."""
        with self.now() as snapshot:
            for view in self._views:
                snapshot = view(snapshot)
            yield snapshot

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        """Run an operation that changes nothing. Damage that it meets is worked around, and it is run again."""

        def attempt() -> T:
            with self.viewed() as snapshot:
                return operation(snapshot)

        return self._despite_damage(attempt)

    def write(self, operation: Callable[[Snapshot], T], writer: str | None = None, reason: str | None = None) -> T:
        """Run an operation that changes the work tree or the journal, once, on the present.

        The files that it announces to the journal are recorded at once, with this writer and reason.
        """
        with self.present().now() as snapshot:
            journal = snapshot.store.journal
            journal.attribution = Attribution(writer, reason)
            result = operation(snapshot)
            is_awaited = journal.awaits(self.location.tree)
        if is_awaited:
            with suppress(KenningError):  # The write is done. The next command records it, or reports why it cannot.
                self._open().close()
        return result

    def present(self) -> "Source":
        """This source, for an operation that has no meaning in any other state."""
        if self._views:
            raise BadRequest("this command works on the present, so it cannot be given a past state or a draft")
        return self

    def without_views(self) -> "Source":
        """The same workspace, as it is now."""
        return Source(self.home, self._progress)

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        """Run an operation whose results are too many to hold. The snapshot stays open until the last."""
        with self.viewed() as snapshot:
            yield from operation(snapshot)

    def _open(self) -> Store:
        store = Store(usable(self.location))
        if store.location.journal != self.home.journal:
            store.journal.stands_in_for = self.home.journal
        try:
            if os.path.exists(store.location.landing):
                from kenning.sync.landing import recover

                recover(store)
            store.catch_up(self._progress)
        except BaseException:
            store.close()
            raise
        return store

    def _despite_damage(self, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except Damaged as damage:
            if damage.path != self.home.journal:
                remove(damage.path)  # An index, or a private cache's journal: neither is the only copy of anything.
            else:
                self.location = in_private_cache(self.location)
                kept = f"it is kept as it is, and reads use {self.location.store}"
                warnings.warn(f"{damage}; {kept}; `kenning journal dump` saves what is left of it", KenningWarning, 2)
            return attempt()


class Pinned(Source):
    """Gives one snapshot to every read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.location = self.home = snapshot.store.location
        self._snapshot = snapshot

    @contextmanager
    def viewed(self) -> Iterator[Snapshot]:
        yield self._snapshot

    def now(self) -> NoReturn:
        raise BadRequest("a batch only reads; run this command by itself")

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        return operation(self._snapshot)

    def present(self) -> NoReturn:
        self.now()

    def without_views(self) -> NoReturn:
        self.now()
