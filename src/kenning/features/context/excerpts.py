"""Which lines of a block each level shows."""

import re
from functools import cache
from typing import NamedTuple

from kenning.features.context.packet import IMPORTS, Candidate, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind, Lines
from kenning.text.lines import split_lines
from kenning.text.secrets import MASKED_KEY, without_tokens


class Line(NamedTuple):
    """A line of a file, or the part of a very long one that a chunk holds."""

    number: int
    part: int
    """0 for a whole line, and else where its chunk begins."""
    text: str


class Excerpts:
    """Cuts excerpts from one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lines = cache(lambda path: split_lines(without_tokens(snapshot.file_text(path))))
        self._imports = cache(snapshot.imports)

    def of(self, candidate: Candidate, level: Level) -> list[Line]:
        """The lines that a candidate shows at a level, verbatim and in order."""
        block, lines = candidate.block, self._lines(candidate.block.path)
        if level is Level.REFERENCE or not lines:
            return []
        if block.kind is Kind.CHUNK:
            parts = enumerate(split_lines(self._chunk_text(block)), block.start)
            return [Line(at, 0 if [text] == lines[at - 1 : at] else block.begin + 1, text) for at, text in parts]
        numbers = self._numbers(block, level) if candidate.lines is None else candidate.lines
        shown = [Line(number, 0, lines[number - 1]) for number in sorted(numbers)]
        while shown and not shown[-1].text.strip():
            shown.pop()
        return shown

    def outline(self, block: Block) -> frozenset[int]:
        """The declarations and headings of a block and of all inside it."""
        return frozenset(number for each in self._snapshot.within(block) for number in _span(each.header))

    def imports_for(self, block: Block, shown: list[Line]) -> Candidate | None:
        """The lines of its file that import the names which an excerpt of a definition uses."""
        if block.kind not in DEFINITIONS or not (imports := self._imports(block.path)):
            return None
        names = set(re.findall(r"(?<![\w.$])[\w$]+", "\n".join(line.text for line in shown)))
        lines = frozenset(number for name in imports.keys() & names for number in imports[name])
        file = self._snapshot.known(block.path)
        return Candidate(file, Role.EVIDENCE, (Level.SIGNATURE,), IMPORTS, lines=lines) if lines else None

    def _chunk_text(self, chunk: Block) -> str:
        """A chunk may begin inside a private key, which only its whole file shows to be one."""
        text, lines = self._snapshot.text(chunk), self._lines(chunk.path)[chunk.start - 1 : chunk.end]
        is_in_key = chunk.start < chunk.end and any(MASKED_KEY in line for line in lines)
        return "\n".join(lines) if is_in_key else without_tokens(text)

    def _numbers(self, block: Block, level: Level) -> set[int]:
        if level is Level.SIGNATURE:
            return set(_span(block.header or block.doc))
        numbers = set(_span((block.start, block.end)))
        if level is Level.CODE and block.kind is Kind.SECTION:
            numbers.difference_update(*(_span((each.start, each.end)) for each in self._snapshot.children(block)))
        elif level is Level.CODE:
            inside = self._snapshot.within(block) if block.kind in (Kind.CLASS, Kind.FILE) else [block]
            # Folding a one-line comment would save nothing, since the fold takes a line too.
            numbers.difference_update(*(_span(each.doc) for each in inside if each.doc and each.doc[0] < each.doc[1]))
        return numbers


def _span(lines: Lines | None) -> range:
    return range(lines[0], lines[1] + 1) if lines else range(0)
