"""The command that catches up, and can go on following the work tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Access, Command, Takes, flag, value
from kenning.interfaces.text import counted
from kenning.model.errors import BadRequest

if TYPE_CHECKING:
    from kenning import Event, Indexed, Workspace


def _index(workspace: Workspace, watch: bool = False, **files: str) -> Indexed | Iterator[Event]:
    if watch and files:
        raise BadRequest("--watch never ends, so run `kenning index` with --save or --from first")
    return _events(workspace) if watch else workspace.index(**files)


def _events(workspace: Workspace) -> Iterator[Event]:
    with workspace.watch() as events:
        yield from events


def _indexed(answer: Indexed | Iterator[Event]) -> Iterator[str]:
    yield from map(_event, answer) if isinstance(answer, Iterator) else [_counts(answer)]


def _counts(done: Indexed) -> str:
    return f"{counted(done.files, 'file')}, {counted(done.blocks, 'block')}; parsed {done.parsed}, linked {done.linked}"


def _event(event: Event) -> str:
    from kenning import BlockChanged, Degraded, Dropped, IndexComplete, NoteStale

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


COMMANDS = (
    Command(
        "index",
        "catch up with the work tree, as every command does first",
        "kenning index --watch",
        (
            flag("--watch", "go on following it, and print what changes; this never ends", access=Access.USER),
            value("--from", "FILE", "with no index yet, start from a saved one", Takes.FILE, Access.ADDS, dest="from_"),
            value("--save", "FILE", "save the index of the committed files, for other clones", Takes.FILE, Access.ADDS),
        ),
        _indexed,
        Access.READS,
        bounded=False,
        run=_index,
    ),
)
