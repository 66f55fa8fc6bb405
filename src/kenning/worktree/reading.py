"""Stamps and reads one file of the work tree, whatever it turns out to be."""

import os
import stat
import sys
import time
from contextlib import suppress

from kenning.model.errors import BadWorkspace
from kenning.model.scope import CONFIG, KNOWLEDGE, Omission

MAX_RULES_BYTES = 1_000_000
"""For `config.toml` and each `.gitignore`. That is some 30,000 patterns."""

_TICK_NS, _COARSE_TICK_NS = 25_000_000, 2_000_000_000
_JUNCTION = 0xA0000003
"""The tag of Windows' other kind of link, which Python reports as a folder."""


def stamp(status: os.stat_result) -> int:
    """A number that any write changes. It has the change time, which no tool can set back."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)) or 1


def trusted_stamp(status: os.stat_result) -> int:
    """The stamp, or 0 while the file system's clock could still give a later write the same times."""
    changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns  # There, ctime is of creation.
    tick = _TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return stamp(status) if abs(time.time_ns() - changed) > tick else 0


def read_file(root: str, name: str, limit: int) -> tuple[bytes | Omission, int]:
    """A file's content, or why it is left unread, and its trusted stamp. No link is followed and no pipe opened."""
    path = os.path.normpath(os.path.join(root, name))
    try:
        status = os.lstat(path)
    except OSError:
        return Omission.UNREADABLE, 0
    stamped = trusted_stamp(status)
    if _has_link(root, os.path.dirname(path)):
        return Omission.LINK, 0  # Its own stamp would not show that the folder has been put back.
    if _is_link(status):
        return Omission.LINK, stamped
    if stat.S_ISDIR(status.st_mode):
        return why_unentered(path), stamped
    if not stat.S_ISREG(status.st_mode):
        return Omission.SPECIAL, stamped
    if status.st_size > limit:
        return Omission.OVERSIZED, stamped
    try:
        with open(path, "rb", opener=_open_plainly) as file:
            # It may have been replaced since, by a pipe or a larger file. Its stamp has then changed too.
            now = os.fstat(file.fileno())
            return file.read() if stat.S_ISREG(now.st_mode) and now.st_size <= limit else Omission.UNREADABLE, stamped
    except OSError:
        return Omission.UNREADABLE, stamped


def read_config(root: str) -> bytes:
    """The bytes of `config.toml`, which holds even where git ignores it."""
    try:
        names = [name for name in os.listdir(os.path.join(root, KNOWLEDGE)) if KNOWLEDGE + name.lower() == CONFIG]
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise BadWorkspace(f"{CONFIG} says what may be read, and its folder cannot be: {error.strerror}") from error
    if not names:
        return b""
    if KNOWLEDGE + max(names) != CONFIG:  # Some file systems would find it and some not.
        raise BadWorkspace(f"{KNOWLEDGE}{max(names)} has capitals in its name; rename it to {CONFIG}")
    content, _ = read_file(root, CONFIG, MAX_RULES_BYTES)
    if isinstance(content, Omission):
        wanted = f"make it a plain file of at most {MAX_RULES_BYTES} bytes"
        raise BadWorkspace(f"{CONFIG} says what may be read, and it cannot be read itself ({content}); {wanted}")
    return content


def read_rules(root: str, name: str) -> bytes:
    """The bytes of a `.gitignore`, a `.gitattributes` or their like. As in git, one that is a link says nothing."""
    content, _ = read_file(root, name, MAX_RULES_BYTES)
    if content is Omission.OVERSIZED:
        raise BadWorkspace(f"{name} says what is not to be read, and has over {MAX_RULES_BYTES} bytes; shorten it")
    return content if isinstance(content, bytes) else b""


def is_link(path: str) -> bool:
    """Whether a path is a symbolic link, or a junction."""
    try:
        return _is_link(os.lstat(path))
    except OSError:
        return False


def why_unentered(folder: str) -> Omission:
    """A scan lists a folder if it is a submodule, if it cannot go in, or if git still tracks a file of that name."""
    with suppress(OSError):
        names = os.listdir(folder)
        return Omission.NESTED if ".git" in names or not names else Omission.SPECIAL
    return Omission.UNREADABLE


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def _has_link(root: str, folder: str) -> bool:
    """Whether a folder of the workspace is reached through a link. The root has none, so checking stops there."""
    while len(folder) > len(root):
        if is_link(folder):
            return True
        folder = os.path.dirname(folder)
    return False


def _open_plainly(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
