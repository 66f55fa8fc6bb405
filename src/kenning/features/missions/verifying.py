"""`mission verify`: holds a candidate to its mission's bounds, and only then runs its checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kenning.features.drafts import CheckCommand, Checked, Policy, Sandbox, plan, run_plan, tree_of
from kenning.features.missions.bindings import Active, BindingFailed
from kenning.features.missions.candidates import Attempt, of_drafts, of_work_tree
from kenning.features.missions.effects import Bound, Remit, Violation, rewritten
from kenning.features.missions.mission import Mission, Part, activation_of
from kenning.features.missions.skeleton.folding import MISSION
from kenning.features.missions.skeleton.prescribed import breaches, read_skeleton
from kenning.features.missions.slicing import blocks_named
from kenning.features.missions.tables import MISSIONS, path_in
from kenning.features.missions.tending import Tended
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import at
from kenning.model.errors import BadRequest
from kenning.model.results import Listing, bounded
from kenning.text.lines import differ
from kenning.worktree.git_revisions import fork_point


@dataclass(frozen=True)
class Submission:
    """What is to be verified: a writer's draft, or else the work tree since a revision."""

    writer: str | None
    diff: str | None
    parts: Sequence[str]
    """Each is `NAME`, or `NAME=WRITER` for that writer's draft."""


@dataclass(frozen=True)
class MissionReport(Listing[Violation]):
    """How a candidate stands. No check is run while there is a violation."""

    mission: str = ""
    ok: bool = True
    files: int = 0
    lines: int = 0
    checks: tuple[Checked, ...] = ()
    waiting: tuple[str, ...] = ()
    """The parts that were not given. The mission's own checks wait for them."""
    tended: tuple[Tended, ...] = ()
    """The notes and links that it has confirmed, mended or removed. They count towards neither files nor lines."""


def verify(present: Snapshot, name: str, given: Submission, policy: Policy, limit: int | None) -> MissionReport:
    """The mission is read from the candidate's base, so that no candidate is judged by its own rules."""
    is_drafted = given.writer is not None or any("=" in part for part in given.parts)
    if is_drafted and given.diff is not None:
        raise BadRequest("give drafts or --diff, not both")
    base = present if is_drafted else _base(present, name, given.diff)
    active = Active(base, name)
    mission, writers = active.mission, _writers(active.mission, given, is_drafted)
    bound = active.revision(present)
    remit = Remit(mission, blocks_named(bound, mission, _authority(mission)))
    if is_drafted:
        attempt = of_drafts(present, remit, writers)
    else:
        attempt = of_work_tree(present, base, remit, next(iter(writers)))
    if not attempt.effects.paths and not attempt.effects.tended and not attempt.violations:
        raise BadRequest(f"nothing has changed since {(base.revision or '')[:12]}; give --writer W to verify a draft")
    waiting = () if mission.whole in writers else tuple(part.name for part in mission.parts if part not in writers)
    found = list(dict.fromkeys(_violations(remit, bound, attempt, is_whole=not waiting)))
    checks = () if found else _run(present, mission, attempt, policy, is_whole=not waiting)
    listed, effects = bounded(found, limit, lambda each: each), attempt.effects
    ok = not found and all(each.ok for each in checks)
    return MissionReport(
        listed.items, listed.more, mission.name, ok, len(effects.paths), effects.lines, checks, waiting, effects.tended
    )


def _base(present: Snapshot, name: str, diff: str | None) -> Snapshot:
    """Where `HEAD` left the revision that is given, or else the last that changed the mission's activation."""
    activation = activation_of(path_in(present, MISSIONS, name))
    if not present.git.is_versioned(activation):
        advice = "verify a draft with --writer, or keep the mission in the repository that it changes"
        raise BindingFailed("activation", f"{activation} is in no repository, so no commit vouches for it; {advice}")
    revision = diff or next(iter(present.git.commits_touching(activation, 1)), "HEAD")
    tip = at(present, revision.removesuffix("...HEAD").removesuffix("..."))
    if tip.cut is not None:
        raise BadRequest(f"--diff takes a git revision, and {revision} is a cut")
    if present.block(activation) and not tip.block(activation):
        advice = "a candidate cannot bring its own mission, so commit it first, and give --diff that commit or a later"
        raise BindingFailed("activation", f"{revision} has no {activation}; {advice}")
    fork = fork_point(present.git, revision)
    if fork == tip.revision:
        return tip
    # A candidate chooses where it forks, and so could choose rules that have since been replaced.
    base = at(present, fork)
    if differ(base.file_text(activation), tip.file_text(activation)):
        raise BindingFailed("activation", f"{revision} has activated the mission since HEAD left it; rebase on it")
    Active(tip, name)  # It raises if the mission or the policy has been edited there.
    return base


def _writers(mission: Mission, given: Submission, is_drafted: bool) -> dict[Part, str]:
    """The parts that are submitted, in the mission's order, each with its writer if it has one."""
    if not given.parts:
        return {mission.whole: given.writer or ""}
    pairs = (each.partition("=") for each in given.parts)
    writers = {mission.part(name): writer or given.writer or "" for name, _, writer in pairs}
    if len({*writers.values()}) < len(given.parts) or (is_drafted and not all(writers.values())):
        raise BadRequest(
            "give each part once and a draft of its own, as --part NAME=WRITER, or no --part for the whole"
        )
    return {part: writers[part] for part in mission.parts if part in writers}


def _violations(remit: Remit, bound: Snapshot, attempt: Attempt, is_whole: bool) -> Iterator[Violation]:
    effects, mission, authority = attempt.effects, remit.mission, remit.authority
    yield from effects.forbidden()
    yield from effects.outside(mission.write, "the mission")
    for part, own in attempt.parts.items():
        yield from own.outside(part.write, f"the part {part.name}") if part.write else ()
    yield from effects.excessive()
    yield from attempt.violations
    governing = (mission.path, mission.activation, mission.skeleton)
    ground = {*effects.paths, *(block.path for block in (*authority, *blocks_named(bound, mission, mission.anchor)))}
    for path in sorted(ground.difference(governing).intersection(rewritten(bound, effects.base))):
        yield Violation(path, Bound.BASELINE, "has changed since the mission's revision; activate it again")
    if mission.skeleton:
        skeleton = read_skeleton(effects.base, mission.skeleton)
        # What a skeleton prescribes and no one has written yet may be another part's to write.
        earlier = set() if is_whole else set(breaches(effects.base, skeleton))
        found = (each for each in breaches(effects.candidate, skeleton) if each not in earlier)
        yield from (Violation(each.id, Bound.SKELETON, each.why) for each in found)


def _run(present: Snapshot, mission: Mission, attempt: Attempt, policy: Policy, is_whole: bool) -> tuple[Checked, ...]:
    """Each result is recorded. The whole mission's also cover its authority, so that they fold into its views."""
    parts = mission.parts if is_whole else tuple(attempt.parts)
    commands = dict.fromkeys([*(each for part in parts for each in part.checks), *(mission.checks if is_whole else ())])
    view = attempt.effects.candidate
    anchors = [block for name in mission.anchor for block in candidates(view, name)]
    reached = plan(view, attempt.effects.change, anchors)
    rules = blocks_named(view, mission, _authority(mission)) if is_whole else []
    required = replace(reached, steps=tuple(map(CheckCommand, commands)), covered=(*reached.covered, *rules))
    subject = MISSION + mission.name if is_whole else f"part {mission.name}"
    return tuple(run_plan(view, required, Sandbox(tree_of(present, attempt.overlay), policy), subject, None))


def _authority(mission: Mission) -> list[str]:
    return [*mission.authority, *(name for part in mission.parts for name in part.authority)]
