"""The few blocks that are worth reading: the best of the likely files."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from kenning.features.search.areas import LEAST_PLACES
from kenning.features.search.files import Files
from kenning.features.search.filter import Filter
from kenning.features.search.likeness import Likeness
from kenning.features.search.matches import Matches, file_slot
from kenning.features.search.query import Query
from kenning.features.search.weights import RULES, WORDS_WORTH
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block

_MOST_POINTED_AT = 300
_CROWDING = 0.5
"""What a block's claim to a place loses for each better one in its file, where the hits will be spread over files."""
_WHOLE_FILES, _MOST_BLOCKS = 2, 70
"""For a report, so many of the best files are in the pool whole, if small. A fault may have none of its words."""


class Pool:
    """A rough score for each shortlisted match, and the best as blocks."""

    def __init__(self, snapshot: Snapshot, query: Query, allowed: Filter) -> None:
        self.matches = matches = Matches(snapshot, query, allowed)
        self.likeness = Likeness(query, matches.scorer)
        self.files = files = Files(matches, self.likeness)
        self._rough = self._rough_in(files.chosen)
        chosen = matches.in_order(self._chosen(), self._rough)
        self.blocks: dict[int, Block] = {slot: snapshot.block_at(slot) for slot in chosen}

    @cached_property
    def matching(self) -> set[int]:
        """Every slot that matches, however weakly, or that a match brought."""
        return self.matches.everything | self.blocks.keys()

    @cached_property
    def rest(self) -> list[int]:
        """The matches outside the pool, best first."""
        matches, rough = self.matches, self._rough_in(self.files.rough)
        left = self.matching - self.blocks.keys()
        others = left - rough.keys()
        matches.learn_paths(others)
        return matches.in_order(left - others, rough) + matches.in_order(others, matches.all_words.exact(others))

    def _rough_in(self, files: Iterable[int]) -> dict[int, float]:
        """The rough score of each shortlisted block in some files."""
        words, of_files, pointers = self.files.words, self.files.rough, self.matches.pointers
        rough = {
            slot: of_files[file] + WORDS_WORTH * each for file in files for slot, each in words.in_file(file).items()
        }
        for name, column in (("exact name", pointers.exact), ("answer", pointers.answers)):
            for slot in column.keys() & rough.keys():
                rough[slot] += RULES[name] * column[slot]
        return rough

    def _chosen(self) -> set[int]:
        matches, files = self.matches, self.files
        in_order = matches.in_order(self._rough, self._rough)
        if not matches.query.is_report:
            in_order = self._spread(in_order)
        pointed_at = [slot for slot in in_order if slot in matches.pointed_at]
        chosen = {*in_order[: matches.size], *pointed_at[:_MOST_POINTED_AT]}
        if matches.query.is_report:
            for file in list(dict.fromkeys(map(file_slot, in_order)))[:_WHOLE_FILES]:
                chosen |= self._all_in(file)
        places, areas = dict(LEAST_PLACES), {file: files.area(matches.path(file)) for file in files.chosen}
        for slot in in_order:
            area = areas[file_slot(slot)]
            if places[area]:
                places[area] -= 1
                chosen.add(slot)
        return chosen

    def _spread(self, in_order: list[int]) -> list[int]:
        claims, taken = {}, Counter[int]()
        for slot in in_order:
            claims[slot] = self._rough[slot] - _CROWDING * taken[file_slot(slot)]
            taken[file_slot(slot)] += 1
        return sorted(in_order, key=lambda slot: -claims[slot])

    def _all_in(self, file: int) -> set[int]:
        matches = self.matches
        count = len(matches.snapshot.blocks_in(matches.path(file)))
        slots = matches.allowed(set(range(file, file + count))) if count < _MOST_BLOCKS else set()
        for slot in slots:
            self._rough.setdefault(slot, self.files.rough[file])
        return slots
