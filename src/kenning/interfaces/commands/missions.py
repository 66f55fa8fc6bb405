"""The commands that hold an agent to what it was allowed: missions and skeletons."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    WRITER,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.commands.drafts import SANDBOX, checked
from kenning.interfaces.text import after_paths, cut, short_id

if TYPE_CHECKING:
    from kenning import Activation, Conformance, Fact, FactChange, MissionReport, RequirementView, Split
    from kenning.model.results import Listing

_MISSION = positional("name", "a mission in .knowledge/missions/, by its name or path")
_SKELETON = positional("name", "a skeleton in .knowledge/skeletons/, by its name or path")
_PATHS = positional("paths", "paths, or patterns as in .gitignore (all files)", Takes.ID, nargs="*")
_SURFACE = repeated("--surface", "KIND", "only path, import, signature, schema, route, test or assertion")


def _activation(done: Activation) -> Iterator[str]:
    yield f"{done.mission} is bound to {done.revision[:12]}; commit {done.path}"
    yield from (f"warning: {warning}" for warning in done.warnings)


def _split(split: Split) -> Iterator[str]:
    """The whole answer is TOML, to be appended to the mission's file."""
    verdict = f"edges between the parts: {split.crossing}" if split.items else "no split is needed"
    yield f"\n# The whole needs {split.needed} of {split.budget} tokens; {verdict}."
    for part in split.items:
        yield f"\n# {part.tokens} tokens, with {', '.join(part.contracts) or 'no note'}\n{part.toml.rstrip()}"
    yield from (f"# {line}" for line in cut(split.more))


def _verdict(report: MissionReport) -> Iterator[str]:
    yield from (f"{each.bound}: {short_id(each.id, path)} {each.why}" for each, path in after_paths(report.items))
    yield from cut(report.more)
    yield from dict.fromkeys(f"{each.care} {each.id}{f' by {each.by}' if each.by else ''}" for each in report.tended)
    yield from checked(report.checks)
    outcome = "refused" if report.items else "passed" if report.ok else "failed"
    yield f"{report.mission} {outcome}: files {report.files}, lines {report.lines}"
    if report.waiting:
        yield f"the mission's own checks wait for the parts {', '.join(report.waiting)}"


def _facts(facts: Listing[Fact]) -> Iterator[str]:
    yield from (_fact(*each) for each in after_paths(facts.items))
    yield from cut(facts.more) if facts.items else ["no facts"]


def _changes(changes: Listing[FactChange]) -> Iterator[str]:
    yield from (f"{'+' if each.added else '-'} {_fact(each, path)}" for each, path in after_paths(changes.items))
    yield from cut(changes.more) if changes.items else ["no fact differs"]


def _fact(fact: Fact, known_path: str) -> str:
    return f"{short_id(fact.id, known_path)} {fact.surface} {fact.text}".rstrip()


def _conformance(answer: Conformance) -> Iterator[str]:
    yield from (f"{short_id(each.id, path)} {each.why}" for each, path in after_paths(answer.items))
    yield from cut(answer.more)
    yield f"{answer.path} {'holds' if answer.ok else 'is broken'}: {answer.facts} facts are fixed"


def _views(views: Listing[RequirementView]) -> Iterator[str]:
    for view in views.items:
        standing = f"{view.standing} {view.passed}/{view.leaves}" + (f", {view.why}" if view.why else "")
        recorded = "" if view.view == "unverified" else f"; view {view.view}: {view.view_why}"
        yield f"{'  ' * view.depth}{view.id} {standing}{recorded}"
    yield from cut(views.more)


COMMANDS = (
    Command(
        "mission activate",
        "check a mission, and bind it to the last commit",
        "kenning mission activate top-rate",
        (_MISSION,),
        _activation,
        Access.DESTROYS,
        bounded=False,
        viewed=False,
    ),
    Command(
        "mission split",
        "propose parts for a mission whose required context does not fit",
        "kenning mission split top-rate",
        (_MISSION,),
        _split,
        Access.READS,
    ),
    Command(
        "mission verify",
        "hold a draft or the work tree to a mission's scopes, budget and skeleton, and run its checks",
        "kenning mission verify top-rate --writer w1",
        (
            _MISSION,
            value("--diff", "REV", "verify the work tree since this revision, by the mission as it is there"),
            repeated("--part", "NAME[=WRITER]", "verify a part, or the drafts of several together"),
            *SANDBOX,
        ),
        _verdict,
        Access.RUNS,
        views=(WRITER,),
    ),
    Command(
        "skeleton",
        "list the structure of some files as facts, which `skeleton diff`, `adopt` and `check` work on",
        "kenning skeleton src/ --surface route",
        (_PATHS, _SURFACE),
        _facts,
        Access.READS,
    ),
    Command(
        "skeleton diff",
        "list how the structure of some files has changed",
        "kenning skeleton diff src/ tests/ --since main",
        (_PATHS, value("--since", "CUT|REV", "compare with this state (HEAD)"), _SURFACE),
        _changes,
        Access.READS,
    ),
    Command(
        "skeleton adopt",
        "freeze the structure of some files in a skeleton, to be committed",
        "kenning skeleton adopt tax src/ --open src/tax.py::income_tax",
        (_SKELETON, _PATHS, repeated("--open", "ID|PATTERN", "where code may be added", Takes.ID)),
        _conformance,
        Access.DESTROYS,
        bounded=False,
        viewed=False,
    ),
    Command(
        "skeleton check",
        "fail unless an adopted skeleton holds",
        "kenning skeleton check tax",
        (_SKELETON,),
        _conformance,
        Access.READS,
    ),
    Command(
        "skeleton fold",
        "fold the verifications below a requirement upward",
        "kenning skeleton fold requirement-top-rate",
        (
            positional("id", "the note at the top", Takes.ID),
            flag("--record", "record each view, so that a later change shows it as stale", access=Access.ADDS),
        ),
        _views,
        Access.READS,
    ),
)
