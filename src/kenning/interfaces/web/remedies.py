"""Each kind of problem in a newcomer's words, with what mends it."""

from collections.abc import Iterator
from typing import NamedTuple

from kenning import Problem
from kenning.interfaces.web.markup import command, gist
from kenning.model.scope import KNOWLEDGE
from kenning.workspace.viewing import NoteDocument

OF_FRESHNESS = ("stale", "touched", "reshaped", "unverified", "inherited", "lost-anchor")
"""The problems that put what a note says in doubt. The others are of how it is written or filed, or of the code."""

_REREAD = "Reread the note beside the change, and edit it if it is wrong."
_EDIT = "Edit the line named here."
_KINDS = {
    "stale": ("The code has changed where this note rests", _REREAD),
    "touched": ("The code has changed beside what this note says", _REREAD),
    "reshaped": ("The file has other signatures than were confirmed", _REREAD),
    "unverified": ("Nobody has confirmed this for the code as it is", "Read the note and its anchors."),
    "inherited": ("A note that this one rests on is stale", "Mend that note, and this one recovers."),
    "withdrawn-premise": (
        "A note that this one rests on is withdrawn",
        "Link it to what replaced that, or withdraw it.",
    ),
    "lost-anchor": ("What this note is about has gone", "Bring it back, or anchor the note on what took its place."),
    "lost-quote": ("The code that this note quotes has gone", "Quote what took its place."),
    "lost-confirmation": (
        "A confirmation is deleted, and none replaces it",
        "Add the new one to git, or confirm again.",
    ),
    "violated": (
        "Code breaks this note's rule",
        "Change the code, or spare it with an exception. Confirming does not help.",
    ),
    "dangling": ("A link leads nowhere", "Correct its end on the line named here, or take the link back."),
    "cycle": ("Notes withdraw each other in a circle", "Take one of these links back."),
    "broken": ("A file cannot be read", "Correct it where this says. What it declares is missing until then."),
    "duplicate-id": ("Two notes have one id", "Give one of the two another id and name, or delete it if it is a copy."),
    "misspelt": ("A word is nearly a known one, and has no effect", _EDIT),
    "unknown-status": ("A record's status is not understood", _EDIT),
    "missing-path": (
        "A file of rules names a path that is not there",
        "Correct the path, or confirm the file as it is.",
    ),
    "unchecked": ("A file is too large for this note's patterns", "Raise max_file_bytes, or spare the file."),
    "leftover": ("Prose names something that was renamed or removed", _EDIT),
    "unaccompanied": ("One of two things that change together has not", "Change this one too, or take the link back."),
    "rule": ("One of the project's own rules is broken", "Change what the rule names, or the rule."),
}
_OF_A_LINK = ("One end of a link has changed", "Read the other end beside the change. The link is declared in")
_CONFIRMABLE = ("stale", "touched", "reshaped", "unverified", "missing-path")


class Remedy(NamedTuple):
    """What is wrong, what to do, and commands that do it, each after the case that it is for."""

    headline: str
    advice: str
    commands: list[tuple[str, str]]


def remedy(problem: Problem, document: NoteDocument | None) -> Remedy:
    """The remedy for a problem, given the note that it is about, if it is about one."""
    if not document and problem._edits:
        confirming = command("confirm", *(edit.id for edit in problem._edits))
        return Remedy(*_OF_A_LINK, [("If they still agree", confirming)])
    return Remedy(*_KINDS[problem.problem], list(_commands(problem, document)) if document else [])


def rewording(document: NoteDocument) -> str | None:
    """The command that replaces a note's prose. It is not offered for a longer text, which would be lost."""
    is_brief = document.note.path.startswith(KNOWLEDGE) and gist(document.body) == document.body
    return command("note edit", document.note.id, text="NEW TEXT") if is_brief else None


def _commands(problem: Problem, document: NoteDocument) -> Iterator[tuple[str, str]]:
    name = document.note.id
    if problem.problem in _CONFIRMABLE:
        yield "If it still holds", command("confirm", name)
    if problem.problem in ("stale", "touched") and (reword := rewording(document)):
        yield "If not, reword it first", reword
    if name != document.note.path:  # A page that is only read as a note is edited by hand.
        yield from _edits(problem, document)


def _edits(problem: Problem, document: NoteDocument) -> Iterator[tuple[str, str]]:
    name = document.note.id
    if problem.problem == "lost-anchor":
        yield "If it was moved or renamed", command("check --fix")
        for gone in (anchor.id for anchor in document.anchors if anchor.standing == "gone"):
            yield "To choose another anchor", command("note edit", name, unanchor=gone, anchor="NEW ID")
        yield "If the note no longer applies", command("note edit", name, status="deprecated")
    if problem.problem == "lost-quote":
        yield "To quote other code", command("note edit", name, quote="NEW CODE")
    if problem.problem == "violated":
        yield "To spare this file", command("note edit", name, **{"except": problem.path})
    if problem.problem == "dangling":
        for link in (link for link in document.relations if link.is_outgoing and not link.exists):
            yield "To take it back", command("unlink", name, link.rel, link.other)
