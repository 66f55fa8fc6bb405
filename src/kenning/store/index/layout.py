"""How a parsed file is laid out in the index. Workers build these rows, which leaves the writer little to do."""

import json
import zlib
from array import array
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from kenning.model.blocks import Block
from kenning.parse.facts import Parsed, Reference, Symbol
from kenning.parse.knowledge import place_of
from kenning.store.database import key
from kenning.store.index.rows import File, Row, block_from, slot
from kenning.store.index.schema import REL_CODES, VIA_CODES

EdgeRow = tuple[str, str, str, str, bool, int | None]
"""The fields of an `Edge`. A large repository has too many to make an object of each."""

_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class FileRows(NamedTuple):
    """All that the index holds of one file, but for its edges and postings."""

    file: File
    blocks: list[Row]
    facts: tuple[bytes, ...] | None
    exports: list[tuple[str, str]]
    details: tuple[str, str] | None = None


class Links(NamedTuple):
    """The edges that one file draws, and the probes of the questions that drawing them asked."""

    file: int
    origin: int
    edges: list[Row]
    probes: str


def links_of(file: File, edges: Iterable[EdgeRow], probes: Iterable[int], key_of: Callable[[str], int]) -> Links:
    """Lay a file's edges out. `key_of` is `key`, which the caller can cache."""
    rows = [
        (key_of(src), REL_CODES.get(rel, rel), key_of(dst), VIA_CODES.get(via, via), sure, line)
        for src, rel, dst, via, sure, line in edges
    ]
    return Links(file.number, file.origin, rows, as_words(probes))


def as_words(probes: Iterable[int]) -> str:
    """Probes as a text, for the full-text table that finds the files which have one."""
    return array("I", probes).tobytes().hex(" ", 4)


def file_rows(file: File, parsed: Parsed | None) -> FileRows:
    """Lay a file out."""
    if parsed is None:
        return FileRows(file, [], None, [])
    slots = {block.id: slot(file.number, position) for position, block in enumerate(parsed.blocks)}
    blocks = [
        (
            slot(file.number, position),
            key(block.id),
            slots.get(block.parent or ""),
            *(block.id, block.kind.value, block.name, block.start, block.end, block.begin, block.stop),
            *(block.signature, *(block.header or (0, 0)), *(block.doc or (0, 0)), block.test, block.secondary),
        )
        for position, block in enumerate(parsed.blocks)
    ]
    facts = (parsed.symbols, _in_columns(parsed.references), parsed.imports)
    details = (str(place_of(file.path)), json.dumps(parsed.details)) if parsed.details else None
    return FileRows(file, blocks, tuple(map(_pack, facts)) if any(facts) else None, parsed.exports, details)


def renumbered(blocks: list[Row], number: int) -> list[Row]:
    """The rows of a file's blocks under another number, with their keys made anew."""
    moved = slot(number) - blocks[0][0]
    return [(at + moved, key(id), parent and parent + moved, id, *rest) for at, _, parent, id, *rest in blocks]


def blocks_from(rows: FileRows) -> list[Block]:
    """The blocks that were laid out."""
    path, ids = rows.file.path, {row[0]: row[3] for row in rows.blocks}
    return [
        block_from((id, kind, path, *fields[:5], ids.get(parent), *fields[5:], rows.file.language))
        for _, _, parent, id, kind, *fields in rows.blocks
    ]


def symbols_from(packed: bytes | None) -> dict[str, Symbol]:
    """What a file's names mean."""
    return {name: Symbol(*parts) for name, parts in _unpack(packed).items()} if packed else {}


def references_from(packed: bytes | None) -> list[Reference]:
    """A file's expressions."""
    if not packed or not (columns := _unpack(packed)):
        return []
    ids, places, *rest = columns
    return list(map(Reference._make, zip(map(ids.__getitem__, places), *rest, strict=True)))


def imports_from(packed: bytes | None) -> dict[str, list[int]]:
    """The lines of a file's imports, by the name that each binds."""
    return dict(_unpack(packed)) if packed else {}


def _in_columns(references: list[Reference]) -> list[object]:
    """Ids are most of the bytes, so each is given once."""
    if not references:
        return []
    sources, *rest = zip(*references, strict=True)
    places = {src: place for place, src in enumerate(dict.fromkeys(sources))}
    return [list(places), list(map(places.__getitem__, sources)), *rest]


def _pack(facts: object) -> bytes:
    return zlib.compress(_as_json(facts).encode(), 4)


def _unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))
