"""`export`: the whole graph or the neighbourhood of some blocks, streamed in a format that other tools read."""

from collections.abc import Iterator, Sequence

from kenning.graph.export.formats import FORMATS
from kenning.graph.export.selection import neighbourhood, whole
from kenning.graph.refs import warn_of_misspelling
from kenning.graph.snapshot import Snapshot
from kenning.model.edges import EFFECTS
from kenning.model.errors import BadRequest
from kenning.parse.knowledge.relations import relation_name


def export(
    snapshot: Snapshot,
    names: Sequence[str],
    format: str,
    depth: int | None,
    relations: Sequence[str],
    limit: int | None,
) -> Iterator[str]:
    """The lines of an export. `depth` and `limit` bound a neighbourhood, and nothing bounds the whole graph."""
    format = format.strip().lower()
    if format not in FORMATS:
        raise BadRequest(f"there is no format {format!r}; use one of {', '.join(FORMATS)}")
    if depth is not None and not names:
        raise BadRequest("--depth is counted from some blocks; give their ids")
    relations = [relation_name(each) for each in relations]
    if unknown := set(relations) - EFFECTS.keys():
        warn_of_misspelling(unknown - {edge.rel for edge in snapshot.all_edges()})
    if names:
        return FORMATS[format](neighbourhood(snapshot, names, 1 if depth is None else depth, relations, limit))
    return FORMATS[format](whole(snapshot, relations))
