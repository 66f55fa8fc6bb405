"""A person's calls on identity: that two notes are one, that they are not, or that one is no more."""

from dataclasses import replace

from kenning.features.notes import editing
from kenning.features.notes.author import Author, Written
from kenning.model.edges import Effect
from kenning.model.errors import BadRequest
from kenning.model.notes import Link, Note
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import NoteText, lay_out


def merge(author: Author, source: str, into: str) -> Written:
    """Fold one note into another, with its prose, anchors, links and confirmations. Its id becomes an alias."""
    library, old, kept = author.library, _own_note(author, source), _own_note(author, into)
    if old.id == kept.id:
        raise BadRequest(f"both of those are {kept.id}; if two files have that id, change it in one or remove one")
    if old.quotes or old.forbidden or old.expected:
        advice = f"it would then hold for all the anchors of {kept.id}; merge the other way, or move it by hand"
        raise BadRequest(f"{old.id} has a quote or a pattern, and {advice}")
    parts, stated = lay_out(library.snapshot.file_text(old.path)), {link.name for link in library.links}

    def inward(relation: str, target: str) -> str | None:
        return None if library.resolve(target) in (old.id, kept.id) else target

    author.files.edit(kept.path, lambda text: editing.with_targets(_folded(text, kept, old, parts), inward))
    for link in _links_of(author, old):
        src, dst = (kept.id if end == old.id else end for end in (link.src, link.dst))
        moved = link._replace(src=src, dst=dst)
        if place_of(link.path) is Place.NOTE and link.path not in (old.path, kept.path):
            author.retarget(link, None if moved.name in stated else kept.id)
        elif place_of(link.path) is Place.LINK or (link.path == old.path and link.line <= parts.front.end):
            author.drop(link)
            if src != dst and moved.name not in stated:
                author.files.record(Place.LINK, moved._asdict())
    _pass_confirmations(author, old, kept)
    _delete(author, old)
    return author.written(kept.id)


def distinct(author: Author, one: str, other: str) -> Written:
    """Record that two notes are not duplicates."""
    a, b = sorted(author.library.note(name).id for name in (one, other))
    if a == b:
        raise BadRequest(f"both of those are {a}")
    author.files.record(Place.DISTINCTION, {"a": a, "b": b})
    return author.written(f"{a} {b}")


def remove(author: Author, name: str) -> Written:
    """Delete a note with its records and the links to it. While another file has its id, those are that file's."""
    library, note = author.library, _own_note(author, name)
    if any(other.id == note.id and other is not note for other in library.all_notes):
        author.files.remove(note.path)
        return author.written(note.id)
    links = [link for link in _links_of(author, note) if link.path != note.path]
    for link in links:
        author.drop(link)
    for pair, path in library.distinctions.items():
        if note.id in pair:
            author.files.remove(path)
    _delete(author, note)
    told = dict.fromkeys(link.name for link in (*links, *library.links_from(note.id, Effect.WITHDRAWS)))
    return author.written(note.id, [f"also removed the link {each}" for each in told])


def _own_note(author: Author, name: str) -> Note:
    note = author.library.note(name)
    author.library.inner.refuse_change(note.path, "note")
    if note.place != Place.NOTE:
        raise BadRequest(f"{note.path} is not in {Place.NOTE.folder}, so it is yours to move or delete")
    return note


def _links_of(author: Author, note: Note) -> list[Link]:
    """A decision record states its links in its own words, which Kenning does not change."""
    links = (link for link in author.library.links if note.id in (link.src, link.dst))
    return [link for link in links if not author.library.is_stated_in_prose(link)]


def _pass_confirmations(author: Author, old: Note, kept: Note) -> None:
    """What `kept` watched already is left out: that the other note held there says nothing of this one."""
    own = {watch.target for watch in author.verdicts.watches.of(kept)}
    for confirmation in author.library.confirmations(old.id):
        passed = confirmation.with_targets(lambda target: None if target in own else target)
        if passed.watched:
            author.files.confirm(replace(passed, subject=kept.id))


def _delete(author: Author, note: Note) -> None:
    for path in (*(each.path for each in author.library.confirmations(note.id)), note.path):
        author.files.remove(path)


def _folded(text: str, kept: Note, old: Note, parts: NoteText) -> str:
    old_title = [old.title] if old.title.lower() != kept.title.lower() else []
    lists = {
        "aliases": (kept.aliases, (old.id, *old.aliases)),
        "anchors": (kept.anchors, old.anchors),
        "keywords": (kept.keywords, (*old.keywords, *old_title)),
        "topics": (kept.topics, old.topics),
        "sources": (kept.sources, old.sources),
    }
    for name, (had, gained) in lists.items():
        if set(gained) - set(had):
            text = editing.with_field(text, name, list(dict.fromkeys((*had, *gained))))
    present, prose = set(lay_out(text).lines), {at: parts.lines[at - 1] for at in editing.prose_of(parts)}
    if not present.issuperset(line for line in prose.values() if line.strip()):
        text = editing.with_more_prose(text, list(prose.values()))
    relations = (parts.lines[at - 1] for at in parts.relations if at not in prose)
    return editing.with_relations(text, [line for line in relations if line not in present])
