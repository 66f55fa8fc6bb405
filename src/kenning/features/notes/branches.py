"""What one change does to the knowledge: the problems that it causes, and the notes that govern it."""

import tomllib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kenning.features.notes.excerpts import claim_of
from kenning.features.notes.explaining import diff_of, edit_of
from kenning.features.notes.freshness import Verdict, Verdicts, subject_name
from kenning.features.notes.inspection import Fault, Inspection
from kenning.features.notes.leftovers import find_leftovers
from kenning.features.notes.library import ROOT, Library
from kenning.features.notes.reports import BlockEdit, Problem, Severity
from kenning.features.notes.watches import WatchState
from kenning.graph.change import Change, FileChange
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import at
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import KenningWarning, Refused
from kenning.model.ids import folders, split_id
from kenning.model.notes import Freshness, Note
from kenning.model.scope import CONFIG
from kenning.parse.file import ParsedFile
from kenning.parse.fingerprints import fingerprints
from kenning.parse.knowledge import RECORDS, Place, place_of

_OF_ITS_OWN_FILES = ("unverified", "touched", "reshaped", "misspelt", "unknown-status")
"""The warnings that only a note's file, its records and the files that it watches can bring about."""

OtherChecks = Callable[[Snapshot], Sequence[Problem]]
"""Finds the problems that a feature above this one knows of."""


class Blame(NamedTuple):
    """The problems that a change caused, and how many more there were before it."""

    caused: list[Problem]
    earlier: int


@dataclass(frozen=True)
class GoverningNote:
    """A live note that governs some of a change."""

    note: Note
    anchor: str
    verdict: Verdict
    claim: str
    diff: str | None
    """What the change did to the code that the note watches, if that is no longer as it was confirmed."""


def all_faults(verdicts: Verdicts, others: OtherChecks, candidates: Mapping[str, tuple[str, ...]]) -> list[Fault]:
    """All that is wrong with one state."""
    found = (Fault(problem, frozenset({problem.why})) for problem in others(verdicts.library.snapshot))
    return [*Inspection(verdicts, candidates).faults(), *found]


def caused_by(
    verdicts: Verdicts,
    change: Change,
    others: OtherChecks = lambda _: (),
    before: Snapshot | None = None,
    candidates: Mapping[str, tuple[str, ...]] | None = None,
) -> Blame:
    """The problems of the verdicts' snapshot that a change to it caused. `explained` adds their diffs.

    `before` is the state that the change began with. By default it is the change's base commit, which is read only if
    the change could have caused one of them.
    """
    faults = all_faults(verdicts, others, candidates or {})
    new = faults
    if faults and _is_reconfigured(change):  # A new scope would filter the past too, and so excuse what it hides.
        warnings.warn(f"problems from before the branch are listed too, since it changes {CONFIG}", KenningWarning, 2)
    else:
        new = _within_reach(verdicts, change, faults)
        if new and not before and change.base:
            before = _at_base(verdicts.library.snapshot, change.base)
        if new and before:
            earlier = Verdicts(Library(before))
            unexcused = _without(new, all_faults(earlier, others, {}))
            new = [each for each in new if each in unexcused or _is_broken_again(each.problem, earlier, verdicts)]
    caused = [*(fault.problem for fault in new), *_leftovers(verdicts, change), *_unaccompanied(verdicts, change)]
    return Blame([*caused, *lost_confirmations(verdicts, change)], len(faults) - len(new))


def lost_confirmations(verdicts: Verdicts, change: Change) -> list[Problem]:
    """The notes and links that a change leaves with no confirmation.

    `git commit -a` after `confirm` takes in the deletion of the old one, and not the new file. That must not turn an
    error into a mere warning.
    """
    deleted = (file.old for file in change.files if place_of(file.path) is Place.CONFIRMATION and file.old.text)
    names = {file.parsed.details["subject"] for file in deleted if file.parsed.details}
    found = []
    for subject in filter(None, map(verdicts.subject_named, sorted(names - verdicts.library.confirmed))):
        name, kind = subject_name(subject), Kind.NOTE if isinstance(subject, Note) else Kind.FILE
        freshness = verdicts.of(subject).freshness
        why = f"its confirmation is deleted, and none takes its place; `git add {Place.CONFIRMATION.folder}`"
        if freshness is not Freshness.INVALID:
            found.append(Problem(name, kind, subject.path, 1, 1, Severity.ERROR, "lost-confirmation", freshness, why))
    return found


def governing(verdicts: Verdicts, change: Change, is_whole: bool = False) -> list[GoverningNote]:
    """The live notes that govern what a change edits or removes. Those whose code it has changed come first."""
    library, files = verdicts.library, {file.path: file for file in change.files}
    if not library.notes:
        return []
    present = (each.id for block in change.affected for each in library.snapshot.enclosing(block))
    above = (folder for path in files for folder in (*folders(path), ROOT))
    found = []
    for note, anchor in library.governors_of([*present, *(block.id for block in change.removed), *files, *above]):
        verdict = verdicts.of(note)
        if verdict.freshness is not Freshness.INVALID:
            edited = (each for watch, _ in verdict.findings for each in _edits(watch.target, files))
            diff = diff_of(edited, is_whole)
            found.append(GoverningNote(note, anchor, verdict, claim_of(library.snapshot, note), diff))
    return sorted(found, key=lambda each: each.diff is None)


def _edits(target: str, files: Mapping[str, FileChange]) -> Iterator[BlockEdit]:
    file = files.get(target) or files.get(split_id(target)[0])
    if file:
        yield edit_of(target, file.old.find(target), file.new.find(target))


def _is_reconfigured(change: Change) -> bool:
    """Whether the settings differ, in more than their comments and layout."""
    texts = [(file.old.text, file.new.text) for file in change.files if file.path == CONFIG]
    try:
        return any(tomllib.loads(old) != tomllib.loads(new) for old, new in texts)
    except tomllib.TOMLDecodeError:
        return True


def _is_broken_again(problem: Problem, earlier: Verdicts, verdicts: Verdicts) -> bool:
    """Whether a note that was stale already has had its claim touched once more."""
    note = verdicts.library.notes.get(problem.id) if problem.problem == "stale" else None
    if not note:
        return False
    old, new = earlier.assessor, verdicts.assessor
    changed = (watch.target for watch, state in verdicts.of(note).findings if state is WatchState.CHANGED)
    blocks = filter(None, map(verdicts.library.snapshot.block, changed))
    edited = (each for each in blocks if _state(earlier, each, note) != _state(verdicts, each, note))
    return any(new.evidence.is_claim_touched(note, block, old.evidence) for block in edited)


def _state(verdicts: Verdicts, block: Block, note: Note) -> str:
    fingerprints = verdicts.assessor.fingerprints
    return fingerprints.of_substance(block.id, note.claim) if block.kind is Kind.FILE else fingerprints.of(block.id)


def _within_reach(verdicts: Verdicts, change: Change, faults: Sequence[Fault]) -> list[Fault]:
    """Less the warnings that rest only on files which the change left alone. Reading the base takes far longer."""
    paths = {file.path for file in change.files}
    if any(place_of(path) in RECORDS for path in paths):
        return list(faults)

    def is_reached(problem: Problem) -> bool:
        note = verdicts.library.notes.get(problem.id)
        if not note or note.id == note.path or problem.problem not in _OF_ITS_OWN_FILES:
            return True
        watched = (split_id(watch.target)[0] for watch in verdicts.watches.of(note))
        is_confirmed = verdicts.library.confirmations(note.id)
        return note.path in paths or (bool(is_confirmed) and not paths.isdisjoint(watched))

    return [fault for fault in faults if is_reached(fault.problem)]


def _at_base(snapshot: Snapshot, commit: str) -> Snapshot | None:
    try:
        return at(snapshot.present(), commit)
    except Refused as error:
        warnings.warn(f"problems from before the branch are listed too, since {error}", KenningWarning, 2)
        return None


def _without(faults: Sequence[Fault], earlier: Sequence[Fault]) -> list[Fault]:
    """Each earlier fault excuses one that has no more causes. It is one in the same file, unless that has moved."""
    excuses: dict[tuple[str, str], list[Fault]] = {}
    for fault in earlier:
        excuses.setdefault((fault.problem.id, fault.problem.problem), []).append(fault)

    def is_excused(fault: Fault, in_any_file: bool) -> bool:
        alike = excuses.get((fault.problem.id, fault.problem.problem), [])
        for place, other in enumerate(alike):
            if fault.causes <= other.causes and (in_any_file or fault.problem.path == other.problem.path):
                del alike[place]
                return True
        return False

    unmatched = [fault for fault in faults if not is_excused(fault, in_any_file=False)]
    return [fault for fault in unmatched if not is_excused(fault, in_any_file=True)]


def _leftovers(verdicts: Verdicts, change: Change) -> Iterator[Problem]:
    for each in find_leftovers(verdicts.library.snapshot, change.removed):
        note, block = verdicts.library.note_at(each.block), each.block
        if not note or verdicts.own(note).freshness is not Freshness.INVALID:
            why = f"names {each.name}, but {each.gone.id} was renamed or removed"
            yield Problem(block.id, block.kind, block.path, each.start, each.end, Severity.ERROR, "leftover", None, why)


def _unaccompanied(verdicts: Verdicts, change: Change) -> Iterator[Problem]:
    """Each `changes_with` link whose start has changed in more than layout and comments, and whose end has not."""
    library = verdicts.library
    for link in library.links:
        if effect_of(link.rel) is Effect.PAIRS and library.exists(link.dst):
            starts, ends = (_versions(library, change, end) for end in (link.src, link.dst))
            is_changed = any(_fingerprint(file.old, name) != _fingerprint(file.new, name) for file, name in starts)
            is_followed = any(_words(file.old, name) != _words(file.new, name) for file, name in ends)
            if is_changed and not is_followed and library.exists(link.src):
                block = library.snapshot.block(link.dst)
                path, start, end = (block.path, block.start, block.end) if block else (link.path, link.line, link.line)
                why = f"{link.src} has changed, and {link.dst} has not; {link.path} says that they change together"
                kind = block.kind if block else Kind.FILE
                yield Problem(link.dst, kind, path, start, end, Severity.ERROR, "unaccompanied", None, why)


def _versions(library: Library, change: Change, target: str) -> list[tuple[FileChange, str]]:
    """The changed files that a block or folder has a part in, each with the id of that part."""
    if target.endswith("/"):
        return [(file, file.path) for file in change.files if target == ROOT or file.path.startswith(target)]
    block = library.snapshot.block(target)
    return [(file, target) for file in change.files if block and file.path == block.path]


def _fingerprint(file: ParsedFile, block_id: str) -> list[str]:
    block = file.by_id.get(block_id)
    return fingerprints(file.text, [block]) if block else []


def _words(file: ParsedFile, block_id: str) -> list[str]:
    return (file.text_of(block_id) or "").split()
