"""The first pass of a ranking: from postings and pointers alone, the few blocks that are worth reading."""

import heapq
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from kenning.features.search.areas import Area, area_of
from kenning.features.search.filter import Filter
from kenning.features.search.lexical import NO_SCORES, Column, Scorer
from kenning.features.search.pointers import Pointers
from kenning.features.search.query import Query
from kenning.features.search.weights import WEIGHTS, area_prior
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.scope import KNOWLEDGE, matches
from kenning.store.index.postings import POSITION_BITS

_FOR_REPORT, _FOR_QUESTION, _FOR_NAME = 400, 120, 30
"""The size of the pool."""
_SHORTLISTED = 20
"""For each place in the pool, so many matches get a rough score."""
_READ = 50
"""For each place in the pool, so many of a term's strongest postings are read."""
_FOR_EACH_AREA = 10
"""So many of an area's best are in the pool, however the others do."""


class Pool:
    """The slots that match a query, a rough score for the likelier ones, and the best as blocks."""

    def __init__(self, snapshot: Snapshot, query: Query, allowed: Filter) -> None:
        self.snapshot, self.query = snapshot, query
        self.reader = snapshot.slots
        self.pointers = pointers = Pointers(snapshot, self.reader, query)
        size = _FOR_REPORT if query.is_report else _FOR_QUESTION if " " in query.text else _FOR_NAME
        # A filter may allow none of the strongest, so then all are read.
        enough = sys.maxsize if allowed.kinds or allowed.globs else size * _READ
        totals, postings = snapshot.totals(), snapshot.postings
        self.scorer = Scorer(postings.in_blocks, sum(totals.values()), enough)
        self.title = self.scorer.added(NO_SCORES, query.title)
        self.words = self.scorer.added(self.title, query.prose)
        self.all_words = self.scorer.added(self.words, query.pasted)
        self.file_title = Scorer(postings.in_files, totals.get(Kind.FILE, 0), enough).added(NO_SCORES, query.title)
        self._paths: dict[int, str] = {}
        pointed_at = {*pointers.names, *pointers.frames, *pointers.files}
        certain = {*pointers.exact, *pointers.answers}
        self._found = self._allowed(self.all_words.rough.keys() | pointed_at | certain, allowed)
        self._by_area = self._grouped(self._shortlist(size * _SHORTLISTED) | (pointed_at | certain) & self._found)
        self.rough = self._rough_scores()
        chosen = self._best(self.rough, size) + self._best(pointed_at & self._found, size)
        chosen += (slot for slots in self._by_area.values() for slot in self._best(slots, _FOR_EACH_AREA))
        self.blocks: dict[int, Block] = {slot: snapshot.block_at(slot) for slot in self._in_order(set(chosen))}

    @cached_property
    def matching(self) -> set[int]:
        """Every slot that matches, however weakly."""
        return self._found | self.all_words.slots() if self.all_words.unread else self._found

    @cached_property
    def rest(self) -> list[int]:
        """The matches outside the pool, best first."""
        others = self.matching - self.rough.keys()
        self._learn_paths(others)
        by_words = self._in_order(others, self.all_words.exact(others))
        return self._in_order(self.rough.keys() - self.blocks.keys()) + by_words

    def scales(self, best: Mapping[Area, float]) -> dict[Area, float]:
        """What each area's values are divided by, given its best, so that none passes 1.

        Prose and tests resemble a report far more than its cause does, so they do not set the scale for the source.
        """
        least = best.get(Area.SOURCE, 0) if self.query.is_report else max(best.values(), default=0)
        return {area: max(best.get(area, 0), least) or 1 for area in Area}

    def _allowed(self, slots: set[int], allowed: Filter) -> set[int]:
        if allowed.kinds:
            slots = set(self.reader.of_kinds(slots, allowed.kinds))
        if allowed.globs:
            self._learn_paths(slots)
            files = {number for number, path in self._paths.items() if matches(allowed.globs, path)}
            slots = {slot for slot in slots if slot >> POSITION_BITS in files}
        return slots

    def _shortlist(self, count: int) -> set[int]:
        """The best by words alone, with all that tie for the last place, and every note."""
        if len(self._found) <= count:
            return self._found
        words, notes = self.all_words.rough, set(self.reader.numbers(KNOWLEDGE))
        scored = self._found & words.keys()
        least = min(sorted(map(words.__getitem__, scored))[-count:], default=0)
        return {slot for slot in scored if words[slot] >= least or slot >> POSITION_BITS in notes}

    def _learn_paths(self, slots: Iterable[int]) -> None:
        self._paths |= self.reader.paths({slot >> POSITION_BITS for slot in slots} - self._paths.keys())

    def _grouped(self, slots: set[int]) -> dict[Area, list[int]]:
        self._learn_paths(slots)
        by_area: defaultdict[Area, list[int]] = defaultdict(list)
        for slot in slots:
            by_area[area_of(self._paths[slot >> POSITION_BITS])].append(slot)
        return by_area

    def _rough_scores(self) -> dict[int, float]:
        """The weighted sum of the signals that need no block."""
        files = {area: {file_slot(slot) for slot in slots} for area, slots in self._by_area.items()}
        file_weight = self._scaled(WEIGHTS["file"], self.file_title.rough, files)
        title_weight = self._scaled(WEIGHTS["title"], self.title.rough, self._by_area)
        words_weight = self._scaled(WEIGHTS["words"] + WEIGHTS["code words"], self.all_words.rough, self._by_area)
        title, words = self.title.rough.get, self.all_words.rough.get
        scores: dict[int, float] = {}
        for area, slots in self._by_area.items():
            prior, of_title, of_words = area_prior(self.query, area), title_weight[area], words_weight[area]
            start = {
                file >> POSITION_BITS: prior
                + file_weight[area] * self.file_title.rough.get(file, 0)
                + WEIGHTS["named file"] * self.pointers.files.get(file, 0)
                for file in files[area]
            }
            scores |= {
                slot: start[slot >> POSITION_BITS] + of_title * title(slot, 0) + of_words * words(slot, 0)
                for slot in slots
            }
        for name, column in (("exact name", self.pointers.exact), ("answer", self.pointers.answers)):
            for slot in column.keys() & scores.keys():
                scores[slot] += WEIGHTS[name] * column[slot]
        return scores

    def _scaled(self, weight: float, column: Column, slots: Mapping[Area, Iterable[int]]) -> dict[Area, float]:
        best = {area: max(filter(None, map(column.get, each)), default=0) for area, each in slots.items()}
        return {area: weight / scale for area, scale in self.scales(best).items()}

    def _best(self, slots: Iterable[int], count: int) -> list[int]:
        """The first of `_in_order`, without sorting all."""
        slots, rough = list(slots), self.rough
        least = min(heapq.nlargest(count, map(rough.__getitem__, slots)), default=0)
        return self._in_order(slot for slot in slots if rough[slot] >= least)[:count]

    def _in_order(self, slots: Iterable[int], scores: Column | None = None) -> list[int]:
        """Ties go by path, since the numbers of files depend on the order of edits."""
        by = self.rough if scores is None else scores
        return sorted(slots, key=lambda slot: (-by[slot], self._paths[slot >> POSITION_BITS], slot))


def file_slot(slot: int) -> int:
    """The slot of the file that holds a slot."""
    return slot >> POSITION_BITS << POSITION_BITS
