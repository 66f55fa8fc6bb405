"""BM25 scores, straight from the postings."""

import math
from collections import defaultdict
from collections.abc import Mapping

from kenning.store.postings import IMPACT_BITS, Postings
from kenning.sync.impacts import FULL_IMPACT


def bm25(postings: Postings, terms: Mapping[str, float], population: int, prefix: str = "") -> dict[int, float]:
    """The score of each slot that holds any of the terms."""
    scores: defaultdict[int, float] = defaultdict(float)
    for term, weight in terms.items():
        found = postings.of(prefix + term)
        worth = weight * math.log(1 + (population - len(found) + 0.5) / (len(found) + 0.5)) / FULL_IMPACT
        for posting in found:
            scores[posting >> IMPACT_BITS] += worth * (posting & FULL_IMPACT)
    return scores
