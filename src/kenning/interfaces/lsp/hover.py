"""Hover: the notes that govern what is under the cursor, with their freshness."""

import re

from lsprotocol.types import Hover, MarkupContent, MarkupKind, Position

from kenning.features.notes import Governor
from kenning.interfaces.lsp.navigation import meant
from kenning.interfaces.lsp.scene import Scene
from kenning.model.blocks import Block
from kenning.model.notes import Freshness, Note
from kenning.model.offers import command_line, offer
from kenning.text.lines import split_lines

_MAX_NOTES = 5
_MAX_CHARACTERS = 600


def governors(scene: Scene, block: Block) -> list[Governor]:
    """The live notes that govern a block, nearest first."""
    found = scene.library.governors(block)
    return [each for each in found if scene.verdicts.own(each.note).freshness is not Freshness.INVALID]


def hover(scene: Scene, path: str, position: Position, markdown: bool) -> Hover | None:
    """The notes of the block that is named here, or else of the one that holds the cursor."""
    named = meant(scene, path, position)[:1]
    if named and (note := scene.library.note_at(named[0])):
        return _shown([_passage(scene, note, "")], markdown)
    holder = scene.block_at(path, scene.text(path).offset(position))
    for block in (*named, holder):
        found = governors(scene, block)
        # A note on a whole file or folder would else follow the pointer everywhere.
        if any(block in named or (each.anchor != path and each.anchor[-1] != "/") for each in found):
            passages = [_passage(scene, each.note, f", governs {each.anchor}") for each in found[:_MAX_NOTES]]
            if (more := len(found) - _MAX_NOTES) > 0:
                passages.append([f"{more} more", command_line("note list --for", block.id)])
            return _shown(passages, markdown)
    return None


def _passage(scene: Scene, note: Note, bearing: str) -> list[str]:
    verdict, lines = scene.verdicts.of(note), split_lines(scene.snapshot.file_text(note.path))
    prose = [lines[at - 1] for at in note.prose]
    body = " ".join(" ".join(prose[1:] if prose and prose[0].startswith("#") else prose).split())
    cut = f"… ({offer('read', note.id)})" if len(body) > _MAX_CHARACTERS else ""
    about = f"{note.id}{' (proposed)' * (note.status == 'proposed')}{bearing}"
    return [note.title[:_MAX_CHARACTERS], about, f"{verdict.freshness}: {verdict.why}", body[:_MAX_CHARACTERS] + cut]


def _shown(passages: list[list[str]], markdown: bool) -> Hover:
    if not markdown:
        return Hover(
            MarkupContent(MarkupKind.PlainText, "\n\n".join("\n".join(filter(None, each)) for each in passages))
        )
    marked = ("  \n".join([f"**{_literal(title)}**", *map(_literal, filter(None, rest))]) for title, *rest in passages)
    return Hover(MarkupContent(MarkupKind.Markdown, "\n\n---\n\n".join(marked)))


def _literal(text: str) -> str:
    """A note's text stays text: it cannot show an image, a link or a heading that poses as a verdict."""
    return re.sub(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]", r"\\\g<0>", " ".join(text.split()))
