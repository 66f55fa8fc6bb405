"""The commands that write and check knowledge."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kenning.interfaces.command import (
    CHANGE,
    REMEMBER,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import listed, place, written
from kenning.text.controls import one_line

if TYPE_CHECKING:
    from kenning import Duplicate, NoteItem, Report, Suggestion, Written
    from kenning.model.results import Listing
    from kenning.workspace import Workspace


def _confirmed(done: Listing[Written]) -> Iterator[str]:
    return (line for each in done.items for line in written(each))


def _note(note: NoteItem) -> str:
    is_explained = note.freshness in ("stale", "invalid") or note.touched
    state = f"{note.freshness}: {note.why}" if is_explained else note.freshness
    remarks = ", ".join(filter(None, (state, note.status if note.status in ("proposed", "unclear") else "", note.via)))
    return f"{note.id} {note.tokens}t {note.title} ({remarks})"


def _duplicate(pair: Duplicate) -> str:
    return f"{pair.a} {pair.b} {pair.similarity}: {' / '.join(pair.titles)}"


def _suggestion(suggestion: Suggestion) -> str:
    found = f"{place(suggestion)} {one_line(suggestion.why)}"
    return f"{found}\n  {suggestion.command}" if suggestion.command else found


def _check(workspace: Workspace, format: str = "text", **arguments: Any) -> Report:
    report = workspace.check(**arguments)
    if format != "github":
        return report
    from kenning.interfaces.annotated import Annotated

    return Annotated(**vars(report))


def _report(report: Report) -> Iterator[str]:
    from kenning.interfaces.report import report_lines

    return report_lines(report)


_BY = value("--by", "WHO", "who confirms: person (the default at a terminal) or model")
_NOTE = positional("id", "the note", Takes.ID)
_ENDS = (
    positional("src", "a note or any block", Takes.ID),
    positional("rel", "the relation"),
    positional("dst", "the other end", Takes.ID),
)
_WORDING = (
    repeated("--anchor", "ID", "a block, file or folder that it governs and watches", Takes.ID),
    value("--text", "TEXT", "its prose", Takes.TEXT),
    value("--title", "TITLE", "its title"),
    value("--status", "STATUS", "accepted, proposed, rejected, deprecated or superseded"),
    repeated("--keyword", "WORD", "a word that search ranks like its title"),
    repeated("--quote", "CODE", "watch only these statements of the anchor"),
    repeated("--forbid", "REGEX", "fail where a line of the anchors matches this"),
    repeated("--expect", "REGEX", "fail where an anchor, or a file in an anchored folder, has no such line"),
    repeated("--except", "ID", "a block, file or folder that the patterns spare", Takes.ID, dest="except_"),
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
            value("--origin", "O", "who wrote its words: user (the default), llm, tool or derivation"),
        ),
        written,
        Access.ADDS,
        daily=REMEMBER,
        bounded=False,
    ),
    Command(
        "note list",
        "list notes with their freshness",
        "kenning note list --for src/tax.py",
        (
            repeated("--for", "PATH|ID", "keep the notes that cover this, and their neighbours", Takes.ID, dest="for_"),
            repeated("--type", "TYPE", "keep this type"),
            repeated("--freshness", "F", "keep valid, unverified, stale or invalid notes"),
            flag("--orphans", "keep the notes with no anchor and no link"),
        ),
        listed(_note, "no notes"),
        Access.READS,
    ),
    Command(
        "note edit",
        "change some parts of a note, and keep the rest as it is",
        "kenning note edit decision-flat-rates --status superseded",
        (_NOTE, *_WORDING, repeated("--unanchor", "ID", "an anchor to take away", Takes.ID)),
        written,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "note remove",
        "delete a note, its confirmations and the links to it",
        "kenning note remove gotcha-rounding",
        (_NOTE,),
        written,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "note suggest",
        "propose notes from commits and comments, each with the command that accepts it",
        "kenning note suggest",
        (),
        listed(_suggestion, "nothing to suggest"),
        Access.READS,
    ),
    Command(
        "note duplicates",
        "propose pairs of notes whose titles are alike",
        "kenning note duplicates",
        (),
        listed(_duplicate, "no duplicates"),
        Access.READS,
    ),
    Command(
        "note merge",
        "fold one note into another; its id goes on working",
        "kenning note merge gotcha-cents gotcha-rounding",
        (positional("id", "the note that goes", Takes.ID), positional("into", "the note that stays", Takes.ID)),
        written,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "note distinct",
        "record that two notes are not duplicates",
        "kenning note distinct gotcha-cents gotcha-rounding",
        (positional("a", "one note", Takes.ID), positional("b", "the other", Takes.ID)),
        written,
        Access.ADDS,
        bounded=False,
    ),
    Command(
        "link",
        "declare a relation between two notes or blocks",
        "kenning link income_tax implements docs/tax.md#marginal-rates",
        (*_ENDS, _BY),
        written,
        Access.ADDS,
        bounded=False,
    ),
    Command(
        "unlink",
        "take a declared relation back",
        "kenning unlink decision-marginal-rates supersedes decision-flat-rates",
        _ENDS,
        written,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "check",
        "find stale notes, broken rules, lost anchors and dangling relations; exits 1 on an error",
        "kenning check --fix --since origin/main",
        (
            flag("--strict", "fail on touched and unverified notes, and on other warnings, too"),
            flag("--fix", "follow the symbols and files that were moved or renamed", access=Access.DESTROYS),
            value("--since", "REV", "report only what has been done since HEAD left this revision"),
            flag("--staged", "judge what git would commit, and not the work tree"),
            value("--format", "F", "text, or github for annotations", choices=("text", "github")),
        ),
        _report,
        Access.READS,
        daily=CHANGE,
        run=_check,
    ),
    Command(
        "confirm",
        "record that notes, or the links at a block, hold for the code as it is now",
        "kenning confirm gotcha-rounding --by person",
        (
            positional("ids", "a note, or a block that a link watches", Takes.ID, nargs="+"),
            _BY,
            value("--why", "TEXT", "the reason, which is kept with the confirmation", Takes.TEXT),
        ),
        _confirmed,
        Access.ADDS,
        daily=REMEMBER,
        bounded=False,
    ),
)
