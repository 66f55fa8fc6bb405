"""Spares a long-lived process its scans: it keeps the last one, and restamps the files that have been touched since."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from kenning.model.ids import all_folders, folders
from kenning.model.scope import CONFIG
from kenning.worktree.location import Location
from kenning.worktree.reading import stamp
from kenning.worktree.scan import Scan, scan

if TYPE_CHECKING:
    from kenning.worktree.notifications import Notifications

_TRUSTED_SECONDS = 60
"""Linux tells nothing of a write through a memory map, or through a hard link that was made outside the tree."""
_RULES = ("/.gitignore", "/.gitmodules", "/.git", f"/{CONFIG}")
_GIT_LISTS = ("index",)
_GIT_RULES = ("config", "info/exclude")

_open: list["Monitor"] = []


class Monitor:
    """Gives what `scan` would, and scans whenever it is in doubt. Threads can share it."""

    def __init__(self, location: Location, may_watch: bool) -> None:
        self.location = location
        self._lock = threading.Lock()
        self._notifications: Notifications | None = None
        self._is_able = may_watch and sys.platform == "linux"
        self._found: Scan | None = None
        self._expiry = 0.0
        self._rules: list[int] = []
        self._lists: list[int] = []
        self._known: tuple[Hashable, dict[str, int]] = (None, {})

    def close(self) -> None:
        """Stop watching. It then scans every time."""
        with self._lock:
            self._is_able = False
            self._unwatch()

    def scan(self, location: Location, known: Callable[[], dict[str, int]]) -> Scan:
        """The work tree as it is now. Nobody may change the result."""
        with self._lock:
            found = self._restamped()
            if found is None:
                self._found = None  # The scan may fail, and the events that asked for it have been read.
                found = self._scanned(location, known)
            self._found = found
            return found

    def remembered(self, state: Hashable, stamps: Callable[[], dict[str, int]]) -> dict[str, int]:
        """An index's stamps, which are read again only when it is in another state."""
        known = self._known
        if known[0] != state:
            known = self._known = state, stamps()
        return known[1]

    def _restamped(self) -> Scan | None:
        """The last scan brought up to date, unless other files may be listed by now."""
        notifications, found = self._notifications, self._found
        if not notifications or not found:
            return None
        from kenning.worktree.notifications import has_other_names

        touches, root = notifications.touches(), os.path.join(self.location.root, "")
        arrived = {name for name, is_arrival in touches if is_arrival}
        is_reshaped = any(not name or f"/{name}".endswith(_RULES) for name, _ in touches)
        if (
            is_reshaped
            or self._rules != self._stamps_of_rules()
            or any(has_other_names(root + name) for name in arrived)
        ):
            self._unwatch()
            return None
        if time.monotonic() > self._expiry or self._lists != self._stamps_in_git(_GIT_LISTS):
            return None
        paths, changed = {name: path for path, name in found.spellings.items()}, {}
        for name in {*(name for name, _ in touches), *notifications.hard_linked}:
            path, stamped = paths.get(name, name), _file_stamp(root + name)
            is_listed = path in found.stamps
            if not stamped if is_listed else stamped and name in arrived:
                return None
            if is_listed and stamped != found.stamps[path]:
                changed[path] = stamped
        return found._replace(stamps=found.stamps | changed) if changed else found

    def _scanned(self, location: Location, known: Callable[[], dict[str, int]]) -> Scan:
        """Watches are set first, so that whatever the scan misses is an event."""
        if self._is_able and not self._notifications:
            self._watch(all_folders(known()))
        self._lists, self._expiry = self._stamps_in_git(_GIT_LISTS), time.monotonic() + _TRUSTED_SECONDS
        found = scan(location, _later(known))
        if self._notifications and not self._notifications.covers(all_folders(found.stamps)):
            self._unwatch()  # An ignored folder has a tracked file, and is watched once the index knows of it.
        return found

    def _watch(self, listed: set[str]) -> None:
        from kenning.worktree.notifications import Notifications

        try:
            self._notifications = Notifications(self.location, listed)
        except OSError:  # The disk is not local, or the user has no more watches to spend.
            self._is_able = False
        self._rules = self._stamps_of_rules()

    def _unwatch(self) -> None:
        if self._notifications:
            self._notifications.close()
        self._notifications = None

    def _stamps_of_rules(self) -> list[int]:
        """Of what decides which folders are listed, and may lie in none that is watched."""
        location = self.location
        above = (os.path.join(location.top, folder, ".gitignore") for folder in ("", *folders(location.prefix + ".")))
        with suppress(OSError):  # The root's inode is there for when a folder above it is moved.
            files = map(_file_stamp, (os.path.join(location.root, CONFIG), *above))
            return [os.stat(location.root).st_ino, *files, *self._stamps_in_git(_GIT_RULES)]
        return []

    def _stamps_in_git(self, names: Iterable[str]) -> list[int]:
        git_dirs = self._notifications.git_dirs if self._notifications else ()
        return [_file_stamp(os.path.join(git_dir, name)) for name in names for git_dir in git_dirs]


@contextmanager
def monitored(location: Location) -> Iterator[None]:
    """Meanwhile, every catch-up of this process in that work tree goes through one monitor."""
    monitor = Monitor(location, may_watch=True)
    _open.append(monitor)
    try:
        yield
    finally:
        _open.remove(monitor)
        monitor.close()


def monitor_of(location: Location) -> Monitor:
    """This process's monitor of a work tree, or else one that always scans."""
    same = (each for each in _open if (each.location.root, each.location.git_dir) == (location.root, location.git_dir))
    return next(same, None) or Monitor(location, may_watch=False)


def _later(known: Callable[[], dict[str, int]]) -> Iterator[str]:
    """They are read while git is listing."""
    yield from known()


def _file_stamp(path: str) -> int:
    """0 if no file is there."""
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return 0 if stat.S_ISDIR(status.st_mode) else stamp(status)
