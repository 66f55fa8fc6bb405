"""From a match to code that has none of its words: from a test, document or label, by an import or across a seam."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from kenning.features.search.areas import Area, area_of
from kenning.features.search.lexical import Column
from kenning.features.search.matches import Matches, WordScores, file_slot
from kenning.model.blocks import Block, Kind
from kenning.store.index.postings import POSITION_BITS

_GROUPS = ((Area.TEST,), (Area.DOCS,), (Area.DATA, Area.ASIDE))
_FOR_EACH_GROUP, _FOR_EACH_FILE = 4, 3
"""So many blocks lead on."""
_MOST_SPELLERS = 8
"""A key whose words are in more files is too plain to follow."""


def bridged(matches: Matches, words: WordScores, areas: Mapping[int, Area]) -> Column:
    """The files to which the best tests, documents and labels lead. Those have users' words for what code does."""
    seeds: dict[int, float] = {}
    for group in _GROUPS:
        files = matches.best([file for file, area in areas.items() if area in group], words.best, _FOR_EACH_GROUP)
        scores = {slot: score for file in files for slot, score in words.in_file(file).items()}
        for rank, slot in enumerate(matches.best(scores, scores, _FOR_EACH_GROUP), 1):
            seeds[slot] = scores[slot] ** 2 / rank
    pairs = _uses(matches, seeds)
    for slot in matches.reader.of_kinds(seeds, [Kind.KEY]):
        pairs += ((slot, file) for file in _spelling(matches, matches.snapshot.block_at(slot)))
    return _to_other_files(seeds, pairs)


def best_blocks(matches: Matches, words: WordScores, files: Column) -> Column:
    """The best blocks of some files, each with its file's odds."""
    seeds: dict[int, float] = {}
    for file, odds in files.items():
        scores = words.in_file(file)
        seeds |= dict.fromkeys(matches.best(scores, scores, _FOR_EACH_FILE), odds)
    return seeds


def across_seams(matches: Matches, seeds: Column) -> Column:
    """The files that a route, a table or another key joins to some blocks, which count by their odds."""
    links = (link for out in (True, False) for link in matches.reader.links(seeds, out) if link.is_seam)
    return _to_other_files(seeds, ((link.near, link.far) for link in links))


def imported(matches: Matches, seeds: Column) -> Column:
    """The files that some files and blocks certainly use."""
    return _to_other_files(seeds, _uses(matches, seeds))


def passed_on(seeds: Column, links: Iterable[tuple[int, int]]) -> Column:
    """What the far ends of some links get, from 0 to 1, when each seed shares its odds among its own."""
    ends, shares = defaultdict[int, set[int]](set), defaultdict[int, list[float]](list)
    for near, far in links:
        ends[near].add(far)
    for near, fars in ends.items():
        for far in fars:
            shares[far].append(seeds[near] / math.sqrt(len(fars)))
    return {far: math.sqrt(min(1, math.fsum(each))) for far, each in shares.items()}


def _uses(matches: Matches, slots: Iterable[int]) -> list[tuple[int, int]]:
    links = matches.reader.links(slots, out=True)
    return [(link.near, link.far) for link in links if link.certain and not link.far_is_test]


def _to_other_files(seeds: Column, links: Iterable[tuple[int, int]]) -> Column:
    return passed_on(seeds, ((near, file_slot(far)) for near, far in links if file_slot(far) != file_slot(near)))


def _spelling(matches: Matches, key: Block) -> list[int]:
    """The code and templates that spell a key in the way that a call for its translation does."""
    snapshot, name = matches.snapshot, ".".join(key.id.partition("::")[2].split(".")[-2:])
    if len(terms := matches.query.vocabulary.terms(name)) < 2:
        return []
    files = {number << POSITION_BITS for number in snapshot.postings.files_with(reversed(terms))}
    matches.learn_paths(files)
    users = [file for file in files if area_of(matches.path(file)) in (Area.SOURCE, Area.DATA)]
    if len(users) > _MOST_SPELLERS:
        return []
    return [file for file in users if name in snapshot.file_text(matches.path(file))]
