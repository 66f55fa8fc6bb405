"""The first pass of a ranking: from postings and pointers alone, the slots that match and a score for their words."""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from itertools import repeat
from operator import rshift

from kenning.features.search.areas import Area
from kenning.features.search.filter import Filter
from kenning.features.search.lexical import NO_SCORES, Column, Scorer
from kenning.features.search.pointers import Pointers
from kenning.features.search.query import Query
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.scope import KNOWLEDGE, matches
from kenning.store.index.postings import IMPACT_BITS, POSITION_BITS

_FOR_REPORT, _FOR_CHANGE, _FOR_QUESTION, _FOR_NAME = 300, 120, 80, 30
"""The size of the pool."""
_SHORTLISTED = 20
"""For each place in the pool, so many matches get a rough score."""
_READ = 50
"""For each place in the pool, so many of a term's strongest postings are read."""
_FULLEST = 15
_TITLE_SHARE = 1 / 3


class Matches:
    """The slots that match a query and that a filter allows. The likelier ones are shortlisted."""

    def __init__(self, snapshot: Snapshot, query: Query, allowed: Filter) -> None:
        self.snapshot, self.query, self._filter = snapshot, query, allowed
        self.reader = snapshot.slots
        self.pointers = pointers = Pointers(snapshot, self.reader, query)
        self.size = (
            _FOR_REPORT
            if query.is_report
            else _FOR_NAME
            if query.is_name
            else _FOR_CHANGE
            if query.wants_change
            else _FOR_QUESTION
        )
        # A filter may allow none of the strongest, so then all are read.
        self._enough = sys.maxsize if allowed.kinds or allowed.globs else self.size * _READ
        totals, postings = snapshot.totals(), snapshot.postings
        self.scorer = Scorer(postings.in_blocks, sum(totals.values()), self._enough)
        self.title = self.scorer.added(NO_SCORES, query.title)
        self.words = self.scorer.added(self.title, query.prose)
        self.all_words = self.scorer.added(self.words, query.pasted)
        self.file_scorer = Scorer(postings.in_files, totals.get(Kind.FILE, 0), self._enough)
        self.file_title = self.file_scorer.added(NO_SCORES, query.title)
        self._paths: dict[int, str] = {}
        pointed_at = {*pointers.names, *pointers.frames, *pointers.files, *pointers.exact, *pointers.answers}
        pointed_at |= {*pointers.near, *self._fullest()}
        self.found = self.allowed(self.all_words.rough.keys() | pointed_at)
        self.pointed_at = pointed_at & self.found
        """Those that are worth reading, however their words score."""
        self.by_file = self._grouped(self._shortlist(self.size * _SHORTLISTED) | self.pointed_at)
        """The shortlist, by the slot of each file."""

    @cached_property
    def everything(self) -> set[int]:
        """Every slot that matches, however weakly."""
        return self.found | self.all_words.slots() if self.all_words.unread else self.found

    def path(self, slot: int) -> str:
        """The path of a slot that is shortlisted, or that `learn_paths` has been given."""
        return self._paths[slot >> POSITION_BITS]

    def learn_paths(self, slots: Iterable[int]) -> None:
        """Look up the paths of some slots, all at once."""
        self._paths |= self.reader.paths({slot >> POSITION_BITS for slot in slots} - self._paths.keys())

    def allowed(self, slots: set[int]) -> set[int]:
        """Those of some slots that pass the filter."""
        kinds, globs = self._filter.kinds, self._filter.globs
        if kinds:
            slots = set(self.reader.of_kinds(slots, kinds))
        if globs:
            self.learn_paths(slots)
            files = {number for number, path in self._paths.items() if matches(globs, path)}
            slots = {slot for slot in slots if slot >> POSITION_BITS in files}
        return slots

    def in_order(self, slots: Iterable[int], scores: Column) -> list[int]:
        """Best first. Ties go by path, since the numbers of files depend on the order of edits."""
        paths = self._paths
        return sorted(slots, key=lambda slot: (-scores[slot], paths[slot >> POSITION_BITS], slot))

    def best(self, slots: Collection[int], scores: Column, count: int) -> list[int]:
        """The first of `in_order`, without sorting all."""
        least = min(sorted(map(scores.__getitem__, slots))[-count:], default=0)
        return self.in_order((slot for slot in slots if scores[slot] >= least), scores)[:count]

    def relative(self, column: Column, areas: Mapping[int, Area]) -> dict[int, float]:
        """The values of some slots, each divided by the scale of its area."""
        values = {slot: value for slot in areas if (value := column.get(slot))}
        scales = self.scales(values, areas)
        return {slot: value / scales[areas[slot]] for slot, value in values.items()}

    def scales(self, values: Column, areas: Mapping[int, Area]) -> dict[Area, float]:
        """For each area, the best of its values or of the source's, so that none passes 1.

        Prose and tests resemble a report far more than its cause does, so they do not set the scale for the source.
        For a short text they do, so that they can win where the source matches poorly.
        """
        best = dict.fromkeys(Area, 0.0)
        for slot, value in values.items():
            if value > best[areas[slot]]:
                best[areas[slot]] = value
        rivals = (Area.SOURCE,) if self.query.is_report else best.keys() - {Area.ASIDE}
        least = max(best[area] for area in rivals)
        return {area: max(value, least) or 1 for area, value in best.items()}

    def _fullest(self) -> list[int]:
        """The blocks that have most of a short text's terms. BM25 buries a long one that spells the very text."""
        if self.query.is_report or len(self.query.topic) < 2:
            return []
        counts = Counter[int]()
        for term in self.query.topic:
            counts.update(map(rshift, self.scorer.postings(term), repeat(IMPACT_BITS)))
        most = max(counts.values(), default=0)
        fullest = self.allowed({slot for slot, count in counts.items() if count == most > 1})
        self.learn_paths(fullest)
        return self.best(fullest, self.title.exact(fullest), _FULLEST)

    def _shortlist(self, count: int) -> set[int]:
        """The best by words alone, with all that tie for the last place, and every note."""
        if len(self.found) <= count:
            return self.found
        words, notes = self.all_words.rough, set(self.reader.numbers(KNOWLEDGE))
        scored = self.found & words.keys()
        least = min(sorted(map(words.__getitem__, scored))[-count:], default=0)
        return {slot for slot in scored if words[slot] >= least or slot >> POSITION_BITS in notes}

    def _grouped(self, slots: set[int]) -> dict[int, list[int]]:
        self.learn_paths(slots)
        by_file: defaultdict[int, list[int]] = defaultdict(list)
        for slot in slots:
            by_file[slot >> POSITION_BITS << POSITION_BITS].append(slot)
        return dict(by_file)


class WordScores:
    """How well the shortlisted blocks' own words match, from 0 to 1. Most files are judged by their best alone."""

    def __init__(self, matches: Matches, areas: Mapping[int, Area]) -> None:
        self._by_file, self._areas = matches.by_file, areas
        self.in_file = cache(self._in_file)
        self.best = dict.fromkeys(areas, 0.0)
        """For each file, a score that none of its blocks passes."""
        self._parts: list[tuple[Column, dict[Area, float]]] = []
        of_report = ((matches.title, _TITLE_SHARE), (matches.all_words, 1 - _TITLE_SHARE))
        for scores, share in of_report if matches.query.is_report else ((matches.title, 1),):
            tops = {file: max(map(scores.rough.get, slots, repeat(0.0))) for file, slots in self._by_file.items()}
            worths = {area: share / scale for area, scale in matches.scales(tops, areas).items()}
            self._parts.append((scores.rough, worths))
            for file, top in tops.items():
                self.best[file] += top * worths[areas[file]]

    def _in_file(self, file: int) -> Column:
        """The score of each block. A file that was brought without any stands for itself."""
        if file not in self._by_file:
            return {file: 0}
        scores = dict.fromkeys(self._by_file[file], 0.0)
        for column, worths in self._parts:
            worth = worths[self._areas[file]]
            for slot in scores:
                scores[slot] += worth * column.get(slot, 0)
        return scores


def file_slot(slot: int) -> int:
    """The slot of the file that holds a slot."""
    return slot >> POSITION_BITS << POSITION_BITS
