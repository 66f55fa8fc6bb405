"""The commands that prove what an agent was given, and hold it to what it was allowed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kenning.interfaces.command import Command, flag, positional, repeated, value
from kenning.interfaces.commands.change import SANDBOX, checked
from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning.context.holdings import PacketReport
    from kenning.missions.activation import Activation
    from kenning.missions.skeleton.facts import Fact
    from kenning.missions.skeleton.folding import RequirementView
    from kenning.missions.splitting import Split
    from kenning.missions.verifying import MissionReport

_DIGEST = positional("digest", "the digest in a packet's first line")
_MISSION = positional("file", "a mission in .knowledge/missions/, by its name or path")


def _report(report: PacketReport) -> Iterator[str]:
    yield from (f"{each.id} {each.why}" for each in report.items)
    yield from cut(report.more)
    yield f"packet {report.digest[:12]} {'holds' if report.ok else 'no longer holds; compile it again'}"


def _activation(done: Activation) -> Iterator[str]:
    yield f"{done.mission} is bound to {done.bindings['revision'][:12]}; commit {done.path}"
    yield from (f"warning: {warning}" for warning in done.warnings)


def _split(split: Split) -> Iterator[str]:
    """The whole answer is TOML, to be appended to the mission's file."""
    verdict = f"edges between the parts: {split.crossing}" if split.items else "no split is needed"
    yield f"\n# The whole needs {split.needed} of {split.budget} tokens; {verdict}."
    for part in split.items:
        yield f"\n# {part.tokens} tokens, with {', '.join(part.contracts) or 'no note'}\n{part.toml.rstrip()}"
    yield from (f"# {line}" for line in cut(split.more))


def _verdict(report: MissionReport) -> Iterator[str]:
    yield from (f"{each.bound}: {each.id} {each.why}" for each in report.items)
    yield from cut(report.more)
    yield from checked(report.checks)
    outcome = "refused" if report.items else "passed" if report.ok else "failed"
    yield f"{report.mission} {outcome}: files {report.files}, lines {report.lines}"
    if report.waiting:
        yield f"the mission's own checks wait for the parts {', '.join(report.waiting)}"


def _skeleton(answer: Any) -> Iterator[str]:
    from kenning.missions.skeleton.folding import RequirementView
    from kenning.missions.skeleton.prescribed import Conformance

    if isinstance(answer, Conformance):
        yield from (f"{each.id} {each.why}" for each in answer.items)
        yield f"{answer.path} {'holds' if answer.ok else 'is broken'}: {answer.facts} facts are fixed"
    else:
        lines = [_view(each) if isinstance(each, RequirementView) else _fact(each) for each in answer.items]
        yield from lines or ["nothing found"]
    yield from cut(answer.more)


def _fact(fact: Fact) -> str:
    sign = {None: "", True: "+ ", False: "- "}[getattr(fact, "added", None)]
    return f"{sign}{fact.id} {fact.surface} {fact.text}".rstrip()


def _view(view: RequirementView) -> str:
    standing = f"{view.standing} {view.passed}/{view.leaves}{', ' * bool(view.why)}{view.why}"
    recorded = "" if view.view == "unverified" else f"; view {view.view}: {view.view_why}"
    return f"{'  ' * view.depth}{view.id} {standing}{recorded}"


COMMANDS = (
    Command(
        "mission activate",
        "check a mission, and bind it to the last commit",
        "kenning mission activate top-rate",
        (_MISSION,),
        _activation,
        bounded=False,
        viewed=False,
    ),
    Command(
        "mission split",
        "propose parts for a mission whose required context does not fit",
        "kenning mission split top-rate",
        (_MISSION,),
        _split,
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
    ),
    Command(
        "skeleton",
        "list, compare or fix the structure of some files, or fold a hierarchy of requirements",
        "kenning skeleton src/ tests/ --against HEAD",
        (
            positional("paths", "paths, or patterns as in .gitignore (all files)", nargs="*"),
            repeated("--surface", "KIND", "only path, import, signature, schema, route, test or assertion"),
            value("--against", "CUT|REV", "list what differs from this state"),
            value("--adopt", "NAME", "write the structure to .knowledge/skeletons/NAME.toml"),
            repeated("--open", "ID|PATTERN", "with --adopt, where code may be added"),
            value("--check", "NAME", "fail unless an adopted skeleton holds"),
            value("--fold", "ID", "fold the verifications below this requirement upward"),
            flag("--record", "with --fold, record each view, so that a later change shows it as stale"),
        ),
        _skeleton,
    ),
    Command(
        "packet show",
        "print an earlier packet, byte for byte",
        "kenning packet show 5d1c9e07a3b2",
        (_DIGEST,),
        lambda packet: [packet.text.removesuffix("\n")],
        bounded=False,
        viewed=False,
    ),
    Command(
        "packet verify",
        "fail if a packet's sources have changed, or a further note governs them",
        "kenning packet verify 5d1c9e07a3b2",
        (_DIGEST,),
        _report,
    ),
)
