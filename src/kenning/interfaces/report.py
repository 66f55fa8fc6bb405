"""The answer of `check`, as text or as GitHub's annotations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning import Problem, Report


def report_lines(report: Report) -> Iterator[str]:
    """What was fixed, the problems, the counts, and what to do next."""
    lines = annotation_lines if getattr(report, "is_annotated", False) else problem_lines
    yield from (f"fixed {fix.id}: {fix.old} -> {fix.new}" for fix in report.fixed)
    yield from (line for problem in report.items for line in lines(problem))
    yield from cut(report.more)
    notes = ", ".join(f"{count} {freshness}" for freshness, count in report.notes.items() if count)
    yield f"notes: {notes or 'none'}; errors: {report.errors}; warnings: {report.warnings}"
    if report.earlier:
        yield f"not counted: {report.earlier} from before the branch, which `kenning check` lists"
    if any(problem.problem == "lost-anchor" and not problem.candidates for problem in report.items):
        yield "`kenning check --fix` follows what was moved or renamed"
    if any(problem.problem in ("stale", "touched") for problem in report.items):
        yield "reread each stale or touched note, mend it if need be, then `kenning confirm ID`"


def problem_lines(problem: Problem) -> Iterator[str]:
    """A problem, with its details indented below it."""
    indent = "  " if problem.problem == "inherited" else ""
    yield f"{indent}{problem.severity} {problem.problem} {problem.id} ({problem.path}:{problem.start}): {problem.why}"
    yield from (f"    {line}" for line in _details(problem))


def annotation_lines(problem: Problem) -> Iterator[str]:
    """A problem as one workflow command."""
    title, message = f"{problem.problem} {problem.id}", "\n".join([problem.why, *_details(problem)])
    yield annotation(problem.severity, problem.path, problem.start, problem.end, title, message)


def annotation(level: str, path: str, start: int, end: int, title: str, message: str) -> str:
    """The workflow command that marks some lines."""
    where = {"file": path, "line": start, "endLine": end, "title": title}
    fields = ",".join(
        f"{name}={_escaped(str(each)).replace(':', '%3A').replace(',', '%2C')}" for name, each in where.items()
    )
    return f"::{level} {fields}::{_escaped(message)}"


def _details(problem: Problem) -> list[str]:
    return [
        *([f"note: {problem.claim}"] if problem.claim else ()),
        *(f"signal: {each}" for each in problem.signals),
        *(f"commit: {each}" for each in problem.commits),
        *(problem.diff.split("\n") if problem.diff else ()),
        *(f"perhaps {each}" for each in problem.candidates),
    ]


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
