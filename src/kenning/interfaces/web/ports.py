"""Which port a workspace's view listens on, so that its address outlasts a restart."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kenning.workspace.serving import private_file, write_private

_USUAL = 7411
_OWN, _TRIED = range(7500, 7999), 20
"""A workspace's other ports lie here, below those that systems hand out."""


class Ports:
    """A workspace takes the usual port until it once finds that taken, and from then on one of its own."""

    def __init__(self, root: str) -> None:
        self._file = Path(private_file(root, ".port"))
        self._kept = _USUAL
        with suppress(OSError, ValueError):
            self._kept = int(self._file.read_text())

    def __iter__(self) -> Iterator[int]:
        """Those to try, best first. The last is any that is free."""
        first = zlib.crc32(self._file.stem.encode())
        yield from (self._kept, *(_OWN[(first + step) % len(_OWN)] for step in range(_TRIED)), 0)

    def keep(self, port: int) -> None:
        """Remember the port that was free. A second view of the workspace does not move the first."""
        if self._kept == _USUAL and port in _OWN:
            with suppress(OSError):  # It is still the first to be tried after the usual one.
                write_private(str(self._file), str(port).encode())
