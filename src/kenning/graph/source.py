"""Where snapshots come from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, NoReturn, TypeVar

from kenning.model.attribution import Attribution
from kenning.model.errors import BadRequest, KenningError, StoreError
from kenning.model.progress import Progress
from kenning.store.database import Damaged
from kenning.sync.opening import SIGNS_OF_DAMAGE, StoreOpener
from kenning.sync.store import NeedsIndex, Store, usable
from kenning.worktree.location import Location

if TYPE_CHECKING:
    from kenning.graph.snapshot import FormerName, Snapshot

T = TypeVar("T")
View = Callable[["Snapshot"], "Snapshot"]
"""Turns a snapshot into one of another state."""


class Source:
    """Gives snapshots of one workspace. It keeps nothing open between them, so threads can share it."""

    def __init__(
        self, location: Location, progress: Progress, views: Sequence[View] = (), former_name: FormerName | None = None
    ) -> None:
        self.location = location
        self._progress = progress
        self._views = views
        self._former_name = former_name

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        """Run an operation that changes nothing. Damage that it meets is worked around, and it is run again."""

        def once(store: Store) -> Iterator[T]:
            result = operation(self._seen(store))
            if damage := store.index.database.damage:  # As in a batch, where it is only one request's error.
                raise damage
            yield result

        (result,) = self._retried(once)
        return result

    def read_files(self, operation: Callable[[Snapshot], T]) -> T:
        """`read`, for an operation that may need only some files. It then neither builds a first index nor waits."""
        if not self._views:
            with suppress(NeedsIndex, *SIGNS_OF_DAMAGE), closing(Store(usable(self.location))) as store:
                if found := store.unindexed_files():
                    from kenning.graph.unindexed import Unindexed

                    return operation(Unindexed(store, found))
        return self.read(operation)

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        """`read`, for results that are too many to hold. After damage, it goes on from the last that it gave."""
        return self._retried(lambda store: operation(self._seen(store)))

    def write(self, operation: Callable[[Snapshot], T], writer: str | None = None, reason: str | None = None) -> T:
        """Run an operation that changes the work tree or the journal, once, on the present.

        The files that it writes are recorded at once, with this writer and reason.
        """
        with self.present().opened() as store:
            store.attribution = Attribution(writer, reason)
            result = operation(self._present(store))
            is_awaited = store.journal.awaits(store.location.tree)
        if is_awaited:
            with suppress(KenningError):  # The write is done. The next command records it, or reports why it cannot.
                StoreOpener(self.location, self._progress).open().close()
        return result

    def maintain(self, operation: Callable[[Store, Snapshot], T]) -> T:
        """Run an operation on the store as a whole, once."""
        with self.present().opened() as store:
            return operation(store, self._present(store))

    @contextmanager
    def now(self) -> Iterator[Snapshot]:
        """The present, whatever the views, for what cannot simply be run again."""
        with self.opened() as store:
            yield self._present(store)

    def read_now(self, operation: Callable[[Snapshot], T]) -> T:
        """Run a read on the present, whatever the views."""
        with self.now() as present:
            return operation(present)

    @contextmanager
    def as_indexed(self) -> Iterator[Snapshot]:
        """The index as the last catch-up left it, for an editor that has news of what changed since."""
        with closing(Store(usable(self.location))) as store:
            store.index.database.begin_reading()
            yield self._present(store)

    @contextmanager
    def opened(self) -> Iterator[Store]:
        """The store, after catching up with the work tree."""
        opener = StoreOpener(self.location, self._progress)
        store = opener.open()
        try:
            with closing(store):
                yield store
        except Damaged as damage:
            opener.mend(damage)
            raise StoreError(f"{damage}; that file is now out of use, so run this again") from damage

    def present(self) -> Source:
        """This source, for an operation that has no meaning in any other state."""
        if self._views:
            raise BadRequest("this command works on the present, so it cannot be given a past state or a draft")
        return self

    def without_views(self) -> Source:
        """The same workspace, as it is now."""
        return Source(self.location, self._progress, (), self._former_name)

    def _retried(self, operation: Callable[[Store], Iterator[T]]) -> Iterator[T]:
        opener, given = StoreOpener(self.location, self._progress), 0
        while True:
            store = opener.open()
            try:
                with closing(store):
                    for result in islice(operation(store), given, None):
                        given += 1
                        yield result
                return
            except SIGNS_OF_DAMAGE as error:
                opener.mend(error)

    def _present(self, store: Store) -> Snapshot:
        from kenning.graph.snapshot import Snapshot

        return Snapshot(store, self._former_name)

    def _seen(self, store: Store) -> Snapshot:
        snapshot = self._present(store)
        for view in self._views:
            snapshot = view(snapshot)
        return snapshot


class Pinned(Source):
    """Gives one snapshot to every read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.location = snapshot.location
        self._snapshot = snapshot

    def read(self, operation: Callable[[Snapshot], T]) -> T:
        return operation(self._snapshot)

    read_files = read

    def stream(self, operation: Callable[[Snapshot], Iterator[T]]) -> Iterator[T]:
        return operation(self._snapshot)

    def read_now(self, operation: Callable[[Snapshot], T]) -> T:
        return operation(self._snapshot.present())

    def opened(self) -> NoReturn:
        raise BadRequest("a batch only reads; run this command by itself")

    def present(self) -> NoReturn:
        self.opened()

    def without_views(self) -> NoReturn:
        self.opened()
