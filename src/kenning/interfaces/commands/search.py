"""The commands that find blocks and lines, and print them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import ASK, Access, Command, Takes, flag, positional, repeated, value
from kenning.interfaces.text import by_file, counted, cut, place, short_id
from kenning.model.stored import fenced, is_stored
from kenning.text.controls import one_line, spelt_out

if TYPE_CHECKING:
    from kenning import Hit, Listing, Occurrence, Occurrences, Reading

_UNSEARCHED_NAMED = 2
_COSTLY = 500
"""`grep` gives a block's tokens only from so many, when it is worth reading by range."""


def _hits(hits: Listing[Hit]) -> Iterator[str]:
    yield from by_file(hits.items, _hit) if hits.items else ["no match"]
    yield from cut(hits.more)


def _hit(hit: Hit) -> str:
    """A hit's best line stands in for its signature, unless it is the signature. A note also keeps its title."""
    lines = [each for each in hit.matches if each.text.strip().rstrip("{: ") not in hit.signature]
    parts = [one_line(hit.signature)] if hit.freshness or not lines else []
    if hit.freshness:
        parts.append(f"({hit.freshness}, {hit.trust})" if is_stored(hit.path) else f"({hit.freshness})")
    parts += (f"{each.line}:{_fence(hit.path)}{spelt_out(each.text.strip())}" for each in lines)
    mentions = f"; mentions {one_line(', '.join(hit.mentions))}" if hit.mentions else ""
    return " ".join(filter(None, parts)) + mentions


def _occurrences(found: Occurrences) -> Iterator[str]:
    keeps_indents, known_path = any(item.context for item in found.items), ""
    for item in found.items:
        name = short_id(item.id, known_path)
        heading = " " + name if item.path == known_path else name
        yield f"{heading} {item.tokens}t" if item.tokens >= _COSTLY and item.id != item.path else heading
        yield from _lines(item, keeps_indents)
        known_path = item.path
    if not found.items:
        yield "no match in the indexed text" if found.unsearched else "no match"
    elif not found.items[0].matches:
        yield from cut(found.more)
    elif found.more:
        lines = counted(found.more, "more line") if found.counted else f"over {found.more} more lines"
        yield f"{lines} in {counted(found.more_files, 'file')}; give a folder, use -l, or raise --limit"
    if found.unsearched:
        named = [one_line(path) for path in found.unsearched_paths[:_UNSEARCHED_NAMED]]
        others = f" +{found.unsearched - len(named)}" if found.unsearched > len(named) else ""
        yield f"generated or large, so try rg on: {' '.join(named)}{others}"


def _lines(item: Occurrence, keeps_indents: bool) -> Iterator[str]:
    """As in ripgrep, a colon follows the number of a matching line, and a dash that of a line around it."""
    marked = [(each.line, ":", each.text) for each in item.matches]
    marked += ((each.line, "-", each.text) for each in item.context)
    for number, mark, text in sorted(marked):
        yield f"{number}{mark}{_fence(item.path)}{spelt_out(text if keeps_indents else text.strip())}"


def _fence(path: str) -> str:
    return "| " if is_stored(path) else ""


def _readings(readings: Listing[Reading]) -> Iterator[str]:
    for at, item in enumerate(readings.items):
        if at:
            yield ""
        heading = f"{one_line(item.id)}, only lines {item.start}-{item.end}" if item.partial else place(item)
        yield f"{heading} {item.freshness}: {item.why}" if item.freshness else heading
        text = fenced(item.text) if item.provenance else item.text
        yield f"known by path only: {item.omission}" if item.omission else text.removesuffix("\n")
        yield from cut(item.more)


_KIND = repeated("--kind", "KIND", "keep the blocks of this kind")
_PATH = repeated("--path", "GLOB", "keep the files that match, as in .gitignore", Takes.ID)

COMMANDS = (
    Command(
        "grep",
        "find the lines that match a regular expression, under the blocks that hold them",
        "kenning grep -w -A 2 'round_\\w+' src",
        (
            positional("pattern", "a regular expression, in RE2's syntax"),
            positional("within", "a folder, file or block to look in; everywhere if left out", Takes.PLACE, nargs="*"),
            flag("--fixed-strings", "take the pattern as plain text").also("-F"),
            flag("--ignore-case", "ignore case").also("-i"),
            flag("--word-regexp", "match only whole words").also("-w"),
            flag("--files-with-matches", "list only the files").also("-l"),
            value("--after-context", "N", "show so many lines after", type=int).also("-A"),
            value("--before-context", "N", "show so many lines before", type=int).also("-B"),
            flag("--line-number", "changes nothing, since lines always have their numbers").also("-n"),
            _PATH.also("-g"),
            _KIND,
        ),
        _occurrences,
        Access.READS,
        run=lambda workspace, line_number=True, **arguments: workspace.grep(**arguments),
        daily=ASK,
    ),
    Command(
        "search",
        "find the blocks that best match words, a name or a whole bug report",
        "kenning search 'round cents' --kind function --path 'src/**'",
        (
            positional("text", "what to look for", Takes.TEXT),
            _PATH,
            _KIND,
            value("--trust", "CLASS", "leave out the documents and captures that are trusted less"),
            repeated("--view", "TYPE", "keep only the captures and notes of this type"),
        ),
        _hits,
        Access.READS,
        daily=ASK,
    ),
    Command(
        "read",
        "print blocks by name, or lines as PATH:A-B; --limit counts the lines of each",
        "kenning read income_tax docs/tax.md#marginal-rates src/tax.py:1-5",
        (
            positional("ids", "an id, name, path:line or path:first-last", Takes.ID, nargs="+"),
            flag("--line-number", "number the lines").also("-n"),
        ),
        _readings,
        Access.READS,
        daily=ASK,
    ),
)
