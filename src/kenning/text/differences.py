"""Where two sequences differ, at a cost that grows about as their length does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MAX_PAIRS = 300 * 300
"""The most that `difflib` is given at once, since its cost grows with the square of the length, or worse."""


class Stretch(NamedTuple):
    """The items from `begin` up to `stop` of the old sequence, and those that stand for them in the new."""

    begin: int
    stop: int
    new_begin: int
    new_stop: int


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Stretch]:
    """The stretches that differ, in order. A long one is cut at the items that occur once on each side, if any do."""
    pending = [Stretch(0, len(old), 0, len(new))]
    while pending:
        begin, stop, new_begin, new_stop = whole = _trimmed(old, new, pending.pop())
        before, after = old[begin:stop], new[new_begin:new_stop]
        if len(before) * len(after) <= _MAX_PAIRS:
            for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
                if tag != "equal":
                    yield Stretch(begin + a, begin + b, new_begin + c, new_begin + d)
        elif anchors := _anchors(before, after):
            for at, new_at in anchors:
                pending.append(Stretch(begin + at + 1, stop, new_begin + new_at + 1, new_stop))
                stop, new_stop = begin + at, new_begin + new_at
            pending.append(Stretch(begin, stop, new_begin, new_stop))
        else:
            yield whole


def _trimmed(old: Sequence[Hashable], new: Sequence[Hashable], stretch: Stretch) -> Stretch:
    begin, stop, new_begin, new_stop = stretch
    while begin < stop and new_begin < new_stop and old[begin] == new[new_begin]:
        begin, new_begin = begin + 1, new_begin + 1
    while begin < stop and new_begin < new_stop and old[stop - 1] == new[new_stop - 1]:
        stop, new_stop = stop - 1, new_stop - 1
    return Stretch(begin, stop, new_begin, new_stop)


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The positions of the most items that occur once on each side and in the same order, last first."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if in_old[item] == in_new[item] == 1}
    ends: list[int] = []  # For each length of run, the lowest new position at which one ends.
    runs = []
    for at, item in enumerate(old):
        if item in places:
            length = bisect_left(ends, places[item])
            ends[length : length + 1] = [places[item]]
            runs.append((length, at, places[item]))
    found: list[tuple[int, int]] = []
    for length, at, new_at in reversed(runs):
        if length == len(ends) - len(found) - 1:
            found.append((at, new_at))
    return found
