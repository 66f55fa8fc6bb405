"""Tells, without running a filter, whether a file of the work tree is the one that git stores in a filter's form."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from kenning.model.ids import blob_id, file_id, name_of, version_of
from kenning.model.scope import Omission
from kenning.text.decoding import text_of
from kenning.worktree.reading import read_file

_POINTER = b"version https://git-lfs.github.com/spec/"
_ENTRY = r"\d+ (\w+) 0\t([^\0]*)\0.*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)"


class Indexed(NamedTuple):
    """A file as git's index last saw it."""

    name: str
    blob: str
    seconds: int
    nanoseconds: int
    size: int


def read_index(listing: str) -> dict[str, Indexed]:
    """The entries in the output of `ls-files -zs --debug`, by path."""
    entries = (Indexed(name, blob, *map(int, numbers)) for blob, name, *numbers in re.findall(_ENTRY, listing))
    return {file_id(entry.name): entry for entry in entries}


def is_pointer(blob: bytes) -> bool:
    """Whether a blob stands for a file of Git LFS."""
    return blob.startswith(_POINTER)


def checked_out(root: str, path: str, blob: bytes, index: Mapping[str, Indexed], limit: int | None) -> bytes | Omission:
    """The work tree's content if `blob` is known to stand for it, and else `blob` if the filter left it readable."""
    entry = index.get(path)
    name = entry.name if entry else name_of(path)
    content, _ = read_file(root, name, 2**62)
    if isinstance(content, Omission):
        return Omission.FILTERED
    is_same = (
        content == blob
        or (is_pointer(blob) and f"oid sha256:{version_of(content)}".encode() in blob)
        or (entry is not None and _is_untouched(root, entry) and entry.blob in (blob_id(blob), blob_id(blob, "sha256")))
    )
    if is_same:
        return content[: limit and limit + 1]
    return blob if _is_readable(blob, content) else Omission.FILTERED


def _is_readable(blob: bytes, content: bytes) -> bool:
    """A formatter or a stripper leaves most lines as they are, and a cipher none."""
    stored, real = ({*filter(None, map(str.strip, text_of(each).splitlines()))} for each in (blob, content))
    return not is_pointer(blob) and 2 * len(stored & real) > len(stored)


def _is_untouched(root: str, entry: Indexed) -> bool:
    status = os.lstat(os.path.join(root, entry.name))
    return (*divmod(status.st_mtime_ns, 10**9), status.st_size % 2**32) == entry[2:]
