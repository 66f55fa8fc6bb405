"""The commands about the past, and about the journal that keeps it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    AT,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import after_paths, counted, cut, place

if TYPE_CHECKING:
    from kenning import Changed, Collected, Diff, Forgotten, Loaded, Log, LogEntry, Restored, Version
    from kenning.workspace import Workspace


def _log(log: Log) -> Iterator[str]:
    from kenning import Version

    for item in log.items:
        what = _version(item) if isinstance(item, Version) else _entry(item)
        yield f"{item.cut or (item.commit or '')[:12]} {item.time} {what}{item.credit()}"
    if not log.items:
        yield "no history"
    yield from (line if log.counted else f"at least {line}" for line in cut(log.more))
    yield from (f"incomplete: {gap}" for gap in log.gaps)


def _version(item: Version) -> str:
    lines = f" {item.start}-{item.end} {item.tokens}t" if item.version else ""
    return f"{item.erased or item.change} {item.id}{lines}{_origin(item)}"


def _origin(item: Version | Changed) -> str:
    return f" {'from' if item.certain else 'probably from'} {item.was}" if item.was else ""


def _entry(item: LogEntry) -> str:
    if len(item.paths) == sum(item.records.values()):
        return ", ".join(item.paths) or "no records"
    counts = ", ".join(f"{count} {kind}" for kind, count in item.records.items())
    return f"{counts} records" + (f" ({', '.join(item.paths)}, ...)" if item.paths else "")


def _diff(diff: Diff) -> Iterator[str]:
    from kenning.model.stored import fenced, is_stored

    yield f"from {diff.old} to {diff.new}" + ("" if diff.items else ", no block differs")
    for item, path in after_paths(diff.items):
        yield f"{item.change} {place(item, path)}{_origin(item)}" + _remark(item)
        patch = "\n".join(item.patch)
        yield from fenced(patch).splitlines() if is_stored(item.path) else (f"  {line}" for line in item.patch)
        yield from [f"  {counted(item.more, 'more line')}; use --all"] if item.more else []
    yield from cut(diff.more)


def _remark(item: Changed) -> str:
    if item.problem:
        return f", which does not parse: {item.problem}"
    return f" from line {item.old_start}" if item.old_start and not item.was else ""


def _restored(done: Restored) -> Iterator[str]:
    if done.replaced:
        yield f"restored {done.id} from {done.source}; the state before is {done.replaced}"
    else:
        yield f"{done.id} already is as it was at {done.source}"


def _load(workspace: Workspace, file: str) -> Loaded:
    """An argument of - has already been replaced by the dump itself."""
    is_dump = not file or "\n" in file or (file.startswith("{") and file.endswith("}"))
    return workspace.journal.load(file.split("\n") if is_dump else file)


def _texts_and_packets(done: Loaded | Forgotten | Collected) -> str:
    return f"{counted(done.texts, 'text')} and {counted(done.packets, 'packet')}"


def _loaded(done: Loaded) -> Iterator[str]:
    yield f"loaded {counted(done.cuts, 'cut')}, {_texts_and_packets(done)}"
    if done.renumbered:
        yield "this journal had cuts of its own, so the loaded ones have new numbers; `kenning log` lists them"


def _forgotten(done: Forgotten) -> Iterator[str]:
    verb, tombstone = "would forget" if done.dry_run else "forgot", f"; the tombstone is {done.cut}" if done.cut else ""
    yield f"{verb} {_texts_and_packets(done)}{tombstone}"
    yield from (f"with them goes {record}" for record in done.ended)
    yield from [f"and {counted(done.more, 'more record')}"] if done.more else []


def _collected(done: Collected) -> Iterator[str]:
    sizes = "" if done.dry_run else f"; the journal went from {done.size_before} to {done.size_after} bytes"
    yield f"{'would collect' if done.dry_run else 'collected'} {_texts_and_packets(done)}{sizes}"


_DRY_RUN = flag("--dry-run", "only say what would go")

COMMANDS = (
    Command(
        "log",
        "list a block's versions, across moves and renames, or the journal's cuts",
        "kenning log src/tax.py::income_tax",
        (positional("id", "a block, present or deleted; the cuts if left out", Takes.ID, nargs="?"),),
        _log,
        Access.READS,
    ),
    Command(
        "diff",
        "compare two states block by block",
        "kenning diff @12 --for src/tax.py",
        (
            positional("old", "a cut or git revision (HEAD)", nargs="?"),
            positional("new", "a cut or git revision (now)", nargs="?"),
            repeated("--for", "ID", "keep what lies in this folder, file or block", Takes.ID, dest="for_"),
        ),
        _diff,
        Access.READS,
    ),
    Command(
        "restore",
        "bring an old or deleted block back into the work tree",
        "kenning restore src/tax.py::income_tax @12",
        (
            positional("id", "a block, present or deleted", Takes.ID),
            positional("state", "a cut or git revision (the block's previous version)", nargs="?"),
            value("--by", "WHO", "the writer for the log: person on a terminal, else model"),
            value("--reason", "TEXT", "the reason for the log"),
        ),
        _restored,
        Access.DESTROYS,
        views=(AT,),
        bounded=False,
    ),
    Command(
        "journal dump",
        "stream the whole journal, or what is left of a damaged one",
        "kenning journal dump > journal.jsonl",
        (),
        iter,
        Access.USER,
        bounded=False,
    ),
    Command(
        "journal load",
        "add a dump to this journal; loading it again changes nothing",
        "kenning journal load journal.jsonl",
        (positional("file", "a dump", Takes.FILE),),
        _loaded,
        Access.USER,
        bounded=False,
        run=_load,
    ),
    Command(
        "journal forget",
        "erase a text from every file of the store, for good",
        "kenning journal forget --text - < leaked-key.txt",
        (
            positional("id", "a file, block, document or capture, with all its versions", Takes.ID, nargs="?"),
            value("--text", "TEXT", "erase every version of anything that holds this", Takes.TEXT),
            _DRY_RUN,
        ),
        _forgotten,
        Access.USER,
        bounded=False,
    ),
    Command(
        "journal gc",
        "thin old file versions to one a week, and drop old packets",
        "kenning journal gc --days 7",
        (value("--days", "N", "keep everything from so many days (30)", type=float), _DRY_RUN),
        _collected,
        Access.USER,
        bounded=False,
    ),
)
