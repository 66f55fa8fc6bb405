"""BM25 scores, straight from the postings."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from kenning.store.postings import FULL_IMPACT, IMPACT_BITS

Column = Mapping[int, float]
"""A value for some slots. It is 0 for the others."""


class Scorer:
    """Scores blocks or whole files, given the postings of each term and how many there are to score."""

    def __init__(self, postings: Callable[[str], Sequence[int]], population: int) -> None:
        self._postings, self._population = postings, population
        self.rarity: dict[str, float] = {}
        """The inverse document frequency of each term that has been scored and occurs."""

    def rarity_at(self, occurrences: int) -> float:
        """The inverse document frequency of a term that occurs so often."""
        return math.log(1 + (self._population - occurrences + 0.5) / (occurrences + 0.5))

    def added(self, start: Column, terms: Mapping[str, float]) -> Column:
        """`start`, plus the score of each slot for some weighted terms."""
        if not terms:
            return start
        scores = defaultdict(float, start)
        for term, weight in terms.items():
            if found := self._postings(term):
                self.rarity[term] = self.rarity_at(len(found))
                worth = weight * self.rarity[term] / FULL_IMPACT
                for posting in found:
                    scores[posting >> IMPACT_BITS] += worth * (posting & FULL_IMPACT)
        return scores
