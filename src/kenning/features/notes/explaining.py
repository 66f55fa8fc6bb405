"""Adds to a problem what a reader needs to judge it: the claim, the signals, the commits and the diff."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import unified_diff
from itertools import islice

from kenning.features.notes.excerpts import claim_of, shortened
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.past import OldBlock, old_block
from kenning.features.notes.reports import Problem
from kenning.features.notes.standings import WatchState
from kenning.model.blocks import Kind
from kenning.model.notes import Link, Note
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens
from kenning.text.tokens import estimate

_OF_A_CHANGE = ("stale", "lost-anchor", "touched")
_DIFF_LINES = 20
_MOST_LISTED = 3
_LONGEST_COMPARED = 5000
"""In lines. `difflib` can take time for the square of their number, and `kenning diff` can show a longer block."""


def explained(verdicts: Verdicts, problem: Problem) -> Problem:
    """A problem with all that is worth working out only if it is shown."""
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
    olds = list(_confirmed_states(verdicts, subject))
    diff = diff_of((old.block.id, old.text, snapshot.text(snapshot.known(old.block.id))) for old in olds)
    commits = dict.fromkeys(shortened(commit) for old in olds for commit in old.commits)
    problem = replace(problem, diff=diff, commits=_first_few(list(commits)))
    if isinstance(subject, Link):
        return problem
    signals = sorted({alarm.spelt(subject.claim) for _, alarm in verdicts.of(subject).alarms})
    return replace(problem, claim=claim_of(snapshot, subject), signals=_first_few(signals))


def diff_of(changes: Iterable[tuple[str, str, str]]) -> str | None:
    """The start of the differences in some blocks, each given as its id, its old text and its new one."""
    lines, is_whole = [], True
    for block_id, *texts in changes:
        old, new = (split_lines(without_tokens(text)) for text in texts)
        is_whole = is_whole and max(len(old), len(new)) <= _LONGEST_COMPARED
        diff = islice(unified_diff(old[:_LONGEST_COMPARED], new[:_LONGEST_COMPARED], n=1, lineterm=""), 2, None)
        lines += [f"@@ {block_id}" if line.startswith("@@") else line for line in diff]
    shown = list(map(shortened, lines[:_DIFF_LINES]))
    if not is_whole:
        shown.append(f"... only {_LONGEST_COMPARED} lines are compared; `kenning diff` shows any more changes")
    elif len(lines) > _DIFF_LINES:
        shown.append(f"... {len(lines) - _DIFF_LINES} more lines, which `kenning diff` shows")
    return "\n".join(shown) or None


def _confirmed_states(verdicts: Verdicts, subject: Note | Link) -> Iterator[OldBlock]:
    """The changed blocks as they last were confirmed, where this clone has that. What is stale comes first."""
    snapshot, confirmations = verdicts.library.snapshot, verdicts.library.confirmations(subject_name(subject))
    findings = verdicts.of(subject).findings
    changed = [
        watch.target for kind in (WatchState.CHANGED, WatchState.TOUCHED) for watch, has in findings if has is kind
    ]
    for block in filter(None, map(snapshot.block, changed)):
        confirmed = {each.contents.get(block.id) or each.watched.get(block.id, "") for each in confirmations}
        old = old_block(snapshot, block.path, block.id, confirmed)
        if old:
            yield old


def _first_few(lines: Sequence[str]) -> tuple[str, ...]:
    rest = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return (*lines[:_MOST_LISTED], *rest)
