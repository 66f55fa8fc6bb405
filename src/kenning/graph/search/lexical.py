"""BM25 scores, straight from the postings."""

import math
from collections import defaultdict
from collections.abc import Mapping

from kenning.store.postings import IMPACT_BITS, Postings
from kenning.sync.impacts import FULL_IMPACT

Column = Mapping[int, float]
"""A value for some slots. It is 0 for the others."""


class Scorer:
    """Scores blocks or, with the prefix of their terms, whole files."""

    def __init__(self, postings: Postings, population: int, prefix: str = "") -> None:
        self._postings, self._population, self._prefix = postings, population, prefix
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
            if found := self._postings.of(self._prefix + term):
                self.rarity[term] = self.rarity_at(len(found))
                worth = weight * self.rarity[term] / FULL_IMPACT
                for posting in found:
                    scores[posting >> IMPACT_BITS] += worth * (posting & FULL_IMPACT)
        return scores
