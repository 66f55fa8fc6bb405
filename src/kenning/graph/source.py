"""Where snapshots come from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, NoReturn, TypeVar

from kenning.model.errors import BadRequest, KenningError, StoreError
from kenning.store.database import Damaged
from kenning.sync.catch_up import Store
from kenning.sync.location import Location
from kenning.sync.opening import SETBACKS, Opening
from kenning.sync.progress import Progress

if TYPE_CHECKING:
    from kenning.graph.snapshot import Snapshot

T = TypeVar("T")

View = Callable[["Snapshot"], "Snapshot"]
"""Turns a snapshot into one of another state."""


class Source:
    """Gives snapshots of one workspace. It keeps nothing open between them, so threads can share it."""

    def __init__(self, location: Location, progress: Progress, views: Sequence[View] = ()) -> None:
        self.location = location
        self._progress = progress
        self._views = views

    @contextmanager
    def now(self) -> Iterator[Snapshot]:
        """The present, after catching up with the work tree, for what cannot simply be run again."""
        opening = Opening(self.location, self._progress)
        store = opening.open()
        try:
            with closing(store):
                yield _present(store)
        except Damaged as damage:
            opening.mend(damage)
            raise StoreError(f"{damage}; that file is now out of use, so run this again") from damage

    @contextmanager
    def viewed(self) -> Iterator[Snapshot]:
        """The state that reads see: the present, through each of the views."""
        with self.now() as snapshot:
            yield self._seen(snapshot)

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        """Run an operation that changes nothing. Damage that it meets is worked around, and it is run again."""

        def once(snapshot: Snapshot) -> Iterator[T]:
            result = operation(snapshot)
            if damage := snapshot.store.index.database.damage:  # As in a batch, where it is only one request's error.
                raise damage
            yield result

        (result,) = self.stream(once)
        return result

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        """`read`, for results that are too many to hold. After damage, it goes on from the last that it gave."""
        opening, given = Opening(self.location, self._progress), 0
        while True:
            store = opening.open()
            try:
                with closing(store):
                    for result in islice(operation(self._seen(_present(store))), given, None):
                        given += 1
                        yield result
                return
            except SETBACKS as error:
                opening.mend(error)

    def write(self, operation: Callable[[Snapshot], T], writer: str | None = None, reason: str | None = None) -> T:
        """Run an operation that changes the work tree or the journal, once, on the present.

        The files that it announces to the journal are recorded at once, with this writer and reason.
        """
        from kenning.store.journal import Attribution

        with self.present().now() as snapshot:
            journal = snapshot.store.journal
            journal.attribution = Attribution(writer, reason)
            result = operation(snapshot)
            is_awaited = journal.awaits(snapshot.store.location.tree)
        if is_awaited:
            with suppress(KenningError):  # The write is done. The next command records it, or reports why it cannot.
                Opening(self.location, self._progress).open().close()
        return result

    def present(self) -> Source:
        """This source, for an operation that has no meaning in any other state."""
        if self._views:
            raise BadRequest("this command works on the present, so it cannot be given a past state or a draft")
        return self

    def without_views(self) -> Source:
        """The same workspace, as it is now."""
        return Source(self.location, self._progress)

    def _seen(self, snapshot: Snapshot) -> Snapshot:
        for view in self._views:
            snapshot = view(snapshot)
        return snapshot


def _present(store: Store) -> Snapshot:
    from kenning.graph.snapshot import Snapshot

    return Snapshot(store, store.index.database, store.journal.content)


class Pinned(Source):
    """Gives one snapshot to every read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.location = snapshot.store.location
        self._snapshot = snapshot

    @contextmanager
    def viewed(self) -> Iterator[Snapshot]:
        yield self._snapshot

    def now(self) -> NoReturn:
        raise BadRequest("a batch only reads; run this command by itself")

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        return operation(self._snapshot)

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        return operation(self._snapshot)

    def present(self) -> NoReturn:
        self.now()

    def without_views(self) -> NoReturn:
        self.now()
