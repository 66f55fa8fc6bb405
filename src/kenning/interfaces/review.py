"""The answers of `review` and `why` as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from kenning.interfaces.text import by_file, counted, cut, place
from kenning.model.ids import short_revision
from kenning.model.stored import fenced
from kenning.text.controls import one_line, spelt_out

if TYPE_CHECKING:
    from kenning import CitedNote, Companion, Explanation, Mention, Reason, Review, Suspect


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """What people have declared, and then the evidence."""
    more = explanation.more
    lines = [
        *_section("notes", _notes(explanation.notes), more),
        *_section("commits", (line for each in explanation.commits for line in _commit(each)), more),
        *_section("comments", (f"{each.line}: {one_line(each.text)}" for each in explanation.comments), more),
        *_section("docs", by_file(explanation.docs, _quote), more),
        *_section("companions", map(_companion, explanation.companions), more, "changes with"),
    ]
    yield place(explanation.block)
    yield from lines or ["no note, commit, comment or page explains it"]
    yield from (f"incomplete: {gap}" for gap in explanation.gaps)


def review_lines(review: Review) -> Iterator[str]:
    """What must be mended, then what may have to be, and last what to read and run."""
    more, shown = review.more, {problem.id for problem in review.problems}
    declared = {problem.path for problem in review.problems if problem.problem == "unaccompanied"}
    companions = (each for each in review.companions if each.path not in declared)
    if review.problems:
        from kenning.interfaces.report import problem_lines

        yield from (line for problem in review.problems for line in problem_lines(problem))
    yield from cut(more.get("problems", 0))
    yield from _section("users", _users(review.users), more, "users left behind")
    yield from _section("companions", map(_companion, companions), more, "may have to change too")
    yield from _section("notes", _notes(note for note in review.notes if note.id not in shown), more)
    yield from _section("docs", by_file(review.docs, _about), more, "docs to reread")
    yield from _section("tests", _tests(review), {}, "tests to run")
    yield from (f"incomplete: {gap}" for gap in review.gaps)
    if any(problem.problem in ("stale", "touched") for problem in review.problems):
        yield "reread each stale or touched note, mend it if need be, then `kenning confirm ID`"
    yield _verdict(review)


def _verdict(review: Review) -> str:
    since = f" since {short_revision(review.base)}" if review.base else ""
    if not review.files:
        return f"nothing has changed{since}"
    outcome = counted(review.errors, "error") if review.errors else "no errors"
    how = ", only in comments and layout" if review.harmless else ""
    untested = "" if review.harmless or review.tests or review.test_doubts else "; no test was found to reach it"
    return f"{counted(review.files, 'file')} changed{since}{how}; {outcome}{untested}"


def _section(name: str, lines: Iterable[str], more: Mapping[str, int], heading: str = "") -> Iterator[str]:
    if body := [*lines, *cut(more.get(name, 0))]:
        yield f"{heading or name}:"
        yield from (f"  {line}" for line in body)


def _users(users: Sequence[Suspect]) -> Iterator[str]:
    for _, group in groupby(users, lambda user: user.uses):
        alike = list(group)
        yield fate(alike[0])
        lines = by_file(alike, lambda user: f"line {user.line}" + ("" if user.certain else " (by name)"))
        yield from (f"  {line}" for line in lines)


def fate(user: Suspect) -> str:
    """What has become of the definition that a block uses."""
    return one_line(
        f"{user.uses} is gone" if user.signature_now is None else f"{user.uses} is now {user.signature_now}"
    )


def _companion(companion: Companion) -> str:
    return one_line(f"{'likely' if companion.likely else 'maybe'} {companion.path}: {companion.why}")


def _notes(notes: Iterable[CitedNote]) -> Iterator[str]:
    for note in notes:
        yield one_line(f"{note.id} ({note.freshness}) on {note.anchor}: {note.claim}")
        yield from (f"    {line}" for line in (note.diff or "").splitlines())


def _about(page: Mention) -> str:
    first, *others = (each.rpartition("::")[2] for each in page.about)
    rest = f" and {len(others)} more" if others else ""
    return one_line(f"{'on' if page.certain else 'may be on'} {first}{rest}")


def _quote(page: Mention) -> str:
    return one_line(page.quote or "")


def _tests(review: Review) -> Iterator[str]:
    yield from by_file(review.tests, lambda _: "")
    rest = [f"{review.more['tests']} more"] if "tests" in review.more else []
    rest += [f"there may be {'others' if review.tests else 'some that were not found'}"] if review.test_doubts else []
    if rest and review.base:
        yield f"{', and '.join(rest)}; see `kenning impact --diff {short_revision(review.base)} --tests`"
    elif rest:
        yield from cut(review.more.get("tests", 0))


def _commit(reason: Reason) -> Iterator[str]:
    credit = f"{reason.commit[:8]} {reason.time[:10]} by {one_line(reason.author)}"
    yield f"{credit} ({counted(reason.files, 'file')}): {_spans(reason.lines)}"
    yield from fenced(spelt_out(f"{reason.subject}\n{reason.body}")).splitlines()


def _spans(lines: Sequence[int], most: int = 4) -> str:
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda each: each[1] - each[0])]
    shown = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:most])
    rest = f" and {sum(map(len, runs[most:]))} more" if runs[most:] else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {shown}{rest}"
