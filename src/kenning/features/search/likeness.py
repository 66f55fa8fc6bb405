"""How alike a query and a name or a path are."""

import math
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from kenning.features.search.lexical import Scorer
from kenning.features.search.query import Query

_SHORTEST_STEM = 4
_TITLE_WEIGHT = 3


class Likeness:
    """Measures labels, such as names and paths, against one query."""

    def __init__(self, query: Query, scorer: Scorer) -> None:
        self._query, self._scorer = query, scorer
        self.weights: Mapping[str, float] = query.pasted | query.prose | query.title
        self.terms = cache(lambda text: tuple(dict.fromkeys(query.vocabulary.terms(text))))
        self._counterpart = cache(self._find_counterpart)
        self._matched = cache(lambda label: list(self._matches(label)))

    def share(self, label: str) -> float:
        """The share of a label's terms that the query has."""
        return len(self._matched(label)) / (len(self.terms(label)) or 1)

    def title_share(self, label: str) -> float:
        """The share of a label's words that the query's title has."""
        terms = self.terms(label)
        said = [term for term in terms if self._counterpart(term) in self._query.title]
        if terms and terms[-1] in self._query.title:
            return 1
        return len(said) / max(1, len(terms) - 1)

    def rarity(self, label: str) -> float:
        """How rare the terms are that they share."""
        return sum(rarity * math.sqrt(self.weights[term]) for term, rarity in self._matched(label))

    def closeness(self, label: str) -> float:
        """The same, with the title counting most, and less for a longer label."""
        title, weights = self._query.title, self.weights
        total = sum(
            rarity * (_TITLE_WEIGHT if term in title else weights[term]) for term, rarity in self._matched(label)
        )
        return total / math.sqrt(len(self.terms(label)) or 1)

    def _matches(self, label: str) -> Iterator[tuple[str, float]]:
        """The query's counterparts of a label's terms, with their rarity."""
        rarity, usual = self._scorer.rarity, self._scorer.rarity_at(1) / 2
        return ((found, rarity.get(found, usual)) for found in map(self._counterpart, self.terms(label)) if found)

    def _find_counterpart(self, term: str) -> str | None:
        """Names abbreviate and run together: `enum` is in "enumeration", and `migrat` in "makemigrations"."""
        if term in self.weights:
            return term
        if term in self._affixes:
            return self._affixes[term]
        starts = (term[:length] for length in range(len(term) - 1, max(len(term) - 4, _SHORTEST_STEM - 1), -1))
        return next((start for start in starts if self._affixes.get(start) == start), None)

    @cached_property
    def _affixes(self) -> dict[str, str]:
        """For each start and end of the query's terms, the first term that has it."""
        query, known = self._query, self._scorer.rarity
        terms = [*query.topic, *query.prose, *query.pasted, *(term for term in query.title if term in known)]
        affixes = {}
        for term in reversed(terms):
            if term in self.weights:
                for length in range(_SHORTEST_STEM, len(term)):
                    affixes[term[:length]] = affixes[term[-length:]] = term
        return affixes | {term: term for term in terms}
