"""All the notes, links and confirmations of a snapshot. Each kind is loaded whole, on first use."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import NamedTuple

from kenning.features.notes.adopted import with_adopted
from kenning.features.notes.citations import Citations
from kenning.features.notes.inner import InnerRepositories
from kenning.graph.lookup import candidates, look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import BadRequest
from kenning.model.ids import all_folders, file_id, folders, split_id
from kenning.model.notes import Confirmation, Link, Note
from kenning.model.patterns import Patterns
from kenning.model.scope import Omission
from kenning.model.stored import is_stored
from kenning.parse.knowledge import NOTES, Place
from kenning.parse.knowledge.record_names import AMENDED_BY, other_names
from kenning.parse.specs import is_prose
from kenning.parse.titles import ALIAS
from kenning.text.conflicts import conflict_line

ROOT = "./"
"""The anchor that is the whole workspace."""


class Governor(NamedTuple):
    """A note that governs a block, and the anchor through which it does."""

    note: Note
    anchor: str


class Library:
    """The knowledge of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def all_notes(self) -> list[Note]:
        """Every note, by path. Two may claim one id."""
        indexed = [Note.from_json(fields) for _, fields in self.snapshot.details(*NOTES)]
        kept = (note for each in self.inner for note in each.notes())
        return with_adopted(self.snapshot, self.versions, [*map(self._anchored, indexed), *kept])

    @cached_property
    def inner(self) -> InnerRepositories:
        """The repositories inside the workspace."""
        return InnerRepositories(self.snapshot)

    def is_root(self, anchor: str) -> bool:
        """Whether an anchor is the whole workspace, or the whole of a repository in it."""
        return anchor == ROOT or anchor in self.snapshot.git.inner_folders

    def _anchored(self, note: Note) -> Note:
        inner = self.inner.holding(note.path) if note.place == Place.DECISION_RECORD else None
        return inner.anchored(note) if inner else note

    @cached_property
    def notes(self) -> dict[str, Note]:
        """The note that has each id."""
        return dict(sorted({note.id: note for note in reversed(self.all_notes)}.items()))

    @cached_property
    def versions(self) -> Mapping[str, str | None]:
        """Every known path, with the version of its text."""
        return self.snapshot.versions()

    @cached_property
    def links(self) -> list[Link]:
        """Every declared relation, with its ends spelt as ids."""
        records = self.snapshot.details(Place.LINK)
        declared = [link for note in self.notes.values() for link in note.links]
        declared += (Link(each["src"], each["rel"], each["dst"], path, 1) for path, each in records)
        declared += (link for each in self.inner for link in each.links.values())
        links = (link._replace(src=self.resolve(link.src), dst=self.resolve(link.dst)) for link in declared)
        real = [link for link in links if not link.tentative or (self.exists(link.src) and self.exists(link.dst))]
        # Of two records, one may say that it supersedes the other, and the other that this is only so in part.
        amendments = {(link.dst, link.src) for link in real if link.rel == AMENDED_BY}
        return [link for link in real if link.rel != "supersedes" or (link.src, link.dst) not in amendments]

    @cached_property
    def distinctions(self) -> dict[frozenset[str], str]:
        """The pairs of notes that someone has said are not duplicates, each with the path that says so."""
        records = self.snapshot.details(Place.DISTINCTION)
        own = {frozenset((self.resolve(each["a"]), self.resolve(each["b"]))): path for path, each in records}
        return {pair: path for each in self.inner for pair, path in each.distinctions().items()} | own

    def note(self, name: str) -> Note:
        """The note that a user means."""
        block = look_up(self.snapshot, name)
        if note := self.note_at(block):
            return note
        file = self.snapshot.file(block.path)
        problem = (
            f"is broken: {file.problem}" if file and file.problem else "is not a note; `kenning note list` lists them"
        )
        raise BadRequest(f"{block.id} {problem}")

    def note_at(self, block: Block) -> Note | None:
        """The note that a block is, holds or lies in."""
        return self._by_path.get(block.path)

    def is_stated_in_prose(self, link: Link) -> bool:
        """Whether a decision record states a link in its own words, which Kenning does not change."""
        return link.path in self._by_path and self._by_path[link.path].place == Place.DECISION_RECORD

    def resolve(self, typed: str) -> str:
        """The id that an anchor or a link's end stands for. What stands for nothing stays as it is."""
        if typed in self.notes:
            return typed
        if typed in self.versions:
            return self._by_path[typed].id if typed in self._by_path else typed
        if note := self._aliases.get(typed.lower()):
            return note
        if "::" in typed or typed.endswith("/"):
            return typed
        if typed + "/" in self._folders:
            return typed + "/"
        found = [] if re.search("[/#]", typed) else candidates(self.snapshot, typed)
        return found[0].id if len(found) == 1 and found[0].parent and not is_stored(found[0].path) else typed

    def exists(self, target: str) -> bool:
        """Whether a resolved id names a block, a folder, or a file that is left out."""
        if target in self.notes or target in self.versions:
            return True
        if target.endswith("/"):
            return target in self._folders
        block = self.snapshot.block(target)
        return block is not None and not is_stored(block.path)  # Another clone would not have it.

    def is_elsewhere(self, target: str) -> bool:
        """Whether an id lies outside a sparse checkout or in an absent submodule, so that nothing can be said of it."""
        if self.exists(target):
            return False
        path = split_id(target)[0]
        above = filter(None, map(self.snapshot.file, folders(path)))
        is_in_submodule = any(folder.omission is Omission.NESTED for folder in above)
        return is_in_submodule or not self._not_checked_out.isdisjoint((path, path + "/"))

    @cached_property
    def _not_checked_out(self) -> set[str]:
        paths = set(map(file_id, self.snapshot.git.not_checked_out()))
        return (paths | all_folders(paths)) - self.versions.keys()

    def obstacle(self, target: str) -> str | None:
        """What keeps a block from being judged, if its file has a conflict, hides it by a typo, or is left out."""
        path = split_id(target)[0]
        if self.is_elsewhere(target):
            return f"{path} is outside the sparse checkout, or in a submodule that is not checked out"
        for file in filter(None, map(self.snapshot.file, (path, *folders(path)))):
            conflict = conflict_line(self.snapshot.file_text(file.path)) if file.problem and file.version else None
            if conflict:
                return f"{file.path} has a merge conflict at line {conflict}"
            if file.problem and not self.exists(target):
                return f"{file.path} does not parse: {file.problem}"
            if file.omission and file.path != target:
                return f"{file.path} is left out ({file.omission})"
        return None

    def anchors(self, note: Note) -> list[str]:
        """A note's anchors, as ids."""
        linked = (link.dst for link in self.links_from(note.id, Effect.ANCHORS))
        return list(dict.fromkeys((*map(self.resolve, note.anchors), *linked)))

    def links_from(self, src: str, *effects: Effect) -> list[Link]:
        """The links that start at a block, or those of them that have some effects."""
        return _having(self._links_by_end[0].get(src, ()), effects)

    def links_to(self, dst: str, *effects: Effect) -> list[Link]:
        """The links that end at a block, or those of them that have some effects."""
        return _having(self._links_by_end[1].get(dst, ()), effects)

    def withdrawal_path(self, start: str, goal: str) -> list[str]:
        """A chain of withdrawals from one note to another, with both its ends, or nothing."""
        reached, pending = {start: start}, [start]
        for name in pending if self.links_to(goal, Effect.WITHDRAWS) else ():
            for link in self.links_from(name, Effect.WITHDRAWS):
                if link.dst not in reached:
                    reached[link.dst] = name
                    pending.append(link.dst)
        way = [goal] if goal in reached else []
        while way and way[-1] != start:
            way.append(reached[way[-1]])
        return way[::-1]

    def confirmations(self, subject: str) -> list[Confirmation]:
        """The confirmations of a note or link."""
        return self._confirmations.get(subject, [])

    @property
    def confirmed(self) -> Set[str]:
        """The notes and links that have a confirmation, whether or not they exist."""
        return self._confirmations.keys()

    def governors(self, block: Block) -> list[Governor]:
        """The notes that govern a block, nearest first: anchored on it, on what it lies in, or on a folder above."""
        if not self.notes:
            return []
        places = [each.id for each in self.snapshot.enclosing(block)]
        return self.governors_of([*places, *folders(block.path), ROOT])

    def governors_of(self, anchors: Iterable[str]) -> list[Governor]:
        """The notes with any of these anchors or cited in them, and those to which they hand on what they govern."""
        found: dict[str, Governor] = {}
        for anchor in anchors:
            pending = [
                *self.anchored.get(anchor, ()),
                *self._citations.by(anchor),
                *(name for name, globs in self._globs.items() if _is_file(anchor) and globs.cover(anchor)),
                *(link.dst for link in self.links_from(anchor, Effect.DELEGATES)),
            ]
            for name in pending:
                if name in self.notes and name not in found:
                    found[name] = Governor(self.notes[name], anchor)
                    pending += (link.dst for link in self.links_from(name, Effect.DELEGATES))
        return list(found.values())

    @cached_property
    def anchored(self) -> dict[str, list[str]]:
        """The ids of the notes on each anchor. A decision record also governs the code that it links to or names."""
        anchored: defaultdict[str, list[str]] = defaultdict(list)
        for note in self.notes.values():
            anchors = self.anchors(note)
            if note.place == Place.DECISION_RECORD:
                anchors += self._code_named_by(note)
            anchors += [split_id(each)[0] for each in anchors if self._is_lost_chunk(each)]
            for anchor in dict.fromkeys(anchors):
                anchored[anchor].append(note.id)
        return anchored

    def _is_lost_chunk(self, anchor: str) -> bool:
        """A file has other chunks, or none, once its language is parsed. Their notes then govern all of it."""
        _, separator, rest = split_id(anchor)
        return separator == "#" and rest.isdigit() and not self.exists(anchor)

    def _code_named_by(self, record: Note) -> list[str]:
        """A page that it links to is further reading, and not what it decides on."""
        sources = (
            [each.id for each in self.snapshot.blocks_in(record.path)] if record.id == record.path else [record.id]
        )
        edges = (edge for source in sources for edge in self.snapshot.edges_from(source))
        named = (edge.dst for edge in edges if effect_of(edge.rel) is Effect.PROSE and edge.dst not in self.notes)
        return [each for each in named if not is_prose(split_id(each)[0])]

    @cached_property
    def _citations(self) -> Citations:
        return Citations(self.snapshot, (note for note in self.notes.values() if note.place == Place.DECISION_RECORD))

    @cached_property
    def _globs(self) -> dict[str, Patterns]:
        return {note.id: Patterns(note.globs) for note in self.notes.values() if note.globs}

    @cached_property
    def _by_path(self) -> dict[str, Note]:
        return {note.path: note for note in self.all_notes}

    @cached_property
    def _aliases(self) -> dict[str, str]:
        adopted = (note for note in self.all_notes if note.id == note.path and note.place == Place.DECISION_RECORD)
        aliases = {name.lower(): note.id for note in adopted for name in other_names(note.path)}
        return aliases | {key.removeprefix(ALIAS): chain[1:] for key, chain in self.snapshot.exports_under(ALIAS)}

    @cached_property
    def _folders(self) -> set[str]:
        return {ROOT, *all_folders(self.versions)}

    @cached_property
    def _links_by_end(self) -> tuple[dict[str, list[Link]], dict[str, list[Link]]]:
        by_src: dict[str, list[Link]] = {}
        by_dst: dict[str, list[Link]] = {}
        for link in self.links:
            by_src.setdefault(link.src, []).append(link)
            by_dst.setdefault(link.dst, []).append(link)
        return by_src, by_dst

    @cached_property
    def _confirmations(self) -> dict[str, list[Confirmation]]:
        found: dict[str, list[Confirmation]] = {}
        own = (Confirmation(**fields, path=path) for path, fields in self.snapshot.details(Place.CONFIRMATION))
        for confirmation in (*own, *(each for inner in self.inner for each in inner.confirmations())):
            found.setdefault(confirmation.subject, []).append(confirmation)
        return found


def _is_file(anchor: str) -> bool:
    return not anchor.endswith("/") and not split_id(anchor)[1]


def _having(links: Iterable[Link], effects: tuple[Effect, ...]) -> list[Link]:
    return [link for link in links if not effects or effect_of(link.rel) in effects]
