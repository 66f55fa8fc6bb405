"""Writing knowledge: new notes, edits, links and confirmations."""

from collections.abc import Sequence
from dataclasses import dataclass

from kenning.features.notes import editing
from kenning.features.notes.committed import ignored
from kenning.features.notes.confirming import (
    adds_nothing,
    is_superseded,
    link_confirmation,
    renewals,
    whole_confirmation,
)
from kenning.features.notes.files import KnowledgeFiles
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.library import Library
from kenning.features.notes.similarity import similar_to
from kenning.features.notes.spelling import confirmer, line, note_name, reason, word
from kenning.features.notes.targets import anchor_id, end_id, target_id
from kenning.features.notes.violations import violations
from kenning.features.notes.wording import Wording, check_rules, list_fields, reworded
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import BadRequest
from kenning.model.notes import Freshness, Link, Note
from kenning.model.offers import offer
from kenning.model.results import Listing
from kenning.model.scope import KNOWLEDGE
from kenning.model.stored import origin_named
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.relations import relation_name
from kenning.parse.knowledge.typos import misspelt_relation


@dataclass(frozen=True)
class Written:
    """What a write did: the note or link that it is about, and the files that it touched."""

    id: str
    paths: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    pruned: tuple[str, ...] = ()
    """The confirmations that it made useless, and deleted."""


class Author:
    """One write, on the snapshot before it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.library = Library(snapshot)
        self.verdicts = Verdicts(self.library)
        self.files = KnowledgeFiles(snapshot)

    def written(self, name: str, warnings: Sequence[str] = ()) -> Written:
        """The result of this write."""
        hidden = ignored(self.library.snapshot, self.files.touched)
        unseen = (f"git ignores {path}, so it is neither read nor shared; mend .gitignore" for path in hidden)
        told = tuple(filter(None, (*warnings, *unseen)))
        return Written(name, tuple(self.files.touched), told, tuple(self.files.pruned))

    def new(self, typed: str, name: str, wording: Wording, by: str | None, origin: str) -> Written:
        """Write a note, and with `by` confirm what it anchors."""
        kind, who = word(typed, "type"), confirmer(by) if by is not None else None
        words = note_name(name, kind)
        note_id = f"{kind}-{words}"
        if self.library.resolve(note_id) in self.library.notes:
            raise BadRequest(f"{note_id} exists already; change it with `kenning note edit`, or pick another name")
        spelt = line(name) if " " in name.strip() else words.replace("-", " ")
        title = line(wording.title or "") or spelt[0].upper() + spelt[1:]
        origin = origin_named(origin)
        front = {
            "id": note_id,
            "type": kind,
            "status": line(wording.status or "").lower(),
            "origin": "" if origin == "user" else origin,
            **list_fields(self.verdicts, Note(note_id, "", kind, title), wording),
        }
        path, text = f"{Place.NOTE.folder}{note_id}.md", editing.new_note(front, title, wording.text or "")
        note = self.files.readable(path, text)
        check_rules(self.verdicts, note, wording)
        confirmation = whole_confirmation(self.verdicts, note, who) if note.anchors and who else None
        self.files.create(path, text)
        if confirmation:
            self.files.confirm(confirmation)
        similar = (
            f"similar to {each.id} ({each.title}); see `kenning note merge`" for each in similar_to(note, self.library)
        )
        return self.written(note_id, [*similar, *(remark for _, remark in note.typos), self._breaches(note)])

    def edit(self, name: str, wording: Wording, unanchor: Sequence[str]) -> Written:
        """Change some parts of a note. This confirms nothing."""
        note = self.library.note(name)
        if wording == Wording() and not unanchor:
            raise BadRequest(f"say what to change, or edit {note.path} by hand")
        self.library.inner.refuse_change(note.path, "note edit")
        if note.id == note.path:
            raise BadRequest(f"{note.path} is a page of the repository that is only read as a note; edit it by hand")
        if note.place == Place.RULES and (wording.anchors or unanchor):
            raise BadRequest(f"{note.path} governs its own folder; `kenning link` can join it to something else")
        dropped, edited = [anchor_id(self.library, note, each) for each in unanchor], note

        def change(text: str) -> str:
            nonlocal edited
            text = reworded(self.verdicts, note.path, text, wording, dropped)
            edited = self.files.readable(note.path, text)
            check_rules(self.verdicts, edited, wording)
            return text

        self.files.edit(note.path, change)
        for link in self.library.links_from(note.id, Effect.ANCHORS):
            if link.dst in dropped:
                self.drop(link)
        for old, renewed in renewals(self.verdicts, note, edited):
            self.files.confirm(renewed, [old])
        return self.written(note.id, [self._breaches(edited)])

    def link(self, src: str, typed: str, dst: str, by: str) -> Written:
        """Declare a relation. It is a file of its own even if it starts at a note, so that branches merge cleanly."""
        link = Link(target_id(self.library, src), word(typed, "relation"), target_id(self.library, dst), "", 1)
        who = confirmer(by)
        if link.src == link.dst:
            raise BadRequest(f"a link needs two ends, and both of these are {link.src}")
        way = self.library.withdrawal_path(link.dst, link.src) if effect_of(link.rel) is Effect.WITHDRAWS else []
        if way:
            raise BadRequest(f"that would close a cycle of withdrawals: {' -> '.join([link.src, *way])}")
        if not any(each.name == link.name for each in self.library.links_from(link.src)):
            confirmation = link_confirmation(self.verdicts, link, who)
            self.files.record(Place.LINK, link._asdict())
            if confirmation.watched:
                self.files.confirm(confirmation)
        return self.written(link.name, [misspelt_relation(link.rel)])

    def unlink(self, src: str, typed: str, dst: str) -> Written:
        """Take a relation back. Either end may be gone."""
        ends = [end_id(self.library, src), end_id(self.library, dst)]
        name = f"{ends[0]} {relation_name(typed)} {ends[1]}"
        links = [link for link in self.library.links if link.name == name]
        if not links:
            raise BadRequest(f"there is no link {name}; {offer('refs --out', ends[0])} lists its edges")
        for link in links:
            self.drop(link)
        return self.written(name)

    def confirm(self, names: Sequence[str], by: str, why: str | None = None) -> Listing[Written]:
        """Record that notes, or the links at some blocks, hold for the code as it is now."""
        if not names:
            raise BadRequest("give the notes to confirm; `kenning check` lists those that need it")
        who, subjects = confirmer(by), {subject_name(each): each for name in names for each in self._subjects(name)}
        # All are made first, so that nothing is written if one is refused.
        made = {
            name: whole_confirmation(self.verdicts, each, who, reason(why or "")) for name, each in subjects.items()
        }
        done = []
        for name, new in made.items():
            self.files.touched, self.files.pruned = [], []
            earlier = self.library.confirmations(name)
            kept = next((old for old in earlier if adds_nothing(new, old)), None)
            inner = self.library.inner.holding(subjects[name].path)
            own = inner.as_own(new) if inner else None
            folder = inner.folder if inner and own else ""
            beside = (old for old in earlier if old.path.startswith(folder + KNOWLEDGE) and old is not kept)
            useless = [old for old in beside if is_superseded(old, kept or new)]
            if not kept:
                self.files.confirm(own or new, folder=folder)
            self.files.prune(useless)
            verdict = self.verdicts.of(subjects[name])
            stays = verdict.freshness is Freshness.INVALID or verdict.cause
            done.append(self.written(name, [f"it stays {verdict.freshness}: {verdict.why}"] if stays else []))
        return Listing(tuple(done))

    def drop(self, link: Link) -> None:
        """Take a link out of the file that declares it."""
        self.library.inner.refuse_change(link.path, "unlink")
        if place_of(link.path) is Place.LINK:
            for path in (link.path, *(each.path for each in self.library.confirmations(link.name))):
                self.files.remove(path)
        elif place_of(link.path) is Place.NOTE:
            self.retarget(link, None)
        else:
            raise BadRequest(f"{link.path}:{link.line} states {link.name} in its own words; edit it there")

    def retarget(self, link: Link, dst: str | None) -> None:
        """Give another target, or none, to a link that is written in a note."""

        def change(relation: str, target: str) -> str | None:
            return dst if (relation, self.library.resolve(target)) == (link.rel, link.dst) else target

        self.files.edit(link.path, lambda text: editing.with_targets(text, change))

    def _breaches(self, note: Note) -> str:
        try:
            found = violations(self.library, note)
        except BadRequest as error:
            return str(error)
        return f"{found[0].block.path}:{found[0].line} breaks it already; `kenning check` lists all" if found else ""

    def _subjects(self, name: str) -> list[Note | Link]:
        if note := self.library.notes.get(name):
            return [note]
        records = [each for each in self.verdicts.subjects if isinstance(each, Link)]
        found: list[Note | Link] = [link for link in records if name.strip() in (link.name, link.path)]
        if not found:
            block = look_up(self.library.snapshot, name)
            is_note = place_of(block.path) or self.library.note_at(block)
            found += (
                [self.library.note(name)] if is_note else (each for each in records if block.id in (each.src, each.dst))
            )
        if not found:
            raise BadRequest(
                f"{name} is not a note, and no link watches it; {offer('note list --for', name)} lists its notes"
            )
        return found
