"""Checks the patterns that a note forbids or expects in its anchors."""

from collections.abc import Iterable
from typing import NamedTuple

from kenning.features.notes.library import ROOT, Library
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest
from kenning.model.ids import folders
from kenning.model.notes import Note
from kenning.model.scope import KNOWLEDGE, Omission
from kenning.model.stored import is_stored
from kenning.text.lines import split_lines


class RuleBreak(NamedTuple):
    """A line that matches a forbidden pattern, or the first line of a block that lacks an expected one."""

    block: Block
    line: int
    pattern: str
    text: str | None
    """The line, if it is forbidden."""


def check_patterns(note: Note, anchors: list[str]) -> None:
    """Raise `BadRequest` if a note has a pattern that cannot be checked."""
    patterns = (*note.forbidden, *note.expected)
    if patterns and not anchors:
        raise BadRequest("a pattern is checked on the note's anchors, and it has none; `.` is the whole workspace")
    for pattern in patterns:
        from kenning.text.regex import Regex

        if not pattern.replace("\t", "").isprintable():
            raise BadRequest(f"the pattern {pattern!r} has a control character; in YAML, put it in single quotes")
        Regex(pattern)


def violations(library: Library, note: Note, path: str | None = None) -> list[RuleBreak]:
    """Where a note's anchors break its rules, in all files or in one. Raises `BadRequest` as `check_patterns` does."""
    if not note.forbidden and not note.expected:
        return []
    from kenning.text.regex import Regex

    check_patterns(note, library.anchors(note))
    forbidden, expected = ({each: Regex(each) for each in patterns} for patterns in (note.forbidden, note.expected))
    snapshot, found = library.snapshot, {}
    spared = [block for each in note.exceptions for block in _blocks(library, library.resolve(each), path)]
    holes_in: dict[str, list[Block]] = {}
    for block in spared:
        holes_in.setdefault(block.path, []).append(block)
    for block in (block for anchor in library.anchors(note) for block in _blocks(library, anchor, path)):
        holes = holes_in.get(block.path, [])
        if block.path == note.path or any(hole.encloses(block) for hole in holes):
            continue
        text = snapshot.text(block)
        for pattern, regex in forbidden.items():
            offsets = list(regex.lines_in(text))
            lines = split_lines(text) if offsets else []
            for offset in offsets:
                line = block.start + offset - 1
                if not any(hole.start <= line <= hole.end for hole in holes):
                    found[block.path, line, pattern] = RuleBreak(block, line, pattern, lines[offset - 1].strip())
        for pattern, regex in expected.items():
            if text.strip() and not regex.occurs_in(text):
                found[block.path, block.start, pattern] = RuleBreak(block, block.start, pattern, None)
    return [found[place] for place in sorted(found)]


def unchecked_files(library: Library, note: Note) -> list[str]:
    """The files under a note's patterns that are too large to have been read."""
    if not note.forbidden and not note.expected:
        return []

    def lies_in(path: str, targets: Iterable[str]) -> bool:
        return not {path, *folders(path), ROOT}.isdisjoint(targets)

    anchors, spared = library.anchors(note), list(map(library.resolve, note.exceptions))
    unread = (path for path, version in library.versions.items() if not version)
    files = map(
        library.snapshot.file, (path for path in unread if lies_in(path, anchors) and not lies_in(path, spared))
    )
    return sorted(file.path for file in files if file and file.omission is Omission.OVERSIZED)


def _blocks(library: Library, target: str, only_in: str | None) -> list[Block]:
    """A block, or each file of a folder. Notes spell the patterns, so a folder above them leaves them out."""
    snapshot = library.snapshot
    if not target.endswith("/"):
        return [block for block in [snapshot.block(target)] if block and only_in in (None, block.path)]
    folder = "" if target == ROOT else target
    paths = (path for path in ([only_in] if only_in else snapshot.paths(folder)) if path.startswith(folder))
    outside = (path for path in paths if f"/{KNOWLEDGE}" not in "/" + path.removeprefix(folder))
    return [snapshot.known(path) for path in outside if library.versions.get(path) and not is_stored(path)]
