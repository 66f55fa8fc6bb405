"""Checks a change, in any snapshot: the project's own checks, and the tests that the change reaches."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from kenning.features.drafts.sandbox import Outcome, Sandbox
from kenning.features.impact import (
    RUNNERS,
    Reach,
    Runner,
    Selection,
    Structure,
    arguments,
    doubts_about,
    fit_to_keep,
    is_data,
    runner_named,
    unseen_tests,
)
from kenning.graph.change import Change
from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.graph.verification import Check, Result, record
from kenning.model.blocks import Block
from kenning.model.conventions import is_test_path
from kenning.model.errors import BadConfig, BadRequest
from kenning.model.ids import path_id
from kenning.model.scope import CONFIG, Omission
from kenning.parse.specs import spec_of
from kenning.worktree.config import read_settings
from kenning.worktree.reading import read_config

_NEEDS = ("calls", "uses", "inherits")
_MAX_NEEDED = 2000
"""How many more blocks a result is held to cover, nearest first. In a large project a test may reach them all."""
_MAX_ARGUMENTS, _MAX_ARGUMENT_BYTES = 1000, 100_000
"""Past these, more tests run than need to. Bubblewrap takes 9,000 words in all, and Linux 128 KiB in one."""
_KEPT_OUTPUT = 4000
"""Characters, from the end, where runners sum up."""


@dataclass(frozen=True)
class Step:
    """One command of a plan."""

    command: str
    """A shell's command line, as the project configures it."""
    arguments: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    """The ids of the tests that the arguments select."""
    whole_suite: bool = False


@dataclass(frozen=True)
class Plan:
    """What checking a change takes."""

    steps: tuple[Step, ...]
    covered: tuple[Block, ...]
    """The changed blocks, the tests, and what those call and use. A change to any makes the results expire."""
    doubts: tuple[str, ...]
    """Why more tests may be affected than were found."""
    unrun: tuple[str, ...]
    """The files that should be tested, and for whose runner no command is known."""


@dataclass(frozen=True)
class Checked(Outcome):
    """How one step ended. Only the end of its output is here."""

    command: str
    arguments: tuple[str, ...]
    tests: tuple[str, ...]
    whole_suite: bool = False
    """Whether the runner ran all its tests, of which `tests` are those that are known to reach the change."""


def plan(snapshot: Snapshot, change: Change, also: Sequence[Block] = ()) -> Plan:
    """The commands come from the work tree's config, so that a change cannot choose how it is checked.

    `also` are more blocks to treat as changed.
    """
    commands, runners = _configured(snapshot)
    changed = list(
        {inner.id: inner for block in (*change.affected, *also) for inner in snapshot.within(block)}.values()
    )
    structure = Structure(snapshot)
    reach = Reach(structure, changed, change.removed)
    selection = Selection(reach.starts, reach.towards_tests, reach.is_test)
    tests = [structure.block(each) for each in sorted({node.subject for node in selection.routes()})]
    reasons = list(doubts_about(reach, selection))
    suites = _suites(structure, [block.path for block in (*changed, *change.removed)]) if reasons else []
    steps, left = (
        [Step(command) for command in commands],
        list(dict.fromkeys([*(test.path for test in tests), *suites])),
    )
    for name, command in runners.items():
        runner = runner_named(name)
        ours = [test for test in tests if test.path.endswith(runner.suffixes)]
        if command and any(path.endswith(runner.suffixes) for path in left):
            words = () if reasons else arguments(runner, structure, ours)
            words = _few_enough(runner, words) if words else runner.everything
            steps.append(Step(command, words, tuple(test.id for test in ours), words == runner.everything))
        left = [path for path in left if not path.endswith(runner.suffixes)]
    runnable = tuple(suffix for runner in RUNNERS.values() for suffix in runner.suffixes)
    unrun = [path for path in left if path.endswith(runnable)]
    ran = {test for step in steps for test in step.tests}
    if missed := sum(test.id not in ran for test in tests):
        reasons.append(f"no runner is known for {missed} of the tests")
    return Plan(tuple(steps), _with_needs(snapshot, [*changed, *tests]), tuple(reasons), tuple(unrun))


def _suites(structure: Structure, changed: Sequence[str]) -> list[str]:
    """The files of code, read or not, whose runners may have tests of the changed ones, and so run whole in doubt."""
    snapshot, families = structure.snapshot, {spec_of(path).family for path in changed} - {""}
    is_for_all = not families or any(map(is_data, changed))
    code = [
        file for file in snapshot.files() if spec_of(file.path).family and file.omission is not Omission.ENVIRONMENT
    ]
    code = [file for file in code if is_for_all or spec_of(file.path).family in families]
    tested = {spec_of(path).family for path in snapshot.paths_with_tests()}
    tested.update(spec_of(file.path).family for file in code if is_test_path(file.path))
    for spec in {spec_of(file.path) for file in code}:
        if spec.family not in tested and any(unseen_tests(structure, [spec])):
            tested.add(spec.family)
    return [file.path for file in code if spec_of(file.path).family in tested]


def run_plan(snapshot: Snapshot, plan: Plan, sandbox: Sandbox, subject: str, writer: str | None) -> list[Checked]:
    """Run every step, and record each as a verification. `subject` says what was checked, and starts their names."""
    done = [_run(step, sandbox) for step in plan.steps]
    checks = [
        Check(name_of(subject, step), Result.PASSED if each.ok else Result.FAILED, plan.covered, _kept(snapshot, each))
        for step, each in zip(plan.steps, done, strict=True)
    ]
    if checks:
        record(snapshot, checks, writer, "check")
    return done


def name_of(subject: str, step: Step) -> str:
    """The name of a step's verification."""
    return path_id(f"{subject} {step.command} {shlex.join(step.arguments)}".rstrip())


def _few_enough(runner: Runner, words: tuple[str, ...]) -> tuple[str, ...]:
    """The words for some tests, or else for the whole files that hold them, or else for all."""
    files = tuple(dict.fromkeys(re.sub(r"(?<=\.py)::.*", "", word) for word in words))
    short = (each for each in (words, files) if len(os.fsencode("".join(each))) <= _MAX_ARGUMENT_BYTES)
    return next((each for each in short if len(each) <= _MAX_ARGUMENTS), runner.everything)


def _run(step: Step, sandbox: Sandbox) -> Checked:
    line = f'{step.command} "$@"' if step.arguments else step.command
    outcome = sandbox.run(["sh", "-c", line, "sh", *step.arguments])
    shortened = replace(outcome, stdout=_end_of(outcome.stdout), stderr=_end_of(outcome.stderr))
    return Checked(**vars(shortened), **vars(step))


def _kept(snapshot: Snapshot, checked: Checked) -> str:
    """Without the sandbox, or with `--env`, a command can print what the journal must not hold."""
    return fit_to_keep(snapshot, checked.stdout + checked.stderr)


def _end_of(output: str) -> str:
    cut = len(output) - _KEPT_OUTPUT
    return f"[{cut} characters cut; `kenning run` shows them]\n{output[cut:]}" if cut > 0 else output


def _with_needs(snapshot: Snapshot, starts: Sequence[Block]) -> tuple[Block, ...]:
    def needs(block_id: str) -> Iterator[str]:
        return (edge.dst for edge in snapshot.edges_from(block_id) if edge.rel in _NEEDS)

    nearest = islice(closure((block.id for block in starts), needs), len(starts) + _MAX_NEEDED)
    return tuple(map(snapshot.known, nearest))


def _configured(snapshot: Snapshot) -> tuple[list[str], Mapping[str, str]]:
    """The checks, and each runner's command. Of two runners for one language, the first is used."""
    settings = read_settings(read_config(snapshot.root))
    checks, tests = settings.get("checks", []), settings.get("tests", {})
    checks = [checks] if isinstance(checks, str) else checks
    if not isinstance(checks, list) or not all(isinstance(each, str) and each.strip() for each in checks):
        raise BadConfig(f'{CONFIG}: checks must be a list of command lines, such as ["ruff check .", "mypy"]')
    if not isinstance(tests, dict) or not all(isinstance(each, str) for each in tests.values()):
        raise BadConfig(f'{CONFIG}: tests must give a runner its command line, as in {{ pytest = "pytest -x" }}')
    try:
        chosen = dict(_named(tests))
    except BadRequest as error:
        raise BadConfig(f"{CONFIG}: under tests, {error}") from error
    manifest = snapshot.file_text("package.json")
    used = {name: runner for name, runner in RUNNERS.items() if runner.command and re.search(runner.sign, manifest)}
    defaults = {name: runner.command for name, runner in used.items() if name not in chosen}
    return [each.strip() for each in checks], chosen | defaults


def _named(tests: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, command in tests.items():
        runner_named(name)
        yield name.strip().lower(), command.strip()
