"""Shortens a block to the lines that matter, with enough around them to be understood."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from kenning.features.context.excerpts import Excerpts, span
from kenning.features.context.packet import Candidate, Level
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.parse.specs import spec_of

_MARGIN = 2
"""So many lines are shown on each side of one that matters."""
_FOLD_SIZE, _BRIDGED = 25, 80
"""A fold costs as much as so many characters. Within code, it must save more to be worth the break."""
_WIDEST = 15
"""With room to spare, the stretch around the best line grows to so many lines."""
_SUMMARY_LINES = 3
_LEAST_SHARE = 0.4
"""A line matters if it has this share of the best line's score."""
_DOC_SHARE = 0.5
"""What a line of a doc comment is worth, beside a line of code with the same words."""
_SLACK = 1.4
"""A block that passes its room by no more than this factor is shown whole, since folds would save little."""
_OPENING_SHARE = 0.25
"""The share of its room that a class gives to its first lines, where its fields and its constructor usually are."""


class Focus:
    """Shortens the blocks of one snapshot. Room is counted in characters."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts) -> None:
        self._snapshot, self._excerpts = snapshot, excerpts

    def is_short(self, block: Block, room: int) -> bool:
        """Whether all of a block's code is worth showing, given some room."""
        if block.size <= room:
            return True
        return self._excerpts.size(block.path, self._excerpts.numbers(block, Level.CODE)) <= room * _SLACK

    def summarized(self, candidate: Candidate) -> Candidate:
        """A definition as all its code, and the first sentence of its doc comment."""
        block = candidate.block
        if block.kind not in DEFINITIONS or not block.doc:
            return candidate
        excerpt = self._as_excerpt(candidate, self._excerpts.numbers(block, Level.CODE) | self._head(block), _FOLD_SIZE)
        return replace(excerpt, levels=(Level.CODE,))

    def without_comments(self, candidate: Candidate) -> Candidate:
        """A definition as all its code, less each run of comment lines that costs more than its fold."""
        block = candidate.block
        lines, marks = self._excerpts.lines_of(block.path), spec_of(block.path).comments
        if block.kind not in DEFINITIONS or not lines:
            return candidate
        numbers = self._excerpts.numbers(block, Level.CODE)
        comments = {at for at in numbers if _is_comment(lines[at - 1], marks)}
        if not comments:
            return candidate
        return replace(self._as_excerpt(candidate, numbers - comments, 2 * _FOLD_SIZE), levels=(Level.CODE,))

    def shortened(self, candidate: Candidate, scores: Mapping[int, float], room: int) -> Candidate:
        """A candidate as its head and the lines around those that score best, or if none does, its first lines."""
        block, head = candidate.block, self._head(candidate.block)
        shown = self._grown(block, head, self._windows(block, scores), room)
        code = sorted(self._excerpts.numbers(block, Level.CODE) - head)
        best = max((number for number in code if number in scores), key=scores.__getitem__, default=None)
        if best is None:
            spare = room - self._excerpts.size(block.path, shown - head)
            return self._as_excerpt(candidate, self._grown(block, shown, self._opening(block), spare))
        nearest = ([number] for number in sorted(code, key=lambda at: abs(at - best))[:_WIDEST])
        spare = room // 2 - self._excerpts.size(block.path, shown - head)
        return self._as_excerpt(candidate, self._grown(block, shown, nearest, spare))

    def introduced(self, candidate: Candidate, scores: Mapping[int, float], room: int) -> Candidate:
        """A class or file as its head, its first lines, the lines that score best, and a line for each member."""
        block, part = candidate.block, int(room * _OPENING_SHARE)
        shown = self._grown(block, self._head(block), self._opening(block), part)
        shown = self._grown(block, shown, self._windows(block, scores), part)
        members = ([self._declaring(each)] for each in self._snapshot.children(block) if each.header)
        spare = room - self._excerpts.size(block.path, shown)
        return self._as_excerpt(candidate, self._grown(block, shown, members, spare), _FOLD_SIZE)

    def around(self, candidate: Candidate, numbers: Iterable[int]) -> Candidate:
        """A candidate as all of some lines of its own, and those around them."""
        block = candidate.block
        shown = set(span(block.header)).union(*(self._window(block, number) for number in numbers))
        members = (each for each in self._snapshot.children(block) if each.kind is not Kind.CHUNK)
        inner = {number for each in members for number in span((each.start, each.end))}
        return self._as_excerpt(candidate, shown - inner, 0 if inner else _BRIDGED)

    def _grown(self, block: Block, shown: set[int], additions: Iterable[Iterable[int]], room: int) -> set[int]:
        """Some lines, with each addition in turn until those have taken some room."""
        shown, left = set(shown), room
        for addition in additions:
            new = set(addition) - shown
            left -= self._excerpts.size(block.path, new)
            if left < 0:
                break
            shown |= new
        return shown

    def _head(self, block: Block) -> set[int]:
        """The declaration, and the doc comment up to the line on which its first sentence ends."""
        lines, head = self._excerpts.lines_of(block.path), set(span(block.header))
        for number in span(block.doc)[:_SUMMARY_LINES]:
            head.add(number)
            if re.search(r"\.(?!\S)|^\s*$", lines[number - 1]):
                break
        return head

    def _declaring(self, block: Block) -> int:
        """The line of a declaration that has the name, and not a decorator above it."""
        lines, header = self._excerpts.lines_of(block.path), span(block.header)
        naming = (at for at in header if block.name in lines[at - 1] and not lines[at - 1].lstrip().startswith("@"))
        return next(naming, header[0])

    def _opening(self, block: Block) -> Iterator[list[int]]:
        return ([number] for number in sorted(self._excerpts.numbers(block, Level.CODE)))

    def _windows(self, block: Block, scores: Mapping[int, float]) -> Iterator[set[int]]:
        """Each line that matters, alone and then with its surroundings, best first."""
        code, head = self._excerpts.numbers(block, Level.CODE), self._head(block)
        worth = {at: score if at in code else score * _DOC_SHARE for at, score in scores.items() if at not in head}
        least = _LEAST_SHARE * max(worth.values(), default=0)
        for number in sorted(worth, key=lambda at: (-worth[at], at)):
            if worth[number] >= least:
                yield {number, *self._openers(block, number)}
                yield self._window(block, number)

    def _window(self, block: Block, number: int) -> set[int]:
        near = span((max(block.start, number - _MARGIN), min(block.end, number + _MARGIN)))
        return {*near, *self._openers(block, number)}

    def _openers(self, block: Block, number: int) -> Iterator[int]:
        """The lines that open what a line lies in: each member, loop and condition, as indentation tells them."""
        lines = self._excerpts.lines_of(block.path)
        for member in self._snapshot.within(block):
            if member.header and member.start <= number <= member.end:
                yield self._declaring(member)
        depth = _indentation(lines[number - 1]) if number <= len(lines) else 0
        for above in range(min(number, len(lines)) - 1, block.start, -1):
            line = lines[above - 1]
            if _indentation(line) < depth and any(map(str.isalnum, line)):
                depth = _indentation(line)
                yield above

    def _as_excerpt(self, candidate: Candidate, shown: set[int], bridged: int = _BRIDGED) -> Candidate:
        block = candidate.block
        filled = self._excerpts.filled(block.path, sorted(shown))
        lines = set(filled)
        for before, after in zip([block.start - 1, *filled], [*filled, block.end + 1], strict=True):
            gap = range(before + 1, after)
            if self._excerpts.size(block.path, gap) <= bridged or shown.issuperset(gap):
                lines.update(gap)
        return replace(candidate, levels=(Level.EXCERPT,), lines=frozenset(lines))


def _is_comment(line: str, marks: Sequence[str]) -> bool:
    """A space after the mark tells prose from an attribute or a directive, such as `#[derive]` or `//go:embed`."""
    first = next(iter(line.split()), "")
    # What opens a comment that has an end may have code after it, or go on over the next lines.
    return first in marks and "*" not in first


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
