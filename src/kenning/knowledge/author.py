"""Writing knowledge: new notes, edits, links and confirmations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.knowledge import editing
from kenning.knowledge.freshness import Verdicts, subject_name
from kenning.knowledge.library import ROOT, Library
from kenning.knowledge.prints import ABSENT
from kenning.knowledge.shelf import Shelf
from kenning.knowledge.similarity import similar_to
from kenning.knowledge.watches import Depth
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import BadRequest, UnknownId
from kenning.model.ids import normal, path_id, typed_id
from kenning.model.notes import Confirmer, Freshness, Link, Note
from kenning.model.results import Listing
from kenning.model.stored import is_stored
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.knowledge.relations import relation_name

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Written:
    """What a write did: the note or link that it is about, and the files that it touched."""

    id: str
    paths: tuple[str, ...]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Wording:
    """The parts of a note that a user can set. `None` leaves a part as it is."""

    title: str | None = None
    text: str | None = None
    status: str | None = None
    keywords: Sequence[str] = ()
    anchors: Sequence[str] = ()


class Author:
    """One write, on the snapshot before it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.library = Library(snapshot)
        self.verdicts = Verdicts(self.library)
        self.shelf = Shelf(snapshot.store)

    def written(self, name: str, warnings: Sequence[str] = ()) -> Written:
        """The result of this write."""
        return Written(name, tuple(self.shelf.touched), tuple(warnings))

    def new(self, typed: str, name: str, wording: Wording, by: str | None, origin: str) -> Written:
        """Write a note, and with `by` confirm what it anchors."""
        kind, confirmer = word(typed, "type"), _confirmer(by) if by is not None else None
        words = re.sub(r"[\W_]+", "-", normal(name).lower()).strip("-").removeprefix(f"{kind}-".replace("_", "-"))
        if not words or len(words.encode()) > _LONGEST_NAME:
            raise BadRequest(
                f"a note's name needs a letter or digit, and at most {_LONGEST_NAME} bytes; --title can be longer"
            )
        note_id = f"{kind}-{words}"
        if self.library.resolve(note_id) in self.library.notes:
            raise BadRequest(f"{note_id} exists already; change it with `kenning note edit`, or pick another name")
        spelt = _line(name) if " " in name.strip() else words.replace("-", " ")
        title = _line(wording.title or spelt[0].upper() + spelt[1:])
        anchors, keywords = [self.target(each) for each in wording.anchors], list(map(_line, wording.keywords))
        fields = {"id": note_id, "type": kind, "status": _line(wording.status or "").lower()}
        front = {**fields, "origin": "" if origin == "user" else origin, "anchors": anchors, "keywords": keywords}
        path, text = f"{Place.NOTE.folder}{note_id}.md", editing.new_note(front, title, wording.text or "")
        self.shelf.create(path, text)
        note = read_note(path, lay_out(text))
        if anchors and confirmer:
            self.confirm_one(note, confirmer)
        similar = similar_to(note, self.library)
        return self.written(
            note_id, [f"similar to {each.id} ({each.title}); see `kenning note merge`" for each in similar]
        )

    def edit(self, name: str, wording: Wording, unanchor: Sequence[str]) -> Written:
        """Change some parts of a note. This confirms nothing."""
        note = self.library.note(name)
        if wording == Wording() and not unanchor:
            raise BadRequest(f"say what to change, or edit {note.path} by hand")
        added, dropped = (
            [self.target(each) for each in wording.anchors],
            [self._anchor(note, each) for each in unanchor],
        )

        def change(text: str) -> str:
            now = read_note(note.path, lay_out(text))
            if added or dropped:
                kept = [each for each in now.anchors if self.library.resolve(each) not in dropped]
                new = (each for each in added if each not in map(self.library.resolve, kept))
                text = editing.with_field(text, "anchors", [*kept, *dict.fromkeys(new)])
            if wording.keywords:
                text = editing.with_field(
                    text, "keywords", [*dict.fromkeys([*now.keywords, *map(_line, wording.keywords)])]
                )
            if wording.status is not None:
                text = editing.with_field(text, "status", _line(wording.status).lower())
            text = text if wording.title is None else editing.with_title(text, _line(wording.title))
            return text if wording.text is None else editing.with_prose(text, wording.text)

        self.shelf.edit(note.path, change)
        return self.written(note.id)

    def remove(self, name: str) -> Written:
        """Delete a note, its confirmations, and the links to it."""
        note = self.own_note(name)
        links = [link for link in self.library.links if note.id in (link.src, link.dst) and link.path != note.path]
        for link in links:
            self.drop(link)
        for path in (*(each.path for each in self.library.confirmations(note.id)), note.path):
            self.shelf.remove(path)
        return self.written(note.id, [f"also removed the link {link.name}" for link in links])

    def link(self, src: str, typed: str, dst: str, by: str) -> Written:
        """Declare a relation: in the note that it starts at, or else as a record."""
        link, confirmer = Link(self.target(src), word(typed, "relation"), self.target(dst), "", 1), _confirmer(by)
        if link.src == link.dst:
            raise BadRequest(f"a link needs two ends, and both of these are {link.src}")
        if effect_of(link.rel) is Effect.WITHDRAWS and (way := self.library.withdrawal_path(link.dst, link.src)):
            raise BadRequest(f"that would close a cycle of withdrawals: {' -> '.join([link.src, *way])}")
        if not any(each.name == link.name for each in self.library.links_from(link.src)):
            self.add(link, confirmer)
        return self.written(link.name)

    def unlink(self, src: str, typed: str, dst: str) -> Written:
        """Take a relation back. Either end may be gone."""
        ends = [self._end(src), self._end(dst)]
        name = f"{ends[0]} {relation_name(typed)} {ends[1]}"
        if not (links := [link for link in self.library.links if link.name == name]):
            raise BadRequest(f"there is no link {name}; `kenning refs --out {ends[0]}` lists its edges")
        for link in links:
            self.drop(link)
        return self.written(name)

    def confirm(self, names: Sequence[str], by: str) -> Listing[Written]:
        """Record that notes, or the links at some blocks, hold for the code as it is now."""
        if not names:
            raise BadRequest("give the notes to confirm; `kenning check` lists those that need it")
        subjects, confirmer = [each for name in names for each in self._subjects(name)], _confirmer(by)
        for subject in subjects:
            self._prints(subject)
        done = []
        for subject in subjects:
            verdict, self.shelf.touched = self.verdicts.own(subject), []
            is_vouched = verdict.by in (confirmer, Confirmer.PERSON) and not verdict.findings
            if not is_vouched:
                self.confirm_one(subject, confirmer)
            is_invalid = verdict.freshness is Freshness.INVALID
            done.append(self.written(subject_name(subject), [f"it stays invalid: {verdict.why}"] if is_invalid else []))
        return Listing(tuple(done))

    def confirm_one(self, subject: Note | Link, by: Confirmer) -> None:
        """Write a confirmation of all that a note or link watches."""
        self.shelf.record(Place.CONFIRMATION, {"subject": subject_name(subject), "by": by}, self._prints(subject))

    def add(self, link: Link, by: Confirmer | None) -> None:
        """Write a link, and with `by` confirm what it newly watches."""
        note = self.library.notes.get(link.src)
        if note and place_of(note.path) is Place.NOTE:
            self.shelf.edit(note.path, lambda text: editing.with_relation(text, link.rel, link.dst))
        else:
            self.shelf.record(Place.LINK, link._asdict())
        if by and effect_of(link.rel) in (Effect.BINDS, Effect.ANCHORS):
            if note:
                watched = self._prints(replace(note, id="", anchors=(link.dst,)))
                self.shelf.record(Place.CONFIRMATION, {"subject": note.id, "by": by}, watched)
            else:
                self.confirm_one(link, by)

    def drop(self, link: Link) -> None:
        """Take a link out of the file that declares it."""

        def change(relation: str, target: str) -> str | None:
            return None if (relation, self.library.resolve(target)) == (link.rel, link.dst) else target

        if place_of(link.path) is Place.LINK:
            for path in (link.path, *(each.path for each in self.library.confirmations(link.name))):
                self.shelf.remove(path)
        elif place_of(link.path) is Place.NOTE:
            self.shelf.edit(link.path, lambda text: editing.with_targets(text, change))
        else:
            raise BadRequest(f"{link.path}:{link.line} states {link.name} in its own words; edit it there")

    def own_note(self, name: str) -> Note:
        """A note in `.knowledge/`, which Kenning may delete or merge."""
        note = self.library.note(name)
        if place_of(note.path) is not Place.NOTE:
            raise BadRequest(f"{note.path} is not in {Place.NOTE.folder}, so it is yours to move or delete")
        return note

    def target(self, name: str) -> str:
        """The id of the block or folder that a user means."""
        typed = typed_id(path_id(name))
        folder = ROOT if typed == "." else typed.rstrip("/") + "/"
        if typed and self.library.exists(folder):
            return folder
        block = look_up(self.library.snapshot, name)
        if is_stored(block.path):
            raise BadRequest(
                f"{block.id} is only in this store, so nothing committed can point at it; see `kenning promote`"
            )
        note = self.library.note_at(block)
        return note.id if note and block.id == note.path else block.id

    def _end(self, name: str) -> str:
        typed = self.library.resolve(typed_id(path_id(name)))
        return typed if self.library.links_from(typed) or self.library.links_to(typed) else self.target(name)

    def _anchor(self, note: Note, name: str) -> str:
        anchors, typed = self.library.anchors(note), self.library.resolve(typed_id(path_id(name)))
        if (anchor := typed if typed in anchors else self.target(name)) not in anchors:
            raise BadRequest(f"{note.id} has no anchor {anchor}; it has {', '.join(anchors) or 'none'}")
        return anchor

    def _subjects(self, name: str) -> list[Note | Link]:
        records = [
            link for link in self.library.links if link.src not in self.library.notes and self.verdicts.watches.of(link)
        ]
        found: list[Note | Link] = [link for link in records if name.strip() in (link.name, link.path)]
        if not found:
            block = look_up(self.library.snapshot, name)
            is_note = place_of(block.path) is not None
            found += (
                [self.library.note(name)] if is_note else (each for each in records if block.id in (each.src, each.dst))
            )
        if not found:
            raise BadRequest(
                f"{name} is not a note, and no link watches it; `kenning note list --for {name}` lists its notes"
            )
        return found

    def _prints(self, subject: Note | Link) -> dict[str, str]:
        watches = self.verdicts.watches
        found = {watch: watches.prints.of(watch.target) for watch in watches.of(subject)}
        for watch, fingerprint in found.items():
            if fingerprint == ABSENT and watch.depth is not Depth.MEMORY:
                advice = "`kenning check --fix` may follow it; else change the anchor with `kenning note edit`"
                raise UnknownId(watch.target, reason=f"{subject_name(subject)} watches it, and it is gone. {advice}")
        return {watch.target: fingerprint for watch, fingerprint in found.items()}


def word(typed: str, what: str) -> str:
    """A type or a relation in its regular spelling."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", regular := relation_name(typed)):
        raise BadRequest(f"a {what} is one word of letters, digits and underscores, not {typed!r}")
    return regular


def _line(text: str) -> str:
    return " ".join(text.split())


def _confirmer(by: str) -> Confirmer:
    if by.lower() not in tuple(Confirmer):
        raise BadRequest(f"a confirmation is by a person or a model, not {by!r}")
    return Confirmer(by.lower())
