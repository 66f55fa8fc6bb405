"""Turns a batch of files into all that the store keeps of them. This is the work that runs on every core."""

import gc
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kenning.link.questions import LINK_TARGET
from kenning.model.blocks import Block
from kenning.model.scope import Omission
from kenning.parse.knowledge import is_record
from kenning.parse.languages import searchable
from kenning.store.index.layout import FileRows, blocks_from, file_rows
from kenning.store.index.parses import KeptParse, ParseCache
from kenning.store.index.postings import Run
from kenning.store.index.rows import File
from kenning.store.journal.pieces import Packed, pack
from kenning.sync.loading import Job, Loader, admit
from kenning.sync.postings import Inverter
from kenning.text.decoding import text_of
from kenning.text.words import Vocabulary
from kenning.worktree.symbolic_links import link_target


@dataclass(eq=False, repr=False)
class Extracted:
    """The results of a batch."""

    unchanged: list[File] = field(default_factory=list)
    """The files whose content is what the index has, with their new stamps."""
    changed: list[FileRows] = field(default_factory=list)
    contents: list[Packed] = field(default_factory=list)
    postings: Run = field(default=Run.of(()))
    parses: list[KeptParse] = field(default_factory=list)
    """Those for the cache."""
    parsed: int = 0


@dataclass(eq=False, repr=False)
class Extractor:
    """Reads, parses, splits and compresses one batch after another."""

    loader: Loader
    cache: ParseCache
    is_first: bool
    """Whether this is a first index. Its parses go to the cache only when they leave it, which most never do."""

    def __call__(self, jobs: list[Job]) -> Extracted:
        result, inverter = Extracted(), Inverter(self._vocabulary)
        with self.cache.reading() as cached:
            for job in jobs:
                file, content = self.loader.load(job)
                if file.version and file.identity == job.known:
                    result.unchanged.append(file)
                    if job.lacks_text:
                        result.contents.append(pack(content))
                    continue
                if job.details is not None:
                    rows, blocks, text = _stored(result, file, content, job.details)
                elif file.omission is Omission.LINK and isinstance(job.source, str):
                    rows, blocks, text = _link(file, link_target(self.loader.root, job.source)), [], ""
                elif kept := cached(file):
                    rows, blocks, text = kept, blocks_from(kept), text_of(content, kept.file.encoding)
                else:
                    rows, blocks, text = self._parsed(result, file, content)
                result.changed.append(rows)
                if rows.file.version:
                    result.contents.append(pack(content))
                if blocks and not is_record(file.path):
                    inverter.add(file.number, blocks, searchable(rows.file, text))
                if len(jobs) > 1:  # After one edit, this would only go through all that has been imported.
                    gc.collect(0)  # A walk leaves cycles, which cost least while they are in the processor's cache.
        result.postings = inverter.run()
        return result

    def _parsed(self, result: Extracted, file: File, content: bytes) -> tuple[FileRows, list[Block], str]:
        file, read = admit(file, content)
        if not file.entry:
            return file_rows(file, None), [], ""
        rows = file_rows(file._replace(problem=read.parsed.problem), read.parsed)
        if file.version:
            result.parsed += 1
            # The index does not say whether a problem came of a timeout, so such a parse cannot be taken from it later.
            if not read.parsed.timed_out and (read.parsed.problem or not self.is_first):
                result.parses.append(KeptParse.of(rows))
        return rows, read.blocks, read.text

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary()


def _link(file: File, target: str | None) -> FileRows:
    """A symbolic link is never read through, but an import may follow it."""
    return file_rows(file, None)._replace(exports=[(LINK_TARGET, target)] if target else [])


def _stored(
    result: Extracted, file: File, content: bytes, details: dict[str, Any]
) -> tuple[FileRows, list[Block], str]:
    from kenning.parse.stored import parse_stored

    text = content.decode()
    parsed = parse_stored(file.path, text, details)
    result.parsed += 1
    return file_rows(file._replace(encoding="utf-8"), parsed), parsed.blocks, text
