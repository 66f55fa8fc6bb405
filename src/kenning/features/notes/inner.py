"""The knowledge that the repositories inside a workspace keep.

Each spells ids from its own root, so they are respelt as they are read and written. The index has its notes as plain
pages, and so a note's id is its path.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import folders, name_of
from kenning.model.notes import Confirmation, Link, Note
from kenning.model.offers import offer
from kenning.model.scope import KNOWLEDGE
from kenning.parse.knowledge import RECORDS, Place, place_of
from kenning.parse.knowledge.front_matter import Malformed

if TYPE_CHECKING:
    from kenning.parse.file import ParsedFile


class InnerRepository:
    """One repository's `.knowledge/`, which it may lack."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._snapshot, self.folder = snapshot, folder
        self.is_set_up = bool(snapshot.paths(folder + KNOWLEDGE, 1))
        self._notes: list[Note] = []
        self._records: dict[Place, list[tuple[str, dict[str, Any]]]] = {place: [] for place in RECORDS}
        self.broken: dict[str, Malformed] = {}
        """Why each file that cannot be read cannot."""
        for file in snapshot.files(folder + KNOWLEDGE):
            if file.version and (place := place_of(file.path.removeprefix(folder))):
                try:
                    self._read(file.path, place)
                except Malformed as error:
                    self.broken[file.path] = error

    def notes(self) -> Iterator[Note]:
        """Those in its `.knowledge/`."""
        for note in self._notes:
            path = self.folder + note.path
            links = tuple(link._replace(src=path, dst=self.outward(link.dst), path=path) for link in note.links)
            yield replace(self.anchored(note), id=path, path=path, aliases=(), links=links)

    def anchored(self, note: Note) -> Note:
        """One of its notes or decision records, with the ids that it states spelt as the workspace spells them."""
        anchors, exceptions = (tuple(map(self.outward, each)) for each in (note.anchors, note.exceptions))
        return replace(note, anchors=anchors, exceptions=exceptions)

    @cached_property
    def links(self) -> dict[str, Link]:
        """Its link records, by the names that it has for them."""
        own = (Link(each["src"], each["rel"], each["dst"], path, 1) for path, each in self._records[Place.LINK])
        return {link.name: link._replace(src=self.outward(link.src), dst=self.outward(link.dst)) for link in own}

    def distinctions(self) -> dict[frozenset[str], str]:
        """The pairs of its notes that are no duplicates, each with the path that says so."""
        return {frozenset(map(self.outward, each.values())): path for path, each in self._records[Place.DISTINCTION]}

    def confirmations(self) -> Iterator[Confirmation]:
        """All of them, as if they had been made in the workspace."""
        for path, fields in self._records[Place.CONFIRMATION]:
            own = Confirmation(**fields, path=path)
            subject = self.links[own.subject].name if own.subject in self.links else self._exactly(own.subject)
            yield replace(own.with_targets(self._exactly), subject=subject)

    def as_own(self, confirmation: Confirmation) -> Confirmation | None:
        """A confirmation as this repository would have made it, unless it is about anything outside."""
        subjects = {link.name: name for name, link in self.links.items()}
        subject = subjects.get(confirmation.subject) or self._inward(confirmation.subject)
        is_foreign_link = confirmation.subject not in subjects and not self._snapshot.block(confirmation.subject)
        own = confirmation.with_targets(self._inward)
        if not self.is_set_up or not subject or is_foreign_link or len(own.watched) < len(confirmation.watched):
            return None
        return replace(own, subject=subject)

    def command(self, words: str) -> str:
        """A command that is run in this repository, to offer."""
        return offer(f"{words} -C", name_of(self.folder[:-1]))

    def outward(self, typed: str) -> str:
        """The workspace's spelling of an anchor or a link's end, which may be a bare name."""
        spelt = self._exactly(typed)
        if any(sign in typed for sign in ("/", "::", "#")) or self._snapshot.block(spelt):
            return spelt
        found = [] if self._snapshot.paths(spelt + "/", 1) else candidates(self._snapshot, typed)
        named = [each for each in found if each.path.startswith(self.folder)]
        return named[0].id if len(named) == 1 and named[0].parent else spelt

    def _exactly(self, name: str) -> str:
        return self._paths.get(name.lower(), self.folder + name.removeprefix("./"))

    def _inward(self, name: str) -> str | None:
        own = name.removeprefix(self.folder)
        return None if own == name else next((note.id for note in self._notes if note.path == own), own or "./")

    @cached_property
    def _paths(self) -> dict[str, str]:
        """Of its notes, by their ids and aliases."""
        return {name.lower(): self.folder + note.path for note in self._notes for name in (*note.aliases, note.id)}

    def _read(self, path: str, place: Place) -> None:
        from kenning.parse.knowledge.note import lay_out, read_note  # Most workspaces have no such files.
        from kenning.parse.knowledge.records import read_record

        if place is Place.NOTE:
            self._notes.append(read_note(path.removeprefix(self.folder), lay_out(self._snapshot.file_text(path))))
        elif place in RECORDS:
            self._records[place].append((path, read_record(place, self._snapshot.file_text(path))))


class InnerRepositories:
    """All of one snapshot's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._by_folder = {folder: InnerRepository(snapshot, folder) for folder in snapshot.git.inner_folders}

    def __iter__(self) -> Iterator[InnerRepository]:
        return iter(self._by_folder.values())

    def holding(self, path: str) -> InnerRepository | None:
        """The innermost that has a file."""
        return next(filter(None, map(self._by_folder.get, folders(path))), None) if self._by_folder else None

    def note_file(self, path: str) -> "ParsedFile | None":
        """The file of a note in a repository's `.knowledge/`, as that repository parses it."""
        inner = self.holding(path)
        if not inner or place_of(path.removeprefix(inner.folder)) is not Place.NOTE:
            return None
        from kenning.parse.file import ParsedFile

        return ParsedFile.of_text(path.removeprefix(inner.folder), self._snapshot.file_text(path))

    def refuse_change(self, path: str, words: str) -> None:
        """A note is changed only from its own repository, which knows how to spell its ids and what else names it."""
        if inner := self.holding(path):
            raise BadRequest(f"{path} belongs to the repository {inner.folder}; run {inner.command(words)} for it")
