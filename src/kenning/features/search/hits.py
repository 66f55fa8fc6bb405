"""A search's matches, as its callers see them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Effect, effect_of
from kenning.model.results import Item, NumberedLine
from kenning.model.stored import Trust

if TYPE_CHECKING:
    from kenning.model.notes import Freshness


@dataclass(frozen=True)
class Hit(Item):
    """A match, with the signals that put it there, its freshness if it is or lies in a note, and what it mentions."""

    score: float
    why: str
    mentions: tuple[str, ...]
    freshness: Freshness | None = None
    trust: Trust = Trust.WORKSPACE
    matches: tuple[NumberedLine, ...] = ()
    """Its best line, if any has a word of the query."""


def mentioned(snapshot: Snapshot, blocks: Sequence[Block]) -> tuple[str, ...]:
    """What the prose of some blocks links to or names, the certain first."""
    edges = [edge for block in blocks for edge in snapshot.edges_from(block.id) if effect_of(edge.rel) is Effect.PROSE]
    return tuple(dict.fromkeys(edge.dst for edge in sorted(edges, key=lambda edge: (not edge.certain, edge.line or 0))))
