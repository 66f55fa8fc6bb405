"""The commands that connect an agent."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import SET_UP, Access, Command, flag, repeated
from kenning.interfaces.text import as_json

if TYPE_CHECKING:
    from kenning import Setup, Workspace

MAX_EVENT_BYTES = 32_000_000
"""An event can carry a whole file or an image. This is sixteen times the largest file that is read by default."""


def _setup(setup: Setup) -> Iterator[str]:
    for edit in setup.items:
        yield f"would have {edit.action} {edit.path}" if setup.dry_run else f"{edit.action} {edit.path}"
        yield from (f"  {line}" for line in edit.diff.splitlines() if setup.dry_run)
    yield from [] if setup.items else ["nothing to change"]
    yield from (f"warning: {warning}" for warning in setup.warnings)


def _hook(workspace: Workspace) -> dict[str, object]:
    from kenning.workspace.serving import hook

    event = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1) if sys.stdin else b""
    if len(event) > MAX_EVENT_BYTES:  # An exit status would keep the edit from happening.
        advice = "use `kenning note list --for PATH`"
        return {"systemMessage": f"kenning: the event has more than {MAX_EVENT_BYTES} bytes; {advice}"}
    return hook(workspace.root, event)


COMMANDS = (
    Command(
        "init",
        "make .knowledge/, and register Kenning with an agent",
        "kenning init --agent claude --hook",
        (
            repeated("--agent", "NAME", "claude, codex, cursor, vscode or gemini"),
            flag("--hook", "also show the agent the notes that govern each file that it edits"),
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
        "answer an agent's event, on standard input, with the notes that govern the file that it edits",
        """echo '{"tool_input": {"file_path": "src/tax.py"}}' | kenning hook""",
        (),
        lambda reply: [as_json(reply)] if reply else [],
        Access.USER,
        bounded=False,
        run=_hook,
        viewed=False,
    ),
)
