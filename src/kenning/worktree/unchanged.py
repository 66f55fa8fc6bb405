"""Reads a file that has not changed since it was indexed, several times faster than the journal can unpack it."""

import os

from kenning.worktree.reading import stamp

_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_unchanged(path: str, expected: int) -> bytes | None:
    """A file's content, if it has the expected stamp both before and after it is read. Nothing else is read."""
    try:
        descriptor = os.open(path, _FLAGS)
    except OSError:
        return None
    try:
        status = os.fstat(descriptor)
        if stamp(status) != expected:
            return None
        content = os.read(descriptor, status.st_size)
        is_whole = len(content) == status.st_size and stamp(os.fstat(descriptor)) == expected
        return content if is_whole else None
    except OSError:
        return None
    finally:
        os.close(descriptor)
