"""The facts about notes, stored texts and verifications."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from kenning.features.datalog.program import FactSet
from kenning.features.datalog.syntax import Given, Row
from kenning.features.memory import Catalogue
from kenning.features.notes import ROOT, Library, Verdicts
from kenning.graph.snapshot import Snapshot
from kenning.graph.verification import Verification, verifications
from kenning.model.blocks import Block
from kenning.model.edges import Effect
from kenning.model.notes import Note

T = TypeVar("T")


class KnowledgeFacts:
    """There are few notes and checks, so these are found by going through them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._library = Library(snapshot)
        self._verdicts, self._catalogue = Verdicts(self._library), Catalogue(self._library)

    def relations(self) -> Iterator[FactSet]:
        """All of them."""
        library = self._library

        def of_notes(values: Callable[[Note], Iterable[str]]) -> Callable[[Given], Iterator[Row]]:
            return lambda given: _pairs(library.notes, values, given)

        def of_checks(values: Callable[[Verification], Iterable[str | int]]) -> Callable[[Given], Iterator[Row]]:
            return lambda given: _pairs(self._checks, values, given)

        yield FactSet("note", ("Note", "Type"), "decision, gotcha, requirement, ...", of_notes(lambda it: [it.type]))
        yield FactSet("status", ("Note", "Status"), "as the note states it", of_notes(_status))
        yield FactSet("anchor", ("Note", "Target"), "an id or a folder, even a lost one", of_notes(library.anchors))
        yield FactSet("premise", ("Note", "Target"), "what a note directly rests on", of_notes(self._premises))
        yield FactSet("governs", ("Note", "Block"), "through an anchor on it or around it", self._governs, (0, 1))
        yield FactSet("confirmed_by", ("Note", "Who"), "person or model, while it is valid", of_notes(self._confirmer))
        states = "valid, unverified, stale or invalid; for notes, documents and captures"
        yield FactSet("freshness", ("Block", "Freshness"), states, lambda given: self._verdict(given, 0))
        yield FactSet("reason", ("Block", "Text"), "why it has its freshness", lambda given: self._verdict(given, 1))
        yield FactSet("trust", ("Block", "Class"), "of a document or capture", self._trust)
        results = "the latest run of a check: passed, failed, skipped or ran"
        yield FactSet("verification", ("Check", "Result"), results, of_checks(lambda it: [it.result.value]))
        yield FactSet("covers", ("Check", "Block"), "what a check covered and is still there", self._covers, (0, 1))
        yield FactSet("changed", ("Check", "Block"), "what it covered and has changed since", of_checks(self._changed))
        yield FactSet("lost", ("Check", "Count"), "how many blocks that it covered are gone", of_checks(self._lost))

    def declared_relations(self) -> list[str]:
        """The relations that notes and links use, which can have any name."""
        return sorted({link.rel for link in self._library.links})

    @cached_property
    def _checks(self) -> dict[str, Verification]:
        return {each.name: each for each in verifications(self._snapshot)}

    def _premises(self, note: Note) -> list[str]:
        return [link.dst for link in self._library.links_from(note.id, Effect.REQUIRES)]

    def _confirmer(self, note: Note) -> list[str]:
        by = self._verdicts.of(note).by
        return [by.value] if by else []

    def _verdict(self, given: Given, part: int) -> Iterator[Row]:
        """The freshness of each note and stored text, or the reason for it."""

        def of_note(note: Note) -> list[str]:
            verdict = self._verdicts.of(note)
            return [(verdict.freshness.value, verdict.why)[part]]

        if given[0] is None:
            self._verdicts.prepare(self._library.notes.values())
        yield from _pairs(self._library.notes, of_note, given)
        for path in _chosen(self._catalogue.entries, given):
            yield path, str(self._catalogue.freshness(path)[part])

    def _trust(self, given: Given) -> Iterator[Row]:
        return _pairs(self._catalogue.entries, lambda about: [about.trust.value], given)

    def _governs(self, given: Given) -> Iterator[Row]:
        if given[1] is None:
            places = (place for note in _chosen(self._places, given) for place in self._places[note])
            blocks = [block for place in dict.fromkeys(places) for block in self._under(place)]
        else:
            asked = self._snapshot.block(str(given[1]))
            blocks = [asked] if asked else []
        return ((each.note.id, block.id) for block in blocks for each in self._library.governors(block))

    @cached_property
    def _places(self) -> dict[str, list[str]]:
        """The anchors through which each note governs, its own or those of what hands on to it."""
        library, places = self._library, dict[str, list[str]]()
        for place in (*library.anchored, *(link.src for link in library.links)):
            for governor in library.governors_of([place]):
                places.setdefault(governor.note.id, []).append(place)
        return places

    def _under(self, place: str) -> list[Block]:
        if place.endswith("/"):
            paths = self._snapshot.paths("" if place == ROOT else place)
            return [block for path in paths for block in self._snapshot.blocks_in(path)]
        block = self._snapshot.block(place)
        return self._snapshot.within(block) if block else []

    def _covers(self, given: Given) -> Iterator[Row]:
        def covered(check: Verification) -> list[str]:
            ids = check.covered() if given[1] is None else [each for each in [str(given[1])] if check.covers(each)]
            return self._present(ids) if check.expired else ids

        return _pairs(self._checks, covered, given)

    def _changed(self, check: Verification) -> list[str]:
        return self._present(check.changed())

    def _lost(self, check: Verification) -> list[int]:
        """Only a count, since a block that is gone may now be out of scope, and its id with it."""
        lost = len(check.changed()) - len(self._changed(check))
        return [lost] if lost else []

    def _present(self, ids: Iterable[str]) -> list[str]:
        return [each for each in ids if self._snapshot.block(each)]


def _status(note: Note) -> list[str]:
    return [note.status] if note.status else []


def _chosen(subjects: Mapping[str, object], given: Given) -> Iterable[str]:
    """The subject that is the first argument, or all of them if that is free."""
    return subjects if given[0] is None else [name for name in [str(given[0])] if name in subjects]


def _pairs(subjects: Mapping[str, T], values: Callable[[T], Iterable[str | int]], given: Given) -> Iterator[Row]:
    return ((name, value) for name in _chosen(subjects, given) for value in values(subjects[name]))
