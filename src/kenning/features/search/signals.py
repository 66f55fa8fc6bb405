"""The second pass of a ranking: each signal's value for each block in the pool. docs/search.md describes them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice

from kenning.features.search.areas import Area, area_of
from kenning.features.search.common_words import telling
from kenning.features.search.lexical import Column
from kenning.features.search.pool import Pool, file_slot
from kenning.features.search.spelling import WORD
from kenning.features.search.weights import area_prior
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.parse.specs import spec_of

_SEEDS = 20
"""So many of the best matches pass some of their score on to what they use."""
_TYPICAL_SIZE, _LONG_SECTION, _LONGEST_READ = 500, 4000, 20_000
_SHORTEST_STEM = 4
_KEYWORD_SHARE, _LEAST_NOTE_SHARE = 0.8, 0.3


class Signals:
    """Measures the blocks of one pool."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._query, self._blocks = pool, pool.query, pool.blocks
        self._areas = {slot: Area.TEST if block.test else area_of(block.path) for slot, block in self._blocks.items()}
        self._weights = pool.query.pasted | pool.query.prose | pool.query.title
        self._terms = cache(lambda text: tuple(dict.fromkeys(pool.query.vocabulary.terms(text))))
        self._counterpart = cache(self._find_counterpart)

    def columns(self) -> dict[str, Column]:
        """Every signal, by the name that `why` gives it."""
        pool, pointers, blocks = self._pool, self._pool.pointers, self._blocks
        files = pool.file_title.exact(map(file_slot, blocks))
        return {
            "answer": pointers.answers,
            "exact name": pointers.exact,
            "note": {slot: self._note_share(block) for slot, block in blocks.items() if block.kind is Kind.NOTE},
            "traceback": pointers.frames,
            "named": pointers.names,
            "named file": {slot: pointers.files.get(file_slot(slot), 0) for slot in blocks},
            "title": self._relative(pool.title.exact(blocks)),
            "words": self._relative(pool.words.exact(blocks)),
            "code words": self._relative(pool.all_words.exact(blocks)),
            "file": self._relative({slot: files[file_slot(slot)] for slot in blocks}),
            "class": self._relative(self._class_scores()),
            "name": self._relative(self._each(_qualified, self._likeness)),
            "whole name": self._each(lambda block: block.name, self._share),
            "path": self._relative(self._each(_module, self._rarity)),
            "folder": self._each(lambda block: block.path.rpartition("/")[0], self._share),
            "identifiers": self._relative(self._identifiers()),
            "quoted": self._quoted(),
            "used by a match": self._used(),
            "size": {slot: _size(block, self._own_size(slot)) for slot, block in blocks.items()},
            "function": {slot: block.kind in CALLABLES for slot, block in blocks.items()},
            "area": {slot: self._prior(slot) for slot in blocks},
        }

    def coverage(self, block: Block) -> float:
        """The share of the query's topic that a block holds, with rare and unknown terms counting most."""
        scorer, text = self._pool.scorer, self._pool.snapshot.text(block)[:_LONGEST_READ]
        held = set(self._query.vocabulary.terms(f"{block.id} {text}"))
        rarity = {term: scorer.rarity.get(term, scorer.rarity_at(1)) for term in self._query.topic}
        return sum(rarity[term] for term in rarity if term in held) / (sum(rarity.values()) or 1)

    def _prior(self, slot: int) -> float:
        """A test or a document that the text points at loses less."""
        prior, pointers = area_prior(self._query, self._areas[slot]), self._pool.pointers
        return max(prior, prior / 2) if slot in pointers.frames or file_slot(slot) in pointers.files else prior

    def _relative(self, column: Column) -> Column:
        best: dict[Area, float] = {}
        for slot, area in self._areas.items():
            best[area] = max(best.get(area, 0), column.get(slot, 0))
        scales = self._pool.scales(best)
        return {slot: column.get(slot, 0) / scales[area] for slot, area in self._areas.items()}

    def _each(self, label: Callable[[Block], str], measure: Callable[[tuple[str, ...]], float]) -> Column:
        """A measure of the terms in some label of each block."""
        measured = cache(lambda text: measure(self._terms(text)))
        return {slot: measured(label(block)) for slot, block in self._blocks.items()}

    def _share(self, terms: tuple[str, ...]) -> float:
        return sum(1 for _ in self._matched(terms)) / (len(terms) or 1)

    def _rarity(self, terms: tuple[str, ...]) -> float:
        return sum(rarity * math.sqrt(self._weights[term]) for term, rarity in self._matched(terms))

    def _likeness(self, terms: tuple[str, ...]) -> float:
        title, weights = self._query.title, self._weights
        total = sum(rarity * (3 if term in title else weights[term]) for term, rarity in self._matched(terms))
        return total / math.sqrt(len(terms) or 1)

    def _matched(self, terms: Iterable[str]) -> Iterator[tuple[str, float]]:
        """The query's counterparts of some terms, with their rarity."""
        scorer = self._pool.scorer
        usual = scorer.rarity_at(1) / 2
        return ((found, scorer.rarity.get(found, usual)) for found in map(self._counterpart, terms) if found)

    def _find_counterpart(self, term: str) -> str | None:
        """Names abbreviate and run together: `enum` is in "enumeration", and `migrat` in "makemigrations"."""
        if term in self._weights:
            return term
        if term in self._affixes:
            return self._affixes[term]
        starts = (term[:length] for length in range(len(term) - 1, max(len(term) - 4, _SHORTEST_STEM - 1), -1))
        return next((start for start in starts if self._affixes.get(start) == start), None)

    @cached_property
    def _affixes(self) -> dict[str, str]:
        """For each start and end of the query's terms, the first term that has it."""
        query, known = self._query, self._pool.scorer.rarity
        terms = [*query.topic, *query.prose, *query.pasted, *(term for term in query.title if term in known)]
        affixes = {}
        for term in reversed(terms):
            for length in range(_SHORTEST_STEM, len(term)):
                affixes[term[:length]] = affixes[term[-length:]] = term
        return affixes | {term: term for term in terms}

    def _class_scores(self) -> Column:
        """How well the title matches the class or section that each block is in, or else is."""
        parents = self._pool.reader.parents(self._blocks)
        owners = {slot: parent for slot, parent in parents.items() if parent != file_slot(slot)}
        owners |= {slot: slot for slot, block in self._blocks.items() if block.kind in (Kind.CLASS, Kind.SECTION)}
        title = self._pool.title.exact(owners.values())
        return {slot: title[owner] for slot, owner in owners.items()}

    def _identifiers(self) -> Column:
        """The rare identifiers of the query that a block's code spells just so."""
        parts = {part for name in self._query.names for part in name.split(".")}
        rarity = self._pool.scorer.rarity
        worth = {part: rarity.get(terms[-1], 0) ** 2 for part in parts if (terms := self._terms(part))}
        return {slot: math.fsum(worth[each] for each in worth.keys() & words) for slot, words in self._words.items()}

    def _quoted(self) -> Column:
        """The runs of three words that a block shares with the query, such as a message or a line of code."""
        runs = set(_runs(WORD.findall(self._query.text)))
        shared = {slot: runs.intersection(_runs(words)) for slot, words in self._words.items()}
        holders = Counter(run for each in shared.values() for run in each)
        return {slot: math.log1p(math.fsum(1 / holders[run] for run in each)) for slot, each in shared.items()}

    @cached_property
    def _words(self) -> dict[int, list[str]]:
        """The words of each block's own text, without its doc comment. A single name needs none read."""
        if " " not in self._query.intent.subject and not self._query.is_report:
            return {}
        words = {}
        for slot, block in self._blocks.items():
            lines = self._pool.snapshot.text(block)[: min(self._own_size(slot), _LONGEST_READ)].split("\n")
            if block.doc and block.kind in DEFINITIONS:
                del lines[max(0, block.doc[0] - block.start) : block.doc[1] - block.start + 1]
            words[slot] = WORD.findall("\n".join(lines))
        return words

    def _own_size(self, slot: int) -> int:
        block = self._blocks[slot]
        return self._first_children.get(slot, block.stop) - block.begin

    @cached_property
    def _first_children(self) -> dict[int, int]:
        return self._pool.reader.first_children(
            slot for slot, each in self._blocks.items() if each.kind not in CALLABLES
        )

    def _used(self) -> Column:
        """One step along certain edges, from the best matches and from what the text points at."""
        pointers, rough = self._pool.pointers, self._pool.rough
        best = list(islice(self._blocks, _SEEDS))
        seeds = {slot: math.exp(rough[slot] - rough[best[0]]) for slot in best}
        for column in (pointers.names, pointers.frames):
            seeds |= {slot: max(strength, seeds.get(slot, 0)) for slot, strength in column.items()}
        links = [link for link in self._pool.reader.links(seeds, out=True) if link.certain]
        degrees, passed = Counter(link.near for link in links), defaultdict(list)
        for link in links:
            passed[link.far].append(seeds[link.near] / math.sqrt(degrees[link.near]))
        return {slot: min(1, math.fsum(shares)) for slot, shares in passed.items()}

    def _note_share(self, note: Block) -> float:
        """How much of a note's title or of a keyword is in the query, or how much of the query's topic is in it."""
        keywords = note.signature.removeprefix(note.name).split(",")
        share = max(self._said(note.name), _KEYWORD_SHARE * max(map(self._said, keywords)), self.coverage(note))
        return share if share >= _LEAST_NOTE_SHARE else 0

    def _said(self, phrase: str) -> float:
        """Falls quickly as words are missing, since a long text has some words of most phrases."""
        terms = self._terms(" ".join(telling(phrase)))
        return (sum(term in self._weights for term in terms) / (len(terms) or 1)) ** 2


def _qualified(block: Block) -> str:
    return block.id[len(block.path) :].partition("(")[0] if block.kind in DEFINITIONS else block.name


def _module(block: Block) -> str:
    return block.path.rpartition(".")[0].removesuffix(f"/{spec_of(block.path).package_stem}")


def code_share(block: Block) -> float:
    """The share of a block's lines that are not its doc comment."""
    return 1 - (block.doc[1] - block.doc[0] + 1) / (block.end - block.start + 1) if block.doc else 1


def _size(block: Block, own_size: int) -> float:
    """More code holds more faults, and a doc comment holds none. A long section only costs more to read."""
    if block.kind is Kind.SECTION:
        return -math.log(max(1, block.size / _LONG_SECTION)) / 3
    code = max(own_size - block.size * (1 - code_share(block)), _TYPICAL_SIZE / 10)
    return math.log(code / _TYPICAL_SIZE) / 5 if block.kind in DEFINITIONS else 0


def _runs(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)
