"""Completes ids: in a wikilink, in backticks, and in a note's anchors and relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Cursor, Extent, Span
from kenning.features.notes import Library
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import EFFECTS
from kenning.model.ids import normal, split_id
from kenning.parse.knowledge import NOTES, place_of
from kenning.parse.specs import MARKDOWN

_MAX_ITEMS = 100
_LONGEST_NAME = 200
_CONTEXT = 2000
"""So many characters before the cursor say what is being typed."""

_TYPED = r"(?P<typed>[^\s\[\],`'\"|]*)\Z"
_IN_PROSE = (r"\[\[(?P<typed>[^\[\]|\r\n]*)\Z", r"^[^`\n]*(?:`[^`\n]*`[^`\n]*)*`" + _TYPED)
_IN_NOTES = (
    r"^anchors?:(?:[^\n]*\n[ \t-])*(?:[^\n]*[\s\[,'\"])?" + _TYPED,
    rf"^[ \t]*(?:[-*] )?(?:{'|'.join(EFFECTS)}):[^\n]*[\s\[,]" + _TYPED,
)


@dataclass(frozen=True)
class Completions:
    """The blocks, best first, whose ids could replace what has been `typed` at `extent`."""

    typed: str
    extent: Extent
    blocks: tuple[Block, ...]


def complete(scene: Scene, path: str, cursor: Cursor) -> Completions | None:
    """The ids that could end what is being typed. They come from the saved files, so a keystroke needs no overlay."""
    text = scene.buffers.get(path, scene.present.file_text(path))
    offset = cursor(text)
    before = text[text.rfind("\n", 0, max(0, offset - _CONTEXT)) + 1 : offset].replace("\n---", "\n\n")
    patterns = (*_IN_PROSE, *(_IN_NOTES if place_of(path) in NOTES else ()))
    found = next(filter(None, (re.search(each, before[-2 * _CONTEXT :], re.MULTILINE) for each in patterns)), None)
    if not found:
        return None
    typed = found["typed"]
    blocks = dict.fromkeys(islice(_matching(scene.present, path, normal(typed)), _MAX_ITEMS))
    return Completions(typed, Extent(path, text, Span(offset - len(typed), offset)), tuple(blocks))


def _matching(snapshot: Snapshot, path: str, typed: str) -> Iterator[Block]:
    """After `::` or `#`, what a file holds. Else notes, then definitions, then files."""
    page, separator, rest = split_id(typed)
    wanted = (rest if separator else typed).lower()
    if separator:
        if page:
            files = candidates(snapshot, page) or candidates(snapshot, page + MARKDOWN.suffixes[0])
        else:
            files = [snapshot.known(path)]
        inner = (block for file in files if file.kind is Kind.FILE for block in snapshot.blocks_in(file.path)[1:])
        yield from (each for each in inner if each.kind is not Kind.CHUNK and wanted in split_id(each.id)[2].lower())
        return
    notes = Library(snapshot).notes.values()
    yield from (snapshot.known(note.id) for note in notes if wanted in f"{note.id} {note.title}".lower())
    names = snapshot.names(len(wanted), _LONGEST_NAME) if len(wanted) > 1 else []
    for name in sorted((name for name in names if name.lower().startswith(wanted)), key=len):
        yield from (each for each in snapshot.blocks_named(name) if each.kind in DEFINITIONS and each.name == name)
    paths = (each for each in snapshot.paths() if wanted in each.lower() and not place_of(each))
    yield from map(snapshot.known, paths)
