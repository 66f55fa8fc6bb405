"""The commands that read the graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    ASK,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import by_file, counted, cut, described, place, short_id
from kenning.text.controls import one_line

if TYPE_CHECKING:
    from kenning import Audit, Chain, Outline, Ref, Status
    from kenning.model.results import Listing


def _outline(outline: Outline) -> Iterator[str]:
    for item in outline.items:
        # Below its file, a block's id is given without the path, and a section's slug already is its title.
        line = f"{item.id} {item.start} {item.tokens}t" if item.kind == "section" else described(item)
        yield " " * item.depth + one_line(line.removeprefix(item.path) if item.depth else line)
    yield from (f"{one_line(folder.path)} {counted(folder.files, 'file')}" for folder in outline.folders)
    if outline.fields:
        yield f"{counted(outline.fields, 'field')} left out; outline a struct, or use --all"
    yield from cut(outline.more) if outline.items or outline.more else ["no files"]


def _refs(refs: Listing[Ref]) -> Iterator[str]:
    yield from by_file(refs.items, _ref) if refs.items else ["no edges"]
    yield from cut(refs.more)


def _ref(ref: Ref) -> str:
    doubt = "" if ref.certain else " (uncertain)"
    line = f" at {ref.line}" if ref.line else ""
    said = f"{ref.rel}{doubt}{line} via {ref.via}"
    if ref.depth == 1:
        return said
    way, near = ("from", ref.src) if ref.id == ref.dst else ("to", ref.dst)
    return f"{said}, {way} {short_id(near, ref.path)}"


def _chain(chain: Chain) -> Iterator[str]:
    known_path = ""
    for step in chain.items:
        if edge := step.edge:
            arrow = f"-{edge.rel}->" if step.id == edge.dst else f"<-{edge.rel}-"
            yield f"{arrow} {place(step, known_path)} via {edge.via}{'' if edge.certain else ' (uncertain)'}"
        else:
            yield place(step)
        known_path = step.path
    yield from cut(chain.more) if chain.items else ["no path either way"]


def _status(status: Status) -> Iterator[str]:
    yield f"workspace {status.root}"
    yield f"store {status.store}"
    edges = f"{counted(status.edges, 'edge')} ({status.certain_edges} certain)"
    yield f"{counted(status.files, 'file')}, {counted(status.blocks, 'block')}, {edges}"
    if status.reasons:
        yield "not fully read: " + ", ".join(f"{count} {reason}" for reason, count in status.reasons.items())
    yield from (f"{gap.path} {gap.state}: {gap.reason}" for gap in status.items)
    yield from cut(status.more)
    yield from _audit(status.journal) if status.journal else ()


def _audit(audit: Audit) -> Iterator[str]:
    if not audit.faults:
        held = counted(audit.cuts, "cut"), counted(audit.records, "record"), counted(audit.texts, "text")
        yield f"journal is sound: {', '.join(held)}"
        return
    yield f"{audit.path} is damaged"
    yield from (f"  {fault}" for fault in audit.faults)
    yield from [f"  and {counted(audit.more, 'more fault')}"] if audit.more else []
    yield "save what is left with `kenning journal dump`, move journal.db* away, and `kenning journal load` the dump"


COMMANDS = (
    Command(
        "outline",
        "list what a folder, file or block holds",
        "kenning outline src/tax.py",
        (
            positional("id", "a folder, file or block; the whole workspace if left out", Takes.PLACE, nargs="?"),
            value("--depth", "N", "how many levels to show", type=int),
        ),
        _outline,
        Access.READS,
    ),
    Command(
        "refs",
        "list the edges that end at a block: its callers, users and backlinks",
        "kenning refs income_tax --depth 2",
        (
            positional("id", "an id, path:line or name", Takes.ID),
            flag("--out", "list the edges that start there instead"),
            value("--depth", "N", "follow edges this far (1)", type=int),
            repeated("--rel", "REL", "keep this relation"),
        ),
        _refs,
        Access.READS,
        daily=ASK,
    ),
    Command(
        "path",
        "give a shortest chain of edges between two blocks",
        "kenning path test_high_earner round_cents",
        (positional("start", "an id, path:line or name", Takes.ID), positional("end", "another", Takes.ID)),
        _chain,
        Access.READS,
    ),
    Command(
        "export",
        "stream the whole graph, or the neighbourhood of some blocks, which --limit bounds",
        "kenning export income_tax --depth 2 --format mermaid",
        (
            positional("ids", "an id, path:line or name; the whole graph if left out", Takes.ID, nargs="*"),
            value("--format", "F", "jsonl (the default), graphml, dot, mermaid, neo4j-nodes or neo4j-edges"),
            value("--depth", "N", "follow edges this far from the ids, in either direction (1)", type=int),
            repeated("--rel", "REL", "keep this relation"),
        ),
        iter,
        Access.READS,
    ),
    Command(
        "status",
        "say what the graph holds, what was left out, and why",
        "kenning status --all",
        (flag("--verify", "also check every text and record of the journal"),),
        _status,
        Access.READS,
    ),
)
