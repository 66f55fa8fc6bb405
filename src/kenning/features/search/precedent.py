"""What history says of a request: earlier commits with a like subject vote for their files and lines."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from kenning.features.history import Precedent, Precedents
from kenning.features.search.query import Query
from kenning.graph.snapshot import Snapshot

_VOTERS = 60
_TYPICAL_TERMS, _USUAL_SIZE = 8, 6
_DOUBT = 1.0
"""As if one more commit had been without a file, so that once out of once proves little."""
_LATEST, _LATELY = 80, 20
"""So many commits count as late, and halve their worth."""
_LEAST_LIKENESS = 0.3
_LINE_VOTERS, _LINE_FILES, _SHORTEST_LINE = 5, 8, 14

ByPath = dict[str, float]


class History:
    """The recent commits, weighed for one query."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self.commits = commits = Precedents(snapshot)
        self._saying = {term: found for term in query.title if (found := commits.saying(term))}
        self._rarity = {term: math.log((len(commits) + 1) / len(found)) for term, found in self._saying.items()}
        unknown = sum(term not in self._saying for term in query.topic)
        self._whole = sum(self._rarity.values()) + unknown * math.log(len(commits) + 1) / 2 or 1
        shared = defaultdict[int, float](float)
        for term, found in self._saying.items():
            for at in found:
                shared[at] += self._rarity[term] / self._whole
        voters = (commits[at] for at in sorted(shared, key=lambda at: (-shared[at], at))[:_VOTERS])
        likenesses = zip(voters, sorted(shared.values(), reverse=True), strict=False)
        self.like = sorted(
            ((commit, share / max(1, commit.terms / _TYPICAL_TERMS) ** 0.25) for commit, share in likenesses),
            key=lambda each: -each[1] * (1 + each[0].recency),
        )
        """The commits whose subjects have most of the title, each with that share. Recent ones come sooner."""

    def likest(self, paths: Collection[str]) -> Precedent | None:
        """The commit that is most like the query, by its subject and by having changed some files."""
        worths = {
            at: likeness * (1 + commit.recency) * len(set(paths).intersection(commit.paths)) / math.sqrt(commit.size)
            for at, (commit, likeness) in enumerate(self.like)
            if likeness >= _LEAST_LIKENESS
        }
        best = max(worths, key=worths.__getitem__, default=None)
        return self.like[best][0] if best is not None and worths[best] else None

    def votes(self) -> ByPath:
        """For each file of the like commits, how like and how small those are."""
        sums = defaultdict[str, float](float)
        for commit, likeness in self.like:
            vote = likeness**2 * (0.2 + commit.recency) / math.sqrt(commit.size)
            for path in commit.paths:
                sums[path] += vote
        scale = max(sums.values(), default=0) + 0.05
        return {path: math.sqrt(vote / scale) for path, vote in sums.items()}

    def associations(self) -> ByPath:
        """For each file, how often a commit changed it when its subject had a word of the title."""
        sums = defaultdict[str, float](float)
        for term, found in self._saying.items():
            commits = [self.commits[at] for at in found[:_VOTERS]]
            for path, share in _shares(commits).items():
                sums[path] += share * self._rarity[term] / self._whole
        return {path: math.sqrt(share) for path, share in sums.items()}

    def companions(self, seeds: Mapping[str, float]) -> ByPath:
        """For each file, how often it changed along with some others, which count by their odds."""
        changing, sums = list(self.commits.changing(seeds)), defaultdict[str, float](float)
        for seed, odds in seeds.items():
            for path, share in _shares([each for each in changing if seed in each.paths][:_VOTERS]).items():
                if path != seed:
                    sums[path] += odds * share
        return {path: math.sqrt(share) for path, share in sums.items()}

    def lately(self) -> ByPath:
        """For the files of the last few commits, how much work they have just had, up to 1."""
        sums = defaultdict[str, float](float)
        for at in range(min(len(self.commits), _LATEST)):
            commit = self.commits[at]
            for path in commit.paths:
                sums[path] += 0.5 ** (commit.age / _LATELY) * min(1, _USUAL_SIZE / commit.size)
        return {path: work / (work + 1) for path, work in sums.items()}

    def lines(self, paths: Collection[str]) -> dict[str, ByPath]:
        """For some files, the lines that the likest commits added, each with the likeness of its commit."""
        places = [
            (commit, path, likeness)
            for commit, likeness in self.like[:_LINE_VOTERS]
            for path in commit.paths
            if path in paths
        ][:_LINE_FILES]
        found = defaultdict[str, ByPath](dict)
        added = self.commits.added_lines([place[:2] for place in places])
        for (_, path, likeness), lines in zip(places, added, strict=True):
            found[path] = {line: likeness for line in lines if len(line) >= _SHORTEST_LINE} | found[path]
        return found


def _shares(commits: list[Precedent]) -> ByPath:
    """The share of some commits that changed each file, with recent and small ones counting for more."""
    weights = [(0.1 + commit.recency) * min(1, _USUAL_SIZE / commit.size) for commit in commits]
    whole, shares = sum(weights) + _DOUBT, defaultdict[str, float](float)
    for commit, weight in zip(commits, weights, strict=True):
        for path in commit.paths:
            shares[path] += weight / whole
    return shares
