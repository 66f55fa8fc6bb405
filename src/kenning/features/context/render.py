"""A packet's text: its frame, and the excerpts within it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from kenning.features.context.excerpts import Line
from kenning.features.context.packet import IMPORTS, Candidate, Exclusion, Level, Role
from kenning.model.blocks import Kind
from kenning.text.controls import one_line

DIGEST_SHOWN = 12
FOLD = "..."

_FRAME_LINE = re.compile(
    rf"""(?!\|) (?:
        \#\ (?:{"|".join(Role)}|excluded) \s*$
      | packet\ [0-9a-f]{{{DIGEST_SHOWN}}},
      | \.\.\.\ \d+-\d+ \s*$
      | (?=\S*[./]\w) \S+\ imports \s*$
      | (?=\S*\w[./:]\w | \S.*\.\w+(?:::|\#)) .*\ \d+-\d+ (?:\ signature|\ reference)? (?:,\ |\s*$)
      | (?=\S*- | .*,\ governs\ ) \S+\ (?:(?:valid|unverified)(?:,\ |\s*$) | (?:stale|invalid):\ )
    )""",
    re.VERBOSE,
)
"""A role, a title, a fold, or the heading of some imports, a block or a note."""


def poses_as_frame(lines: Iterable[Line]) -> bool:
    """Whether a reader could take one of some lines for the packet's own, whatever it takes to end a line."""
    return any(map(_FRAME_LINE.match, "\n".join(line.text for line in lines).splitlines()))


def title(digest: str, tokens: int, budget: int) -> str:
    """The first line."""
    return f"packet {digest[:DIGEST_SHOWN]}, {tokens} of {budget} tokens\n"


def heading(candidate: Candidate, level: Level, why: str) -> str:
    """The line that introduces an item."""
    block = candidate.block
    if block.kind is Kind.NOTE or (block.kind is Kind.FILE and why == IMPORTS):
        return one_line(f"{block.id} {why}") + "\n"
    partial = f" {level}" if level in (Level.SIGNATURE, Level.REFERENCE) else ""
    return one_line(f"{block.id} {block.start}-{block.end}{partial}{', ' if why else ''}{why}") + "\n"


def excerpt(lines: Sequence[Line], level: Level) -> str:
    """Lines as they are. Within a block shown whole, a fold marks each run of lines that is left out."""
    shown, marks_folds = [], level.covers(Level.CODE)
    for at, line in enumerate(lines):
        if at and marks_folds and line.number > lines[at - 1].number + 1:
            shown.append(f"{FOLD} {lines[at - 1].number + 1}-{line.number - 1}\n")
        shown.append(line.text + "\n")
    return "".join(shown)


def sections(items: Iterable[tuple[Role, str]]) -> str:
    """The texts of some items, under the names of their roles."""
    by_role = groupby(items, key=lambda each: each[0])
    return "".join(f"\n# {role}\n" + "\n".join(text for _, text in group) for role, group in by_role)


def exclusion(left_out: Exclusion) -> str:
    """One line of the exclusions."""
    return f"{one_line(left_out.id)} {left_out.tokens} tokens, {left_out.why}\n"


def exclusions(listed: Sequence[Exclusion], total: int) -> str:
    """The last section."""
    rest = f"{total - len(listed)} more, listed by --json\n" if total > len(listed) else ""
    return "\n# excluded\n" + "".join(map(exclusion, listed)) + rest if total else ""
