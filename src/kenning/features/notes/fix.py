"""`check --fix`: points anchors and links at where their blocks went."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import filterfalse

from kenning.features.notes import editing
from kenning.features.notes.author import Author
from kenning.features.notes.follow import Follower, Trail
from kenning.features.notes.freshness import subject_name
from kenning.features.notes.library import Library
from kenning.features.notes.reports import Fix, Fixed
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import KenningWarning
from kenning.model.notes import Link, Note
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import lay_out, read_note


def follow_moves(snapshot: Snapshot) -> Fixed:
    """Follow every lost id. A confirmation moves along with its fingerprint, so nothing new is vouched for."""
    author = Author(snapshot)
    library, follower = author.library, Follower(author.verdicts)
    live = [note for note in library.notes.values() if not author.verdicts.withdrawal(note)]
    subjects: list[Note | Link] = [*live, *(link for link in _records(library.links) if link.src not in library.notes)]
    trails: dict[str, Trail] = {}
    fixes: list[Fix] = []
    for subject in subjects:
        confirmations = library.confirmations(subject_name(subject))
        moves = {}
        for lost in filterfalse(library.exists, ends(library, subject)):
            if library.obstacle(lost):  # It may well be where it was.
                continue
            if lost not in trails or not trails[lost].successor:
                spellings = (lost, lost + "/")  # Once a folder is gone, nothing adds the `/` that its anchor may lack.
                confirmed = {each.watched[name] for each in confirmations for name in spellings if name in each.watched}
                trails[lost] = follower.follow(lost, confirmed)
            # Nothing would judge the edit to an exception, so it is not handed on by likeness.
            is_exception = isinstance(subject, Note) and lost in map(library.resolve, subject.exceptions)
            successor = trails[lost].successor
            if successor and not (is_exception and trails[lost].is_edited):
                moves[lost] = successor
        if moves and (inner := library.inner.holding(subject.path)):
            warnings.warn(
                f"{inner.command('check --fix')} follows what that repository's notes have lost", KenningWarning, 2
            )
        elif moves:
            move(author, subject, moves)
            fixes += (Fix(subject_name(subject), old, new) for old, new in moves.items())
    return Fixed(tuple(fixes), {lost: trail.candidates for lost, trail in trails.items() if trail.candidates})


def ends(library: Library, subject: Note | Link) -> list[str]:
    """The ids that a note, with the links that start at it, or a link points at."""
    if isinstance(subject, Link):
        return [subject.src, subject.dst]
    linked = (each.dst for each in library.links_from(subject.id) if not library.is_stated_in_prose(each))
    return list(dict.fromkeys([*map(library.resolve, (*subject.anchors, *subject.exceptions)), *linked]))


def move(author: Author, subject: Note | Link, moves: Mapping[str, str]) -> None:
    """Point a note or link, with its confirmations, at the new ids of some of its ends."""

    def moved(target: str) -> str:
        for old, new in moves.items():
            inside = (old.rstrip("/") + "/", old + "::", old + "#")
            if target == old or target.startswith(inside):
                return new.rstrip("/") + target[len(old.rstrip("/")) :] if target != old else new
        return target

    def followed(typed: str) -> str:
        return moves.get(typed) or moves.get(library.resolve(typed), typed)

    def change(text: str) -> str:
        note = read_note(subject.path, lay_out(text))
        for field, old in (("anchors", note.anchors), ("except", note.exceptions)):
            new = tuple(dict.fromkeys(map(followed, old)))
            if new != old:
                text = editing.with_field(text, field, new)
        return editing.with_targets(text, lambda _, target: followed(target))

    library, name = author.library, subject_name(subject)
    confirmations = library.confirmations(name)
    if isinstance(subject, Note) and subject.place != Place.RULES and subject.id != subject.path:
        author.files.edit(subject.path, change)
    for link in _records(library.links_from(subject.id)) if isinstance(subject, Note) else [subject]:
        new = link._replace(src=moved(link.src), dst=moved(link.dst))
        if new != link:
            author.files.record(Place.LINK, new._asdict())
            author.drop(link)
            name = new.name if link is subject else name
    for confirmation in confirmations:
        followed_along = replace(confirmation.with_targets(moved), subject=name)
        if followed_along != confirmation:
            author.files.confirm(followed_along, [confirmation] if isinstance(subject, Note) else [])


def _records(links: Iterable[Link]) -> list[Link]:
    return [link for link in links if place_of(link.path) is Place.LINK]
