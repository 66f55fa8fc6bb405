"""What `search` knows of notes, documents and captures beyond their text: their freshness, trust and views."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kenning.features.memory import Catalogue
from kenning.features.notes import Library, Verdicts
from kenning.features.search.hits import Hit
from kenning.graph.snapshot import Snapshot
from kenning.model.scope import matches
from kenning.model.stored import is_stored
from kenning.parse.knowledge.relations import relation_name


def narrowed(snapshot: Snapshot, paths: Sequence[str], trust: str | None, views: Sequence[str]) -> list[str] | None:
    """A search's globs, narrowed to what its trust and views allow, or `None` if that is nothing."""
    library = Library(snapshot)
    catalogue = Catalogue(library)
    if views:
        wanted = set(map(relation_name, views))
        typed = [*catalogue.entries, *(note.path for note in library.notes.values() if note.type in wanted)]
        paths = [path for path in typed if not paths or matches(tuple(paths), path)]
        if not paths:
            return None
    return [*(paths or ["*"]), *("!" + path for path in catalogue.barred(trust, views))]


def judged(snapshot: Snapshot, hits: Sequence[Hit]) -> Iterator[Hit]:
    """The hits, with the freshness of each note, document and capture."""
    library = Library(snapshot)
    verdicts, catalogue = Verdicts(library), Catalogue(library)
    for hit in hits:
        if is_stored(hit.path):
            yield replace(hit, freshness=catalogue.freshness(hit.path)[0], trust=catalogue.entries[hit.path].trust)
        elif note := library.note_at(snapshot.known(hit.id)):
            yield replace(hit, freshness=verdicts.of(note).freshness)
        else:
            yield hit
