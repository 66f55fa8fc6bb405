"""Adds to a problem what a reader needs to judge it: the claim, the signals, the commits and the diff."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kenning.features.notes.excerpts import claim_of, shortened
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.past import OldBlock, old_block
from kenning.features.notes.reports import BlockEdit, Problem
from kenning.features.notes.watches import WatchState
from kenning.model.blocks import Block, Kind
from kenning.model.notes import Confirmation, Confirmer, Link, Note
from kenning.parse.file import Placed
from kenning.text.hunks import hunks
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens
from kenning.text.tokens import estimate

_OF_A_CHANGE = ("stale", "lost-anchor", "touched", "reshaped")
_EDITED = (WatchState.CHANGED, WatchState.TOUCHED, WatchState.RESHAPED)
_DIFF_LINES = 20
_MOST_LISTED = 3


def explained(verdicts: Verdicts, problem: Problem, is_whole: bool = False) -> Problem:
    """A problem with all that is worth working out only if it is shown. Its diff is cut unless it `is_whole`."""
    snapshot = verdicts.library.snapshot
    found = filter(None, map(snapshot.block, (problem.id, problem.path)))
    block = next((each for each in found if each.path == problem.path), None)
    if not block:
        return problem
    end = block.end if block.kind is Kind.NOTE and problem.start == 1 else problem.end
    problem = replace(problem, end=end, tokens=estimate(snapshot.text(block)))
    subject = verdicts.subject_named(problem.id) if problem.problem in _OF_A_CHANGE else None
    if not subject:
        return problem
    problem = _with_change(verdicts, subject, problem, is_whole)
    if isinstance(subject, Link):
        return problem
    signals = sorted({alarm.spelt(subject.claim) for _, alarm in verdicts.of(subject).alarms})
    return replace(problem, claim=claim_of(snapshot, subject), signals=_first_few(signals))


def edit_of(block_id: str, old: Placed | None, new: Placed | None) -> BlockEdit:
    """The differences between two versions of a block, either of which may be absent."""
    before, after = (split_lines(without_tokens(each.text)) if each else [] for each in (old, new))
    starts = old.block.start if old else 1, new.block.start if new else 1
    return BlockEdit(block_id, tuple(hunks(before, after, 1, starts)))


def diff_of(edits: Iterable[BlockEdit], is_whole: bool = False) -> str | None:
    """Some edits as text."""
    lines = [line for edit in edits for hunk in edit.hunks for line in (f"@@ {edit.id}", *map(str, hunk))]
    if not is_whole:
        rest = [f"... {len(lines) - _DIFF_LINES} more lines; use --all"] if len(lines) > _DIFF_LINES else []
        lines = [*map(shortened, lines[:_DIFF_LINES]), *rest]
    return "\n".join(lines) or None


def _with_change(verdicts: Verdicts, subject: Note | Link, problem: Problem, is_whole: bool) -> Problem:
    """What is stale comes first. A file's diff has those of the blocks in it."""
    snapshot, findings = verdicts.library.snapshot, verdicts.of(subject).findings
    changed = filter(None, (snapshot.block(watch.target) for kind in _EDITED for watch, has in findings if has is kind))
    states = {block: _as_confirmed(verdicts, subject, block) for block in changed}
    files = {block.path for block, old in states.items() if old and block.kind is Kind.FILE}
    states = {block: old for block, old in states.items() if block.kind is Kind.FILE or block.path not in files}
    edits = tuple(
        edit_of(block.id, old, Placed(block, snapshot.parsed_file(block.path))) for block, old in states.items() if old
    )
    commits = dict.fromkeys(shortened(commit) for old in states.values() if old for commit in old.commits)
    return replace(
        problem,
        diff=diff_of(edits, is_whole),
        commits=_first_few(list(commits)),
        _edits=edits,
        _uncompared=tuple(block.id for block, old in states.items() if not old),
    )


def _as_confirmed(verdicts: Verdicts, subject: Note | Link, block: Block) -> OldBlock | None:
    """A block as its latest confirmation saw it, if this clone has that."""
    having = [each for each in verdicts.library.confirmations(subject_name(subject)) if block.id in each.watched]
    confirmed = {each.contents.get(block.id) or each.watched[block.id] for each in _latest(having)}
    said = subject.claim.words if isinstance(subject, Note) else ()
    return old_block(verdicts.library.snapshot, block.path, block.id, confirmed, said) if confirmed else None


def _latest(confirmations: Sequence[Confirmation]) -> Sequence[Confirmation]:
    """A person's confirmation deletes those before it, so a model's that stands beside one is the later."""
    return [each for each in confirmations if each.by != Confirmer.PERSON] or confirmations


def _first_few(lines: Sequence[str]) -> tuple[str, ...]:
    rest = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return (*lines[:_MOST_LISTED], *rest)
