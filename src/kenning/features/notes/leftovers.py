"""Prose that still names a symbol which has been renamed or removed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kenning.graph.lookup import block_at
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block
from kenning.model.ids import split_id
from kenning.model.names import is_exported_as
from kenning.parse.mentions import names_in, without_code
from kenning.parse.modules import dotted_name
from kenning.parse.specs import is_prose
from kenning.text.lines import LineTable, with_line_feeds
from kenning.text.words import Vocabulary

_HISTORY = re.compile(r"(^|/)(change(s|log)|history|news|releases?([-_]notes)?)([./]|$)", re.IGNORECASE)
"""Pages whose job is to name what is gone."""


@dataclass(frozen=True)
class Leftover:
    """A paragraph that names what is gone."""

    block: Block
    start: int
    end: int
    name: str
    gone: Block


def find_leftovers(snapshot: Snapshot, gone: Iterable[Block]) -> Iterator[Leftover]:
    """Each paragraph that names a removed definition, by a name that fits no present one."""
    removed: dict[str, list[Block]] = {}
    for block in gone:
        if block.kind in DEFINITIONS:
            removed.setdefault(block.name, []).append(block)
    vocabulary = Vocabulary()
    for path in sorted({path for name in removed for path in snapshot.paths_with(vocabulary.terms(name))}):
        if is_prose(path) and not _HISTORY.search(path):
            yield from _in_file(snapshot, path, removed)


def _in_file(snapshot: Snapshot, path: str, removed: dict[str, list[Block]]) -> Iterator[Leftover]:
    text = with_line_feeds(snapshot.file_text(path))
    lines = LineTable(text)
    for paragraph in re.finditer(r"(?:[^\n]*\S[^\n]*\n?)+", without_code(text)):
        start, end = lines.line(paragraph.start()), lines.line(paragraph.end() - 1)
        for name in names_in(paragraph[0]):
            bare = re.split(r"::|\.", name)[-1]
            gone = _meant(name, removed.get(bare, ()))
            if gone and not _meant(name, snapshot.blocks_named(bare)) and (block := block_at(snapshot, path, start)):
                yield Leftover(block, start, end, name, gone)


def _meant(name: str, blocks: Sequence[Block]) -> Block | None:
    def fits(block: Block) -> bool:
        if "." in split_id(name)[0] and "::" in name:
            return f"/{block.id}".endswith("/" + name)
        return f".{dotted_name(block)}".endswith("." + name.replace("::", ".")) or is_exported_as(block, name)

    return next((block for block in blocks if block.kind in DEFINITIONS and fits(block)), None)
