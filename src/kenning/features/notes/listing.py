"""`note list`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.library import ROOT, Library
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, UnknownId
from kenning.model.ids import folders, path_id, typed_id
from kenning.model.notes import Freshness, Note
from kenning.model.results import Item, Listing, bounded
from kenning.parse.knowledge.relations import relation_name


@dataclass(frozen=True)
class NoteItem(Item):
    """A note with its freshness. `via` says how it bears on what was asked about."""

    type: str
    title: str
    status: str
    origin: str
    anchors: tuple[str, ...]
    freshness: Freshness
    why: str
    via: str
    touched: bool
    """Whether it is unverified because its code has changed beside its claim."""
    reasons: tuple[str, ...]
    """What was said when it was confirmed."""


def list_notes(
    snapshot: Snapshot,
    targets: Sequence[str],
    types: Sequence[str],
    freshness: Sequence[str],
    orphans: bool,
    limit: int | None,
) -> Listing[NoteItem]:
    """The notes that pass every filter given."""
    library = Library(snapshot)
    verdicts, kinds, states = Verdicts(library), set(map(relation_name, types)), {each.lower() for each in freshness}
    if unknown := sorted(states - set(Freshness)):
        raise BadRequest(f"there is no freshness {unknown[0]!r}; use {', '.join(Freshness)}")
    vias = _around(library, targets) if targets else dict.fromkeys(library.notes, "")
    notes = [library.notes[name] for name in vias if not kinds or library.notes[name].type in kinds]
    notes = [note for note in notes if not orphans or _is_orphan(library, note)]
    verdicts.prepare(notes if states else notes[:limit])

    def describe(note: Note) -> NoteItem:
        verdict, anchors = verdicts.of(note), (*library.anchors(note), *note.globs)
        stated: dict[str, Any] = {"type": note.type, "title": note.title, "status": note.status, "origin": note.origin}
        item = vars(snapshot.item(snapshot.known(note.id))) | stated
        item |= {"freshness": verdict.freshness, "why": verdict.why, "touched": verdict.is_touched}
        reasons = tuple(each.why for each in library.confirmations(note.id) if each.why)
        return NoteItem(**item, anchors=anchors, via=vias[note.id], reasons=reasons)

    return bounded([note for note in notes if not states or verdicts.of(note).freshness in states], limit, describe)


def _is_orphan(library: Library, note: Note) -> bool:
    """It is joined to nothing, so only a search would find it."""
    return not (note.anchors or note.globs or library.links_from(note.id) or library.links_to(note.id))


def _around(library: Library, targets: Sequence[str]) -> dict[str, str]:
    """The notes that cover the targets or anything inside them, and then their neighbours."""
    places = [place for target in targets for place in _places(library, target)]
    vias = {place: "" for place in places if place in library.notes}
    for note, anchor in library.governors_of(places):
        vias.setdefault(note.id, f"governs {anchor}")
    for name in [*vias, *places]:
        for link in (*library.links_from(name), *library.links_to(name)):
            other = link.dst if link.src == name else link.src
            if other in library.notes:
                vias.setdefault(other, link.name)
    return vias


def _places(library: Library, target: str) -> list[str]:
    typed = typed_id(path_id(target))
    folder = ROOT if typed == "." else typed.rstrip("/") + "/"
    if typed and library.exists(folder):
        inside = sorted(each for each in library.anchored if folder == ROOT or each.startswith(folder))
        return [folder, *inside, *folders(folder), ROOT]
    try:
        block = look_up(library.snapshot, target)
    except UnknownId:
        if "::" in typed or "#" in typed or "." not in typed.rpartition("/")[2] or typed.startswith(("/", "../")):
            raise
        return [typed, *folders(typed), ROOT]  # A file that is yet to be written is covered by its folders' notes.
    if note := library.note_at(block):
        return [note.id]
    blocks = (*library.snapshot.enclosing(block), *library.snapshot.within(block))
    return [*(each.id for each in blocks), *folders(block.path), ROOT]
