"""The commands that draft changes, run them and commit them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Command, flag, positional, value
from kenning.interfaces.text import cut, listed, place

if TYPE_CHECKING:
    from kenning.drafts.changes import DraftChange, DraftDiff
    from kenning.drafts.commit import Committed
    from kenning.drafts.editing import Edited


def _change(change: DraftChange) -> str:
    base = f" based on {change.base[:12]}" if change.base else ""
    return f"{change.action} {place(change)}{base}{', stale' if change.stale else ''}"


_changes = listed(_change, "no changes")


def _edited(edited: Edited) -> Iterator[str]:
    yield from _changes(edited)
    if edited.problem:
        yield f"warning: the file does not parse: {edited.problem}"


def _diff(diff: DraftDiff) -> Iterator[str]:
    yield diff.patch.removesuffix("\n") or "\n".join(_changes(diff))
    yield from cut(diff.more_lines)
    yield from (f"stale: {change.id}" for change in diff.items if change.stale)


def _committed(committed: Committed) -> Iterator[str]:
    yield f"committed {committed.cut}"
    yield from _changes(committed)


_ID = positional("id", "a block, as the draft has it")
_TARGET = positional("id", "a block, as the draft has it, or the path of a new file")
_TEXT = positional("text", "the text, at any indentation")
_FORCE = flag("--force", "go on even if a file would not parse")

COMMANDS = (
    Command(
        "draft write",
        "Replace a block's text in a writer's draft, or start a new file there.",
        "kenning draft write round_cents - --writer w1 < new.py",
        (_TARGET, _TEXT, _FORCE),
        _edited,
        bounded=False,
    ),
    Command(
        "draft insert",
        "Add text after a block in a writer's draft.",
        "kenning draft insert src/tax.py::take_home 'LIMIT = 3' --writer w1",
        (
            _TARGET,
            _TEXT,
            flag("--before", "put it before the block"),
            flag("--inside", "put it in the block, at its end"),
            _FORCE,
        ),
        _edited,
        bounded=False,
    ),
    Command(
        "draft remove",
        "Take a block or a file out, in a writer's draft.",
        "kenning draft remove take_home --writer w1",
        (_ID, _FORCE),
        _edited,
        bounded=False,
    ),
    Command("draft list", "List the blocks that a draft changes.", "kenning draft list --writer w1", (), _changes),
    Command("draft diff", "Show a draft as a patch.", "kenning draft diff --writer w1", (), _diff),
    Command(
        "draft path",
        "Give a folder with a draft applied. What is saved there joins the draft.",
        'code "$(kenning draft path --writer w1)"',
        (),
        lambda folder: [folder.path],
        bounded=False,
    ),
    Command(
        "draft discard",
        "Drop a draft, or its change to one block or file.",
        "kenning draft discard --writer w1",
        (positional("id", "the block or file; without it, the whole draft", nargs="?"),),
        listed(lambda change: f"discarded {change.id}", "nothing to discard"),
        bounded=False,
    ),
    Command(
        "draft rebase",
        "Base a draft on the present, merging the blocks that have changed under it.",
        "kenning draft rebase --keep mine --writer w1",
        (value("--keep", "SIDE", "for each stale block, keep `mine` or `theirs` instead of merging"),),
        _changes,
        bounded=False,
    ),
    Command(
        "draft commit",
        "Write all of a draft to the work tree, or none of it.",
        "kenning draft commit --writer w1 --reason 'Round half up'",
        (value("--reason", "TEXT", "why, for the journal"), _FORCE),
        _committed,
        bounded=False,
    ),
)
