"""Waits for the work tree to change. It only says when to look: what changed is the catch-up's to find."""

import os
import sys
import threading
from collections.abc import Callable, Collection, Generator, Iterator
from itertools import count

import watchfiles

from kenning.model.ids import name_of
from kenning.worktree.location import Location

_QUIET_MS = 50
"""A burst of writes has ended after so long without one."""
_LONGEST_BURST_MS = 1000
_TICK_MS = 250
_TICKS_A_POLL = 20
"""Events get lost, and an empty folder is not watched, so every so many quiet ticks count as a change."""
_BLIND_POLL_SECONDS = 2
_GIT = f"{os.sep}.git{os.sep}"
"""In the paths of an inner repository's own files."""


def wakeups(
    location: Location, watched: Collection[str], stop: threading.Event, complain: Callable[[str], None]
) -> Generator[None, None, None]:
    """Yield after each burst of changes in the root or some folders, until `stop`. If that fails, poll."""
    while not stop.is_set():
        try:
            yield from _notified(location, watched, stop)
        except FileNotFoundError:  # A folder has just gone, which is a change.
            if not stop.wait(_TICK_MS / 1000):
                yield
        except (OSError, RuntimeError) as error:
            complain(f"cannot watch files, so looking every {_BLIND_POLL_SECONDS} seconds: {error}")
            if not stop.wait(_BLIND_POLL_SECONDS):
                yield


def _notified(location: Location, watched: Collection[str], stop: threading.Event) -> Iterator[None]:
    # On Linux a recursive watch walks every ignored folder, spends a kernel watch on each, and follows links out.
    recursive = sys.platform != "linux"
    inside = (os.path.join(location.root, name_of(folder)) for folder in sorted(watched) if not recursive)
    own = tuple(os.path.join(folder, "") for folder in (location.store, os.path.join(location.top, ".git")))
    bursts = watchfiles.watch(
        location.root,
        *filter(os.path.isdir, inside),
        watch_filter=lambda _, path: (
            not os.path.join(path, "").startswith(own) and _GIT not in path[len(location.root) :]
        ),
        debounce=_LONGEST_BURST_MS,
        step=_QUIET_MS,
        stop_event=stop,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        recursive=recursive,
        ignore_permission_denied=True,
    )
    # The first tick counts too, since it covers whatever was written while the watch was being set up.
    for tick, changes in zip(count(), bursts):
        if changes or tick % _TICKS_A_POLL == 0:
            yield
        if not recursive and any(kind is watchfiles.Change.added and os.path.isdir(path) for kind, path in changes):
            return  # It may be one of the folders, made anew, and a watch does not outlive its folder.
