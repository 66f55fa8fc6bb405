"""What is wrong in the editor's texts, saved or not: stale notes, broken links, and prose that names what is gone."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from lsprotocol.types import Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity

from kenning.features.notes import (
    Library,
    Problem,
    Severity,
    Standing,
    Verdicts,
    Watch,
    find_leftovers,
    fingerprints_in,
    problems,
    reasons,
    subject_name,
)
from kenning.interfaces.lsp.citations import citations
from kenning.interfaces.lsp.positions import Span
from kenning.interfaces.lsp.scene import Scene
from kenning.model.blocks import Block
from kenning.model.ids import split_id
from kenning.model.notes import Freshness, Link, Note
from kenning.model.stored import is_stored
from kenning.parse.knowledge import place_of

LEFTOVER, BROKEN_LINK = "leftover", "broken-link"
_CODES = {Standing.CHANGED: "stale", Standing.GONE: "lost-anchor", Standing.RESHAPED: "reshaped"}


@dataclass(frozen=True)
class Finding:
    """One problem at one place. Its `code` is what `check` calls it."""

    path: str
    span: Span
    severity: DiagnosticSeverity
    code: str
    message: str
    subject: Note | Link | None = None
    lost: str | None = None
    """The id that does not exist."""

    def diagnostic(self, scene: Scene) -> Diagnostic:
        """For the editor, with a way to the note that it is about."""
        related = None
        if self.subject and self.subject.path != self.path:
            place = scene.declaration(scene.snapshot.known(self.subject.path))
            related = [DiagnosticRelatedInformation(place, subject_name(self.subject))]
        where = scene.text(self.path).range(self.span)
        return Diagnostic(where, self.message, self.severity, self.code, source="kenning", related_information=related)


class Findings:
    """The findings of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._library, self._verdicts = scene, scene.library, scene.verdicts

    def of(self, path: str) -> list[Finding]:
        """All in one file, but for leftovers."""
        own = [problem for problem in self._problems if problem.path == path] if place_of(path) else []
        return [
            *self._watched(path),
            *(each for problem in own for each in self._placed(problem)),
            *self._broken_links(path),
        ]

    def leftovers(self, gone: Mapping[Block, str | None]) -> Iterator[Finding]:
        """The prose that names any of some blocks, each of which has its new id if that is known."""
        scene = self._scene
        missing = [block for block in gone if not scene.snapshot.block(block.id)]
        for each in find_leftovers(scene.snapshot, missing) if missing else ():
            note, path = self._library.note_at(each.block), each.block.path
            if not is_stored(path) and not (note and self._verdicts.own(note).freshness is Freshness.INVALID):
                fate = f"is now {gone[each.gone]}" if gone[each.gone] else "was renamed or removed"
                text, message = scene.text(path), f"this names {each.name}, but {each.gone.id} {fate}"
                paragraph = text.lines(each.start, each.end)
                for span in text.find(each.name, paragraph) or [paragraph]:
                    yield Finding(path, span, DiagnosticSeverity.Warning, LEFTOVER, message, lost=each.gone.id)

    def _watched(self, path: str) -> Iterator[Finding]:
        """At each block of a file that makes a note or link stale."""
        for subject in self._watchers(path):
            name = subject_name(subject)
            for watch, standing in self._verdicts.own(subject).findings:
                if standing in _CODES and path in (watch.target, split_id(watch.target)[0]):
                    why, span = reasons([(watch, standing)], standing), self._place(path, subject, watch)
                    if standing is Standing.RESHAPED:
                        severity, message = DiagnosticSeverity.Information, f"{name} may be out of date: {why}"
                    elif path in self._scene.unsaved and self._is_new(subject, watch):
                        severity, message = DiagnosticSeverity.Warning, f"this edit makes {name} stale: {why}"
                    else:
                        severity, message = DiagnosticSeverity.Warning, f"{name} is stale: {why}"
                    lost = watch.target if standing is Standing.GONE else None
                    yield Finding(path, span, severity, _CODES[standing], message, subject, lost)

    def _watchers(self, path: str) -> list[Note | Link]:
        found = self._watching.get(path, [])
        self._verdicts.prepare(found)
        return found

    @cached_property
    def _watching(self) -> dict[str, list[Note | Link]]:
        records = (link for link in self._library.links if link.src not in self._library.notes)
        found: dict[str, list[Note | Link]] = {}
        subjects: Iterable[Note | Link] = (*self._library.notes.values(), *records)
        for subject in subjects:
            for path in {split_id(watch.target)[0] for watch in self._verdicts.watches.of(subject)}:
                found.setdefault(path, []).append(subject)
        return found

    def _is_new(self, subject: Note | Link, watch: Watch) -> bool:
        return all(each != watch or standing not in _CODES for each, standing in self._saved.own(subject).findings)

    @cached_property
    def _saved(self) -> Verdicts:
        return Verdicts(Library(self._scene.present))

    def _place(self, path: str, subject: Note | Link, watch: Watch) -> Span:
        """At the watched block, at what it has been renamed to, or else at the top of its file."""
        text, blocks = self._scene.text(path), self._scene.snapshot.blocks_in(path)
        if block := self._scene.snapshot.block(watch.target):
            return text.name_of(block)
        confirmed = {each.watched.get(watch.target) for each in self._library.confirmations(subject_name(subject))}
        printed = zip(blocks, fingerprints_in(text.text, blocks, blocks), strict=True)
        return text.name_of(next((block for block, found in printed if found in confirmed), blocks[0]))

    @cached_property
    def _problems(self) -> list[Problem]:
        return problems(self._verdicts)

    def _placed(self, problem: Problem) -> Iterator[Finding]:
        """In a note: at each anchor or relation that leads nowhere, or else at the line that `check` names."""
        path, library = problem.path, self._library
        text, note = self._scene.text(path), library.notes.get(problem.id)
        subject = note or next((link for link in library.links if link.path == path), None)
        severity = DiagnosticSeverity.Error if problem.severity is Severity.ERROR else DiagnosticSeverity.Warning
        line = text.lines(problem.start)
        within = {"lost-anchor": Span(0, len(text.text)), "dangling": line}.get(problem.problem)
        declared = (
            (each for each in citations(self._scene, path) if each.declared and each.span.touches(within))
            if within
            else ()
        )
        lost = [each for each in declared if not library.exists(each.target)]
        for span, target, _ in lost:
            yield Finding(path, span, severity, problem.problem, f"{target} does not exist", subject, target)
        if not lost:
            span = text.name_of(self._scene.snapshot.known(note.id)) if note and problem.start == 1 else line
            yield Finding(path, span, severity, problem.problem, problem.why, subject)

    def _broken_links(self, path: str) -> Iterator[Finding]:
        for span, target, declared in citations(self._scene, path):
            if not declared and not self._leads_somewhere(target):
                message = f"this link leads nowhere: nothing, or more than one thing, is named {target}"
                yield Finding(path, span, DiagnosticSeverity.Warning, BROKEN_LINK, message, lost=target)

    def _leads_somewhere(self, target: str) -> bool:
        """A link may also lead to a folder, to a file that git ignores, or to an anchor that is written in HTML."""
        snapshot, (path, separator, fragment) = self._scene.snapshot, split_id(target)
        if self._library.exists(target):
            return True
        if separator and snapshot.has_text(path):
            text = snapshot.file_text(path).lower()
            return any(f"={quote}{fragment}{quote}" in text for quote in "\"'") or f"{{#{fragment}}}" in text
        is_inside = not os.path.isabs(path) and ".." not in path.split("/")
        return is_inside and os.path.lexists(os.path.join(snapshot.root, path))
