"""What `search` and `read` say about a block beyond its text: its freshness, origin, trust and topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kenning.features.memory import Catalogue
from kenning.features.notes import Library, Verdicts
from kenning.features.search.hits import Hit, mentioned
from kenning.graph import reading
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.notes import Freshness
from kenning.model.provenance import Provenance
from kenning.model.results import Listing
from kenning.model.scope import matches
from kenning.model.stored import Trust, is_stored
from kenning.parse.knowledge.front_matter import Malformed, read_front_matter
from kenning.parse.knowledge.relations import relation_name
from kenning.parse.specs import is_prose
from kenning.text.lines import split_lines


@dataclass(frozen=True)
class Reading(reading.Reading):
    """A block with its text. A note has a `freshness` and its reason, and a document has `topics`."""

    origin: str
    freshness: Freshness | None
    why: str | None
    topics: tuple[str, ...]
    trust: Trust = Trust.WORKSPACE
    provenance: Provenance | None = None


def narrowed(snapshot: Snapshot, paths: Sequence[str], trust: str | None, views: Sequence[str]) -> list[str] | None:
    """A search's globs, narrowed to what its trust and views allow, or `None` if that is nothing."""
    catalogue = Catalogue(library := Library(snapshot))
    if views:
        wanted = set(map(relation_name, views))
        typed = [*catalogue.entries, *(note.path for note in library.notes.values() if note.type in wanted)]
        if not (paths := [path for path in typed if not paths or matches(tuple(paths), path)]):
            return None
    return [*(paths or ["*"]), *("!" + path for path in catalogue.barred(trust, views))]


def judged(snapshot: Snapshot, hits: Sequence[Hit]) -> Iterator[Hit]:
    """The hits, with the freshness of each note, document and capture."""
    verdicts = Verdicts(library := Library(snapshot))
    catalogue = Catalogue(library)
    for hit in hits:
        if is_stored(hit.path):
            yield replace(hit, freshness=catalogue.freshness(hit.path)[0], trust=catalogue.entries[hit.path].trust)
        elif note := library.note_at(snapshot.known(hit.id)):
            yield replace(hit, freshness=verdicts.of(note).freshness)
        else:
            yield hit


def labelled_read(snapshot: Snapshot, names: Sequence[str], limit: int | None) -> Listing[Reading]:
    """`read`, with labels."""
    verdicts = Verdicts(library := Library(snapshot))
    catalogue = Catalogue(library)
    for block in (look_up(snapshot, name) for name in names):
        if is_stored(block.path):
            catalogue.verify(block)

    def label(item: reading.Reading) -> Reading:
        block = snapshot.known(item.id)
        if about := catalogue.entries[block.path] if is_stored(block.path) else None:
            (freshness, why), fields = catalogue.freshness(block.path), vars(replace(item, storage=about.storage))
            return Reading(
                **fields,
                origin=about.origin,
                freshness=freshness,
                why=why,
                topics=topics(library, block),
                trust=about.trust,
                provenance=about,
            )
        if note := verdicts.library.note_at(block):
            verdict = verdicts.of(note)
            return Reading(
                **vars(item), origin=note.origin, freshness=verdict.freshness, why=verdict.why, topics=note.topics
            )
        return Reading(**vars(item), origin="file", freshness=None, why=None, topics=topics(verdicts.library, block))

    return Listing(tuple(map(label, reading.read(snapshot, names, limit).items)))


def topics(library: Library, block: Block) -> tuple[str, ...]:
    """A document's topics: those that its front matter states, or else those of the notes that it mentions."""
    snapshot = library.snapshot
    if not is_prose(block.path):
        return ()
    try:
        stated = read_front_matter(split_lines(snapshot.file_text(block.path))).several("topics")
    except Malformed:
        stated = ()
    named = (snapshot.known(each) for each in mentioned(snapshot, snapshot.within(block)))
    notes = (library.notes[each.id] for each in named if each.kind is Kind.NOTE)
    return stated or tuple(sorted({topic for note in notes for topic in note.topics or [note.title]}))
