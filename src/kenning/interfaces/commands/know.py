"""The commands that write and check knowledge."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from kenning.interfaces.command import Command, flag, positional, repeated, value
from kenning.interfaces.text import cut, listed, place, written

if TYPE_CHECKING:
    from kenning.knowledge.author import Written
    from kenning.knowledge.check import Problem, Report
    from kenning.knowledge.listing import NoteItem
    from kenning.knowledge.similarity import Duplicate
    from kenning.knowledge.suggest import Suggestion
    from kenning.model.results import Listing
    from kenning.workspace import Workspace


def _confirmed(done: Listing[Written]) -> Iterator[str]:
    return (line for each in done.items for line in written(each))


def _note(note: NoteItem) -> str:
    state = f"{note.freshness}: {note.why}" if note.freshness in ("stale", "invalid") else note.freshness
    remarks = ", ".join(filter(None, (state, note.status if note.status == "proposed" else "", note.via)))
    return f"{note.id} {note.tokens}t {note.title} ({remarks})"


def _duplicate(pair: Duplicate) -> str:
    return f"{pair.a} {pair.b} {pair.similarity}: {' / '.join(pair.titles)}"


def _suggestion(suggestion: Suggestion) -> str:
    return f"{place(suggestion)} {suggestion.why}"


class _Annotations(NamedTuple):
    """A report that is to be printed as GitHub's workflow commands."""

    ok: bool
    report: Report


def _check(workspace: Workspace, format: str = "text", **arguments: Any) -> Report | _Annotations:
    report = workspace.check(**arguments)
    return _Annotations(report.ok, report) if format == "github" else report


def _report(answer: Report | _Annotations) -> Iterator[str]:
    report, lines = (answer.report, _annotation) if isinstance(answer, _Annotations) else (answer, _problem)
    yield from (f"fixed {fix.id}: {fix.old} -> {fix.new}" for fix in report.fixed)
    yield from (line for problem in report.items for line in lines(problem))
    yield from cut(report.more)
    notes = ", ".join(f"{count} {freshness}" for freshness, count in report.notes.items() if count)
    yield f"notes: {notes or 'none'}; errors: {report.errors}; warnings: {report.warnings}"
    if any(problem.problem == "lost-anchor" and not problem.candidates for problem in report.items):
        yield "`kenning check --fix` follows what was moved or renamed"
    if any(problem.problem == "stale" for problem in report.items):
        yield "reread each stale note, mend it if need be, then `kenning confirm ID`"


def _problem(problem: Problem) -> Iterator[str]:
    indent = "  " if problem.problem == "inherited" else ""
    yield f"{indent}{problem.severity} {problem.problem} {problem.id} ({problem.path}:{problem.start}): {problem.why}"
    yield from (f"    {line}" for line in _details(problem))


def _annotation(problem: Problem) -> Iterator[str]:
    where = {
        "file": problem.path,
        "line": problem.start,
        "endLine": problem.end,
        "title": f"{problem.problem} {problem.id}",
    }
    fields = ",".join(
        f"{name}={_escaped(str(each)).replace(':', '%3A').replace(',', '%2C')}" for name, each in where.items()
    )
    yield f"::{problem.severity} {fields}::{_escaped(chr(10).join([problem.why, *_details(problem)]))}"


def _details(problem: Problem) -> list[str]:
    return [*(problem.diff.split("\n") if problem.diff else ()), *(f"perhaps {each}" for each in problem.candidates)]


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


_BY = value("--by", "WHO", "who confirms: person (the default at a terminal) or model")
_NOTE = positional("id", "the note")
_ENDS = (
    positional("src", "a note or any block"),
    positional("rel", "the relation"),
    positional("dst", "the other end"),
)
_WORDING = (
    repeated("--anchor", "ID", "a block, file or folder that it governs and watches"),
    value("--text", "TEXT", "its prose"),
    value("--title", "TITLE", "its title"),
    value("--status", "STATUS", "accepted, proposed, rejected, deprecated or superseded"),
    repeated("--keyword", "WORD", "a word that search ranks like its title"),
)

COMMANDS = (
    Command(
        "note new",
        "write a note, and confirm what it anchors",
        'kenning note new decision marginal-rates --anchor income_tax --text "Each rate has its own slice."',
        (
            positional("type", "decision, gotcha, constraint or any other word"),
            positional("name", "a few words"),
            *_WORDING,
            _BY,
        ),
        written,
        bounded=False,
    ),
    Command(
        "note list",
        "list notes with their freshness",
        "kenning note list --for src/tax.py",
        (
            repeated("--for", "PATH|ID", "keep the notes that cover this, and their neighbours", dest="for_"),
            repeated("--type", "TYPE", "keep this type"),
            repeated("--freshness", "F", "keep valid, unverified, stale or invalid notes"),
            flag("--orphans", "keep the notes with no anchor and no link"),
        ),
        listed(_note, "no notes"),
    ),
    Command(
        "note edit",
        "change some parts of a note, and keep the rest as it is",
        "kenning note edit decision-flat-rates --status superseded",
        (_NOTE, *_WORDING, repeated("--unanchor", "ID", "an anchor to take away")),
        written,
        bounded=False,
    ),
    Command(
        "note remove",
        "delete a note, its confirmations and the links to it",
        "kenning note remove gotcha-rounding",
        (_NOTE,),
        written,
        bounded=False,
    ),
    Command(
        "note suggest",
        "propose anchors, and busy code that has no note",
        "kenning note suggest",
        (),
        listed(_suggestion, "nothing to suggest"),
    ),
    Command(
        "note duplicates",
        "propose pairs of notes whose titles are alike",
        "kenning note duplicates",
        (),
        listed(_duplicate, "no duplicates"),
    ),
    Command(
        "note merge",
        "fold one note into another; its id goes on working",
        "kenning note merge gotcha-cents gotcha-rounding",
        (positional("id", "the note that goes"), positional("into", "the note that stays")),
        written,
        bounded=False,
    ),
    Command(
        "note distinct",
        "record that two notes are not duplicates",
        "kenning note distinct gotcha-cents gotcha-rounding",
        (positional("a", "one note"), positional("b", "the other")),
        written,
        bounded=False,
    ),
    Command(
        "link",
        "declare a relation between two notes or blocks",
        "kenning link income_tax implements docs/tax.md#marginal-rates",
        (*_ENDS, _BY),
        written,
        bounded=False,
    ),
    Command(
        "unlink",
        "take a declared relation back",
        "kenning unlink decision-marginal-rates supersedes decision-flat-rates",
        _ENDS,
        written,
        bounded=False,
    ),
    Command(
        "check",
        "find stale notes, lost anchors and dangling relations; exits 1 on an error",
        "kenning check --fix --since origin/main",
        (
            flag("--strict", "fail on unverified notes and warnings too"),
            flag("--fix", "follow the symbols and files that were moved or renamed"),
            value("--since", "REV", "also fail on prose that names a symbol renamed or removed since this revision"),
            value("--format", "F", "text, or github for annotations", choices=("text", "github")),
        ),
        _report,
        run=_check,
    ),
    Command(
        "confirm",
        "record that notes, or the links at a block, hold for the code as it is now",
        "kenning confirm gotcha-rounding --by person",
        (positional("ids", "a note, or a block that a link watches", nargs="+"), _BY),
        _confirmed,
        bounded=False,
    ),
)
