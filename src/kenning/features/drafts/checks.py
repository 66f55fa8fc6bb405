"""Checks a change, in any snapshot: the project's own checks, and the tests that the change reaches."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from kenning.features.drafts.sandbox import RunOutcome, Sandbox
from kenning.features.impact import TOOLCHAINS, Invocation, NeededTests, Runner, Toolchain, fit_to_keep, runner_named
from kenning.graph.change import Change
from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.graph.verification import Check, Result, record
from kenning.model.blocks import Block
from kenning.model.errors import BadConfig, BadRequest
from kenning.model.ids import name_of, path_id
from kenning.model.scope import CONFIG
from kenning.worktree.config import read_settings
from kenning.worktree.reading import read_config

_NEEDS = ("calls", "uses", "inherits")
_MAX_NEEDED = 2000
"""How many more blocks a result is held to cover, nearest first. In a large project a test may reach them all."""
_MAX_ARGUMENTS, _MAX_ARGUMENT_BYTES = 1000, 100_000
"""Past these, more tests run than need to. Bubblewrap takes 9,000 words in all, and Linux 128 KiB in one."""
_KEPT_OUTPUT = 4000
"""Characters, from the end, where runners sum up."""
_UNKEPT = "[not kept: the run could read a denied or secret file]"


@dataclass(frozen=True)
class CheckCommand:
    """One command of a plan."""

    command: str
    """A shell's command line, as the project configures it."""
    arguments: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    """The ids of the tests that the arguments select."""
    whole_suite: bool = False
    folder: str = ""


@dataclass(frozen=True)
class CheckPlan:
    """What checking a change takes."""

    steps: tuple[CheckCommand, ...]
    covered: tuple[Block, ...]
    """The changed blocks, the tests, and what those call and use. A change to any makes the results expire."""
    doubts: tuple[str, ...]
    """Why more tests may be affected than were found."""
    unrun: tuple[Toolchain, ...]
    """Those that should run tests, and for which no command is known that runs them all."""


@dataclass(frozen=True)
class Checked(RunOutcome):
    """How one step ended. Only the end of its output is here."""

    command: str
    arguments: tuple[str, ...]
    tests: tuple[str, ...]
    whole_suite: bool = False
    """Whether the runner ran all its tests, of which `tests` are those that are known to reach the change."""
    folder: str = ""
    """Where it ran, if that was a project inside the workspace."""


def plan(snapshot: Snapshot, change: Change, also: Sequence[Block] = ()) -> CheckPlan:
    """The commands come from the work tree's config, so that a change cannot choose how it is checked.

    `also` are more blocks to treat as changed.
    """
    checks, configured = _configured(snapshot)
    needed = NeededTests(snapshot, change, [*change.affected, *also])
    steps, unrun = [CheckCommand(command) for command in checks], []
    for toolchain in TOOLCHAINS.values():
        if not needed.of(toolchain) and not needed.may_have_more(toolchain):
            continue
        usual = (each for each in toolchain.runners if each.command and each.is_used_in(snapshot))
        runner = configured.get(toolchain) or next(usual, None)
        if not runner or (toolchain not in configured and runner.is_scripted(needed.structure)):
            unrun.append(toolchain)
        if runner and runner.command:
            steps += _test_commands(needed, toolchain, runner)
    tests, doubts = sorted(needed.routes, key=lambda test: test.id), list(needed.doubts)
    if missed := {test.id for test in tests}.difference(*(step.tests for step in steps)):
        doubts.append(f"no runner is known for {len(missed)} of the tests")
    return CheckPlan(tuple(steps), _with_needs(snapshot, [*needed.changed, *tests]), tuple(doubts), tuple(unrun))


def _test_commands(needed: NeededTests, toolchain: Toolchain, runner: Runner) -> list[CheckCommand]:
    """The needed tests, or else the files that hold them, or else all. Their rank may change, so it plays no part."""

    def command(start: Invocation, whole_suite: bool) -> CheckCommand:
        tests = tuple(sorted(test.id for test in start.tests))
        return CheckCommand(runner.command, start.arguments, tests, whole_suite, start.folder)

    if runner.select and not needed.doubts:
        exact = needed.invocations(runner, sorted(needed.of(toolchain), key=lambda test: test.id))
        for starts in (exact, [_by_file(start) for start in exact]):
            if all(_fit(start.arguments) for start in starts):
                return [command(start, whole_suite=False) for start in starts]
    return [command(start, whole_suite=True) for start in needed.whole_suite(runner, toolchain)]


def _by_file(start: Invocation) -> Invocation:
    """Runners name a test after what holds it and `::`."""
    return replace(start, arguments=tuple(dict.fromkeys(word.partition("::")[0] for word in start.arguments)))


def _fit(arguments: Sequence[str]) -> bool:
    return len(arguments) <= _MAX_ARGUMENTS and len(os.fsencode("".join(arguments))) <= _MAX_ARGUMENT_BYTES


def run_plan(snapshot: Snapshot, plan: CheckPlan, sandbox: Sandbox, subject: str, writer: str | None) -> list[Checked]:
    """Run every step, and record each as a verification. `subject` says what was checked, and starts their names."""
    done = [_run(step, sandbox) for step in plan.steps]
    checks = [
        Check(
            verification_name(subject, step),
            Result.PASSED if each.ok else Result.FAILED,
            plan.covered,
            _UNKEPT if sandbox.shows_hidden else _kept(snapshot, each),
        )
        for step, each in zip(plan.steps, done, strict=True)
    ]
    if checks:
        record(snapshot, checks, writer, "check")
    return done


def verification_name(subject: str, step: CheckCommand) -> str:
    """The name of a step's verification."""
    return path_id(f"{subject} {_line(step)} {shlex.join(step.arguments)}".rstrip())


def _line(step: CheckCommand) -> str:
    return f"cd {shlex.quote('./' + name_of(step.folder))} && {step.command}" if step.folder else step.command


def _run(step: CheckCommand, sandbox: Sandbox) -> Checked:
    line = f'{_line(step)} "$@"' if step.arguments else _line(step)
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


def _configured(snapshot: Snapshot) -> tuple[list[str], dict[Toolchain, Runner]]:
    """The checks, and the runners that the config gives a command. Of two for one toolchain, the first is used."""
    settings = read_settings(read_config(snapshot.root))
    checks, tests = settings.get("checks", []), settings.get("tests", {})
    checks = [checks] if isinstance(checks, str) else checks
    if not isinstance(checks, list) or not all(isinstance(each, str) and each.strip() for each in checks):
        raise BadConfig(f'{CONFIG}: checks must be a list of command lines, such as ["ruff check .", "mypy"]')
    if not isinstance(tests, dict) or not all(isinstance(each, str) for each in tests.values()):
        raise BadConfig(f'{CONFIG}: tests must give a runner its command line, as in {{ pytest = "pytest -x" }}')
    runners: dict[Toolchain, Runner] = {}
    for name, command in tests.items():
        try:
            toolchain, runner = runner_named(name)
        except BadRequest as error:
            raise BadConfig(f"{CONFIG}: under tests, {error}") from error
        runners.setdefault(toolchain, replace(runner, command=command.strip()))
    return [each.strip() for each in checks], runners
