"""A packet's text: its frame, and the excerpts within it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby

from kenning.features.context.excerpts import Line
from kenning.features.context.packet import Candidate, Exclusion, Level, LineChanges, Role
from kenning.model.blocks import Block, Kind
from kenning.text.controls import one_line

DIGEST_SHOWN = 12
FOLD = "..."

_DELETED = -1
"""The `part` of a deleted line, which puts it before the present line that has its number."""
_LEAD_WIDTH = 80
_FRAME_LINE = re.compile(
    rf"""(?!\|) (?:
        \#\ (?:{"|".join(Role)}|excluded) \s*$
      | packet\ [0-9a-f]{{{DIGEST_SHOWN}}},
      | \.\.\.\ \d+-\d+ \s*$
      | (?=\S*[./]\w) \S+\ imports \s*$
      | (?=\S*\w[./:]\w | ::\w | \S.*\.\w+(?:::|\#)) .*\ \d+-\d+ (?:\ signature|\ reference)? (?:,\ |\s*$)
      | (?=\S*::\w) \S+\ \d+ [:,][ ]
      | (?=\S*- | .*,\ governs\ ) \S+\ (?:(?:valid|unverified)(?:,\ |\s*$) | (?:stale|invalid):\ )
    )""",
    re.VERBOSE,
)
"""A role, a title, a fold, a lead, or the heading of some imports, a block or a note."""


def poses_as_frame(lines: Iterable[Line]) -> bool:
    """Whether a reader could take one of some lines for the packet's own, whatever it takes to end a line."""
    return any(map(_FRAME_LINE.match, "\n".join(line.text for line in lines).splitlines()))


def title(digest: str, tokens: int, budget: int) -> str:
    """The first line."""
    return f"packet {digest[:DIGEST_SHOWN]}, {tokens} of {budget} tokens\n"


def heading(candidate: Candidate, level: Level, why: str, after: Block | None) -> str:
    """The line that introduces an item. A mere match does not repeat the path of the item that it comes after."""
    block = candidate.block
    if block.kind is Kind.NOTE or candidate.is_imports:
        return one_line(f"{block.id} {why}") + "\n"
    partial = f" {level}" if level in (Level.SIGNATURE, Level.REFERENCE) else ""
    name = _short_id(block.id, after.id) if after and candidate.is_match else block.id
    return one_line(f"{name} {block.start}-{block.end}{partial}{', ' if why else ''}{why}") + "\n"


def lead_heading(candidate: Candidate, after: Block | None) -> str:
    """The start of a lead's line, or all of it if the lead quotes nothing."""
    block, line = candidate.block, candidate.best_line
    name = _short_id(block.id, after.id) if after else block.id
    why = "" if candidate.is_match or not candidate.why else f", {candidate.why}"
    if not line:
        return one_line(f"{name} {block.start}-{block.end}{why}") + "\n"
    return one_line(f"{name} {line.line}{why}: ")


def lead_line(candidate: Candidate) -> str:
    """What a lead quotes: the start of its best line, up to any character that could end a line."""
    if not candidate.best_line:
        return ""
    whole = candidate.best_line.text.strip()
    stop = next((at for at, each in enumerate(whole[:_LEAD_WIDTH]) if each != "\t" and not each.isprintable()), None)
    shown = whole[: _LEAD_WIDTH if stop is None else stop]
    return (shown if shown == whole else shown + FOLD) + "\n"


def signed(lines: Sequence[Line], edits: LineChanges | None) -> Sequence[Line]:
    """The lines of a changed block as a unified diff has them, with the deleted ones among them."""
    if not edits:
        return lines
    present = [line._replace(text=("+" if line.number in edits.added else " ") + line.text) for line in lines]
    deleted = [Line(number, _DELETED, "-" + text) for number, texts in edits.deleted.items() for text in texts]
    return sorted([*present, *deleted], key=lambda line: (line.number, line.part))


def excerpt(lines: Sequence[Line], extent: Sequence[int], edits: LineChanges | None) -> str:
    """Lines as they are, with a fold wherever some of `extent` are left out."""
    shown: list[str] = []
    following = 0
    for line in signed(lines, edits):
        shown += (_fold(extent, following, line.number), line.text + "\n")
        following = line.number if line.part == _DELETED else line.number + 1
    return "".join(shown) + _fold(extent, following, extent[-1] + 1 if extent else 0)


def sections(items: Iterable[tuple[Role, str]]) -> str:
    """The texts of some items, under the names of their roles."""
    parts = []
    for role, group in groupby(items, key=lambda each: each[0]):
        between = "" if role is Role.LEAD else "\n"
        parts.append(f"\n# {role}\n" + between.join(text for _, text in group))
    return "".join(parts)


def exclusions(listed: Sequence[Exclusion], total: int) -> str:
    """The last section: a line for each reason, which says each path once."""
    by_reason: dict[str, dict[str, list[str]]] = {}
    for each in listed:
        by_reason.setdefault(each.why, {}).setdefault(each.id.partition("::")[0], []).append(each.id)
    lines = []
    for why, by_path in by_reason.items():
        ids = [name for names in by_path.values() for name in names]
        names = (_short_id(name, before) for name, before in zip(ids, ["", *ids], strict=False))
        lines.append(one_line(f"{why}: {' '.join(names)}") + "\n")
    if total > len(listed):
        lines.append(f"{total - len(listed)} more, listed by --json\n")
    return "\n# excluded\n" + "".join(lines) if lines else ""


def _short_id(name: str, before: str) -> str:
    """An id without its path, if the id before it has just said that."""
    path, separator, rest = name.partition("::")
    return separator + rest if separator and before.startswith(path + separator) else name


def _fold(extent: Sequence[int], start: int, stop: int) -> str:
    missing = extent[bisect_left(extent, start) : bisect_left(extent, stop)]
    return f"{FOLD} {missing[0]}-{missing[-1]}\n" if missing else ""
