"""The commands that connect an agent."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kenning.interfaces.command import SET_UP, Access, Command, flag, repeated
from kenning.interfaces.text import as_json
from kenning.text.controls import one_line

if TYPE_CHECKING:
    from kenning import Companion, Problem, Setup

MAX_EVENT_BYTES = 32_000_000
"""An event can carry a whole file or an image. This is sixteen times the largest file that is read by default."""
_MAX_REASON_CHARACTERS = 7000
"""Clients cut what a hook says at 10,000 or so."""


def _setup(setup: Setup) -> Iterator[str]:
    for edit in setup.items:
        yield f"would have {edit.action} {edit.path}" if setup.dry_run else f"{edit.action} {edit.path}"
        yield from (f"  {line}" for line in edit.diff.splitlines() if setup.dry_run)
    yield from [] if setup.items else ["nothing to change"]
    yield from (f"warning: {warning}" for warning in setup.warnings)
    yield from (f"next: {approval}" for approval in setup.approvals)
    if setup.offered:
        names = ",".join(setup.offered)
        yield f"to connect the agents that this project shows signs of: `kenning init --agent {names} --hook`"


def _findings(findings: Sequence[Problem | Companion]) -> Iterator[str]:
    from kenning import Problem
    from kenning.interfaces.report import problem_lines

    room = _MAX_REASON_CHARACTERS
    for shown, each in enumerate(findings):
        text = "\n".join(problem_lines(each)) if isinstance(each, Problem) else _companion(each)
        if (room := room - len(text)) < 0:
            yield f"{len(findings) - shown} more; `kenning review` lists them"
            break
        yield text
    yield "Mend what your change has broken or forgotten, or say why it need not change. This is said only once."
    if any(isinstance(each, Problem) and each.problem in ("stale", "touched") for each in findings):
        yield "Reread each stale or touched note, mend it if need be, then `kenning confirm ID --why TEXT`."


def _companion(companion: Companion) -> str:
    return one_line(f"{companion.path} may have to change too: {companion.why}")


def _hook(folder: str) -> dict[str, object]:
    from kenning.workspace.serving import hook

    event = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1) if sys.stdin else b""
    if len(event) > MAX_EVENT_BYTES:  # An exit status would keep the edit from happening.
        advice = "use `kenning note list --for PATH`"
        return {"systemMessage": f"kenning: the event has more than {MAX_EVENT_BYTES} bytes; {advice}"}
    return hook(folder, event, _findings)


COMMANDS = (
    Command(
        "init",
        "make .knowledge/, and register Kenning with an agent",
        "kenning init --agent claude --hook",
        (
            repeated("--agent", "NAME", "claude, codex, copilot, cursor, gemini, opencode or vscode"),
            flag("--hook", "also give the agent the notes on what it edits, and a review before it finishes"),
            flag("--dry-run", "print the changes, and write nothing"),
            flag("--remove", "take back what init wrote: all of it, one agent's, or with --hook only the hook"),
        ),
        _setup,
        Access.USER,
        daily=SET_UP,
        bounded=False,
        viewed=False,
    ),
    Command(
        "hook",
        "answer an agent's event, on standard input, with the notes on its edit or a review of its change",
        """echo '{"tool_input": {"file_path": "src/tax.py"}}' | kenning hook""",
        (),
        lambda reply: [as_json(reply)] if reply else [],
        Access.USER,
        bounded=False,
        run=_hook,
        roams=True,
        viewed=False,
    ),
)
