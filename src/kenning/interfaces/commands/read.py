"""The commands that read the graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Command, flag, positional, repeated, value
from kenning.interfaces.text import cut, described, listed, place
from kenning.model.controls import one_line
from kenning.model.stored import fenced, is_stored

if TYPE_CHECKING:
    from kenning.graph.outline import Outline
    from kenning.graph.refs import Ref
    from kenning.knowledge.hits import Hit
    from kenning.knowledge.labels import Reading
    from kenning.model.results import Listing


def _outline(outline: Outline) -> Iterator[str]:
    for item in outline.items:
        # Below its file, a block's id is given without the path, and a section's slug already is its title.
        line = f"{item.id} {item.start} {item.tokens}t" if item.kind == "section" else described(item)
        yield " " * item.depth + one_line(line.removeprefix(item.path) if item.depth else line)
    yield from (f"{one_line(folder.path)} {folder.files} file{'s' * (folder.files != 1)}" for folder in outline.folders)
    yield from cut(outline.more) if outline.items or outline.more else ["no files"]


def _hit(hit: Hit) -> str:
    freshness = f" ({hit.freshness}{f', {hit.trust}' * is_stored(hit.path)})" if hit.freshness else ""
    return described(hit) + freshness + (f"; mentions {one_line(', '.join(hit.mentions))}" if hit.mentions else "")


def _readings(readings: Listing[Reading]) -> Iterator[str]:
    for at, item in enumerate(readings.items):
        yield "\n" * bool(at) + place(item) + (f" {item.freshness}: {item.why}" if item.freshness else "")
        text = fenced(item.text) if item.provenance else item.text
        yield f"known by path only: {item.omission}" if item.omission else text.removesuffix("\n")
        yield from cut(item.more)


def _ref(ref: Ref) -> str:
    doubt = "" if ref.certain else " (uncertain)"
    near = ref.src if ref.id == ref.dst else ref.dst
    way = f", {'from' if ref.id == ref.dst else 'to'} {one_line(near)}" if ref.depth > 1 else ""
    line = f" at {ref.line}" if ref.line else ""
    return f"{' ' * (ref.depth - 1)}{ref.rel}{doubt} {place(ref)}{line} via {ref.via}{way}"


COMMANDS = (
    Command(
        "search",
        "find the blocks that best match words, a name or a whole bug report",
        "kenning search 'round cents' --kind function --path 'src/**'",
        (
            positional("text", "what to look for"),
            repeated("--path", "GLOB", "keep the files that match, as in .gitignore"),
            repeated("--kind", "KIND", "keep the blocks of this kind"),
            value("--trust", "CLASS", "leave out the documents and captures that are trusted less"),
            repeated("--view", "TYPE", "keep only the captures and notes of this type"),
        ),
        listed(_hit, "no match"),
    ),
    Command(
        "read",
        "print blocks; --limit counts the lines of each",
        "kenning read src/tax.py::income_tax docs/tax.md#marginal-rates",
        (positional("ids", "an id, path:line or name", nargs="+"),),
        _readings,
    ),
    Command(
        "outline",
        "list what a folder, file or block holds",
        "kenning outline src/tax.py",
        (
            positional("id", "a folder, file or block; the whole workspace if left out", nargs="?"),
            value("--depth", "N", "how many levels to show", type=int),
        ),
        _outline,
    ),
    Command(
        "refs",
        "list the edges that end at a block: its callers, users and backlinks",
        "kenning refs income_tax --depth 2",
        (
            positional("id", "an id, path:line or name"),
            flag("--out", "list the edges that start there instead"),
            value("--depth", "N", "follow edges this far (1)", type=int),
            repeated("--rel", "REL", "keep this relation"),
        ),
        listed(_ref, "no edges"),
    ),
)
