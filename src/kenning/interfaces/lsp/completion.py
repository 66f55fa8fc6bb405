"""Completes ids: in a wikilink, in backticks, and in a note's anchors and relations."""

import re
from collections.abc import Iterator
from itertools import islice

from lsprotocol.types import CompletionItem, CompletionItemKind, CompletionList, Position, TextEdit

from kenning.features.notes import Library
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.interfaces.lsp.positions import Span, Text
from kenning.interfaces.lsp.scene import Scene
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import EFFECTS
from kenning.model.ids import normal, split_id
from kenning.parse.knowledge import NOTES, place_of

TRIGGERS = ("[", ":", "#", "/", "`")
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
_KINDS = {
    Kind.FILE: CompletionItemKind.File,
    Kind.CLASS: CompletionItemKind.Class,
    Kind.FUNCTION: CompletionItemKind.Function,
    Kind.METHOD: CompletionItemKind.Method,
    Kind.VARIABLE: CompletionItemKind.Variable,
}


def complete(scene: Scene, path: str, position: Position) -> CompletionList | None:
    """The ids that could end what is being typed. They come from the saved files, so a keystroke needs no overlay."""
    text = Text(scene.buffers.get(path, scene.present.file_text(path)), scene.encoding)
    cursor = text.offset(position)
    before = text.text[text.text.rfind("\n", 0, max(0, cursor - _CONTEXT)) + 1 : cursor].replace("\n---", "\n\n")
    patterns = (*_IN_PROSE, *(_IN_NOTES if place_of(path) in NOTES else ()))
    found = next(filter(None, (re.search(each, before[-2 * _CONTEXT :], re.MULTILINE) for each in patterns)), None)
    if not found:
        return None
    typed, replaced = found["typed"], text.range(Span(cursor - len(found["typed"]), cursor))
    blocks = dict.fromkeys(islice(_matching(scene.present, path, normal(typed)), _MAX_ITEMS))
    items = [
        CompletionItem(
            block.id,
            kind=_KINDS.get(block.kind, CompletionItemKind.Reference),
            detail=block.signature or block.name,
            filter_text=f"{typed} {block.id}",  # It has been matched here, by rules that the editor does not know.
            sort_text=f"{rank:03}",
            text_edit=TextEdit(replaced, block.id),
        )
        for rank, block in enumerate(blocks)
    ]
    return CompletionList(is_incomplete=True, items=items)


def _matching(snapshot: Snapshot, path: str, typed: str) -> Iterator[Block]:
    """After `::` or `#`, what a file holds. Else notes, then definitions, then files."""
    page, separator, rest = split_id(typed)
    wanted = (rest if separator else typed).lower()
    if separator:
        files = (candidates(snapshot, page) or candidates(snapshot, page + ".md")) if page else [snapshot.known(path)]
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
