"""Pipes that let a child go on while its parent is busy."""

import sys
from contextlib import suppress
from typing import IO

_BYTES = 1 << 20


def widen(pipe: IO[bytes] | None) -> None:
    """Give a pipe room for a large output. Only Linux can, and only within the user's allowance."""
    if pipe and sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _BYTES)
