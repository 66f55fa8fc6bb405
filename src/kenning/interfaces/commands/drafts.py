"""The commands that draft changes, run them and commit them."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from kenning.interfaces.command import (
    AT,
    WRITER,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import after_paths, cut, place, short_id

if TYPE_CHECKING:
    from kenning import (
        Checked,
        CheckedDiff,
        Committed,
        DraftChange,
        DraftDiff,
        Edited,
        Evaluated,
        Grants,
        Ran,
        Withheld,
    )
    from kenning.model.results import Listing

_NOT_FOUND = 127
"""A shell's exit code when it has no such command."""


def _changes(changes: Listing[DraftChange]) -> Iterator[str]:
    for change, path in after_paths(changes.items):
        base = f" based on {change.base[:12]}" if change.base else ""
        yield f"{change.action} {place(change, path)}{base}{', stale' if change.stale else ''}"
    yield from cut(changes.more) if changes.items else ["no changes"]


def _discarded(changes: Listing[DraftChange]) -> Iterator[str]:
    yield from (f"discarded {short_id(change.id, path)}" for change, path in after_paths(changes.items))
    yield from cut(changes.more) if changes.items else ["nothing to discard"]


def _edited(edited: Edited) -> Iterator[str]:
    yield from _changes(edited)
    if edited.problem:
        yield f"warning: the file does not parse: {edited.problem}"


def _diff(diff: DraftDiff) -> Iterator[str]:
    yield diff.patch.removesuffix("\n") or "\n".join(_changes(diff))
    yield from cut(diff.more_lines)
    stale = (change for change in diff.items if change.stale)
    for change, path in after_paths(stale):
        yield f"stale: {short_id(change.id, path)}" + ("" if change.conflict is None else ", and its merge conflicts")
    if hasattr(diff, "checks"):
        yield from _checks(cast("CheckedDiff", diff))


def checked(checks: Sequence[Checked]) -> Iterator[str]:
    """How some checks ended, with the output of those that failed."""
    for check in checks:
        tests = " (whole suite)" if check.whole_suite else f" (tests: {len(check.tests)})" if check.tests else ""
        ending = "passed" if check.ok else f"failed, {_ending(check)}"
        yield f"{ending}: {check.command}{f' in {check.folder}' if check.folder else ''}{tests}"
        yield from (f"    {line}" for line in (check.stdout + check.stderr).splitlines() if not check.ok)
    yield from dict.fromkeys(f"note: {check.fallback}" for check in checks if check.fallback)
    yield from _withheld(each for check in checks for each in check.withheld)


def _withheld(things: Iterable[Withheld]) -> Iterator[str]:
    lines = dict.fromkeys(f"withheld: {each.what}; {each.flag} grants it" for each in things)
    yield from lines
    if lines:
        yield "the user can give such flags to `kenning grant`, which keeps them for every run in this workspace"


def _grants(grants: Grants) -> list[str]:
    lines = [f"--{name} {shlex.quote(str(each))}" for name, kept in vars(grants).items() for each in kept]
    return lines or ["nothing is granted"]


def _checks(diff: CheckedDiff) -> Iterator[str]:
    yield from checked(diff.checks)
    if not diff.checks:
        yield "nothing ran: no test reaches the draft, and .knowledge/config.toml has no checks"
    if any((each.tests or each.whole_suite) and each.exit_code == _NOT_FOUND for each in diff.checks):
        yield "a test runner was not found; `tests` in .knowledge/config.toml gives its command, or turns it off"
    yield from (f"doubt: {doubt}" for doubt in diff.doubts)


def _ending(outcome: Ran | Checked) -> str:
    return f"stopped by a limit (raise --{outcome.limit})" if outcome.limit else f"exit {outcome.exit_code}"


def _ran(ran: Ran, *value: str) -> Iterator[str]:
    if ran.stdout:
        yield ran.stdout.removesuffix("\n")
    if ran.stderr:
        yield "stderr:\n" + ran.stderr.removesuffix("\n")
    yield from value
    if ran.fallback:
        yield f"note: {ran.fallback}"
    yield from _withheld(ran.withheld)
    yield f"{_ending(ran)} at {ran.cut}{', unconfined' if ran.isolation == 'none' else ''}"


def _evaluated(evaluated: Evaluated) -> Iterator[str]:
    return _ran(evaluated, "no value" if evaluated.value is None else f"value: {evaluated.value}")


def _committed(committed: Committed) -> Iterator[str]:
    yield f"committed {committed.cut}"
    yield from _changes(committed)


_ID = positional("id", "a block, as the draft has it", Takes.ID)
_TARGET = positional("id", "a block, as the draft has it, or the path of a new file", Takes.ID)
_TEXT = positional("text", "the text, at any indentation", Takes.TEXT)
_FORCE = flag("--force", "go on even if a file would not parse, or a block on the same line is lost")
_GRANTS = (
    repeated("--allow", "PATH", "let a run read an outside path or one hidden file, or use a socket", Takes.LEEWAY),
    repeated("--port", "N", "let a run connect to this TCP port of this machine", Takes.LEEWAY, type=int),
    repeated("--env", "NAME[=VALUE]", "pass a variable on, or set one", Takes.LEEWAY),
)
SANDBOX = (
    value("--timeout", "SECONDS", "stop after this long (120)", type=float),
    value("--memory", "MIB", "stop when its processes and files take more (2048)", Takes.LEEWAY, type=int),
    value("--processes", "N", "stop when it has more (256)", Takes.LEEWAY, type=int),
    value("--output", "BYTES", "stop when it has printed more (1000000)", Takes.LEEWAY, type=int),
    *_GRANTS,
    flag("--unconfined", "do without the sandbox: the code runs with all of your access", Takes.LEEWAY),
)
"""The flags of every command that runs a repository's code."""

COMMANDS = (
    Command(
        "draft write",
        "replace a block's text in a writer's draft, or start a new file there",
        "kenning draft write round_cents - --writer w1 < new.py",
        (_TARGET, _TEXT, _FORCE),
        _edited,
        Access.ADDS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft insert",
        "add text after a block in a writer's draft",
        "kenning draft insert src/tax.py::take_home 'LIMIT = 3' --writer w1",
        (
            _TARGET,
            _TEXT,
            flag("--before", "put it before the block"),
            flag("--inside", "put it in the block, at its end"),
            _FORCE,
        ),
        _edited,
        Access.ADDS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft remove",
        "take a block or a file out, in a writer's draft",
        "kenning draft remove take_home --writer w1",
        (_ID, _FORCE),
        _edited,
        Access.ADDS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft list",
        "list the blocks that a draft changes",
        "kenning draft list --writer w1",
        (),
        _changes,
        Access.READS,
        views=(WRITER,),
    ),
    Command(
        "draft diff",
        "show a draft as a patch, and check it if asked",
        "kenning draft diff --check --writer w1",
        (
            flag("--check", "run the project's checks, and the tests that the draft reaches", access=Access.RUNS),
            *SANDBOX,
        ),
        _diff,
        Access.READS,
        views=(WRITER,),
    ),
    Command(
        "draft path",
        "give a folder with a draft applied, whose saves join the draft",
        'code "$(kenning draft path --writer w1)"',
        (),
        lambda folder: [folder.path],
        Access.ADDS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft discard",
        "drop a draft, or its change to one block or file",
        "kenning draft discard --writer w1",
        (positional("id", "the block or file; without it, the whole draft", Takes.ID, nargs="?"),),
        _discarded,
        Access.DESTROYS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft rebase",
        "base a draft on the present, merging the blocks that have changed under it",
        "kenning draft rebase --keep mine --writer w1",
        (value("--keep", "SIDE", "for each stale block, keep `mine` or `theirs` instead of merging"),),
        _changes,
        Access.DESTROYS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "draft commit",
        "write all of a draft to the work tree, or none of it",
        "kenning draft commit --writer w1 --reason 'Round half up'",
        (
            value("--reason", "TEXT", "why, for the journal"),
            flag("--verified", "refuse unless `draft diff --check` has passed, and still holds"),
            _FORCE,
        ),
        _committed,
        Access.DESTROYS,
        views=(WRITER,),
        bounded=False,
    ),
    Command(
        "run",
        "run a command in a sandbox, on the present, the past or a draft",
        "kenning run --writer w1 -- pytest -q",
        (positional("command", "the program and its arguments, after --", Takes.WORDS, nargs="+"), *SANDBOX),
        _ran,
        Access.RUNS,
        views=(AT, WRITER),
        bounded=False,
    ),
    Command(
        "eval",
        "evaluate an expression among a module's definitions, in a sandbox",
        "kenning eval 'income_tax(50_000)' --in src/tax.py --at HEAD~1",
        (
            positional("expression", "Python, JavaScript or Scheme"),
            value("--in", "ID", "the module, or a block in it", Takes.ID, dest="in_", required=True),
            *SANDBOX,
        ),
        _evaluated,
        Access.RUNS,
        views=(AT, WRITER),
        bounded=False,
    ),
    Command(
        "grant",
        "keep grants for every run in this workspace, outside the repository, and list them",
        "kenning grant --allow .env --port 5432",
        (*_GRANTS, flag("--remove", "take back these grants, or with none named, all")),
        _grants,
        Access.USER,
        bounded=False,
        viewed=False,
    ),
)
