"""`search`: the blocks that best match a query."""

from collections.abc import Sequence

from kenning.features.search.best_line import BestLines
from kenning.features.search.filter import Filter
from kenning.features.search.hits import Hit, mentioned
from kenning.features.search.query import read_query
from kenning.features.search.ranking import RankedBlock, Ranking
from kenning.graph.snapshot import Snapshot
from kenning.model.results import Listing, bounded
from kenning.parse.knowledge import place_of
from kenning.parse.specs import is_prose

_MAX_NEIGHBOURS = 5


def search(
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
        from kenning.features.search.labels import narrowed

        allowed = narrowed(snapshot, paths, trust, views)
        if allowed is None:
            return Listing(())
        paths = allowed

    ranking = Ranking(snapshot, read_query(text), Filter.of(paths, kinds))
    best_lines = BestLines(snapshot, ranking.query)

    def describe(match: RankedBlock) -> Hit:
        block = match.block
        mentions = mentioned(snapshot, [block])[:_MAX_NEIGHBOURS] if is_prose(block.path) else ()
        best = best_lines.of(block)
        return Hit(
            **vars(snapshot.item(block)),
            score=round(match.score, 3),
            why=", ".join(match.reasons),
            mentions=mentions,
            matches=(best,) if best else (),
        )

    found = bounded(ranking, limit, describe)
    hits = list(found.items)
    if any(place_of(hit.path) for hit in hits):
        from kenning.features.search.labels import judged

        hits = list(judged(snapshot, hits))
    return Listing(tuple(hits), found.more)
