"""A diff as numbered lines, for all that print or draw one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kenning.text.differences import Stretch, differences

WENT, CAME, SAME = "-", "+", " "


class DiffLine(NamedTuple):
    """A line, with its number in each text. In a text that lacks it, that is the number of the line that follows."""

    mark: str
    old: int
    new: int
    text: str

    @property
    def number(self) -> int:
        """Its number in the new text, or in the old one if it went."""
        return self.old if self.mark == WENT else self.new

    def __str__(self) -> str:
        return self.mark + self.text


Hunk = tuple[DiffLine, ...]


def hunks(old: Sequence[str], new: Sequence[str], context: int, starts: tuple[int, int] = (1, 1)) -> Iterator[Hunk]:
    """The changes, each with so many lines around it. `starts` are the numbers of the two first lines."""

    def line(mark: str, at: int, new_at: int) -> DiffLine:
        return DiffLine(mark, starts[0] + at, starts[1] + new_at, new[new_at] if mark == CAME else old[at])

    for group in _grouped(differences(old, new), context):
        lines, done = list[DiffLine](), max(0, group[0].begin - context)
        for begin, stop, new_begin, new_stop in group:
            lines += (line(SAME, at, at + new_begin - begin) for at in range(done, begin))
            lines += (line(WENT, at, new_begin) for at in range(begin, stop))
            lines += (line(CAME, stop, at) for at in range(new_begin, new_stop))
            done = stop
        lines += (line(SAME, at, at + new_stop - stop) for at in range(stop, min(stop + context, len(old))))
        yield tuple(lines)


def _grouped(stretches: Iterable[Stretch], context: int) -> list[list[Stretch]]:
    """Changes whose context would meet share a hunk."""
    groups: list[list[Stretch]] = []
    for stretch in stretches:
        if not groups or stretch.begin - groups[-1][-1].stop > 2 * context:
            groups.append([])
        groups[-1].append(stretch)
    return groups
