"""Which lines of a block each level shows."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from kenning.features.context.packet import Candidate, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind, Lines
from kenning.model.results import NumberedLine
from kenning.text.lines import split_lines
from kenning.text.secrets import MASKED_KEY, without_tokens

CONTAINERS = frozenset({Kind.CLASS, Kind.FILE})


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
        self.lines_of = cache(lambda path: split_lines(without_tokens(snapshot.file_text(path))))
        self._imports = cache(snapshot.imports)

    def of(self, candidate: Candidate, level: Level) -> list[Line]:
        """The lines that a candidate shows at a level, verbatim and in order."""
        if level is Level.REFERENCE:
            return []
        if candidate.text is not None:
            return [Line(number, 0, text) for number, text in enumerate(candidate.text.splitlines(), 1)]
        block, lines = candidate.block, self.lines_of(candidate.block.path)
        if not lines:
            return []
        if block.kind is Kind.CHUNK:
            return [each for each in self._of_chunk(block) if candidate.lines is None or each.number in candidate.lines]
        numbers = self.numbers(block, level) if candidate.lines is None else candidate.lines
        shown = [Line(number, 0, lines[number - 1]) for number in sorted(numbers)]
        while shown and not shown[-1].text.strip():
            shown.pop()
        return shown

    def numbers(self, block: Block, level: Level) -> set[int]:
        """The lines of a block that a level shows, unless a candidate names others."""
        if level is Level.SIGNATURE:
            return set(span(block.header or block.doc))
        numbers = set(span((block.start, block.end)))
        if level is Level.CODE and block.kind is Kind.SECTION:
            numbers.difference_update(*(span((each.start, each.end)) for each in self._snapshot.children(block)))
        elif level is Level.CODE:
            inside = self._snapshot.within(block) if block.kind in CONTAINERS else [block]
            # Folding a one-line comment would save nothing, since the fold takes a line too.
            numbers.difference_update(*(span(each.doc) for each in inside if each.doc and each.doc[0] < each.doc[1]))
        return numbers

    def extent(self, candidate: Candidate, level: Level) -> list[int]:
        """The lines whose absence a fold must mark. Nobody takes a function's signature or some imports for all."""
        block = candidate.block
        if level is Level.REFERENCE or candidate.is_imports or candidate.text is not None:
            return []
        if level is Level.SIGNATURE and block.kind not in (*CONTAINERS, Kind.TYPE):
            return []
        numbers = span((block.start, block.end))
        if block.kind is Kind.NOTE and candidate.lines:  # Its front matter and its relations are not its text.
            numbers = span((min(candidate.lines), block.end if level is Level.EXCERPT else max(candidate.lines)))
        return self.filled(block.path, numbers)

    def filled(self, path: str, numbers: Iterable[int]) -> list[int]:
        """Those of some lines that are not blank."""
        lines = self.lines_of(path)
        return [number for number in numbers if number <= len(lines) and lines[number - 1].strip()]

    def size(self, path: str, numbers: Iterable[int]) -> int:
        """The characters in some lines, less their indentation, which costs next to nothing."""
        lines = self.lines_of(path)
        return sum(len(lines[number - 1].strip()) + 1 for number in numbers if number <= len(lines))

    def outline(self, block: Block) -> frozenset[int]:
        """The declarations and headings of a block and of all inside it, but for the fields of structs."""
        declared = (each for each in self._snapshot.within(block) if each == block or not each.is_field)
        return frozenset(number for each in declared for number in span(each.header))

    def lead(self, block: Block, why: str, number: int | None = None) -> Candidate:
        """A block as one of its lines, such as the one that draws an edge, or else the first of its declaration."""
        if number is None or not block.start <= number <= block.end:
            number = block.header[0] if block.header else block.start
        has_text = bool(self.filled(block.path, [number]))
        line = NumberedLine(number, self.lines_of(block.path)[number - 1]) if has_text else None
        return Candidate(block, Role.LEAD, (Level.REFERENCE,), why, best_line=line)

    def imports_for(self, block: Block, shown: Sequence[Line]) -> Candidate | None:
        """The lines of its file that import the names which an excerpt of a definition uses."""
        imports = self._imports(block.path) if block.kind in DEFINITIONS else {}
        code = (line.text for line in shown if line.number not in span(block.doc))
        names = set(re.findall(r"(?<![\w.$])[\w$]+", "\n".join(code)))
        lines = frozenset(number for name in imports.keys() & names for number in self._visible(block, imports[name]))
        if not lines:
            return None
        file = self._snapshot.known(block.path)
        return Candidate(file, Role.EVIDENCE, (Level.SIGNATURE,), "imports", lines=lines, is_imports=True)

    def _visible(self, block: Block, numbers: Sequence[int]) -> list[int]:
        """Of the lines that import one name, those that serve a block. A module inside a file has its own."""
        starts = [each.start for each in self._snapshot.blocks_in(block.path) if each.kind in CALLABLES]
        own, shared = [], []
        for number in numbers:
            statement = self._outermost_statement(block.path, number)
            if block.start in statement:
                own.append(number)
            elif not any(start in statement for start in starts):
                shared.append(number)
        return own or shared

    def _outermost_statement(self, path: str, number: int) -> range:
        """From the last line without indentation, at or above a line, up to the next one."""
        lines = self.lines_of(path)
        first = next((at for at in range(number, 0, -1) if lines[at - 1][:1].strip()), 1)
        stop = next((at for at in range(number + 1, len(lines) + 1) if lines[at - 1][:1].strip()), len(lines) + 1)
        return range(first, stop)

    def _of_chunk(self, chunk: Block) -> list[Line]:
        """A chunk may begin inside a private key, which only its whole file shows to be one."""
        lines = self.lines_of(chunk.path)
        whole = lines[chunk.start - 1 : chunk.end]
        is_in_key = chunk.start < chunk.end and any(MASKED_KEY in line for line in whole)
        text = "\n".join(whole) if is_in_key else without_tokens(self._snapshot.text(chunk))
        parts = enumerate(split_lines(text), chunk.start)
        return [Line(at, 0 if [part] == lines[at - 1 : at] else chunk.begin + 1, part) for at, part in parts]


def span(lines: Lines | None) -> range:
    """The numbers from a first line to a last."""
    return range(lines[0], lines[1] + 1) if lines else range(0)
