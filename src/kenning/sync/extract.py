"""Turns a batch of files into all that the store keeps of them. This is the work that runs on every core."""

import gc
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kenning.model.ids import blob_id, version_of
from kenning.model.scope import PATH_ONLY, Omission
from kenning.parse.facts import Parsed
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge import RECORDS, place_of
from kenning.parse.stored import parse_stored
from kenning.store.index.layout import FileRows, file_rows
from kenning.store.index.postings import Lists
from kenning.store.index.rows import MAX_BLOCKS, File
from kenning.store.journal.pieces import Packed, pack
from kenning.sync.postings import Inverter
from kenning.text.words import Vocabulary
from kenning.worktree.privacy import closed_folder_mode, is_private, unusual_mode
from kenning.worktree.reading import read_file


class Job(NamedTuple):
    """One path that may have changed."""

    file: File
    """Its new number and its path, with its omission if the scope leaves it out."""
    source: str | bytes
    """Its name on disk, or its content."""
    known_version: str | None = None
    details: dict[str, Any] | None = None


@dataclass
class Extracted:
    """The results of a batch."""

    unchanged: list[File] = field(default_factory=list)
    """The files whose content is what the index has, with their new stamps."""
    changed: list[FileRows] = field(default_factory=list)
    contents: list[Packed] = field(default_factory=list)
    postings: list[Lists] = field(default_factory=list)


@dataclass
class Extractor:
    """Reads, parses, splits and compresses one batch after another."""

    root: str
    max_file_bytes: int
    is_shared: bool

    def __call__(self, jobs: list[Job]) -> Extracted:
        result, inverter = Extracted(), Inverter(self._vocabulary)
        for job in jobs:
            file, content = _load(job, self.root, self.max_file_bytes)
            if self.is_shared and isinstance(job.source, str) and is_private(self.root, job.source):
                file, content = File(file.number, file.path, omission=file.omission or Omission.PRIVATE), b""
            if file.version and file.version == job.known_version:
                result.unchanged.append(file)
            else:
                _add(result, inverter, file, content, job.details)
                gc.collect(0)  # A walk leaves cycles, which cost least while they are in the processor's cache.
        result.postings = inverter.lists()
        return result

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary()


def _add(result: Extracted, inverter: Inverter, file: File, content: bytes, details: dict[str, Any] | None) -> None:
    file, text, parsed = _parse(file, content) if details is None else _parse_stored(file, content, details)
    result.changed.append(file_rows(file, parsed))
    if file.version:
        result.contents.append(pack(content))
    if parsed and place_of(file.path) not in RECORDS:
        inverter.add(file.number, parsed.blocks, text)


def _load(job: Job, root: str, limit: int) -> tuple[File, bytes]:
    file, content = job.file, job.source
    if file.omission:
        return file, b""
    if isinstance(content, str):
        found, stamp = read_file(root, content, limit)
        if isinstance(found, Omission):
            return File(file.number, file.path, stamp, omission=found), b""
        file = File(file.number, file.path, stamp, version_of(found), blob_id(found))
        return file._replace(mode=unusual_mode(root, content), folder_mode=closed_folder_mode(root, content)), found
    if len(content) > limit and job.details is None:
        return file._replace(omission=Omission.OVERSIZED), b""
    return file._replace(version=version_of(content), git_blob=blob_id(content)), content


def _parse_stored(file: File, content: bytes, details: dict[str, Any]) -> tuple[File, str, Parsed]:
    text = content.decode()
    return file._replace(encoding="utf-8"), text, parse_stored(file.path, text, details)


def _parse(file: File, content: bytes) -> tuple[File, str, Parsed | None]:
    read = ParsedFile.admitted(file.path, file.omission or content, len(content))
    if read.decoded and len(read.blocks) < MAX_BLOCKS:
        return file._replace(problem=read.parsed.problem, encoding=read.decoded.encoding), read.text, read.parsed
    omission = read.omission or Omission.OVERSIZED
    parsed = ParsedFile(file.path, omission=omission).parsed if omission in PATH_ONLY else None
    return file._replace(version=None, omission=omission), "", parsed
