"""`search`, with what knowledge adds to a hit: its freshness, its trust, and the blocks that its prose mentions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kenning.graph import search
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Effect, effect_of
from kenning.model.results import Listing
from kenning.model.stored import Trust
from kenning.parse.knowledge import place_of
from kenning.parse.specs import is_prose

if TYPE_CHECKING:
    from kenning.model.notes import Freshness

_MAX_NEIGHBOURS = 5


@dataclass(frozen=True)
class Hit(search.Hit):
    """A match, with its freshness if it is or lies in a note, and the first few blocks that its prose mentions."""

    mentions: tuple[str, ...]
    freshness: Freshness | None = None
    trust: Trust = Trust.WORKSPACE


def labelled_search(
    snapshot: Snapshot,
    text: str,
    paths: Sequence[str],
    kinds: Sequence[str],
    trust: str | None,
    views: Sequence[str],
    limit: int | None,
) -> Listing[Hit]:
    """`views` keeps only the captures and notes of those types. Most searches meet no knowledge, and import none."""
    if trust or views:
        from kenning.knowledge.labels import narrowed

        if (allowed := narrowed(snapshot, paths, trust, views)) is None:
            return Listing(())
        paths = allowed
    found = search.search(snapshot, text, paths, kinds, limit)
    hits = [
        Hit(
            **vars(hit),
            mentions=mentioned(snapshot, [snapshot.known(hit.id)])[:_MAX_NEIGHBOURS] if is_prose(hit.path) else (),
        )
        for hit in found.items
    ]
    if any(place_of(hit.path) for hit in hits):
        from kenning.knowledge.labels import judged

        hits = list(judged(snapshot, hits))
    return Listing(tuple(hits), found.more)


def mentioned(snapshot: Snapshot, blocks: Sequence[Block]) -> tuple[str, ...]:
    """What the prose of some blocks links to or names, the certain first."""
    edges = [edge for block in blocks for edge in snapshot.edges_from(block) if effect_of(edge.rel) is Effect.PROSE]
    return tuple(dict.fromkeys(edge.dst for edge in sorted(edges, key=lambda edge: (not edge.certain, edge.line or 0))))
