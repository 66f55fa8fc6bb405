"""`check`: all that is wrong with the knowledge, for CI and pre-commit."""

import shlex
import warnings
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from kenning.features.notes.branches import OtherChecks, all_faults, caused_by, lost_confirmations
from kenning.features.notes.explaining import explained
from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.library import Library
from kenning.features.notes.reports import Fixed, Problem, Report, Severity
from kenning.graph import views
from kenning.graph.change import Change
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import KenningWarning
from kenning.model.ids import name_of
from kenning.model.notes import Freshness
from kenning.model.results import bounded
from kenning.model.scope import KNOWLEDGE


class CheckOptions(NamedTuple):
    """What `check` is asked for, and what `--fix` has done before it."""

    strict: bool
    since: str | None
    staged: bool
    fixed: Fixed | None
    limit: int | None


def check(snapshot: Snapshot, others: OtherChecks, options: CheckOptions) -> Report:
    """Judge every note and link, and report them with what `others` find."""
    strict, since, staged, fixed, limit = options
    snapshot = views.staged(snapshot) if staged else snapshot
    verdicts, candidates = Verdicts(Library(snapshot)), fixed.candidates if fixed else {}
    if since is None:
        found, earlier = [fault.problem for fault in all_faults(verdicts, others, candidates)], 0
        if staged and snapshot.commit():
            found += lost_confirmations(verdicts, Change.since(snapshot, "HEAD"))
    else:
        found, earlier = caused_by(verdicts, Change.since(snapshot, since), others, candidates=candidates)
    _warn_of_inner_projects(snapshot)
    shown = bounded(errors_first(found), limit, partial(explained, verdicts, is_whole=limit is None))
    severities = Counter(each.severity for each in found)
    counts = Counter(verdicts.of(note).freshness for note in verdicts.library.notes.values())
    return Report(
        ok=not (found if strict else severities[Severity.ERROR]),
        notes={each.value: counts[each] for each in Freshness},
        errors=severities[Severity.ERROR],
        warnings=severities[Severity.WARNING],
        items=shown.items,
        more=shown.more,
        fixed=fixed.fixes if fixed else (),
        earlier=earlier,
    )


def errors_first(problems: Iterable[Problem]) -> list[Problem]:
    """Inherited staleness stays under its cause."""
    return sorted(problems, key=lambda each: each.severity is Severity.WARNING and each.problem != "inherited")


def _warn_of_inner_projects(snapshot: Snapshot) -> None:
    """The notes of an inner repository are checked here, but its Datalog rules are not."""
    unchecked = {}
    for folder, mark, name in (path.partition("/" + KNOWLEDGE) for path, known in snapshot.versions().items() if known):
        if mark and folder + "/" not in snapshot.git.inner_folders:
            unchecked[folder] = "notes"
        elif name.startswith("rules/"):
            unchecked[folder] = "rules"
    for folder, what in sorted(unchecked.items()):
        advice = f"`kenning check -C {shlex.quote(name_of(folder))}` checks its {what}"
        warnings.warn(f"{folder}/ is a project of its own; {advice}", KenningWarning, 2)
