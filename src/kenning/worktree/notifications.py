"""What Linux says has happened in a work tree's folders.

The kernel queues an event before the write that causes it returns. Reading the queue to its end is therefore a barrier,
and a lost event is reported. `watchfiles` gives neither, since its own thread reads the queue and drops the overflow.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from inotify_simple import INotify, flags

from kenning.model.ids import file_id
from kenning.worktree.annexes import included_names
from kenning.worktree.files import is_in
from kenning.worktree.git_folder import common_dir, git_dir_of
from kenning.worktree.location import Location
from kenning.worktree.reading import read_rules
from kenning.worktree.walk import IgnoreRules

_ARRIVAL = flags.CREATE | flags.MOVED_TO
_OF_ENTRIES = _ARRIVAL | flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.DELETE | flags.MOVED_FROM
_OF_FOLDERS = flags.ISDIR | flags.DELETE_SELF | flags.MOVE_SELF | flags.UNMOUNT | flags.Q_OVERFLOW
_WATCH = _OF_ENTRIES | flags.DELETE_SELF | flags.MOVE_SELF | flags.ONLYDIR | flags.DONT_FOLLOW
_LOCAL_SYSTEMS = frozenset(("ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "f2fs", "zfs", "tmpfs", "overlay"))
"""Others, such as NFS and a container's share of its host, can be written without this kernel hearing of it."""


class Touch(NamedTuple):
    """Something has happened to a file."""

    name: str
    """From the root. It is empty if a folder has changed, or if events were lost."""
    is_arrival: bool = False


class Notifications:
    """A watch on each folder in which a file could come to be listed. Raises `OSError` if that cannot be relied on."""

    def __init__(self, location: Location, listed: Collection[str]) -> None:
        """`listed` are the ids of the folders that have listed files, which are watched even if they are ignored."""
        if not _file_systems(location.root) <= _LOCAL_SYSTEMS:
            raise OSError(f"{location.root} is not all on a local disk")
        self._location, self._listed = location, listed
        self._included: list[str] = []
        self._queue = INotify()
        self._folders: dict[int, str] = {}
        self.git_dirs: list[str] = []
        """Those of the repositories that were met. They are not watched."""
        self.hard_linked: list[str] = []
        """The files that can be written under another name, which tells only that name's folder."""
        try:
            self._watch_repository("", location)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        """Stop watching."""
        self._queue.close()

    def covers(self, folders: Collection[str]) -> bool:
        """Whether all of some folders are watched, by their ids."""
        return {*map(file_id, self._folders.values())}.issuperset(folders)

    def touches(self) -> set[Touch]:
        """All that has happened since the last call."""
        return {
            Touch("") if mask & _OF_FOLDERS else Touch(self._folders[watch] + name, bool(mask & _ARRIVAL))
            for watch, mask, _, name in self._queue.read(timeout=0)
        }

    def _watch_repository(self, top: str, location: Location) -> None:
        if location.git_dir:
            self.git_dirs += (location.git_dir, common_dir(location.git_dir))
        rules = IgnoreRules(location, lambda name: read_rules(location.top, name))
        self._included += (f"{top}{name}/" for name in included_names(location.root))
        included = [name for name in self._included if name.startswith(top)]
        taken_back = tuple(name for name in included if rules.ignore(file_id(name[len(top) :]) + "_"))

        def is_wanted(folder: str) -> bool:
            is_included = folder.startswith(taken_back) or any(name.startswith(folder) for name in included)
            return is_included or file_id(folder) in self._listed or not rules.ignore(file_id(folder[len(top) :]))

        pending = [top]
        for folder in pending:
            for inner in self._watch(folder):
                path = os.path.join(self._location.root, inner[:-1])
                if not is_wanted(inner) or path == self._location.store:
                    continue
                if git_dir := git_dir_of(path):
                    self._watch_repository(inner, location._replace(root=path, git_dir=git_dir, prefix=""))
                else:
                    pending.append(inner)

    def _watch(self, folder: str) -> Iterator[str]:
        """Watch a folder and then list it, so that nothing can arrive unseen. It yields the folders inside."""
        path = os.path.join(self._location.root, folder)
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):  # Its parent hears when that changes.
            self._folders[self._queue.add_watch(path, _WATCH)] = folder
            for entry in list(os.scandir(path)):
                if entry.name == ".git":
                    self.git_dirs.append(entry.path)  # It may be a repository that is still being made.
                elif entry.is_dir(follow_symlinks=False):
                    yield f"{folder}{entry.name}/"
                elif has_other_names(entry.path):
                    self.hard_linked.append(folder + entry.name)


def has_other_names(file: str) -> bool:
    """Whether a file is a hard link."""
    try:
        return os.lstat(file).st_nlink > 1
    except OSError:
        return False


def _file_systems(root: str) -> set[str]:
    """The types of the file system that holds a folder, and of those that are mounted in it."""
    with open("/proc/self/mounts", "rb") as table:
        rows = [line.split() for line in table]
    mounts = {os.fsdecode(re.sub(rb"\\(\d{3})", lambda each: bytes([int(each[1], 8)]), row[1])): row[2] for row in rows}
    holder = max((point for point in mounts if is_in(root, point)), key=len, default="")
    return {mounts.get(point, b"").decode() for point in (holder, *(each for each in mounts if is_in(each, root)))}
