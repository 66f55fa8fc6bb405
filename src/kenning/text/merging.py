"""Three-way merging of sequences, and of texts line by line."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from kenning.text.differences import differences
from kenning.text.lines import lines_with_ends


class MergeRegion(NamedTuple):
    """Stretches of three sequences that correspond."""

    base: slice
    mine: slice
    theirs: slice


class Merged(NamedTuple):
    """A merged text. Unless it is `clean`, it has git's conflict markers."""

    text: str
    clean: bool


class _Hunk(NamedTuple):
    begin: int
    stop: int
    side: int
    growth: int


def regions(
    base: Sequence[Hashable], mine: Sequence[Hashable], theirs: Sequence[Hashable], join_touching: bool = False
) -> Iterator[MergeRegion]:
    """Cut all three from start to end. Both sides differ from the base in a region only where their changes overlap."""
    done, shifts = 0, [0, 0]
    for group in _grouped(sorted([*_hunks(base, mine, 0), *_hunks(base, theirs, 1)]), join_touching):
        begin, stop = group[0].begin, max(hunk.stop for hunk in group)
        yield MergeRegion(slice(done, begin), *(slice(done + shift, begin + shift) for shift in shifts))
        after = [shift + sum(hunk.growth for hunk in group if hunk.side == side) for side, shift in enumerate(shifts)]
        yield MergeRegion(slice(begin, stop), *(slice(begin + a, stop + b) for a, b in zip(shifts, after, strict=True)))
        done, shifts = stop, after
    yield MergeRegion(slice(done, None), *(slice(done + shift, None) for shift in shifts))


def merge_lines(base: str, mine: str, theirs: str) -> Merged:
    """Merge as git does: changes to the same or to neighbouring lines conflict."""
    sides = [lines_with_ends(text) for text in (base, mine, theirs)]
    end = "\r\n" if "\r\n" in theirs else "\n"
    parts, clean = [], True
    for region in regions(sides[0], sides[1], sides[2], join_touching=True):
        old, ours, other = ("".join(lines[span]) for lines, span in zip(sides, region, strict=True))
        if ours in (old, other) or other == old:
            parts.append(other if ours == old else ours)
            continue
        clean = False
        for marker, text in (("<<<<<<< draft", ours), ("||||||| base", old), ("=======", other)):
            parts += marker, end, text, end if text and not text.endswith(("\n", "\r")) else ""
        parts += ">>>>>>> now", end
    return Merged("".join(parts), clean)


def _hunks(old: Sequence[Hashable], new: Sequence[Hashable], side: int) -> Iterator[_Hunk]:
    for begin, stop, new_begin, new_stop in differences(old, new):
        yield _Hunk(begin, stop, side, (new_stop - new_begin) - (stop - begin))


def _grouped(hunks: list[_Hunk], join_touching: bool) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    stop = -1
    for hunk in hunks:
        touches = hunk.begin == stop and (join_touching or groups[-1][0].begin == hunk.stop)
        if hunk.begin < stop or touches:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        stop = max(stop, hunk.stop)
    return groups
