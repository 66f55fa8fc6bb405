"""What an agent should hear of its own change before it finishes."""

from collections.abc import Callable, Hashable

from kenning.features.notes import Library, Problem, Severity
from kenning.features.review import Companion, review
from kenning.graph.snapshot import Snapshot
from kenning.worktree.baseline import Baseline
from kenning.worktree.git import RevisionPath

Finding = Problem | Companion

_SOUGHT = 200


def findings(snapshot: Snapshot, then: Baseline | None, now: Baseline, is_news: Callable[..., bool]) -> list[Finding]:
    """The errors, touched notes and likely companions that are news, less those that the agent found there."""
    found = _reviewed(snapshot, now.commit)
    if found and then and then.versions:
        earlier = _reviewed(_as_found(snapshot, then, now), now.commit)
        found = {key: each for key, each in found.items() if key not in earlier}
    library = Library(snapshot)

    def fact(finding: Finding) -> tuple[object, ...]:
        """A note that was confirmed meanwhile, and is touched again, is news again."""
        if isinstance(finding, Companion):
            return "companion", finding.path
        confirmations = library.confirmations(finding.id)
        return finding.problem, finding.id, confirmations or finding.why

    return [each for each in found.values() if is_news(*fact(each))]


def _reviewed(snapshot: Snapshot, base: str | None) -> dict[Hashable, Finding]:
    """Each by what stays the same when only the lines around it move."""
    done = review(snapshot, base, staged=False, limit=_SOUGHT)
    problems = [each for each in done.problems if each.severity is Severity.ERROR or each.problem == "touched"]
    declared = {each.path for each in problems if each.problem == "unaccompanied"}
    found: dict[Hashable, Finding] = {(each.problem, each.id, each.why, _edited(each)): each for each in problems}
    return found | {each.path: each for each in done.companions if each.likely and each.path not in declared}


def _edited(problem: Problem) -> tuple[str, ...]:
    return tuple(line for line in (problem.diff or "").splitlines() if line.startswith(("+", "-")))


def _as_found(snapshot: Snapshot, then: Baseline, now: Baseline) -> Snapshot:
    """The state before the agent's work. A file whose text was not kept is taken as its commit has it."""
    paths = [path for path in then.differing(now) if not snapshot.scope.omits(path)]
    places = [RevisionPath(now.commit, path) for path in paths] if now.commit else []
    committed = {
        place.path: content for place, content in snapshot.git.contents(places, snapshot.scope.max_file_bytes).items()
    }
    kept = then.contents()
    return snapshot.with_files({path: kept.get(path, committed.get(path)) for path in paths})
