"""Chooses the block on which a proposed note would be anchored."""

from collections import Counter

from kenning.graph.roles import FileRole, conventional_role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block
from kenning.parse.specs import spec_of
from kenning.text.differences import differences
from kenning.text.lines import split_lines


def is_source(path: str) -> bool:
    """Whether a file is the project's own code, and no test."""
    return bool(spec_of(path).family) and conventional_role(path) is FileRole.SOURCE


def definition_at(snapshot: Snapshot, path: str, line: int) -> Block | None:
    """The innermost definition on a line, unless that is a test."""
    around = [each for each in snapshot.blocks_in(path) if each.start <= line <= each.end and each.kind in DEFINITIONS]
    return around[-1] if around and not around[-1].test else None


def surviving_lines(snapshot: Snapshot, path: str, before: str, after: str) -> Counter[Block]:
    """For each of a file's present definitions, how many lines it still has of those that an old edit wrote.

    A deletion wrote none, so the line above it counts.
    """
    old, new, now = ([line.strip() for line in split_lines(text)] for text in (before, after, snapshot.file_text(path)))
    written = {line for edit in differences(old, new) for line in new[edit.new_begin : edit.new_stop]} - set(old)
    written = written or {new[edit.new_begin - 1] for edit in differences(old, new) if edit.new_begin}
    times = Counter(now)
    lines = (at for at, line in enumerate(now, 1) if line in written and times[line] == 1)
    return Counter(filter(None, (definition_at(snapshot, path, at) for at in lines)))
