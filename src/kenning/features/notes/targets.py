"""The ids that a user means by the names given to a write."""

from collections.abc import Sequence

from kenning.features.notes.library import ROOT, Library
from kenning.graph.lookup import look_up
from kenning.model.edges import ANCHOR
from kenning.model.errors import BadRequest
from kenning.model.ids import path_id, typed_id
from kenning.model.notes import Note
from kenning.model.stored import is_stored
from kenning.parse.knowledge.note import anchor_in


def target_id(library: Library, name: str) -> str:
    """The id of a block or a folder that exists."""
    typed = typed_id(path_id(name))
    folder = ROOT if typed == "." else typed.rstrip("/") + "/"
    if typed and library.exists(folder):
        return folder
    block = look_up(library.snapshot, name)
    if is_stored(block.path):
        advice = "so nothing committed can point at it; see `kenning promote`"
        raise BadRequest(f"{block.id} is only in this store, {advice}")
    note = library.note_at(block)
    return note.id if note and block.id == note.path else block.id


def front_matter_ids(library: Library, names: Sequence[str]) -> list[str]:
    """The ids of some blocks or folders, which front matter must be able to spell."""
    ids = list(dict.fromkeys(target_id(library, name) for name in names))
    for each in ids:
        if not each.isprintable() or anchor_in(each) != each:
            raise BadRequest(f"front matter cannot spell {each!r}; use `kenning link NOTE {ANCHOR} ID`")
    return ids


def anchor_id(library: Library, note: Note, name: str) -> str:
    """The id of one of a note's anchors, which may be gone."""
    anchors, typed = library.anchors(note), library.resolve(typed_id(path_id(name)))
    anchor = typed if typed in anchors else target_id(library, name)
    if anchor not in anchors:
        raise BadRequest(f"{note.id} has no anchor {anchor}; it has {', '.join(anchors) or 'none'}")
    return anchor


def end_id(library: Library, name: str) -> str:
    """The id of an end of a link, which may be gone."""
    typed = library.resolve(typed_id(path_id(name)))
    return typed if library.links_from(typed) or library.links_to(typed) else target_id(library, name)
