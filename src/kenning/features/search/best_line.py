"""The line of a block that says most about a query."""

import math
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from kenning.features.search.query import Query
from kenning.features.search.quoting import SafeLines, quoted
from kenning.features.search.spelling import WORD
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.results import NumberedLine

_BODY_WEIGHT = 0.3
"""What a term from a report's body is worth, beside one from its title."""
_TYPICAL_TERMS = 12
"""A line of more terms matches more by chance."""


class BestLines:
    """Finds best lines for one query. A term counts by how rare it is in the workspace, and in the block."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self._snapshot, self._terms = snapshot, query.vocabulary.terms
        body = {term: _BODY_WEIGHT * weight for term, weight in (query.pasted | query.prose).items()}
        self._weights = body | query.title
        self._population = sum(snapshot.totals().values())
        self._worth = lru_cache(maxsize=None)(self._worth_of)
        self._lines = lru_cache(maxsize=64)(lambda path: SafeLines(snapshot, path))

    def of(self, block: Block) -> NumberedLine | None:
        """A block's best line, or `None` if none has a term of the query. Its own lines go before its members'."""
        scores = self.scores(block, self._own_lines(block)) or self.scores(block)
        if not scores:
            return None
        number = max(scores, key=scores.__getitem__)
        text = self._lines(block.path)[number]
        return quoted(number, text, self._column(text))

    def scores(self, block: Block, numbers: Collection[int] | None = None) -> dict[int, float]:
        """The score of each line of a block that has a term of the query, by its number in the file."""
        lines = self._lines(block.path)
        if numbers is None:
            numbers = range(block.start, block.end + 1)
        terms = {number: set(self._terms(lines[number])) for number in numbers if number <= lines.count}
        shared = {number: each & self._weights.keys() for number, each in terms.items()}
        spread = Counter(term for each in shared.values() for term in each)
        scores = {}
        for number, found in shared.items():
            if found:
                worth = math.fsum(self._worth(term) / (1 + math.log(spread[term]) / 4) for term in found)
                scores[number] = worth / max(1.0, len(terms[number]) / _TYPICAL_TERMS) ** 0.25
        return scores

    def _own_lines(self, block: Block) -> list[int]:
        members = {line for child in self._snapshot.children(block) for line in range(child.start, child.end + 1)}
        return [line for line in range(block.start, block.end + 1) if line not in members]

    def _worth_of(self, term: str) -> float:
        occurrences = len(self._snapshot.postings.in_blocks(term))
        return self._weights.get(term, 0) * math.log(1 + self._population / (occurrences + 1))

    def _column(self, line: str) -> int:
        """Where a line's most telling word starts."""
        worths = {
            word.start(): sum(self._worth(term) for term in self._terms(word[0]) if term in self._weights)
            for word in WORD.finditer(line)
        }
        return max(worths, key=worths.__getitem__, default=0)
