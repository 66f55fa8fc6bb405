"""Writing knowledge: new notes, edits, links and confirmations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kenning.features.notes import editing
from kenning.features.notes.committed import ignored
from kenning.features.notes.confirming import adds_nothing, confirmation_of, is_superseded
from kenning.features.notes.evidence import claim_hash
from kenning.features.notes.excerpts import shortened
from kenning.features.notes.files import KnowledgeFiles
from kenning.features.notes.fingerprints import ABSENT, PRESENT
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.library import ROOT, Library
from kenning.features.notes.missing_paths import named_paths
from kenning.features.notes.similarity import similar_to
from kenning.features.notes.spelling import confirmer, line, note_name, reason, word
from kenning.features.notes.standings import WatchState
from kenning.features.notes.violations import check_patterns, violations
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.edges import ANCHOR, Effect, effect_of
from kenning.model.errors import BadRequest
from kenning.model.ids import path_id, typed_id
from kenning.model.notes import Confirmation, Confirmer, Freshness, Link, Note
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
    pruned: tuple[str, ...] = ()
    """The confirmations that it made useless, and deleted."""


@dataclass(frozen=True)
class Wording:
    """The parts of a note that a user can set. `None` leaves a part as it is."""

    title: str | None = None
    text: str | None = None
    status: str | None = None
    keywords: Sequence[str] = ()
    anchors: Sequence[str] = ()
    quotes: Sequence[str] = ()
    forbidden: Sequence[str] = ()
    expected: Sequence[str] = ()
    exceptions: Sequence[str] = ()
    """In these four, an empty string drops those that the note had."""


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
            "anchors": self._ids(wording.anchors),
            "keywords": list(map(line, wording.keywords)),
            **self._rules(Note("", "", "", ""), wording),
        }
        path, text = f"{Place.NOTE.folder}{note_id}.md", editing.new_note(front, title, wording.text or "")
        note = self._checked(path, text, wording)
        confirmation = self._confirmation(note, who) if note.anchors and who else None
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
        if note.id == note.path:
            raise BadRequest(f"{note.path} is a page of the repository that is only read as a note; edit it by hand")
        if note.place == Place.RULES and (wording.anchors or unanchor):
            raise BadRequest(f"{note.path} governs its own folder; `kenning link` can join it to something else")
        added, dropped = self._ids(wording.anchors), [self._anchor(note, each) for each in unanchor]
        edited = note

        def change(text: str) -> str:
            nonlocal edited
            text = self._reworded(note.path, text, wording, added, dropped)
            edited = self._checked(note.path, text, wording)
            return text

        self.files.edit(note.path, change)
        for link in self.library.links_from(note.id, Effect.ANCHORS):
            if link.dst in dropped:
                self.drop(link)
        self._renew_evidence(note, edited)
        return self.written(note.id, [self._breaches(edited)])

    def link(self, src: str, typed: str, dst: str, by: str) -> Written:
        """Declare a relation. It is a file of its own even if it starts at a note, so that branches merge cleanly."""
        link, who = Link(self.target(src), word(typed, "relation"), self.target(dst), "", 1), confirmer(by)
        if link.src == link.dst:
            raise BadRequest(f"a link needs two ends, and both of these are {link.src}")
        way = self.library.withdrawal_path(link.dst, link.src) if effect_of(link.rel) is Effect.WITHDRAWS else []
        if way:
            raise BadRequest(f"that would close a cycle of withdrawals: {' -> '.join([link.src, *way])}")
        if not any(each.name == link.name for each in self.library.links_from(link.src)):
            confirmation = self._of_newly_watched(link, who)
            self.files.record(Place.LINK, link._asdict())
            if confirmation.watched:
                self.files.confirm(confirmation)
        return self.written(link.name, [misspelt_relation(link.rel)])

    def unlink(self, src: str, typed: str, dst: str) -> Written:
        """Take a relation back. Either end may be gone."""
        ends = [self._end(src), self._end(dst)]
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
        made = {name: replace(self._confirmation(each, who), why=reason(why or "")) for name, each in subjects.items()}
        done = []
        for name, new in made.items():
            self.files.touched, self.files.pruned = [], []
            earlier = self.library.confirmations(name)
            kept = next((old for old in earlier if adds_nothing(new, old)), None)
            useless = [old for old in earlier if old is not kept and is_superseded(old, kept or new)]
            if not kept:
                self.files.confirm(new)
            self.files.prune(useless)
            verdict = self.verdicts.of(subjects[name])
            stays = verdict.freshness is Freshness.INVALID or verdict.cause
            done.append(self.written(name, [f"it stays {verdict.freshness}: {verdict.why}"] if stays else []))
        return Listing(tuple(done))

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

    def _confirmation(self, subject: Note | Link, by: Confirmer) -> Confirmation:
        confirmation = confirmation_of(self.verdicts, subject, by, self.verdicts.watches.of(subject))
        for quote in self.verdicts.lost_quotes(subject) if isinstance(subject, Note) else ():
            advice = "`kenning note edit --quote CODE` gives what has taken its place"
            raise BadRequest(f"{confirmation.subject} quotes {shortened(quote)!r}, which no anchor has; {advice}")
        if not isinstance(subject, Note):
            return confirmation
        paths = {path: PRESENT if self.library.exists(path) else ABSENT for path in named_paths(self.library, subject)}
        return replace(confirmation, watched=paths | confirmation.watched)

    def _renew_evidence(self, old: Note, new: Note) -> None:
        """For code that is as it was confirmed, keep the evidence for the note's new words. Nothing is vouched for."""
        if claim_hash(old) == claim_hash(new):
            return
        for confirmation in self.library.confirmations(old.id):
            watches = [watch for watch in self.verdicts.watches.of(old) if watch.target in confirmation.watched]
            assessed = (self.verdicts.assessor.assess(old, watch, [confirmation]) for watch in watches)
            if confirmation.claim and all(each.standing is WatchState.SAME for each in assessed):
                renewed = confirmation_of(self.verdicts, new, confirmation.by, watches)
                self.files.confirm(replace(renewed, watched=confirmation.watched, why=confirmation.why), [confirmation])

    def _reworded(self, path: str, text: str, wording: Wording, added: list[str], dropped: list[str]) -> str:
        now = read_note(path, lay_out(text))
        kept = [each for each in now.anchors if self.library.resolve(each) not in dropped]
        resolved = set(map(self.library.resolve, kept))
        lists = {
            "anchors": (*kept, *(each for each in added if each not in resolved)),
            "keywords": tuple(dict.fromkeys([*now.keywords, *map(line, wording.keywords)])),
            **self._rules(now, wording),
        }
        had = {"anchors": now.anchors, "keywords": now.keywords, **self._rules(now, Wording())}
        for field, values in lists.items():
            if values != had[field]:
                text = editing.with_field(text, field, values)
        if wording.status is not None:
            text = editing.with_field(text, "status", line(wording.status).lower())
        text = text if wording.title is None else editing.with_title(text, line(wording.title))
        return text if wording.text is None else editing.with_prose(text, wording.text)

    def _rules(self, note: Note, wording: Wording) -> dict[str, tuple[str, ...]]:
        """The fields that make a note exact, with what a wording adds. A new quote replaces those that are lost."""
        lost = self.verdicts.lost_quotes(note) if wording.quotes else []
        spared = [self._ids([each])[0] if each else "" for each in wording.exceptions]
        fields = {
            "quote": ([each for each in note.quotes if each not in lost], [each.strip() for each in wording.quotes]),
            "forbid": (note.forbidden, wording.forbidden),
            "expect": (note.expected, wording.expected),
            "except": (note.exceptions, spared),
        }
        return {
            field: tuple(dict.fromkeys(filter(None, given if "" in given else [*had, *given])))
            for field, (had, given) in fields.items()
        }

    def _checked(self, path: str, text: str, wording: Wording) -> Note:
        """The note that a text declares, unless a quote or pattern that was just given cannot work."""
        note = self.files.readable(path, text)
        if wording.forbidden or wording.expected:
            check_patterns(note, self.library.anchors(note))
        for quote in self.verdicts.lost_quotes(note) if wording.quotes else ():
            raise BadRequest(f"no block or file that {note.id} anchors has the code {shortened(quote)!r}")
        return note

    def _breaches(self, note: Note) -> str:
        try:
            found = violations(self.library, note)
        except BadRequest as error:
            return str(error)
        return f"{found[0].block.path}:{found[0].line} breaks it already; `kenning check` lists all" if found else ""

    def _end(self, name: str) -> str:
        typed = self.library.resolve(typed_id(path_id(name)))
        return typed if self.library.links_from(typed) or self.library.links_to(typed) else self.target(name)

    def _ids(self, names: Sequence[str]) -> list[str]:
        """The ids of some blocks or folders, for the front matter."""
        ids = list(dict.fromkeys(map(self.target, names)))
        for each in ids:
            if not each.isprintable() or anchor_in(each) != each:
                raise BadRequest(f"front matter cannot spell {each!r}; use `kenning link NOTE {ANCHOR} ID`")
        return ids

    def _anchor(self, note: Note, name: str) -> str:
        anchors, typed = self.library.anchors(note), self.library.resolve(typed_id(path_id(name)))
        anchor = typed if typed in anchors else self.target(name)
        if anchor not in anchors:
            raise BadRequest(f"{note.id} has no anchor {anchor}; it has {', '.join(anchors) or 'none'}")
        return anchor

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

    def _of_newly_watched(self, link: Link, by: Confirmer) -> Confirmation:
        """A link from a note is watched by that note. It vouches for nothing that the note watched before."""
        watches, note = self.verdicts.watches, self.library.notes.get(link.src)
        if not note:
            return confirmation_of(self.verdicts, link, by, watches.of(link))
        before = {watch.target for watch in watches.of(note)}
        ends = (link.dst,) if effect_of(link.rel) in (Effect.BINDS, Effect.ANCHORS) else ()
        added = (watch for watch in watches.of(replace(note, id="", anchors=ends)) if watch.target not in before)
        return confirmation_of(self.verdicts, note, by, added)
