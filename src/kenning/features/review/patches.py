"""A changed file, line by line and name by name. This works alike for files that have no parser."""

import re
from collections.abc import Iterable
from functools import cached_property

from kenning.graph.change import FileChange
from kenning.model.blocks import DEFINITIONS, Block
from kenning.parse.file import ParsedFile
from kenning.parse.fingerprints import fingerprints
from kenning.parse.specs import TEXT
from kenning.parse.specs.choosing import spec_for
from kenning.text.differences import Stretch, differences
from kenning.text.lines import split_lines

NAME = r"[^\W\d]\w{2,}"
"""Shorter ones are met everywhere."""


def names_in(lines: Iterable[str]) -> list[str]:
    """The distinct names in some lines, in their order."""
    return list(dict.fromkeys(re.findall(NAME, "\n".join(lines))))


class Patch:
    """What a change did to one file. Lines are compared without their indentation."""

    def __init__(self, file: FileChange) -> None:
        self.file, self.path = file, file.path
        self.old_lines = [line.strip() for line in split_lines(file.old.text)]
        self.new_lines = [line.strip() for line in split_lines(file.new.text)]
        self.is_new = not file.old.blocks
        self.is_deleted = not file.new.blocks

    @cached_property
    def hunks(self) -> list[Stretch]:
        """The stretches that differ, with lines counted from 0."""
        return list(differences(self.old_lines, self.new_lines))

    def touches(self, old: Block) -> bool:
        """Whether a block of the old version has lost or gained a line."""
        return any(hunk.begin < old.end and old.start <= hunk.stop for hunk in self.hunks)

    def rewrites(self, first: int, last: int) -> bool:
        """Whether any of some lines of the new version is new, or a line has gone from between them."""
        return any(hunk.new_begin < last and first <= hunk.new_stop for hunk in self.hunks)

    @cached_property
    def added(self) -> list[str]:
        """The lines that came."""
        return [line for hunk in self.hunks for line in self.new_lines[hunk.new_begin : hunk.new_stop] if line]

    @cached_property
    def removed(self) -> list[str]:
        """The lines that went."""
        return [line for hunk in self.hunks for line in self.old_lines[hunk.begin : hunk.stop] if line]

    @cached_property
    def old_names(self) -> frozenset[str]:
        """All that the file had."""
        return frozenset(re.findall(NAME, self.file.old.text))

    @cached_property
    def new_names(self) -> frozenset[str]:
        """All that the file has."""
        return frozenset(re.findall(NAME, self.file.new.text))

    @cached_property
    def gained(self) -> list[str]:
        """The names that the file did not have before."""
        return [name for name in names_in(self.added) if name not in self.old_names]

    @cached_property
    def lost(self) -> list[str]:
        """The names that the file has no more."""
        return [name for name in names_in(self.removed) if name not in self.new_names]

    @cached_property
    def definitions(self) -> list[Block]:
        """The definitions that are new or edited."""
        return [block for block in self.file.changed if block.kind in DEFINITIONS]

    @cached_property
    def is_harmless(self) -> bool:
        """Whether only comments and layout differ. Without a parser, no layout is known to mean nothing."""
        old, new = self.file.old, self.file.new
        if spec_for(new) is TEXT or not old.text or not new.text or old.by_id.keys() != new.by_id.keys():
            return False
        if self.file.is_beyond_blocks and self.hunks:
            return False
        went = (at for hunk in self.hunks for at in range(hunk.begin, hunk.stop))
        came = (at for hunk in self.hunks for at in range(hunk.new_begin, hunk.new_stop))
        if _names_in_code(old, went) != _names_in_code(new, came):  # This spares most changes two parses.
            return False
        ids = [block.id for block in new.blocks if self.file.differs(block.id)]
        if _directives(old) != _directives(new) or any(_has_examples(file, ids) for file in (old, new)):
            return False
        before, after = (fingerprints(file.text, [file.by_id[each] for each in ids]) for file in (old, new))
        return before == after


def _directives(file: ParsedFile) -> list[object]:
    """The comments that are code. A script's first line is one, down to how it ends."""
    spec = spec_for(file)
    found = [re.findall(each, file.plain, re.MULTILINE) for each in (*spec.directives, *spec.file_directives)]
    return [*found, re.findall(r"\A#!.*", file.text)]


def _has_examples(file: ParsedFile, ids: Iterable[str]) -> bool:
    """Whether some blocks of code have examples in their comments, which a runner may run."""
    lines = (line for each in ids for line in file.own_lines[each])
    return bool(spec_for(file).family) and any(">>>" in line or "```" in line for line in lines)


def _names_in_code(file: ParsedFile, lines: Iterable[int]) -> set[str]:
    """The names on some lines, counted from 0, less those that seem to be in comments."""
    docs = {at for block in file.blocks if block.doc for at in range(block.doc[0] - 1, block.doc[1])}
    marks = "|".join([r"^\s*\*", *map(re.escape, spec_for(file).comments)])
    return set(names_in(re.split(marks, file.lines[at])[0] for at in lines if at not in docs))
