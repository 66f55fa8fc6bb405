"""Who may read the store. It holds the text of private files, so no one may who could not read those."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

OWNER_ONLY = 0o600
_STORE_ENTRIES = ("drafts", "index", "journal.db", "landing-")
_FOR_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def close_to_others(store: str, is_own_folder: bool, is_shared: bool) -> None:
    """Take away what a store allows beyond its owner, or its group. A folder that the user named keeps its own mode."""
    barred = stat.S_IRWXO if is_shared else _FOR_OTHERS
    for path in (store, *_entries(store)) if is_own_folder else _entries(store):
        with suppress(OSError):
            mode = os.lstat(path).st_mode
            if mode & barred and not stat.S_ISLNK(mode):
                os.chmod(path, stat.S_IMODE(mode) & ~barred)


def open_to_group(store: str) -> None:
    """Let the group use what this user has made in a store, as git does in a shared repository."""
    tops = list(_entries(store))
    inner = [path for top in tops for path in _inside(top)]
    locks = [path for folder in inner for path in _inside(folder) if path.endswith(".lock")]
    for path in (store, *tops, *inner, *locks):
        with suppress(OSError):
            mode = os.lstat(path).st_mode
            wanted = stat.S_IRWXG | stat.S_ISGID if stat.S_ISDIR(mode) else stat.S_IRGRP | stat.S_IWGRP
            if mode & wanted != wanted and not stat.S_ISLNK(mode):
                os.chmod(path, stat.S_IMODE(mode) | wanted)


def is_private(root: str, name: str) -> bool:
    """Whether only its owner can read a file of the work tree, by its own mode or a folder's."""
    with suppress(OSError):
        while name:
            if not os.lstat(os.path.join(root, name)).st_mode & (stat.S_IRGRP | stat.S_IROTH):
                return True
            name = os.path.dirname(name)
    return False


def unusual_mode(root: str, name: str) -> int | None:
    """A file's permissions, if it is executable or not for all to read."""
    with suppress(OSError):
        mode = os.lstat(os.path.join(root, name)).st_mode & 0o777
        if mode & stat.S_IXUSR or not mode & stat.S_IROTH:
            return mode
    return None


def closed_folder_mode(root: str, name: str) -> int | None:
    """The permissions that all the folders above a file of the work tree have, if they keep others out."""
    mode = 0o777
    with suppress(OSError):
        while name := os.path.dirname(name):
            mode &= os.lstat(os.path.join(root, name)).st_mode
    return None if mode & stat.S_IROTH else mode


def _entries(store: str) -> Iterator[str]:
    return (path for path in _inside(store) if os.path.basename(path).startswith(_STORE_ENTRIES))


def _inside(folder: str) -> list[str]:
    with suppress(OSError):
        return [] if os.path.islink(folder) else [os.path.join(folder, name) for name in os.listdir(folder)]
    return []
