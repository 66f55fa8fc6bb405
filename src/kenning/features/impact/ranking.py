"""Orders the tests that a change reaches. That may be most of a suite, of which only the first few will be run."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import log
from posixpath import splitext

from kenning.features.impact.reach import Reach
from kenning.features.impact.walk import Route
from kenning.graph.tested import TEST
from kenning.graph.verification import Result, verifications
from kenning.model.blocks import Block
from kenning.text.words import Vocabulary

# A test's distance from the change is counted in edges.
_GUESS = 2
"""More for an edge that may not be taken."""
_UNEDITED = 2
"""More if it leads to a block that only lies in what was edited."""
_NAME, _PATH = 6, 3
"""Less for a word of the edited block's name, or of its path, that only this test's id has. Common words count less."""


def ranked(reach: Reach, routes: Mapping[Block, Route | None]) -> list[Block]:
    """Those that failed when last observed, then those that have changed, and then the nearest."""
    observed = verifications(reach.structure.snapshot, TEST)
    failed = {each.name.removeprefix(TEST) for each in observed if each.result is Result.FAILED}
    distances = _distances(reach, {test: route for test, route in routes.items() if route})
    edited = {block.id for block in reach.edited}
    return sorted(
        routes,
        key=lambda test: (test.id not in failed, test.id not in edited, distances.get(test, _UNEDITED), test.id),
    )


def _distances(reach: Reach, routes: Mapping[Block, Route]) -> dict[Block, float]:
    """Each further test of one block counts as farther, so that no part of a change crowds out the rest."""
    changed = {block.id: block for block in (*reach.changed, *reach.removed)}
    edited = {block.id for block in (*reach.edited, *reach.removed)}
    likeness = _Likeness(reach, routes)
    found = []
    for test, route in routes.items():
        edges = route.edges()
        origin = changed.get(edges[0].dst) or changed.get(edges[0].src) or test
        guesses = [edge for edge in edges if not edge.certain or edge.rel == "overrides"]
        distance = len(edges) + _GUESS * len(guesses) - likeness.of(test, origin.path)
        found.append((distance if origin.id in edited else distance + _UNEDITED, test.id, test, origin))
    taken: Counter[Block] = Counter()
    distances = {}
    for distance, _, test, origin in sorted(found):
        taken[origin] += 1
        distances[test] = distance + log(taken[origin])
    return distances


class _Likeness:
    """People name a test, its class and its file after what it tests."""

    def __init__(self, reach: Reach, routes: Mapping[Block, Route]) -> None:
        vocabulary = Vocabulary()
        self._terms = cache(lambda text: frozenset(vocabulary.terms(text)))
        self._weights: dict[str, dict[str, int]] = {}
        for block in (*reach.edited, *reach.removed):
            of_path = dict.fromkeys(self._terms(splitext(block.path)[0]), _PATH)
            weights = self._weights.setdefault(block.path, of_path)
            weights.update(dict.fromkeys(self._terms(block.id.removeprefix(block.path)), _NAME))
        counts = Counter(term for test in routes for term in self._terms(test.id))
        self._rarity = {term: 1 - log(count) / log(len(routes) + 1) for term, count in counts.items()}

    def of(self, test: Block, path: str) -> float:
        """How much a test's id has of the names of what was edited in a file."""
        weights = self._weights.get(path, {})
        return sum(weights[term] * self._rarity[term] for term in sorted(self._terms(test.id)) if term in weights)
