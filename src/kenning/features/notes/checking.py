"""`check`: all that is wrong with the knowledge, for CI and pre-commit."""

import shlex
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from kenning.features.notes.freshness import Verdicts, reasons, subject_name
from kenning.features.notes.library import Library
from kenning.features.notes.watches import Standing
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import KenningWarning
from kenning.model.ids import name_of
from kenning.model.notes import Freshness, Link, Note
from kenning.model.results import bounded
from kenning.model.scope import KNOWLEDGE, Omission
from kenning.parse.knowledge import Place, place_of
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens
from kenning.text.tokens import estimate

_DIFF_LINES = 20
_DIFF_COLUMNS = 200
_LONGEST_COMPARED = 5000
"""In lines. `difflib` can take time for the square of their number, and `kenning diff` can show a longer block."""
_UNREAD: dict[Omission | None, str] = {
    Omission.BINARY: "it has a NUL byte, so it is not text",
    Omission.LINK: "it is a symbolic link, which Kenning does not follow",
    Omission.OVERSIZED: "it is larger than max_file_bytes",
}


class Severity(StrEnum):
    """Whether a problem fails the check. A warning does only when it is strict."""

    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, at the lines that would mend it."""

    id: str
    kind: Kind
    path: str
    start: int
    end: int
    severity: Severity
    problem: str
    """`stale`, `lost-anchor`, `inherited`, `reshaped`, `unverified`, `withdrawn-premise`, `dangling`, `cycle`,
    `broken`, `duplicate-id`, `misspelt`, `leftover` or `rule`."""
    freshness: Freshness | None
    why: str
    tokens: int = 0
    diff: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fix:
    """An anchor or an end of a link that `--fix` followed."""

    id: str
    old: str
    new: str


@dataclass(frozen=True)
class Fixed:
    """What `--fix` followed, and the candidates for each lost id that it did not."""

    fixes: tuple[Fix, ...]
    candidates: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Report:
    """The problems, errors first, and inherited staleness under its cause."""

    ok: bool
    notes: dict[str, int]
    """How many notes have each freshness."""
    errors: int
    warnings: int
    items: tuple[Problem, ...]
    more: int
    fixed: tuple[Fix, ...]


def check(
    snapshot: Snapshot,
    strict: bool,
    since: str | None,
    fixed: Fixed | None,
    limit: int | None,
    others: Sequence[Problem] = (),
) -> Report:
    """Judge every note and link, and report them with what `others` were found."""
    checker = _Checker(Verdicts(Library(snapshot)), fixed.candidates if fixed else {})
    found = [*checker.everything(), *(checker.leftovers(since) if since else ())]
    found += others
    _warn_of_inner_projects(snapshot)
    found.sort(key=lambda each: each.severity is Severity.WARNING and each.problem != "inherited")
    shown, errors = bounded(found, limit, checker.explained), sum(each.severity is Severity.ERROR for each in found)
    counts = Counter(checker.verdicts.of(note).freshness for note in checker.library.notes.values())
    notes = {each.value: counts[each] for each in Freshness}
    ok = not (found if strict else errors)
    return Report(ok, notes, errors, len(found) - errors, shown.items, shown.more, fixed.fixes if fixed else ())


def _shortened(diff: Sequence[str]) -> str:
    lines = [line if len(line) <= _DIFF_COLUMNS else line[:_DIFF_COLUMNS] + "..." for line in diff[:_DIFF_LINES]]
    rest = [f"... {len(diff) - _DIFF_LINES} more lines, which `kenning diff` shows"] if diff[_DIFF_LINES:] else []
    return "\n".join(lines + rest)


def _warn_of_inner_projects(snapshot: Snapshot) -> None:
    inner = (path.partition("/" + KNOWLEDGE) for path, version in snapshot.versions().items() if version)
    for folder in sorted({folder for folder, mark, _ in inner if mark}):
        advice = f"`kenning check -C {shlex.quote(name_of(folder))}` checks its notes"
        warnings.warn(f"{folder}/ is a project of its own; {advice}", KenningWarning, 2)


def problems(verdicts: Verdicts) -> list[Problem]:
    """What `check` finds, without the diffs, which take a search through history."""
    return _Checker(verdicts, {}).everything()


class _Checker:
    def __init__(self, verdicts: Verdicts, candidates: Mapping[str, tuple[str, ...]]) -> None:
        self.verdicts, self.library, self._snapshot = verdicts, verdicts.library, verdicts.library.snapshot
        self._candidates = candidates
        self._stale: dict[str, Note | Link] = {}

    def everything(self) -> list[Problem]:
        return [*self._files(), *self._ids(), *self._subjects(), *self._typos(), *self._links()]

    def _files(self) -> Iterator[Problem]:
        unread = [file for file in self._snapshot.files(KNOWLEDGE) if file.omission]
        lost = filter(
            None,
            map(self._snapshot.file, (f"{name}.md" for name in self.library.confirmed - self.library.notes.keys())),
        )
        unread += (file for file in lost if file.omission)
        for path, file in sorted({file.path: file for file in (*self._snapshot.broken(), *unread)}.items()):
            place = place_of(path)
            if place or (file.omission is Omission.LINK and any(each.folder == path + "/" for each in Place)):
                why = file.problem or _UNREAD.get(file.omission, f"it is left out ({file.omission})")
                line = int(last) if (last := why.split()[-1]).isdigit() else 1
                is_optional = place in (Place.DECISION_RECORD, Place.RULES) and path[:-3] not in self.library.confirmed
                severity = Severity.WARNING if is_optional else Severity.ERROR
                yield Problem(path, Kind.FILE, path, line, line, severity, "broken", None, why)

    def _ids(self) -> Iterator[Problem]:
        """Ids are looked up in any letter case, and many disks cannot hold two names that differ only in it."""
        ids, paths = dict[str, Note](), dict[str, Note]()
        for note in self.library.all_notes:
            if (first := ids.setdefault(note.id.lower(), note)) is not note:
                yield self._at(note, Severity.ERROR, "duplicate-id", f"{first.path} has the same id")
            elif (first := paths.setdefault(note.path.casefold(), note)) is not note:
                yield self._at(note, Severity.ERROR, "duplicate-id", f"{first.path} has the same name but for its case")
            elif note.id in self.library.versions:
                yield self._at(note, Severity.ERROR, "duplicate-id", f"the file {note.id} has the same id")

    def _typos(self) -> Iterator[Problem]:
        for note in self.library.notes.values():
            for line, remark in note.typos:
                yield replace(self._at(note, Severity.WARNING, "misspelt", remark), start=line, end=line)

    def _subjects(self) -> Iterator[Problem]:
        subjects = self.verdicts.subjects
        self.verdicts.prepare(subjects)
        heirs: dict[str | None, list[Note | Link]] = {}
        for subject in subjects:
            heirs.setdefault(self.verdicts.of(subject).cause, []).append(subject)
        for subject in heirs.get(None, ()):
            yield from self._own_problems(subject)
            for heir in heirs.get(subject_name(subject), ()):
                yield self._at(heir, Severity.WARNING, "inherited", self.verdicts.of(heir).why)

    def _own_problems(self, subject: Note | Link) -> Iterator[Problem]:
        verdict = self.verdicts.of(subject)
        if verdict.freshness is Freshness.STALE:
            self._stale[subject_name(subject)] = subject
            lost = [watch.target for watch, standing in verdict.findings if standing is Standing.GONE]
            obstacles = list(filter(None, (self.library.obstacle(watch.target) for watch, _ in verdict.findings)))[:1]
            yield self._at(
                subject, Severity.ERROR, "lost-anchor" if lost else "stale", "; ".join([verdict.why, *obstacles]), lost
            )
        elif verdict.freshness is Freshness.UNVERIFIED:
            yield self._at(subject, Severity.WARNING, "unverified", verdict.why)
        if why := reasons(verdict.findings, Standing.RESHAPED):
            yield self._at(subject, Severity.WARNING, "reshaped", why)

    def _links(self) -> Iterator[Problem]:
        library, in_cycles = self.library, set[str]()
        for link in library.links:
            note = library.notes.get(link.src)
            if effect_of(link.rel) is Effect.WITHDRAWS and link.src not in in_cycles:
                in_cycles.update(way := library.withdrawal_path(link.dst, link.src))
                if way:
                    yield self._at(
                        link, Severity.ERROR, "cycle", f"a cycle of withdrawals: {' -> '.join([link.src, *way])}"
                    )
            if note and self.verdicts.own(note).freshness is Freshness.INVALID:
                continue
            watched = {watch.target for watch in self.verdicts.watches.of(link)}
            absent = (end for end in (link.src, link.dst) if end not in watched and not library.exists(end))
            if lost := [end for end in absent if not library.is_elsewhere(end)]:
                yield self._at(
                    link, Severity.ERROR, "dangling", f"{link.rel} {link.dst}, but {lost[0]} does not exist", lost
                )
            premise = library.notes.get(link.dst) if effect_of(link.rel) is Effect.REQUIRES else None
            if premise and (verdict := self.verdicts.own(premise)).freshness is Freshness.INVALID:
                yield self._at(link, Severity.WARNING, "withdrawn-premise", f"rests on {premise.id}, but {verdict.why}")

    def leftovers(self, revision: str) -> Iterator[Problem]:
        from kenning.features.notes.leftovers import find_leftovers
        from kenning.graph.change import Change

        for each in find_leftovers(self._snapshot, Change.since(self._snapshot, revision).removed):
            note, block = self.library.note_at(each.block), each.block
            if not note or self.verdicts.own(note).freshness is not Freshness.INVALID:
                why = f"names {each.name}, but {each.gone.id} was renamed or removed since {revision}"
                yield Problem(
                    block.id, block.kind, block.path, each.start, each.end, Severity.ERROR, "leftover", None, why
                )

    def explained(self, problem: Problem) -> Problem:
        """Add what is worth working out only for the problems that are shown."""
        subject = self._stale.get(problem.id) if problem.problem in ("stale", "lost-anchor") else None
        found = filter(None, map(self._snapshot.block, (problem.id, problem.path)))
        block = next((each for each in found if each.path == problem.path), None)
        if not block:
            return problem
        end = block.end if block.kind is Kind.NOTE and problem.start == 1 else problem.end
        diff = _shortened(list(self._diff(subject))) if subject else None
        return replace(problem, end=end, tokens=estimate(self._snapshot.text(block)), diff=diff or None)

    def _diff(self, subject: Note | Link) -> Iterator[str]:
        from difflib import unified_diff

        from kenning.features.notes.past import old_block

        confirmations = self.library.confirmations(subject_name(subject))
        for (target, _), standing in self.verdicts.of(subject).findings:
            if standing is Standing.CHANGED and (block := self._snapshot.block(target)):
                confirmed = {each.watched[target] for each in confirmations if target in each.watched}
                if old := old_block(self._snapshot, block.path, target, confirmed):
                    texts = (
                        split_lines(without_tokens(each))[:_LONGEST_COMPARED]
                        for each in (old.text, self._snapshot.text(block))
                    )
                    lines = unified_diff(next(texts), next(texts), n=1, lineterm="")
                    yield from (f"@@ {target}" if line.startswith("@@") else line for line in islice(lines, 2, None))

    def _at(
        self, subject: Note | Link, severity: Severity, problem: str, why: str, lost: Sequence[str] = ()
    ) -> Problem:
        note = subject if isinstance(subject, Note) else self.library.notes.get(subject.src)
        line = subject.line if isinstance(subject, Link) else 1
        is_judged = note or problem != "dangling"
        freshness = self.verdicts.of(note or subject).freshness if is_judged else None
        candidates = tuple(candidate for each in lost for candidate in self._candidates.get(each, ()))
        name, kind = (note.id, Kind.NOTE) if note else (subject_name(subject), Kind.FILE)
        return Problem(name, kind, subject.path, line, line, severity, problem, freshness, why, candidates=candidates)
