"""The notes and the docs about some blocks, as `review` and `why` list them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kenning.features.notes import Verdicts, claim_of
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.notes import Freshness, Note
from kenning.model.results import Item
from kenning.model.stored import is_stored
from kenning.parse.specs import is_prose

_OF_THE_PAST = r"(?i)(^|/)(change(s|log)|history|news|releases?([-_]notes)?)([./]|$)"


@dataclass(frozen=True)
class CitedNote(Item):
    """A note that governs the code in question, through its `anchor`."""

    anchor: str
    freshness: Freshness
    claim: str
    """The start of what it says."""
    diff: str | None = None
    """What the change did to the code that the note watches, unless the note is still valid."""


@dataclass(frozen=True)
class Mention(Item):
    """A part of the docs that is `about` some of the blocks in question."""

    about: tuple[str, ...]
    certain: bool
    """False if it only has a name that may mean them."""
    quote: str | None = None
    """In `why`, a sentence of it that gives a reason."""


def cited(verdicts: Verdicts, note: Note, anchor: str, diff: str | None = None) -> CitedNote:
    """A note as these answers show it."""
    snapshot = verdicts.library.snapshot
    item = snapshot.item(snapshot.block(note.id) or snapshot.known(note.path))
    freshness = verdicts.of(note).freshness
    diff = None if freshness is Freshness.VALID else diff
    return CitedNote(**vars(item), anchor=anchor, freshness=freshness, claim=claim_of(snapshot, note), diff=diff)


def describing(snapshot: Snapshot, blocks: Iterable[Block]) -> dict[Block, dict[str, bool]]:
    """The parts of the docs about some blocks, each with those ids and whether it surely means them. Best first."""
    found: dict[Block, dict[str, bool]] = {}
    for block in blocks:
        for other, certain in _tied_by_prose(snapshot, block):
            is_page = is_prose(other.path) and other.kind is not Kind.NOTE and not is_stored(other.path)
            if is_page and other.path != block.path:
                about = found.setdefault(other, {})
                about[block.id] = certain or about.get(block.id, False)

    def rank(page: Block) -> tuple[bool, int, int, str]:
        return is_of_the_past(page), -sum(map(int, found[page].values())), -len(found[page]), page.id

    return {page: found[page] for page in sorted(found, key=rank)}


def is_of_the_past(page: Block) -> bool:
    """Whether a page tells what was done once, so that no later change outdates it."""
    return bool(re.search(_OF_THE_PAST, page.path))


def mention(snapshot: Snapshot, page: Block, about: dict[str, bool], quote: str | None = None) -> Mention:
    """A part of the docs as these answers show it."""
    return Mention(**vars(snapshot.item(page)), about=tuple(about), certain=any(about.values()), quote=quote)


def _tied_by_prose(snapshot: Snapshot, block: Block) -> Iterator[tuple[Block, bool]]:
    for edge in snapshot.edges_to(block.id):
        if effect_of(edge.rel) in (Effect.PROSE, Effect.BINDS):
            yield snapshot.known(edge.src), edge.certain
    for edge in snapshot.edges_from(block.id):
        if effect_of(edge.rel) is Effect.BINDS:
            yield snapshot.known(edge.dst), edge.certain
