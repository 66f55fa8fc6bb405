"""A packet's text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from kenning.context.excerpts import Line
from kenning.context.packet import Candidate, Exclusion, Level, PacketItem
from kenning.model.blocks import Kind

DIGEST_SHOWN = 12
FOLD = "..."


def title(digest: str, tokens: int, budget: int) -> str:
    """The first line."""
    return f"packet {digest[:DIGEST_SHOWN]}, {tokens} of {budget} tokens\n"


def heading(candidate: Candidate, level: Level, why: str) -> str:
    """The line that introduces an item."""
    block = candidate.block
    if block.kind is Kind.NOTE:
        return f"{block.id} {why}\n"
    if block.kind is Kind.FILE and why == "imports":
        return f"{block.id} imports\n"
    partial = f" {level}" if level in (Level.SIGNATURE, Level.REFERENCE) else ""
    return f"{block.id} {block.start}-{block.end}{partial}{', ' if why else ''}{why}\n"


def excerpt(lines: Sequence[Line], level: Level) -> str:
    """Lines as they are. Within a block shown whole, a fold marks each run of lines that is left out."""
    shown, marks_folds = [], level.covers(Level.CODE)
    for at, line in enumerate(lines):
        if at and marks_folds and line.number > lines[at - 1].number + 1:
            shown.append(f"{FOLD} {lines[at - 1].number + 1}-{line.number - 1}\n")
        shown.append(line.text + "\n")
    return "".join(shown)


def sections(items: Iterable[tuple[PacketItem, str]]) -> str:
    """Items with their headings, under the names of their roles."""
    by_role = groupby(items, key=lambda each: each[0].role)
    return "".join(f"\n# {role}\n" + "\n".join(head + item.text for item, head in group) for role, group in by_role)


def exclusion(left_out: Exclusion) -> str:
    """One line of the exclusions."""
    return f"{left_out.id} {left_out.tokens} tokens, {left_out.why}\n"


def exclusions(listed: Sequence[Exclusion], total: int) -> str:
    """The last section."""
    rest = f"{total - len(listed)} more, listed by --json\n" if total > len(listed) else ""
    return "\n# excluded\n" + "".join(map(exclusion, listed)) + rest if total else ""
