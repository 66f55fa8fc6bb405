"""The commands that keep what is learnt outside the repository."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import cut, listed, written

if TYPE_CHECKING:
    from kenning import Entry, Ingested, Remembered, Stored

_PREVIEW = 80


def _stored(stored: Stored) -> Iterator[str]:
    yield f"{stored.id} {stored.tokens}t {stored.state}, {stored.trust} {stored.name}".rstrip()


def _ingested(done: Ingested) -> Iterator[str]:
    yield from (line for each in done.items for line in _stored(each))
    yield from (f"skipped: {each.why}" for each in done.skipped)
    yield from cut(done.more + done.more_skipped) if done.items or done.skipped else ["no files"]


def _remembered(memory: Remembered) -> Iterator[str]:
    yield f"task {memory.task}: {memory.tokens} of {memory.capacity} tokens, {memory.pins} pinned"
    yield from (f"dropped {key}" for key in memory.evicted)


def _entry(entry: Entry) -> str:
    pinned = " pinned" if entry.pinned else ""
    return f"{entry.key} {entry.tokens}t{pinned} {' '.join(entry.text.split())[:_PREVIEW]}".rstrip()


_TASK = value("--task", "T", "the task's name", required=True)
_KEY = positional("key", "the entry's name")
_TRUST = value("--trust", "CLASS", "how far to believe it; docs/memory.md gives the classes and defaults")

COMMANDS = (
    Command(
        "ingest",
        "keep documents from anywhere, so that search and packets find them",
        "kenning ingest design.pdf papers/",
        (
            positional(
                "files",
                "text, Markdown, HTML, PDF or DOCX; a folder; or - for standard input",
                Takes.DOCUMENT,
                nargs="+",
            ),
            value("--id", "ID", "update this document in place", Takes.ID, access=Access.DESTROYS),
            value("--name", "NAME", "what to call it (its file's name)"),
            value("--address", "URL", "where it came from; nothing is fetched"),
            _TRUST,
        ),
        _ingested,
        Access.ADDS,
    ),
    Command(
        "capture",
        "keep a tool's result, a model's output or a remark as evidence",
        "pytest -x | kenning capture - --origin tool --anchor income_tax --view gotcha",
        (
            positional("text", "what to keep", Takes.TEXT, nargs="?"),
            value("--file", "FILE", "keep this file instead", Takes.QUOTED_FILE),
            value("--id", "ID", "add views or anchors to this capture instead", Takes.ID),
            value("--origin", "O", "user, tool (the default), llm or derivation"),
            _TRUST,
            value("--storage", "MODE", "inline, or external to keep only a file's path and hash"),
            value("--name", "NAME", "what to call it"),
            repeated("--anchor", "ID", "a block that it is about", Takes.ID),
            repeated("--view", "TYPE", "a type of note that it can be seen as"),
            repeated("--summary-of", "ID", "a block that it sums up, and goes stale with", Takes.ID),
            value("--author", "WHO", "who or what made it"),
            value("--task", "T", "the task that made it"),
            value("--run", "R", "the run that made it"),
        ),
        _stored,
        Access.ADDS,
        bounded=False,
    ),
    Command(
        "promote",
        "turn a capture into a proposed note",
        "kenning promote capture:5d1c9e07a3b2c4f8 wal-needs-local-disk --type gotcha",
        (
            positional("id", "the capture", Takes.ID),
            positional("name", "a few words for the note's id"),
            value("--type", "TYPE", "the note's type (the capture's one view)"),
            value("--title", "TITLE", "the note's title"),
            value("--origin", "O", "who wrote its words (as the capture says)"),
        ),
        written,
        Access.ADDS,
        bounded=False,
    ),
    Command(
        "memory set",
        "remember a text for a task; an empty text drops the key",
        'kenning memory set plan "fix rounding, then the brackets" --task tax',
        (_KEY, positional("text", "what to remember", Takes.TEXT), _TASK),
        _remembered,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "memory get",
        "print one entry of a task's memory",
        "kenning memory get plan --task tax",
        (_KEY, _TASK),
        lambda entry: [entry.text.removesuffix("\n")],
        Access.READS,
        bounded=False,
    ),
    Command(
        "memory list",
        "list what a task remembers",
        "kenning memory list --task tax",
        (_TASK,),
        listed(_entry, "nothing"),
        Access.READS,
    ),
    Command(
        "memory search",
        "find entries of a task's memory by their words",
        "kenning memory search rounding --task tax",
        (positional("text", "what to look for", Takes.TEXT), _TASK),
        listed(_entry, "no match"),
        Access.READS,
    ),
    Command(
        "memory pin",
        "keep an entry, or a reference to a block, in every packet for a task",
        "kenning memory pin income_tax --task tax",
        (positional("key", "an entry's name or a block's id"), _TASK, flag("--remove", "take the pin off")),
        _remembered,
        Access.DESTROYS,
        bounded=False,
    ),
    Command(
        "memory end",
        "drop all that a task remembers",
        "kenning memory end --task tax",
        (_TASK,),
        _remembered,
        Access.DESTROYS,
        bounded=False,
    ),
)
