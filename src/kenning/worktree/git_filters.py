"""Tells, without running a filter, whether a file of the work tree is the one that git stores in a filter's form."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from kenning.model.ids import blob_id, file_id, name_of, version_of
from kenning.model.scope import Omission
from kenning.text.decoding import text_of
from kenning.worktree.location import Location
from kenning.worktree.reading import read_file

_POINTER = b"version https://git-lfs.github.com/spec/"
_ENTRY = r"\d+ (\w+) 0\t([^\0]*)\0.*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)"


class IndexEntry(NamedTuple):
    """A file as git's index last saw it."""

    name: str
    blob: str
    seconds: int
    nanoseconds: int
    size: int


def read_index(listing: str) -> dict[str, IndexEntry]:
    """The entries in the output of `ls-files -zs --debug`, by path."""
    entries = (IndexEntry(name, blob, *map(int, numbers)) for blob, name, *numbers in re.findall(_ENTRY, listing))
    return {file_id(entry.name): entry for entry in entries}


def is_pointer(blob: bytes) -> bool:
    """Whether a blob stands for a file of Git LFS."""
    return blob.startswith(_POINTER)


def record_sightings(location: Location, paths: Iterable[str]) -> None:
    """Write down what some files hold now. Git's index knows a file by its time, which a `touch` then changes."""
    with suppress(OSError), open(location.sightings, "a") as sightings:
        for path in paths:
            before = _time_and_size(location.root, name_of(path))
            content, _ = read_file(location.root, name_of(path), 2**62)
            if isinstance(content, bytes) and before == _time_and_size(location.root, name_of(path)):
                sightings.write(_sighting(path, before, content) + "\n")


def checked_out(location: Location, path: str, blob: bytes, entry: IndexEntry | None) -> bytes | Omission:
    """The work tree's content if `blob` is known to stand for it, and else `blob` if the filter left it readable."""
    content, _ = read_file(location.root, entry.name if entry else name_of(path), 2**62)
    if isinstance(content, Omission):
        return Omission.FILTERED
    if content == blob or (is_pointer(blob) and f"oid sha256:{version_of(content)}".encode() in blob):
        return content
    if entry and entry.blob in (blob_id(blob), blob_id(blob, "sha256")) and _is_as_added(location, entry, content):
        return content
    return blob if _is_readable(blob, content) else Omission.FILTERED


def _is_readable(blob: bytes, content: bytes) -> bool:
    """A formatter or a stripper leaves most lines as they are, and a cipher none."""
    stored, real = ({*filter(None, map(str.strip, text_of(each).splitlines()))} for each in (blob, content))
    return not is_pointer(blob) and 2 * len(stored & real) > len(stored)


def _is_as_added(location: Location, entry: IndexEntry, content: bytes) -> bool:
    added = (entry.seconds, entry.nanoseconds, entry.size)
    if _time_and_size(location.root, entry.name) == added:
        return True
    sightings, _ = read_file(location.store, location.sightings, 2**62)
    return isinstance(sightings, bytes) and _sighting(file_id(entry.name), added, content).encode() in sightings


def _time_and_size(root: str, name: str) -> tuple[int, ...]:
    with suppress(OSError):
        status = os.lstat(os.path.join(root, name))
        return (*divmod(status.st_mtime_ns, 10**9), status.st_size % 2**32)
    return ()


def _sighting(path: str, time_and_size: tuple[int, ...], content: bytes) -> str:
    return version_of(repr((path, time_and_size)).encode() + content)
