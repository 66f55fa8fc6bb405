"""The commands that say what a change has broken or forgotten, and why a block is as it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kenning.interfaces.command import ASK, CHANGE, Access, Command, Takes, flag, positional, value

if TYPE_CHECKING:
    from kenning import Explanation, Review
    from kenning.workspace import Workspace


def _review(workspace: Workspace, format: str = "text", **arguments: Any) -> Review:
    review = workspace.review(**arguments)
    if format != "github":
        return review
    from kenning.interfaces.review_annotations import AnnotatedReview

    return AnnotatedReview(**vars(review))


def _reviewed(review: Review) -> Iterator[str]:
    from kenning.interfaces.review import review_lines

    return iter(review.lines() if hasattr(review, "lines") else review_lines(review))


def _explained(explanation: Explanation) -> Iterator[str]:
    from kenning.interfaces.review import explanation_lines

    return explanation_lines(explanation)


COMMANDS = (
    Command(
        "review",
        "say what a change has broken or forgotten, and which tests to run; exits 1 on an error",
        "kenning review origin/main",
        (
            positional("rev", "review all since HEAD left this git revision (the uncommitted change)", nargs="?"),
            flag("--staged", "review what git would commit"),
            value("--format", "F", "text, or github for annotations", choices=("text", "github")),
        ),
        _reviewed,
        Access.READS,
        daily=CHANGE,
        run=_review,
    ),
    Command(
        "why",
        "give the notes, commits, comments and docs that explain a block, and what changes with it",
        "kenning why src/tax.py::round_cents",
        (positional("id", "an id, path:line or name", Takes.ID),),
        _explained,
        Access.READS,
        daily=ASK,
    ),
)
