"""BM25 scores, straight from the postings.

A term's list grows with the repository, so only its strongest postings are read to find the likely slots. The weak
ones are then looked up for just those.
"""

import math
import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from itertools import compress, repeat
from operator import rshift
from typing import NamedTuple

from kenning.store.index.postings import FULL_IMPACT, IMPACT_BITS

Column = Mapping[int, float]
"""A value for some slots. It is 0 for the others."""


def weighed(columns: Mapping[str, Column], weights: Mapping[str, float], slots: Iterable[int]) -> dict[int, float]:
    """The weighted sum of some columns, for each of some slots."""
    scores = dict.fromkeys(slots, 0.0)
    for name, column in columns.items():
        weight = weights[name]
        for slot in column.keys() & scores.keys():
            scores[slot] += weight * column[slot]
    return scores


class _Unread(NamedTuple):
    """A list whose postings with an impact below `least` have not been counted."""

    postings: "array[int]"
    least: int
    worth: float


class Scores(NamedTuple):
    """The scores for some weighted terms."""

    rough: Column
    """What the strong postings give."""
    unread: tuple[_Unread, ...] = ()

    def exact(self, slots: Iterable[int]) -> Column:
        """What all postings give some slots."""
        scores = {slot: self.rough.get(slot, 0) for slot in slots}
        for postings, least, worth in self.unread:
            for slot in scores:
                base = slot << IMPACT_BITS
                at = bisect_left(postings, base)
                if at < len(postings) and postings[at] - base < least:
                    scores[slot] += worth * (postings[at] - base)
        return scores

    def slots(self) -> set[int]:
        """All that match."""
        return set(self.rough).union(*(map(rshift, each.postings, repeat(IMPACT_BITS)) for each in self.unread))


NO_SCORES = Scores({})


class Scorer:
    """Scores blocks or whole files, given each term's postings, how many there are to score, and how many to read."""

    def __init__(self, postings: Callable[[str], "array[int]"], population: int, enough: int) -> None:
        self.postings, self._population, self._enough = cache(postings), population, enough
        self.rarity: dict[str, float] = {}
        """The inverse document frequency of each term that has been scored and occurs."""

    def rarity_at(self, occurrences: int) -> float:
        """The inverse document frequency of a term that occurs so often."""
        return math.log(1 + (self._population - occurrences + 0.5) / (occurrences + 0.5))

    def coverage(self, terms: Iterable[str], slots: Collection[int]) -> Column:
        """The share of some scored terms that each slot has, with rare ones counting most."""
        known = [term for term in terms if term in self.rarity]
        whole, shares = sum(self.rarity[term] for term in known), dict.fromkeys(slots, 0.0)
        for term in known:
            postings, share = self.postings(term), self.rarity[term] / whole
            for slot in slots:
                at = bisect_left(postings, slot << IMPACT_BITS)
                if at < len(postings) and postings[at] >> IMPACT_BITS == slot:
                    shares[slot] += share
        return shares

    def added(self, start: Scores, terms: Mapping[str, float]) -> Scores:
        """`start`, plus the score of each slot for some weighted terms."""
        if not terms:
            return start
        scores, unread = defaultdict(float, start.rough), list(start.unread)
        for term, weight in terms.items():
            if found := self.postings(term):
                self.rarity[term] = self.rarity_at(len(found))
                worth = weight * self.rarity[term] / FULL_IMPACT
                strong: Iterable[int] = found
                if len(found) > self._enough:
                    least, strong = _strongest(found, self._enough)
                    unread.append(_Unread(found, least, worth))
                for posting in strong:
                    scores[posting >> IMPACT_BITS] += worth * (posting & FULL_IMPACT)
        return Scores(scores, tuple(unread))


def _strongest(postings: "array[int]", count: int) -> tuple[int, Iterable[int]]:
    """The highest impact that so many postings reach, and all that do. No step of this loops in Python."""
    impacts = postings.tobytes()[0 if sys.byteorder == "little" else postings.itemsize - 1 :: postings.itemsize]

    def too_few(least: int) -> bool:
        return len(impacts.translate(None, bytes(range(least)))) < count

    least = bisect_left(range(FULL_IMPACT + 1), True, key=too_few) - 1
    return least, compress(postings, impacts.translate(bytes(least).ljust(FULL_IMPACT + 1, b"\1")))
