"""Cuts content into compressed pieces at places that the content itself picks, so an edit changes only one or two."""

import hashlib
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from kenning.model.ids import version_of

_SMALLEST, _LARGEST = 3000, 16000
_ONE_LINE_IN = 64


class Packed(NamedTuple):
    """A content that is ready for the journal."""

    version: str
    pieces: list[tuple[bytes, bytes]]
    """Each piece's hash and compressed bytes."""


def pack(content: bytes) -> Packed:
    """Cut, hash and compress."""
    pieces = [(hashlib.sha256(piece).digest(), zlib.compress(piece)) for piece in _cut(content)]
    return Packed(version_of(content), pieces)


def _cut(content: bytes) -> Iterator[bytes]:
    begin = 0
    while begin < len(content):
        stop = _boundary(content, begin + _SMALLEST, begin + _LARGEST)
        yield content[begin:stop]
        begin = stop


def _boundary(content: bytes, earliest: int, latest: int) -> int:
    """The end of the first line that its checksum picks. The checksum takes in what is before a short line."""
    at = earliest
    while (at := content.find(b"\n", at, latest) + 1) > 0:
        if zlib.crc32(content[at - 48 : at]) % _ONE_LINE_IN == 0:
            return at
    return latest
