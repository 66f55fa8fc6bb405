"""The commands that serve agents: set-up, the MCP server, the hook, batches, and keeping the index warm."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kenning.interfaces.command import Command, flag, positional, repeated
from kenning.interfaces.text import as_json, counted

if TYPE_CHECKING:
    from kenning.graph.indexed import Indexed
    from kenning.interfaces.batch import Replies
    from kenning.knowledge.events import Event
    from kenning.workspace import Workspace
    from kenning.workspace.setup import Setup


def _index(workspace: Workspace, watch: bool = False) -> Indexed | Iterator[Event]:
    return _events(workspace) if watch else workspace.index()


def _events(workspace: Workspace) -> Iterator[Event]:
    with workspace.watch() as events:
        yield from events


def _indexed(answer: Indexed | Iterator[Event]) -> Iterator[str]:
    yield from map(_event, answer) if isinstance(answer, Iterator) else [_counts(answer)]


def _counts(done: Indexed) -> str:
    return f"{counted(done.files, 'file')}, {counted(done.blocks, 'block')}; parsed {done.parsed}, linked {done.linked}"


def _event(event: Event) -> str:
    from kenning.knowledge.events import BlockChanged, Degraded, Dropped, IndexComplete, NoteStale

    match event:
        case IndexComplete():
            details = f"{_counts(event)}; {event.changed} changed"
        case Degraded():
            details = f"{event.path}: {event.reason}" if event.path else event.reason
        case BlockChanged():
            details = f"{event.id} {event.change}"
        case NoteStale():
            details = f"{event.id}: {event.why}"
        case Dropped():
            details = counted(event.count, "event")
    return f"{event.event} {details}"


def _setup(setup: Setup) -> Iterator[str]:
    for edit in setup.items:
        yield f"{'would have ' * setup.dry_run}{edit.action} {edit.path}"
        yield from (f"  {line}" for line in edit.diff.splitlines() if setup.dry_run)
    yield from [] if setup.items else ["nothing to change"]
    yield from (f"warning: {warning}" for warning in setup.warnings)


def _mcp(workspace: Workspace, allow_run: bool = False) -> Iterator[str]:
    from kenning.interfaces.mcp.server import serve

    serve(workspace.root, allow_run)
    return iter(())  # A stream of nothing prints nothing, even with --json.


def _hook(workspace: Workspace) -> dict[str, object]:
    from kenning.interfaces.hook import hook

    return hook(workspace, sys.stdin.buffer if sys.stdin else io.BytesIO())


def _batch(workspace: Workspace, **arguments: Any) -> Replies:
    from kenning.interfaces.batch import batch

    return batch(workspace, **arguments)


def _replies(replies: Replies) -> Iterator[str]:
    from kenning.interfaces.batch import rendered

    return rendered(replies)


COMMANDS = (
    Command(
        "index",
        "catch up with the work tree, as every command does first",
        "kenning index --watch",
        (flag("--watch", "go on following it, and print what changes"),),
        _indexed,
        bounded=False,
        run=_index,
    ),
    Command(
        "batch",
        "answer many reads on one snapshot; exits 1 if any of them fails",
        "kenning batch 'refs income_tax' 'read round_cents'",
        (positional("requests", "a command line; standard input has one a line", nargs="*", default=["-"]),),
        _replies,
        bounded=False,
        run=_batch,
    ),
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
        bounded=False,
        viewed=False,
    ),
    Command(
        "mcp",
        "serve the Model Context Protocol on standard input and output",
        "kenning mcp",
        (flag("--allow-run", "let the agent run code, in the sandbox"),),
        iter,
        bounded=False,
        run=_mcp,
        viewed=False,
    ),
    Command(
        "hook",
        "answer an agent's event, on standard input, with the notes that govern the file that it edits",
        """echo '{"tool_input": {"file_path": "src/tax.py"}}' | kenning hook""",
        (),
        lambda reply: [as_json(reply)] if reply else [],
        bounded=False,
        run=_hook,
        viewed=False,
    ),
)
