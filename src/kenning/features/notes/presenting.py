"""A note as a person reads it: its prose, where its links lead, what it is tied to, and who has vouched for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.library import Library
from kenning.features.notes.watches import WatchState
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import slug, split_id
from kenning.model.notes import Confirmation, Freshness, Link, Note
from kenning.parse.commonmark import events, link_target
from kenning.parse.knowledge.body import below_front_matter
from kenning.parse.specs import MARKDOWN

_STANDINGS = {
    WatchState.GONE: "gone",
    WatchState.CHANGED: "changed",
    WatchState.OVERRULED: "changed",
    WatchState.TOUCHED: "touched",
    WatchState.RESHAPED: "touched",
    WatchState.NOT_CHECKED_OUT: "not checked out",
}


class Tie(NamedTuple):
    """Something that a note is anchored on or watches."""

    id: str
    kind: str
    """A block's kind, `folder` or `pattern`. It is empty for what is not there."""
    standing: str
    """How it differs from what was confirmed, if it does."""


class Relation(NamedTuple):
    """A link from a note or to it."""

    rel: str
    other: str
    is_outgoing: bool
    exists: bool


class Vouching(NamedTuple):
    """A confirmation."""

    by: str
    why: str
    path: str
    is_current: bool
    """Whether it saw all that the note now watches, as that now is."""


@dataclass(frozen=True)
class NoteDocument:
    """A note with all that is needed to show it."""

    note: Note
    freshness: Freshness
    why: str
    body: str
    """Its text without the front matter."""
    is_markdown: bool
    targets: dict[str, str]
    """For each link and code span in `body` that names something here, that id."""
    anchors: tuple[Tie, ...]
    watched: tuple[Tie, ...]
    """What it watches beside its anchors, because it names that or has a link to it."""
    relations: tuple[Relation, ...]
    confirmations: tuple[Vouching, ...]


def documents(snapshot: Snapshot, ids: list[str]) -> dict[str, NoteDocument]:
    """The document of each id that is a note's, or that of a note's file."""
    verdicts = Verdicts(Library(snapshot))
    notes = {block.id: verdicts.library.note_at(block) for block in filter(None, map(snapshot.block, ids))}
    return {id: document(verdicts, note) for id, note in notes.items() if note and id in (note.id, note.path)}


def document(verdicts: Verdicts, note: Note) -> NoteDocument:
    """One note's document."""
    library, verdict = verdicts.library, verdicts.of(note)
    standings = {watch.target: _STANDINGS.get(state, "") for watch, state in verdict.findings}

    def tie(target: str) -> Tie:
        block = library.snapshot.block(target)
        kind = block.kind if block else "folder" if target.endswith("/") and library.exists(target) else ""
        return Tie(target, kind, standings.get(target, ""))

    anchors = library.anchors(note)
    watched = dict.fromkeys(watch.target for watch in verdicts.watches.of(note) if watch.target not in anchors)
    body = "\n".join(below_front_matter(library.snapshot.file_text(note.path)))
    is_markdown = note.path.lower().endswith((*MARKDOWN.suffixes, ".mdc"))
    return NoteDocument(
        note=note,
        freshness=verdict.freshness,
        why=verdict.why,
        body=body,
        is_markdown=is_markdown,
        targets=dict(_targets(library, note, body)) if is_markdown else {},
        anchors=(*map(tie, anchors), *(Tie(glob, "pattern", "") for glob in note.globs)),
        watched=tuple(map(tie, watched)),
        relations=tuple(_relation(library, note, link) for link in _links(library, note)),
        confirmations=tuple(_vouching(verdicts, note, each) for each in library.confirmations(note.id)),
    )


def _links(library: Library, note: Note) -> list[Link]:
    return [*library.links_from(note.id), *library.links_to(note.id)]


def _relation(library: Library, note: Note, link: Link) -> Relation:
    other = link.dst if link.src == note.id else link.src
    return Relation(link.rel, other, link.src == note.id, library.exists(other))


def _vouching(verdicts: Verdicts, note: Note, given: Confirmation) -> Vouching:
    watches = verdicts.watches.of(note)
    is_current = all(verdicts.assessor.assess(note, watch, [given]).standing is WatchState.SAME for watch in watches)
    return Vouching(given.by, given.why, given.path, is_current)


def _targets(library: Library, note: Note, body: str) -> Iterator[tuple[str, str]]:
    names = _names(library, note)
    for kind, value, _ in events(body):
        link = (value.get("Link") or value.get("Image")) if kind == "Start" and isinstance(value, dict) else None
        if link and isinstance(link["link_type"], dict):  # A wikilink.
            written = link["dest_url"]
            target = names.get(_spelling(written)) or _existing(library, library.resolve(written))
        elif link:
            written = link["dest_url"]
            target = _existing(library, link_target(written, note.path) or "")
        elif kind == "Code":
            written, target = value, names.get(_spelling(value.removesuffix("()")))
        else:
            continue
        if target:
            yield written, target


def _names(library: Library, note: Note) -> dict[str, str]:
    """What the graph takes a note's prose to name for certain, under each way to write that."""
    snapshot, names = library.snapshot, dict[str, str]()
    edges = (edge for block in snapshot.blocks_in(note.path) for edge in snapshot.edges_from(block.id))
    for edge in edges:
        block = snapshot.block(edge.dst)
        if block and edge.rel != "contains" and (edge.certain or len(candidates(snapshot, block.name)) == 1):
            path, separator, rest = split_id(block.id)
            file = path.rpartition("/")[2]
            pages = (path, file, path.rpartition(".")[0], file.rpartition(".")[0])
            title = [library.notes[block.id].title] if block.id in library.notes else []
            for name in (block.id, block.name, rest, *title, *(page + separator + rest for page in pages)):
                names.setdefault(_spelling(name), block.id)
    return names


def _spelling(name: str) -> str:
    page, mark, heading = name.partition("#")
    return page.lower() + mark + (slug(heading) if heading else "")


def _existing(library: Library, target: str) -> str | None:
    """A link to a part that a file lacks leads to the file."""
    tried = (target, target.rstrip("/") + "/", target.partition("#")[0]) if target else ()
    return next(filter(library.exists, tried), None)
