"""The second pass of a ranking: the likely files, and the signals that all the blocks of a file share."""

import math
import re
from collections.abc import Collection, Mapping
from functools import cache

from kenning.features.search.areas import LEAST_PLACES, Area, Sideline, area_of, sideline_of
from kenning.features.search.bridges import across_seams, best_blocks, bridged, imported
from kenning.features.search.lexical import Column, weighed
from kenning.features.search.likeness import Likeness
from kenning.features.search.matches import Matches, WordScores, file_slot
from kenning.features.search.precedent import History
from kenning.features.search.request import Request, only_asks
from kenning.features.search.weights import WORDS_WORTH, area_signal, weights_for
from kenning.parse.specs import HEADER_SUFFIXES, MARKUP_SUFFIXES, PACKAGE_STEMS

_CANDIDATES = {Request.QUESTION: 40, Request.REPORT: 80, Request.CHANGE: 80}
"""So many files are chosen by their words."""
_BROUGHT = 20
"""And so many by each signal that needs no word of the query."""
_SEEDS = 6
"""So many of the best files speak for others."""
_TYPICAL_SIZE = 8000
_TEST_MARK = r"^test[-_]|[-_.](test|spec)s?$|(?<=[a-z0-9])(Test|Spec)s?$"


class Files:
    """The files that are likely to hold what a query is after, by their slots."""

    def __init__(self, matches: Matches, likeness: Likeness) -> None:
        self._matches, self._likeness, self._query = matches, likeness, matches.query
        query, self._weights = matches.query, weights_for(matches.query.request)
        self._asked = {each for each in Sideline if re.search(each, " ".join(query.words).lower())}
        self.area = cache(self._find_area)
        self.history = None if query.is_name or only_asks(query.text) else History(matches.snapshot, query)
        areas = {file: self.area(matches.path(file)) for file in matches.by_file}
        self.words = WordScores(matches, areas)
        whole = matches.relative(matches.file_title.rough, areas)
        self.rough = {file: self._prior(file) + self._weights["file"] * whole.get(file, 0) for file in areas}
        """What being in each file adds to a shortlisted block's score, with its area's prior."""
        evidence = self._evidence(areas)
        chosen = self._candidates(areas) | self._brought(evidence)
        self.columns = self._described(chosen) | evidence
        """Each signal's values."""
        if not query.is_name:
            seeds = self._seeds(chosen)
            evidence = self._reached_from(seeds)
            if query.request is not Request.QUESTION:
                chosen |= self._brought(evidence)
                self.columns |= self._described(chosen)
            self.columns |= evidence | {"namesake": self._namesakes(seeds, chosen)}
        self.chosen = chosen
        self.rough |= self._scores(chosen)

    def _find_area(self, path: str) -> Area:
        """A sideline that the text asks for is source like any other."""
        area = area_of(path)
        return Area.SOURCE if area is Area.ASIDE and self._asked and sideline_of(path) in self._asked else area

    def _prior(self, file: int) -> float:
        return self._weights.get(area_signal(self._query, self.area(self._matches.path(file))), 0)

    def _scores(self, files: Collection[int]) -> dict[int, float]:
        return {file: score + self._prior(file) for file, score in weighed(self.columns, self._weights, files).items()}

    def _with_best(self, scores: Column) -> Column:
        """The scores of some files, each with what its best block is likely to add."""
        return {file: score + WORDS_WORTH * self.words.best.get(file, 0) for file, score in scores.items()}

    def _candidates(self, areas: Mapping[int, Area]) -> set[int]:
        """The best by their words, the best of each area, and those that the text points at."""
        matches = self._matches
        in_order = matches.in_order(areas, self._with_best(self.rough))
        chosen = {*in_order[: _CANDIDATES[self._query.request]], *map(file_slot, matches.pointed_at)}
        for area, places in LEAST_PLACES.items():
            chosen.update([file for file in in_order if areas[file] is area][:places])
        return chosen

    def _brought(self, evidence: Mapping[str, Column]) -> set[int]:
        """The best files by each of some signals."""
        matches, brought = self._matches, set[int]()
        for column in evidence.values():
            matches.learn_paths(column)
            brought.update(matches.in_order(column, column)[:_BROUGHT])
        return (brought & matches.by_file.keys()) | matches.allowed(brought)

    def _evidence(self, areas: Mapping[int, Area]) -> dict[str, Column]:
        """The signals by which a file that has no word of the query may still be meant."""
        evidence = {} if self._query.is_name else {"bridge": bridged(self._matches, self.words, areas)}
        if history := self.history:
            evidence["precedent"] = self._by_slot(history.votes())
            evidence["commit words"] = self._by_slot(history.associations())
        return evidence

    def _described(self, files: Collection[int]) -> dict[str, Column]:
        """The signals that each file has by itself."""
        matches, likeness, history = self._matches, self._likeness, self.history
        paths = {file: matches.path(file) for file in files}
        stems = {file: _stem(path) for file, path in paths.items()}
        areas = {file: self.area(path) for file, path in paths.items()}
        sizes, users = matches.reader.sizes(files), matches.reader.importers(files)
        columns: dict[str, Column] = {
            "file": matches.relative(matches.file_title.exact(files), areas),
            "file coverage": matches.file_scorer.coverage(self._query.topic, files),
            "path": matches.relative({file: likeness.rarity(_module(path)) for file, path in paths.items()}, areas),
            "folder": {file: likeness.share(_folder(path)) for file, path in paths.items()},
            "file name": matches.relative({file: likeness.closeness(stems[file]) for file in files}, areas),
            "whole file name": {file: likeness.title_share(stem) ** 2 for file, stem in stems.items()},
            "named file": matches.pointers.files,
            "file size": {file: math.log(max(size, 100) / _TYPICAL_SIZE) / 4 for file, size in sizes.items()},
            "much used": {file: math.log1p(count) / 4 for file, count in users.items()},
            "header": {file: 1 for file, path in paths.items() if path.endswith(HEADER_SUFFIXES)},
            "markup": {file: paths[file].endswith(MARKUP_SUFFIXES) for file in files if areas[file] is Area.DATA},
        }
        if history:
            lately = history.lately()
            columns["lately changed"] = {file: lately.get(path, 0) for file, path in paths.items()}
        return columns

    def _seeds(self, files: Collection[int]) -> Column:
        """The best files so far, each with its share of their odds."""
        scores = self._with_best(self._scores(files))
        best = self._matches.in_order(scores, scores)[:_SEEDS]
        odds = {file: math.exp((scores[file] - scores[best[0]]) / 2) for file in best}
        return {file: each / sum(odds.values()) for file, each in odds.items()}

    def _reached_from(self, seeds: Column) -> dict[str, Column]:
        """The files that the best ones use or change along with, and for a change those across a seam from them."""
        matches, blocks = self._matches, best_blocks(self._matches, self.words, seeds)
        columns = {"imported": imported(matches, {**seeds, **blocks})}
        if self.history:
            companions = self.history.companions({matches.path(file): odds for file, odds in seeds.items()})
            columns["companion"] = self._by_slot(companions)
        if self._query.wants_change:
            columns["seam"] = across_seams(matches, blocks)
        return columns

    def _namesakes(self, seeds: Column, files: Collection[int]) -> Column:
        """The files that have the name of one of the best, as its test, its header or its template does."""
        stems = {file: re.sub(r"[-_]|\..*", "", _stem(self._matches.path(file)).lower()) for file in files}
        return {
            file: math.sqrt(sum(odds for seed, odds in seeds.items() if stems[seed] == stem and seed != file))
            for file, stem in stems.items()
        }

    def _by_slot(self, column: Mapping[str, float]) -> Column:
        return {slot: column[path] for path, slot in self._matches.reader.of_files(column).items()} if column else {}


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _module(path: str) -> str:
    return f"{_folder(path)}/{_stem(path)}"


def _stem(path: str) -> str:
    """A file's name, less its extension and what marks a test. A package's main file goes by its folder's."""
    *folders, name = path.split("/")
    name = name.lstrip(".+").rsplit(".", 1)[0]
    if folders and name.partition(".")[0] in ("", *PACKAGE_STEMS):
        name = folders[-1]
    return re.sub(_TEST_MARK, "", name) if area_of(path) is Area.TEST else name
