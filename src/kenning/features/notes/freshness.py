"""Freshness: whether a note or link still holds, and why. It is computed on every read and never stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from kenning.features.notes.library import Library
from kenning.features.notes.watches import WatchedId, Watches, WatchState
from kenning.model.edges import Effect
from kenning.model.notes import PRESENT, WITHDRAWN, Confirmer, Freshness, Link, Note

if TYPE_CHECKING:
    from kenning.features.notes.signals import Alarm
    from kenning.features.notes.standings import Assessor

_REASONS = {
    WatchState.GONE: "{} is gone",
    WatchState.CHANGED: "{} changed since it was confirmed",
    WatchState.TOUCHED: "{} changed since it was confirmed, though not where the claim seems to rest",
    WatchState.OVERRULED: "a later definition of {}, or a comment that is code for it, changed since it was confirmed",
    WatchState.UNKNOWN_SCHEME: "{} was confirmed with a fingerprint that this Kenning cannot make",
    WatchState.NOT_CHECKED_OUT: "{} is outside the sparse checkout, or in a submodule that is not checked out",
    WatchState.UNCONFIRMED: "{} was never confirmed",
    WatchState.RESHAPED: "the signatures or text of {} changed since it was confirmed",
}
_REASONS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    """A freshness with its reason."""

    freshness: Freshness
    why: str
    by: Confirmer | None = None
    """Who vouches for a valid note. It is a person only if a person confirmed all that it watches."""
    cause: str | None = None
    """The note from which it inherits its staleness."""
    findings: tuple[tuple[WatchedId, WatchState], ...] = ()
    """The watches that are not as confirmed."""
    alarms: "frozenset[tuple[str, Alarm]]" = frozenset()
    """Why a change is thought to touch the claim, for each watched id."""

    @property
    def is_touched(self) -> bool:
        """Whether it is unverified because its code has changed beside its claim. It still binds."""
        return self.freshness is Freshness.UNVERIFIED and any(each is WatchState.TOUCHED for _, each in self.findings)


def subject_name(subject: Note | Link) -> str:
    """How confirmations refer to a note or link."""
    return subject.id if isinstance(subject, Note) else subject.name


class Verdicts:
    """The verdicts of one snapshot."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._own: dict[str, Verdict] = {}
        self._causes: dict[str, tuple[int, str] | None] = {}
        """For each note, how many links away the nearest stale note is, and its id. A stale one is its own."""

    @cached_property
    def watches(self) -> Watches:
        """What is watched."""
        return Watches(self.library)

    @cached_property
    def assessor(self) -> "Assessor":
        """What compares the code with the confirmations. It brings the parsers, which no other question needs."""
        from kenning.features.notes.standings import Assessor

        return Assessor(self.library)

    @cached_property
    def subjects(self) -> list[Note | Link]:
        """All that has a freshness: the notes, and the links that start elsewhere and watch something."""
        links = (link for link in self.library.links if link.src not in self.library.notes)
        return [*self.library.notes.values(), *filter(self.watches.of, links)]

    def subject_named(self, name: str) -> Note | Link | None:
        """The note or link that confirmations refer to so."""
        named = (each for each in self.subjects if subject_name(each) == name)
        return self.library.notes.get(name) or next(named, None)

    def prepare(self, subjects: Iterable[Note | Link]) -> None:
        """Get ready to judge many, so that no file is parsed twice."""
        confirmations = (each for subject in subjects for each in self.library.confirmations(subject_name(subject)))
        watched = (pair for each in confirmations for pair in each.watched.items())
        targets = (target for target, found in watched if not target.endswith("/") and found != PRESENT)
        self.assessor.fingerprints.prepare(targets)

    def lost_quotes(self, note: Note) -> list[str]:
        """Those of a note's quotes that nothing which it watches has."""
        targets = [watch.target for watch in self.watches.of(note)] if note.quotes else []
        return [] if any(map(self.library.obstacle, targets)) else self.assessor.evidence.lost_quotes(note, targets)

    def of(self, subject: Note | Link) -> Verdict:
        """The verdict on a note or link, with what it inherits from its premises."""
        own = self.own(subject)
        if not isinstance(subject, Note) or own.freshness in (Freshness.STALE, Freshness.INVALID):
            return own
        if subject.id not in self._causes:
            self._trace(subject.id)
        nearest = self._causes[subject.id]
        if not nearest:
            return own
        premise = self.library.notes[nearest[1]]
        why = f"rests on {premise.id}, where {self.own(premise).why}"
        return Verdict(Freshness.STALE, why, cause=premise.id, findings=own.findings)

    def own(self, subject: Note | Link) -> Verdict:
        """The verdict by its own status and watches alone."""
        name = subject_name(subject)
        if name not in self._own:
            withdrawn = self.withdrawal(subject) if isinstance(subject, Note) else None
            self._own[name] = Verdict(Freshness.INVALID, withdrawn) if withdrawn else self._by_watches(subject)
        return self._own[name]

    def premises(self, note: Note) -> Iterator[Note]:
        """The notes that it needs, at any remove, nearest first."""
        seen, pending = {note.id}, [note]
        for each in pending:
            for link in self.library.links_from(each.id, Effect.REQUIRES):
                premise = self.library.notes.get(link.dst)
                if premise and premise.id not in seen:
                    seen.add(premise.id)
                    pending.append(premise)
                    yield premise

    def _trace(self, start: str) -> None:
        """Settle the causes of a note and all its premises at once, so that a long chain is walked only once."""
        heirs, reached = defaultdict[str, list[str]](list, {start: []}), [start]
        pending: list[tuple[int, str, str]] = []
        for name in reached:
            if name not in self._causes and self.own(self.library.notes[name]).freshness is Freshness.STALE:
                self._causes[name] = 0, name
            if nearest := self._causes.get(name):
                heappush(pending, (*nearest, name))
            for link in () if name in self._causes else self.library.links_from(name, Effect.REQUIRES):
                if link.dst in self.library.notes:
                    reached += [] if link.dst in heirs else [link.dst]
                    heirs[link.dst].append(name)
        found: dict[str, tuple[int, str]] = {}
        while pending:
            distance, cause, name = heappop(pending)
            if name not in found:
                found[name] = distance, cause
                for heir in heirs[name]:
                    heappush(pending, (distance + 1, cause, heir))
        self._causes |= {name: found.get(name) for name in reached}

    def withdrawal(self, note: Note) -> str | None:
        """Why a note is invalid, if it is. This takes no look at its code."""
        for link in self.library.links_to(note.id, Effect.WITHDRAWS):
            by = self.library.notes.get(link.src)
            if by and by.is_accepted:
                return f"{by.id} {link.rel} it"
        return f"its status is {note.status}" if note.status in WITHDRAWN else None

    def _by_watches(self, subject: Note | Link) -> Verdict:
        confirmations = self.library.confirmations(subject_name(subject))
        assessed = {watch: self.assessor.assess(subject, watch, confirmations) for watch in self.watches.of(subject)}
        standings = ((watch, each.standing) for watch, each in assessed.items())
        findings = tuple((watch, standing) for watch, standing in standings if standing is not WatchState.SAME)
        if why := reasons(findings, WatchState.GONE, WatchState.CHANGED, WatchState.OVERRULED):
            alarms = frozenset((watch.target, alarm) for watch, each in assessed.items() for alarm in each.alarms)
            return Verdict(Freshness.STALE, why, findings=findings, alarms=alarms)
        doubts = WatchState.TOUCHED, WatchState.UNKNOWN_SCHEME, WatchState.NOT_CHECKED_OUT, WatchState.UNCONFIRMED
        why = reasons(findings, *doubts) if confirmations else "never confirmed"
        if why:
            return Verdict(Freshness.UNVERIFIED, why, findings=findings)
        vouching = [each.matching for each in assessed.values()] or [confirmations]
        by_person = all(any(each.by == Confirmer.PERSON for each in matching) for matching in vouching)
        by = Confirmer.PERSON if by_person else Confirmer.MODEL
        return Verdict(Freshness.VALID, f"confirmed by a {by}", by, findings=findings)


def reasons(findings: Iterable[tuple[WatchedId, WatchState]], *wanted: WatchState) -> str:
    """The findings of some kinds, in words."""
    found = [_REASONS[standing].format(watch.target) for watch, standing in findings if standing in wanted]
    rest = [f"and {len(found) - _REASONS_SHOWN} more"] if len(found) > _REASONS_SHOWN else []
    return "; ".join(found[:_REASONS_SHOWN] + rest)
