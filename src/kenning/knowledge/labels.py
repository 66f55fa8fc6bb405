"""What `search` and `read` say about a block beyond its text: its freshness, origin, topics and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kenning.graph import reading, search
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.knowledge.freshness import Verdicts
from kenning.knowledge.library import Library
from kenning.knowledge.remembering.catalogue import Catalogue
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.notes import Freshness
from kenning.model.results import Listing
from kenning.model.scope import matches
from kenning.model.stored import Provenance, Trust, is_stored
from kenning.parse.knowledge.front_matter import Malformed, read_front_matter
from kenning.parse.knowledge.relations import relation_name
from kenning.parse.languages import is_prose
from kenning.parse.lines import split_lines

_MAX_NEIGHBOURS = 5


@dataclass(frozen=True)
class Hit(search.Hit):
    """A match, with its freshness if it is or lies in a note, and the first few blocks that its prose mentions."""

    freshness: Freshness | None
    mentions: tuple[str, ...]
    trust: Trust = Trust.WORKSPACE


@dataclass(frozen=True)
class Reading(reading.Reading):
    """A block with its text. A note has a `freshness` and its reason, and a document has `topics`."""

    origin: str
    freshness: Freshness | None
    why: str | None
    topics: tuple[str, ...]
    trust: Trust = Trust.WORKSPACE
    provenance: Provenance | None = None


def labelled_search(
    snapshot: Snapshot,
    text: str,
    paths: Sequence[str],
    kinds: Sequence[str],
    trust: str | None,
    views: Sequence[str],
    limit: int | None,
) -> Listing[Hit]:
    """`search`, with labels. `views` keeps only the captures and notes of those types."""
    verdicts = Verdicts(library := Library(snapshot))
    catalogue = Catalogue(library)
    if views:
        wanted = set(map(relation_name, views))
        typed = [*catalogue.entries, *(note.path for note in library.notes.values() if note.type in wanted)]
        if not (paths := [path for path in typed if not paths or matches(tuple(paths), path)]):
            return Listing(())
    if barred := catalogue.barred(trust, views) if trust or views else ():
        paths = [*(paths or ["*"]), *("!" + path for path in barred)]
    found = search.search(snapshot, text, paths, kinds, limit)

    def label(hit: search.Hit) -> Hit:
        if not is_prose(hit.path):
            return Hit(**vars(hit), freshness=None, mentions=())
        note = verdicts.library.note_at(block := snapshot.known(hit.id))
        mentions = tuple(_mentioned(snapshot, [block])[:_MAX_NEIGHBOURS])
        if is_stored(hit.path):
            freshness, about = catalogue.freshness(hit.path)[0], catalogue.entries[hit.path]
            return Hit(**vars(hit), freshness=freshness, mentions=mentions, trust=about.trust)
        return Hit(**vars(hit), freshness=verdicts.of(note).freshness if note else None, mentions=mentions)

    return Listing(tuple(map(label, found.items)), found.more)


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
    mentioned = (snapshot.known(each) for each in _mentioned(snapshot, snapshot.within(block)))
    notes = (library.notes[each.id] for each in mentioned if each.kind is Kind.NOTE)
    return stated or tuple(sorted({topic for note in notes for topic in note.topics or [note.title]}))


def _mentioned(snapshot: Snapshot, blocks: Sequence[Block]) -> list[str]:
    edges = [edge for block in blocks for edge in snapshot.edges_from(block) if effect_of(edge.rel) is Effect.PROSE]
    return list(dict.fromkeys(edge.dst for edge in sorted(edges, key=lambda edge: (not edge.certain, edge.line or 0))))
