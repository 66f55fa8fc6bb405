"""Writing knowledge: new notes, edits, links and confirmations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kenning.features.notes import editing
from kenning.features.notes.committed import ignored
from kenning.features.notes.files import KnowledgeFiles
from kenning.features.notes.fingerprints import ABSENT
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.library import ROOT, Library
from kenning.features.notes.similarity import similar_to
from kenning.features.notes.spelling import confirmer, line, note_name, word
from kenning.features.notes.watches import Depth
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.edges import ANCHOR, Effect, effect_of
from kenning.model.errors import BadRequest, UnknownId
from kenning.model.ids import path_id, typed_id
from kenning.model.notes import Confirmer, Freshness, Link, Note
from kenning.model.offers import offer
from kenning.model.results import Listing
from kenning.model.stored import is_stored, origin_named
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.note import anchor_in, lay_out, read_note
from kenning.parse.knowledge.relations import relation_name
from kenning.parse.knowledge.typos import misspelt_relation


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
        self.files = KnowledgeFiles(snapshot)

    def written(self, name: str, warnings: Sequence[str] = ()) -> Written:
        """The result of this write."""
        hidden = ignored(self.library.snapshot, self.files.touched)
        unseen = (f"git ignores {path}, so it is neither read nor shared; mend .gitignore" for path in hidden)
        return Written(name, tuple(self.files.touched), tuple(filter(None, (*warnings, *unseen))))

    def new(self, typed: str, name: str, wording: Wording, by: str | None, origin: str) -> Written:
        """Write a note, and with `by` confirm what it anchors."""
        kind, who = word(typed, "type"), confirmer(by) if by is not None else None
        note_id = f"{kind}-{(words := note_name(name, kind))}"
        if self.library.resolve(note_id) in self.library.notes:
            raise BadRequest(f"{note_id} exists already; change it with `kenning note edit`, or pick another name")
        spelt = line(name) if " " in name.strip() else words.replace("-", " ")
        title = line(wording.title or "") or spelt[0].upper() + spelt[1:]
        anchors, keywords = self._anchors(wording), list(map(line, wording.keywords))
        fields = {"id": note_id, "type": kind, "status": line(wording.status or "").lower()}
        origin = origin_named(origin)
        front = {**fields, "origin": "" if origin == "user" else origin, "anchors": anchors, "keywords": keywords}
        path, text = f"{Place.NOTE.folder}{note_id}.md", editing.new_note(front, title, wording.text or "")
        self.files.create(path, text)
        note = read_note(path, lay_out(text))
        if anchors and who:
            self.confirm_one(note, who)
        similar = (
            f"similar to {each.id} ({each.title}); see `kenning note merge`" for each in similar_to(note, self.library)
        )
        return self.written(note_id, [*similar, *(remark for _, remark in note.typos)])

    def edit(self, name: str, wording: Wording, unanchor: Sequence[str]) -> Written:
        """Change some parts of a note. This confirms nothing."""
        note = self.library.note(name)
        if wording == Wording() and not unanchor:
            raise BadRequest(f"say what to change, or edit {note.path} by hand")
        if place_of(note.path) is Place.RULES and (wording.anchors or unanchor):
            raise BadRequest(f"{note.path} governs its own folder; `kenning link` can join it to something else")
        added, dropped = self._anchors(wording), [self._anchor(note, each) for each in unanchor]

        def change(text: str) -> str:
            now = read_note(note.path, lay_out(text))
            kept = [each for each in now.anchors if self.library.resolve(each) not in dropped]
            resolved = set(map(self.library.resolve, kept))
            if (anchors := (*kept, *(each for each in added if each not in resolved))) != now.anchors:
                text = editing.with_field(text, "anchors", anchors)
            if (keywords := (*dict.fromkeys([*now.keywords, *map(line, wording.keywords)]),)) != now.keywords:
                text = editing.with_field(text, "keywords", keywords)
            if wording.status is not None:
                text = editing.with_field(text, "status", line(wording.status).lower())
            text = text if wording.title is None else editing.with_title(text, line(wording.title))
            return text if wording.text is None else editing.with_prose(text, wording.text)

        self.files.edit(note.path, change)
        for link in self.library.links_from(note.id, Effect.ANCHORS):
            if link.dst in dropped:
                self.drop(link)
        return self.written(note.id)

    def link(self, src: str, typed: str, dst: str, by: str) -> Written:
        """Declare a relation. It is a file of its own even if it starts at a note, so that branches merge cleanly."""
        link, who = Link(self.target(src), word(typed, "relation"), self.target(dst), "", 1), confirmer(by)
        if link.src == link.dst:
            raise BadRequest(f"a link needs two ends, and both of these are {link.src}")
        if effect_of(link.rel) is Effect.WITHDRAWS and (way := self.library.withdrawal_path(link.dst, link.src)):
            raise BadRequest(f"that would close a cycle of withdrawals: {' -> '.join([link.src, *way])}")
        if not any(each.name == link.name for each in self.library.links_from(link.src)):
            watched = self._newly_watched(link)
            self.files.record(Place.LINK, link._asdict())
            if watched:
                subject = link.src if link.src in self.library.notes else link.name
                self._confirm(subject, who, watched)
        return self.written(link.name, [misspelt_relation(link.rel)])

    def unlink(self, src: str, typed: str, dst: str) -> Written:
        """Take a relation back. Either end may be gone."""
        ends = [self._end(src), self._end(dst)]
        name = f"{ends[0]} {relation_name(typed)} {ends[1]}"
        if not (links := [link for link in self.library.links if link.name == name]):
            raise BadRequest(f"there is no link {name}; {offer('refs --out', ends[0])} lists its edges")
        for link in links:
            self.drop(link)
        return self.written(name)

    def confirm(self, names: Sequence[str], by: str) -> Listing[Written]:
        """Record that notes, or the links at some blocks, hold for the code as it is now."""
        if not names:
            raise BadRequest("give the notes to confirm; `kenning check` lists those that need it")
        who, subjects = confirmer(by), {subject_name(each): each for name in names for each in self._subjects(name)}
        for subject in subjects.values():
            self._fingerprints(subject)  # It refuses what is gone, before anything is written.
        done = []
        for name, subject in subjects.items():
            own, whole, self.files.touched = self.verdicts.own(subject), self.verdicts.of(subject), []
            if own.findings or own.by not in (who, Confirmer.PERSON) or self._lacks_surroundings(subject):
                self.confirm_one(subject, who)
            stays = whole.freshness is Freshness.INVALID or whole.cause
            done.append(self.written(name, [f"it stays {whole.freshness}: {whole.why}"] if stays else []))
        return Listing(tuple(done))

    def confirm_one(self, subject: Note | Link, by: Confirmer) -> None:
        """Write a confirmation of all that a note or link watches."""
        self._confirm(subject_name(subject), by, self._fingerprints(subject))

    def drop(self, link: Link) -> None:
        """Take a link out of the file that declares it."""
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

    def _confirm(self, subject: str, by: Confirmer, watched: dict[str, str]) -> None:
        around = {target: self.verdicts.watches.fingerprints.around(target) for target in watched}
        self.files.confirm(subject, by, watched, {target: found for target, found in around.items() if found})

    def _lacks_surroundings(self, subject: Note | Link) -> bool:
        watches, confirmations = self.verdicts.watches, self.library.confirmations(subject_name(subject))
        code = (watch for watch in watches.of(subject) if watches.fingerprints.around(watch.target))
        return not all(any(each.surroundings for each in watches.standing(watch, confirmations)[1]) for watch in code)

    def _end(self, name: str) -> str:
        typed = self.library.resolve(typed_id(path_id(name)))
        return typed if self.library.links_from(typed) or self.library.links_to(typed) else self.target(name)

    def _anchors(self, wording: Wording) -> list[str]:
        anchors = list(dict.fromkeys(map(self.target, wording.anchors)))
        if odd := [each for each in anchors if not each.isprintable() or anchor_in(each) != each]:
            raise BadRequest(f"front matter cannot spell {odd[0]!r}; use `kenning link NOTE {ANCHOR} ID`")
        return anchors

    def _anchor(self, note: Note, name: str) -> str:
        anchors, typed = self.library.anchors(note), self.library.resolve(typed_id(path_id(name)))
        if (anchor := typed if typed in anchors else self.target(name)) not in anchors:
            raise BadRequest(f"{note.id} has no anchor {anchor}; it has {', '.join(anchors) or 'none'}")
        return anchor

    def _subjects(self, name: str) -> list[Note | Link]:
        if note := self.library.notes.get(name):
            return [note]
        records = [each for each in self.verdicts.subjects if isinstance(each, Link)]
        found: list[Note | Link] = [link for link in records if name.strip() in (link.name, link.path)]
        if not found:
            block = look_up(self.library.snapshot, name)
            is_note = place_of(block.path) is not None
            found += (
                [self.library.note(name)] if is_note else (each for each in records if block.id in (each.src, each.dst))
            )
        if not found:
            raise BadRequest(
                f"{name} is not a note, and no link watches it; {offer('note list --for', name)} lists its notes"
            )
        return found

    def _newly_watched(self, link: Link) -> dict[str, str]:
        """A link from a note is watched by that note. It vouches for nothing that the note watched before."""
        if not (note := self.library.notes.get(link.src)):
            return self._fingerprints(link)
        if effect_of(link.rel) not in (Effect.BINDS, Effect.ANCHORS):
            return {}
        before = {watch.target for watch in self.verdicts.watches.of(note)}
        present = self._fingerprints(replace(note, id="", anchors=(link.dst,)))
        return {target: found for target, found in present.items() if target not in before}

    def _fingerprints(self, subject: Note | Link) -> dict[str, str]:
        watches = self.verdicts.watches
        found = {watch: watches.fingerprints.of(watch.target) for watch in watches.of(subject)}
        for watch, fingerprint in found.items():
            if watch.depth is not Depth.MEMORY and (obstacle := self.library.obstacle(watch.target)):
                raise BadRequest(f"{subject_name(subject)} cannot be confirmed while {obstacle}")
            if fingerprint == ABSENT and watch.depth is not Depth.MEMORY:
                advice = "`kenning check --fix` may follow it; else change the anchor with `kenning note edit`"
                raise UnknownId(watch.target, reason=f"{subject_name(subject)} watches it, and it is gone; {advice}")
        return {watch.target: fingerprint for watch, fingerprint in found.items()}
