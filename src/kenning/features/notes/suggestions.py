"""`note suggest`: anchors that a note seems to lack, and busy code that has no note. It writes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from kenning.features.notes.library import Library
from kenning.graph.roles import FileRole, conventional_role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.results import Item, Listing, bounded
from kenning.parse.knowledge import Place, place_of

_BUSIEST = 200
_FEWEST_USERS = 2


@dataclass(frozen=True)
class Suggestion(Item):
    """A block that `note` could anchor or, without a `note`, one that deserves a note."""

    note: str | None
    why: str


def suggest(snapshot: Snapshot, limit: int | None) -> Listing[Suggestion]:
    """Anchors first, then code by the number of files that use it."""
    library = Library(snapshot)

    def describe(found: tuple[Block, str | None, str]) -> Suggestion:
        return Suggestion(**vars(snapshot.item(found[0])), note=found[1], why=found[2])

    return bounded([*_anchors(library), *_busy_code(library)], limit, describe)


def _anchors(library: Library) -> Iterator[tuple[Block, str | None, str]]:
    snapshot = library.snapshot
    for note in library.notes.values():
        anchors = set(library.anchors(note))
        for edge in snapshot.edges_from(note.id) if note.place != Place.RULES else ():
            block = snapshot.known(edge.dst)
            is_code = block.kind in (*DEFINITIONS, Kind.KEY, Kind.FILE) and not place_of(block.path)
            if (
                effect_of(edge.rel) is Effect.PROSE
                and is_code
                and anchors.isdisjoint(each.id for each in snapshot.enclosing(block))
            ):
                yield block, note.id, f"{note.id} names it at line {edge.line}"


def _busy_code(library: Library) -> Iterator[tuple[Block, str | None, str]]:
    for block_id, users in library.snapshot.most_used(_BUSIEST):
        block = library.snapshot.known(block_id)
        is_noted = any(not anchor.endswith("/") for _, anchor in library.governors(block))
        is_source = block.kind in DEFINITIONS and conventional_role(block.path) is FileRole.SOURCE
        if users >= _FEWEST_USERS and is_source and not is_noted:
            yield block, None, f"{users} files use it, and it has no note"
