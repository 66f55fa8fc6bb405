"""`watch`: a thread that keeps the index warm, and the events that it has to tell."""

import atexit
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Self

from kenning.features.events.changes import Degraded, Dropped, Event, Observer
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.errors import BadRequest, KenningError
from kenning.model.progress import Progress
from kenning.worktree.location import Location
from kenning.worktree.monitor import monitored
from kenning.worktree.watch import wakeups

_CLOSING_SECONDS = 2
"""How long `close` waits for the thread, which may itself be waiting for another process's lock."""


class _Closed(Exception):
    """Cancels a catch-up that nobody is waiting for any more."""


class Watch:
    """Follows the work tree until it is closed. Iterating over it gives its events, and waits for each.

    At most `buffer` events are kept for the subscriber. Beyond that the oldest give way to one `Dropped`.
    """

    def __init__(self, location: Location, progress: Progress, buffer: int) -> None:
        if buffer < 1:
            raise BadRequest(f"the buffer must hold at least 1 event, not {buffer}")
        self.dropped = 0
        """How many events have been dropped in all."""
        self._announced = 0
        self._events: deque[Event] = deque(maxlen=buffer)
        self._arrival = threading.Condition()
        self._stop = threading.Event()
        self._failure: Exception | None = None
        self._follower = _Follower(location, progress, self._stop, self._publish)
        self._thread = threading.Thread(target=self._run, name="kenning-watch", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # The interpreter must not shut down under a thread that is in native code.

    def next(self, timeout: float | None = None) -> Event | None:
        """The next event, or `None` after `timeout` seconds or once the watch is closed and drained."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._events or self._stop.is_set(), timeout)
            if missed := self.dropped - self._announced:
                self._announced = self.dropped
                return Dropped(missed)
            if self._failure and not self._events:
                raise self._failure
            return self._events.popleft() if self._events else None

    def close(self) -> None:
        """Stop following. A catch-up that is under way is cancelled."""
        self._end()
        self._thread.join(_CLOSING_SECONDS)
        atexit.unregister(self.close)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.next, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        try:
            self._follower.follow()
        except Exception as failure:
            self._failure = failure
        finally:
            self._end()

    def _end(self) -> None:
        with self._arrival:
            self._stop.set()
            self._arrival.notify_all()

    def _publish(self, events: Iterable[Event]) -> None:
        with self._arrival:
            for event in events:
                if len(self._events) == self._events.maxlen:
                    self.dropped += 1
                self._events.append(event)
            self._arrival.notify_all()


def changes_in(
    location: Location, folders: Callable[[], set[str]], stop: threading.Event, complain: Callable[[str], None]
) -> Generator[None, None, None]:
    """Yields whenever the work tree may have changed. It starts afresh when other `folders` need watching."""
    while not stop.is_set():
        watched = folders()
        with closing(wakeups(location, watched, stop, complain)) as changes:
            for _ in changes:
                yield
                if folders() != watched:
                    break


class _Follower:
    """Catches up after each burst of changes, and publishes what it finds."""

    def __init__(
        self, location: Location, progress: Progress, stop: threading.Event, publish: Callable[[list[Event]], None]
    ) -> None:
        self._location, self._progress, self._stop, self._publish = location, progress, stop, publish
        self._source = Source(location, self._report)
        self._observer = Observer()
        self._complaints: set[str] = set()

    def follow(self) -> None:
        with suppress(_Closed), monitored(self._location):
            self._look()
            with closing(changes_in(self._location, self._folders, self._stop, self._complain)) as changes:
                for _ in changes:
                    self._look()

    def _look(self) -> None:
        try:
            self._publish(self._source.read(self._events))
        except KenningError as error:
            self._complain(str(error))

    def _folders(self) -> set[str]:
        return self._observer.folders

    def _events(self, snapshot: Snapshot) -> list[Event]:
        if (store := snapshot.location.store) != self._location.store:
            self._complain(f"cannot use {self._location.store}, so using a private cache in {store}")
        if events := self._observer.events(snapshot):
            self._complaints.clear()
        return events

    def _complain(self, reason: str) -> None:
        """Say a thing once, and again only after the work tree has changed."""
        if reason not in self._complaints:
            self._complaints.add(reason)
            self._publish([Degraded(reason)])

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise _Closed
        self._progress(stage, done, total)
