"""Hover: the notes that govern what is under the cursor, with their freshness."""

from dataclasses import dataclass

from kenning.features.editor.navigation import meant
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Cursor
from kenning.model.notes import PROPOSED, Note
from kenning.model.offers import command_line, offer
from kenning.text.lines import split_lines

_MAX_NOTES = 5
_MAX_CHARACTERS = 600


@dataclass(frozen=True)
class Tooltip:
    """One part of a hover, in plain text."""

    title: str
    lines: tuple[str, ...]


def hover(scene: Scene, path: str, cursor: Cursor) -> list[Tooltip]:
    """The notes of the block that is named here, or else of the one that holds the cursor."""
    offset = scene.offset(path, cursor)
    named = meant(scene, path, offset)[:1]
    if named and (note := scene.library.note_at(named[0])):
        return [_tooltip(scene, note, "")]
    for block in (*named, scene.block_at(path, offset)):
        found = [each for each in scene.library.governors(block) if not scene.is_withdrawn(each.note)]
        # A note on a whole file or folder would else follow the pointer everywhere.
        if any(block in named or (each.anchor != path and each.anchor[-1] != "/") for each in found):
            tooltips = [_tooltip(scene, each.note, f", governs {each.anchor}") for each in found[:_MAX_NOTES]]
            if (more := len(found) - _MAX_NOTES) > 0:
                tooltips.append(Tooltip(f"{more} more", (command_line("note list --for", block.id),)))
            return tooltips
    return []


def _tooltip(scene: Scene, note: Note, bearing: str) -> Tooltip:
    verdict, lines = scene.verdicts.of(note), split_lines(scene.snapshot.file_text(note.path))
    prose = [lines[at - 1] for at in note.prose]
    body = " ".join(" ".join(prose[1:] if prose and prose[0].startswith("#") else prose).split())
    if len(body) > _MAX_CHARACTERS:
        body = f"{body[:_MAX_CHARACTERS]}… ({offer('read', note.id)})"
    name = f"{note.id} (proposed)" if note.status == PROPOSED else note.id
    return Tooltip(note.title[:_MAX_CHARACTERS], (name + bearing, f"{verdict.freshness}: {verdict.why}", body))
