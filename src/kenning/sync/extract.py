"""Turns a batch of files into all that the store keeps of them. This is the work that runs on every core."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from kenning.model.blocks import Kind
from kenning.model.ids import version_of
from kenning.model.scope import PATH_ONLY, Omission
from kenning.parse.decoding import decode
from kenning.parse.facts import Parsed
from kenning.parse.knowledge import NOTES, RECORDS, place_of
from kenning.parse.languages import parse
from kenning.parse.lines import pieces
from kenning.parse.outline import Outline
from kenning.parse.sniff import sniff
from kenning.parse.stored import parse_stored
from kenning.parse.words import Vocabulary
from kenning.store.pieces import Packed, pack
from kenning.store.postings import IMPACT_BITS, term_key
from kenning.store.rows import MAX_BLOCKS, File, FileRows, file_rows, slot
from kenning.sync.git import blob_id
from kenning.sync.impacts import block_impacts, file_impacts
from kenning.sync.scan import read_file


class Job(NamedTuple):
    """One path that may have changed."""

    file: File
    """Its new number and its path, with its omission if the scope leaves it out."""
    source: str | bytes
    """Its name on disk, or its content."""
    known_version: str | None = None
    details: dict[str, Any] | None = None


class Batch(NamedTuple):
    """Jobs that one worker does together."""

    root: str
    max_file_bytes: int
    jobs: list[Job]


@dataclass
class Extracted:
    """The results of a batch."""

    unchanged: list[File] = field(default_factory=list)
    """The files whose content is what the index has, with their new stamps."""
    changed: list[FileRows] = field(default_factory=list)
    contents: list[Packed] = field(default_factory=list)
    postings: list[tuple[int, bytes]] = field(default_factory=list)


def extract(batch: Batch) -> Extracted:
    """Read, parse, split and compress."""
    result, vocabulary = Extracted(), Vocabulary()
    lists: defaultdict[str, array[int]] = defaultdict(partial(array, "Q"))
    for job in batch.jobs:
        file, content = _load(job, batch)
        if file.version and file.version == job.known_version:
            result.unchanged.append(file)
            continue
        file, text, parsed = _parse(file, content) if job.details is None else _parse_stored(file, content, job.details)
        result.changed.append(file_rows(file, parsed))
        if file.version:
            result.contents.append(pack(content))
        is_searchable = place_of(file.path) not in RECORDS
        for position, terms in _impacts(parsed, text, vocabulary) if parsed and is_searchable else ():
            base = slot(file.number, position) << IMPACT_BITS
            for term, impact in terms:
                lists[term].append(base + impact)
    result.postings = [(term_key(term), postings.tobytes()) for term, postings in lists.items()]
    return result


def _load(job: Job, batch: Batch) -> tuple[File, bytes]:
    file, content = job.file, job.source
    if file.omission:
        return file, b""
    if isinstance(content, str):
        found, stamp = read_file(batch.root, content, batch.max_file_bytes)
        if isinstance(found, Omission):
            return File(file.number, file.path, stamp, omission=found), b""
        return File(file.number, file.path, stamp, version_of(found), blob_id(found)), found
    if len(content) > batch.max_file_bytes and job.details is None:
        return replace(file, omission=Omission.OVERSIZED), b""
    return replace(file, version=version_of(content), git_blob=blob_id(content)), content


def _parse_stored(file: File, content: bytes, details: dict[str, Any]) -> tuple[File, str, Parsed]:
    return file, (text := content.decode()), parse_stored(file.path, text, details)


def _parse(file: File, content: bytes) -> tuple[File, str, Parsed | None]:
    decoded = decode(content)
    omission = file.omission or (sniff(file.path, decoded.text) if decoded else Omission.BINARY)
    if decoded and not omission:
        parsed = parse(file.path, decoded.text)
        if len(parsed.blocks) < MAX_BLOCKS:
            return replace(file, problem=parsed.problem) if parsed.problem else file, decoded.text, parsed
    file = replace(file, version=None, omission=omission or Omission.OVERSIZED)
    return file, "", Parsed(Outline(file.path, "").finish()) if file.omission in PATH_ONLY else None


def _impacts(parsed: Parsed, text: str, vocabulary: Vocabulary) -> Iterator[tuple[int, Iterator[tuple[str, int]]]]:
    """For each block, by position, the impact of each term of its own text. Then the same for the whole file."""
    blocks = parsed.blocks
    own: list[list[str]] = [[] for _ in blocks]
    for position, begin, stop in pieces(blocks):
        own[position] += vocabulary.terms(text[begin:stop])
    whole = Counter(vocabulary.terms(blocks[0].path))
    for position, (block, terms) in enumerate(zip(blocks, own, strict=True)):
        whole.update(terms)
        if block.kind is Kind.NOTE:  # Its signature is its title and its keywords, which count alike.
            block = replace(block, name=block.signature)
        if position or place_of(block.path) not in NOTES:  # A note's file is only another name for the note.
            yield position, block_impacts(block, terms, vocabulary)
    yield 0, file_impacts(whole)
