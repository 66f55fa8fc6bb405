"""Reads the rows in a SQLite file's pages without SQLite, which gives up all that lies below a damaged page.

The layout is that of sqlite.org/fileformat.html. A row may be garbled or out of date, so its reader must check it.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from kenning.store.journal.file import PAGE_BYTES

_TABLE_LEAF = b"\x0d"
_MOST_LOCAL, _LEAST_LOCAL = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
"""How much of a row its own page holds, before the rest goes to a chain of overflow pages."""
_LOG_HEADER, _FRAME_HEADER = 32, struct.Struct(">II8s8x")
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_MOST_HEADER_BYTES = 64


def rows_in(path: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """The row id and the values of every row of any table, with what the log has committed."""
    with ExitStack() as files:
        pages = _Pages()
        for add, file in ((pages.add_file, path), (pages.add_log, path + "-wal")):
            with suppress(FileNotFoundError):
                add(files.enter_context(open(file, "rb")))
        yield from pages.rows()


class _Pages:
    def __init__(self) -> None:
        self._places: dict[int, tuple[BinaryIO, int]] = {}
        self._chained: set[int] = set()

    def add_file(self, file: BinaryIO) -> None:
        offsets = range(0, file.seek(0, os.SEEK_END), PAGE_BYTES)
        self._places |= {number: (file, offset) for number, offset in enumerate(offsets, 1)}

    def add_log(self, log: BinaryIO) -> None:
        """Frames with another salt are left from an earlier round, and those after the last commit never counted."""
        salt, pending = log.read(_LOG_HEADER)[16:24], {}
        while header := log.read(_FRAME_HEADER.size):
            if len(header) < _FRAME_HEADER.size:
                break
            number, is_commit, its_salt = _FRAME_HEADER.unpack(header)
            if its_salt != salt:
                break
            pending[number] = log, log.tell()
            log.seek(PAGE_BYTES, os.SEEK_CUR)
            if is_commit:
                self._places |= pending
                pending = {}

    def rows(self) -> Iterator[tuple[int, tuple[Any, ...]]]:
        for page in map(self._page, sorted(self._places)):
            count = int.from_bytes(page[3:5]) if page.startswith(_TABLE_LEAF) else 0
            for at in range(8, min(8 + 2 * count, len(page)), 2):
                with suppress(LookupError, ValueError, struct.error):
                    yield self._row(page, int.from_bytes(page[at : at + 2]))

    def _page(self, number: int) -> bytes:
        file, offset = self._places[number]
        try:
            file.seek(offset)
            return file.read(PAGE_BYTES)
        except OSError:  # A bad sector.
            return b""

    def _row(self, page: bytes, at: int) -> tuple[int, tuple[Any, ...]]:
        size, at = _varint(page, at)
        row_id, at = _varint(page, at)
        if size <= _MOST_LOCAL:
            return row_id, _values(page[at : at + size])
        local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_BYTES - 4)
        stop = at + (local if local <= _MOST_LOCAL else _LEAST_LOCAL)
        payload, number = bytearray(page[at:stop]), int.from_bytes(page[stop : stop + 4])
        while len(payload) < size and number not in self._chained:
            self._chained.add(number)
            overflow = self._page(number)
            payload += overflow[4:]
            number = int.from_bytes(overflow[:4])
        return row_id, _values(bytes(payload[:size]))


def _values(payload: bytes) -> tuple[Any, ...]:
    begin, at = _varint(payload, 0)
    values, header_stop = [], min(begin, _MOST_HEADER_BYTES)
    while at < header_stop:
        kind, at = _varint(payload, at)
        size = (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else _INTEGER_BYTES.get(kind, 0)
        values.append(_value(kind, payload[begin : begin + size]))
        begin += size
    return tuple(values)


def _value(kind: int, data: bytes) -> Any:
    """A value, by its serial type."""
    if kind >= 12:
        return data.decode() if kind % 2 else data
    if kind == 7:
        return struct.unpack(">d", data)[0]
    return int.from_bytes(data, signed=True) if kind in _INTEGER_BYTES else {0: None, 8: 0, 9: 1}[kind]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number and its end. No number of a journal needs the ninth byte that the format allows."""
    number = 0
    for stop, byte in enumerate(data[at : at + 8], at + 1):
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            return number, stop
    raise ValueError("the number does not end")
