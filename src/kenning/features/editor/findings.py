"""What is wrong in the editor's texts, saved or not: stale notes, broken links, and prose that names what is gone."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from kenning.features.editor.citations import citations
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Extent, Labelled, Span
from kenning.features.notes import (
    Library,
    Problem,
    Severity,
    Verdicts,
    WatchedId,
    WatchState,
    find_leftovers,
    fingerprints_in,
    problems_in,
    reasons,
    subject_name,
)
from kenning.model.blocks import Block
from kenning.model.ids import split_id
from kenning.model.notes import Link, Note
from kenning.model.stored import is_stored
from kenning.parse.knowledge import place_of

LEFTOVER, BROKEN_LINK = "leftover", "broken-link"
_STALE = {WatchState.CHANGED: "stale", WatchState.OVERRULED: "stale", WatchState.GONE: "lost-anchor"}
_NOT_OF_THE_CODE = (WatchState.UNCONFIRMED, WatchState.UNKNOWN_SCHEME, WatchState.NOT_CHECKED_OUT)
"""These are shown only in the note. Every other standing is shown at the watched block too, so none can be missed."""


class Urgency(Enum):
    """How loudly an editor shows a diagnostic."""

    ERROR = auto()
    WARNING = auto()
    INFORMATION = auto()


@dataclass(frozen=True)
class Diagnostic:
    """A finding as the editor shows it."""

    extent: Extent
    severity: Urgency
    code: str
    message: str
    related: Labelled | None
    """The note or link that it is about, if that is in another file."""


@dataclass(frozen=True)
class Finding:
    """One problem at one place. Its `code` is what `check` calls it."""

    path: str
    span: Span
    severity: Urgency
    code: str
    message: str
    subject: Note | Link | None = None
    lost: str | None = None
    """The id that does not exist."""

    def diagnostic(self, scene: Scene) -> Diagnostic:
        """For the editor, with a way to the note that it is about."""
        related = None
        if self.subject and self.subject.path != self.path:
            related = Labelled(subject_name(self.subject), scene.declaration(scene.snapshot.known(self.subject.path)))
        return Diagnostic(scene.extent(self.path, self.span), self.severity, self.code, self.message, related)


class Findings:
    """The findings of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._library, self._verdicts = scene, scene.library, scene.verdicts

    def of(self, path: str) -> list[Finding]:
        """All in one file, but for leftovers."""
        own = problems_in(self._verdicts, path) if self._is_judged(path) else []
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
            if not is_stored(path) and not (note and scene.is_withdrawn(note)):
                fate = f"is now {gone[each.gone]}" if gone[each.gone] else "was renamed or removed"
                text, message = scene.text(path), f"this names {each.name}, but {each.gone.id} {fate}"
                paragraph = text.lines(each.start, each.end)
                for span in text.find(each.name, paragraph) or [paragraph]:
                    yield Finding(path, span, Urgency.WARNING, LEFTOVER, message, lost=each.gone.id)

    def _is_judged(self, path: str) -> bool:
        """Whether `check` can find a problem in a file. Other files are spared the judging of every note."""
        return bool(
            place_of(path) or path in self._watching or self._library.governors(self._scene.snapshot.known(path))
        )

    def _watched(self, path: str) -> Iterator[Finding]:
        """At each block of a file that is not as a note or link was confirmed with."""
        subjects = self._watching.get(path, [])
        self._verdicts.prepare(subjects)
        for subject in subjects:
            for watch, standing in self._verdicts.own(subject).findings:
                if standing not in _NOT_OF_THE_CODE and path in (watch.target, split_id(watch.target)[0]):
                    yield self._at_watch(path, subject, watch, standing)

    def _at_watch(self, path: str, subject: Note | Link, watch: WatchedId, standing: WatchState) -> Finding:
        name, why = subject_name(subject), reasons([(watch, standing)], standing)
        if standing not in _STALE:
            severity, message = Urgency.INFORMATION, f"{name} may be out of date: {why}"
        elif path in self._scene.unsaved and self._is_new(subject, watch):
            severity, message = Urgency.WARNING, f"this edit makes {name} stale: {why}"
        else:
            severity, message = Urgency.WARNING, f"{name} is stale: {why}"
        code = _STALE.get(standing, standing.name.lower())
        lost = watch.target if standing is WatchState.GONE else None
        return Finding(path, self._place(path, subject, watch), severity, code, message, subject, lost)

    @cached_property
    def _watching(self) -> dict[str, list[Note | Link]]:
        found: dict[str, list[Note | Link]] = {}
        for subject in self._verdicts.subjects:
            for path in {split_id(watch.target)[0] for watch in self._verdicts.watches.of(subject)}:
                found.setdefault(path, []).append(subject)
        return found

    def _is_new(self, subject: Note | Link, watch: WatchedId) -> bool:
        return all(each != watch or standing not in _STALE for each, standing in self._saved.own(subject).findings)

    @cached_property
    def _saved(self) -> Verdicts:
        return Verdicts(Library(self._scene.present))

    def _place(self, path: str, subject: Note | Link, watch: WatchedId) -> Span:
        """At the watched block, at what it has been renamed to, or else at the top of its file."""
        text, blocks = self._scene.text(path), self._scene.snapshot.blocks_in(path)
        if block := self._scene.snapshot.block(watch.target):
            return text.name_of(block)
        confirmed = {each.watched.get(watch.target) for each in self._library.confirmations(subject_name(subject))}
        fingerprinted = zip(blocks, fingerprints_in(text.text, blocks, blocks), strict=True)
        return text.name_of(next((block for block, found in fingerprinted if found in confirmed), blocks[0]))

    def _placed(self, problem: Problem) -> Iterator[Finding]:
        """At each anchor or relation that leads nowhere, or else at the line that `check` names."""
        path, library = problem.path, self._library
        text, note = self._scene.text(path), library.notes.get(problem.id)
        subject = note or next((link for link in library.links if link.path == path), None)
        severity = Urgency.ERROR if problem.severity is Severity.ERROR else Urgency.WARNING
        line = text.lines(problem.start)
        within = {"lost-anchor": Span(0, len(text.text)), "dangling": line}.get(problem.problem)
        cited = citations(self._scene, path) if within else ()
        declared = (each for each in cited if each.declared and within and each.span.touches(within))
        lost = [each for each in declared if not library.exists(each.target)]
        for span, target, _ in lost:
            yield Finding(path, span, severity, problem.problem, f"{target} does not exist", subject, target)
        if not lost:
            if note and note.path == path and problem.start == 1:
                line = text.name_of(self._scene.snapshot.known(note.id))
            message = f"{problem.why}\n{problem.id}: {problem.claim}" if problem.claim else problem.why
            yield Finding(path, line, severity, problem.problem, message, subject)

    def _broken_links(self, path: str) -> Iterator[Finding]:
        for span, target, declared in citations(self._scene, path):
            if not declared and not self._leads_somewhere(target):
                message = f"this link leads nowhere: nothing, or more than one thing, is named {target}"
                yield Finding(path, span, Urgency.WARNING, BROKEN_LINK, message, lost=target)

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
