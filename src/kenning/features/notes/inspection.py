"""Finds what is wrong with the knowledge of one snapshot."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kenning.features.notes.excerpts import claim_of, shortened
from kenning.features.notes.freshness import Verdicts, reasons, subject_name
from kenning.features.notes.missing_paths import missing_paths
from kenning.features.notes.reports import Problem, Severity
from kenning.features.notes.unreadable import unreadable_files
from kenning.features.notes.violations import RuleBreak, unchecked_files, violations
from kenning.features.notes.watches import WatchState
from kenning.model.blocks import Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import BadRequest
from kenning.model.notes import UNCLEAR, Freshness, Link, Note
from kenning.text.secrets import masked

_ERRORS = (WatchState.GONE, WatchState.CHANGED, WatchState.OVERRULED)


class Fault(NamedTuple):
    """A problem with its causes, which are the same in each state that has the same fault, wherever its lines are."""

    problem: Problem
    causes: frozenset[Hashable] = frozenset()


def problems_in(verdicts: Verdicts, path: str) -> list[Problem]:
    """What `check` finds in one file, without the diffs, which take a search through history."""
    return [fault.problem for fault in Inspection(verdicts, {}).faults(path) if fault.problem.path == path]


class Inspection:
    """One look at all the notes and links."""

    def __init__(self, verdicts: Verdicts, candidates: Mapping[str, tuple[str, ...]]) -> None:
        self._verdicts, self._library, self._candidates = verdicts, verdicts.library, candidates

    def faults(self, path: str | None = None) -> list[Fault]:
        """All that is wrong. With a path, patterns are checked only in that file."""
        unread = map(Fault, unreadable_files(self._library))
        return [*unread, *self._ids(), *self._subjects(), *self._rules(path), *self._wordings(), *self._links()]

    def _ids(self) -> Iterator[Fault]:
        """Ids are looked up in any letter case, and many disks cannot hold two names that differ only in it."""
        ids, paths = dict[str, Note](), dict[str, Note]()
        for note in self._library.all_notes:
            same_id, same_path = ids.setdefault(note.id.lower(), note), paths.setdefault(note.path.casefold(), note)
            if same_id is not note:
                why = f"{same_id.path} has the same id"
            elif same_path is not note:
                why = f"{same_path.path} has the same name but for its case"
            elif note.id in self._library.versions and note.id != note.path:
                why = f"the file {note.id} has the same id"
            else:
                continue
            yield Fault(self._at(note, Severity.ERROR, "duplicate-id", why), frozenset({note.path}))

    def _wordings(self) -> Iterator[Fault]:
        """What a note says that has no effect, or that names nothing."""
        for note in self._library.notes.values():
            remarks = [("misspelt", line, remark) for line, remark in note.typos]
            for path, line in missing_paths(self._library, note).items():
                remarks.append(("missing-path", line, f"names {path}, which does not exist"))
            if note.status == UNCLEAR:
                advice = "say accepted, proposed, rejected, deprecated or superseded"
                remarks.append(("unknown-status", 1, f"its status is not understood, so it does not bind; {advice}"))
            for name, line, why in remarks:
                problem = replace(self._at(note, Severity.WARNING, name, why), start=line, end=line)
                yield Fault(problem, frozenset({why}))

    def _subjects(self) -> Iterator[Fault]:
        subjects = self._verdicts.subjects
        self._verdicts.prepare(subjects)
        heirs: dict[str | None, list[Note | Link]] = {}
        for subject in subjects:
            heirs.setdefault(self._verdicts.of(subject).cause, []).append(subject)
        for subject in heirs.get(None, ()):
            yield from self._own_faults(subject)
            for heir in heirs.get(subject_name(subject), ()):
                problem = self._at(heir, Severity.WARNING, "inherited", self._verdicts.of(heir).why)
                yield Fault(problem, frozenset({subject_name(subject)}))

    def _own_faults(self, subject: Note | Link) -> Iterator[Fault]:
        verdict = self._verdicts.of(subject)
        if verdict.freshness is Freshness.STALE:
            yield self._staleness(subject)
        elif verdict.freshness is Freshness.UNVERIFIED:
            name = "touched" if verdict.is_touched else "unverified"
            yield Fault(self._at(subject, Severity.WARNING, name, verdict.why), frozenset(verdict.findings))
        reshaped = reasons(verdict.findings, WatchState.RESHAPED)
        if reshaped:
            yield Fault(self._at(subject, Severity.WARNING, "reshaped", reshaped), frozenset(verdict.findings))
        if isinstance(subject, Note) and verdict.freshness in (Freshness.VALID, Freshness.UNVERIFIED):
            for quote in self._verdicts.lost_quotes(subject):
                why = f"no anchor has the code that it quotes: {shortened(quote)}"
                yield Fault(self._at(subject, Severity.WARNING, "lost-quote", why), frozenset({quote}))

    def _staleness(self, subject: Note | Link) -> Fault:
        verdict = self._verdicts.of(subject)
        lost = [watch.target for watch, standing in verdict.findings if standing is WatchState.GONE]
        obstacles = list(filter(None, (self._library.obstacle(watch.target) for watch, _ in verdict.findings)))
        why = "; ".join([verdict.why, *obstacles[:1]])
        problem = self._at(subject, Severity.ERROR, "lost-anchor" if lost else "stale", why, lost)
        causes = {(watch.target, standing) for watch, standing in verdict.findings if standing in _ERRORS}
        return Fault(problem, frozenset({*causes, *verdict.alarms}))

    def _rules(self, path: str | None) -> Iterator[Fault]:
        for note in self._library.notes.values():
            if note.is_accepted and self._verdicts.own(note).freshness is not Freshness.INVALID:
                try:
                    yield from (self._violated(note, each) for each in violations(self._library, note, path))
                except BadRequest as error:
                    yield Fault(self._at(note, Severity.ERROR, "broken", str(error)))
                for large in unchecked_files(self._library, note):
                    why = f"its patterns are not checked in {large}, which is larger than max_file_bytes"
                    yield Fault(self._at(note, Severity.WARNING, "unchecked", why), frozenset({large}))

    def _violated(self, note: Note, violation: RuleBreak) -> Fault:
        block, line, pattern, text = violation
        if text is None:
            why = f"{block.id} has no line that matches `{pattern}`, which the note expects"
        else:
            why = f"this line matches `{pattern}`, which the note forbids: {shortened(masked(text))}"
        problem = self._at(note, Severity.ERROR, "violated", why)
        placed = replace(problem, path=block.path, start=line, end=line, claim=claim_of(self._library.snapshot, note))
        return Fault(placed, frozenset({(pattern, text)}))

    def _links(self) -> Iterator[Fault]:
        library, in_cycles = self._library, set[str]()
        for link in library.links:
            if effect_of(link.rel) is Effect.WITHDRAWS and link.src not in in_cycles:
                way = library.withdrawal_path(link.dst, link.src)
                in_cycles.update(way)
                if way:
                    why = f"a cycle of withdrawals: {' -> '.join([link.src, *way])}"
                    yield Fault(self._at(link, Severity.ERROR, "cycle", why), frozenset(way))
            note = library.notes.get(link.src)
            if not note or self._verdicts.own(note).freshness is not Freshness.INVALID:
                yield from (Fault(problem, frozenset({link.name})) for problem in self._ends(link))

    def _ends(self, link: Link) -> Iterator[Problem]:
        library = self._library
        watched = {watch.target for watch in self._verdicts.watches.of(link)}
        absent = (end for end in (link.src, link.dst) if end not in watched and not library.exists(end))
        lost = [end for end in absent if not library.is_elsewhere(end)]
        if lost:
            why = f"{link.rel} {link.dst}, but {lost[0]} does not exist"
            yield self._at(link, Severity.ERROR, "dangling", why, lost)
        premise = library.notes.get(link.dst) if effect_of(link.rel) is Effect.REQUIRES else None
        if premise and self._verdicts.own(premise).freshness is Freshness.INVALID:
            why = f"rests on {premise.id}, but {self._verdicts.own(premise).why}"
            yield self._at(link, Severity.WARNING, "withdrawn-premise", why)

    def _at(
        self, subject: Note | Link, severity: Severity, problem: str, why: str, lost: Sequence[str] = ()
    ) -> Problem:
        note = subject if isinstance(subject, Note) else self._library.notes.get(subject.src)
        line = subject.line if isinstance(subject, Link) else 1
        is_judged = note or problem != "dangling"
        freshness = self._verdicts.of(note or subject).freshness if is_judged else None
        candidates = tuple(candidate for each in lost for candidate in self._candidates.get(each, ()))
        name, kind = (note.id, Kind.NOTE) if note else (subject_name(subject), Kind.FILE)
        return Problem(name, kind, subject.path, line, line, severity, problem, freshness, why, candidates=candidates)
