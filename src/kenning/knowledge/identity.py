"""A person's calls on identity: that two notes are one, or that they are not."""

from kenning.knowledge import editing
from kenning.knowledge.author import Author, Written
from kenning.model.errors import BadRequest
from kenning.model.notes import Note
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import lay_out


def merge(author: Author, source: str, into: str) -> Written:
    """Fold one note into another, with its prose, anchors, links and confirmations. Its id becomes an alias."""
    library, old, kept = author.library, author.own_note(source), author.own_note(into)
    if old.id == kept.id:
        raise BadRequest(f"both of those are {kept.id}")
    parts = lay_out(library.snapshot.file_text(old.path))
    prose = "\n".join(parts.lines[at - 1] for at in editing.prose_of(parts))
    author.shelf.edit(kept.path, lambda text: _folded(text, kept, old, prose))
    stated = {link.name for link in library.links}
    for link in library.links:
        if old.id in (link.src, link.dst) and place_of(link.path) is not Place.DECISION_RECORD:
            moved = link._replace(src=kept.id) if link.src == old.id else link._replace(dst=kept.id)
            if link.path != old.path:
                author.drop(link)
            if moved.src != moved.dst and moved.name not in stated:
                stated.add(moved.name)
                author.add(moved, by=None)
    for confirmation in library.confirmations(old.id):
        if confirmation.watched:
            author.shelf.record(Place.CONFIRMATION, {"subject": kept.id, "by": confirmation.by}, confirmation.watched)
        author.shelf.remove(confirmation.path)
    author.shelf.remove(old.path)
    return author.written(kept.id)


def distinct(author: Author, one: str, other: str) -> Written:
    """Record that two notes are not duplicates."""
    a, b = sorted(author.library.note(name).id for name in (one, other))
    if a == b:
        raise BadRequest(f"both of those are {a}")
    author.shelf.record(Place.DISTINCTION, {"a": a, "b": b})
    return author.written(f"{a} {b}")


def _folded(text: str, kept: Note, old: Note, prose: str) -> str:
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
    return editing.with_more_prose(text, prose) if prose.strip() and prose not in text else text
