"""`search`: the blocks that best match a text."""

from collections.abc import Sequence
from dataclasses import dataclass

from kenning.graph.search.filter import Filter
from kenning.graph.search.query import read_query
from kenning.graph.search.ranking import Match, Ranking
from kenning.graph.snapshot import Snapshot
from kenning.model.results import Item, Listing, bounded


@dataclass(frozen=True)
class Hit(Item):
    """A block that matches, with the signals that put it there."""

    score: float
    why: str


def search(
    snapshot: Snapshot, text: str, paths: Sequence[str], kinds: Sequence[str], limit: int | None
) -> Listing[Hit]:
    """The best matches first. `paths` are globs, and each filter that is given must allow a hit."""

    def describe(match: Match) -> Hit:
        return Hit(**vars(snapshot.item(match.block)), score=round(match.score, 3), why=", ".join(match.reasons))

    return bounded(Ranking(snapshot, read_query(text), Filter.of(paths, kinds)), limit, describe)
