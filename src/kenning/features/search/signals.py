"""The last pass of a ranking: each signal's value for each block in the pool. docs/search.md describes them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from kenning.features.search.areas import Area
from kenning.features.search.bridges import passed_on
from kenning.features.search.common_words import telling
from kenning.features.search.lexical import Column
from kenning.features.search.matches import file_slot
from kenning.features.search.pool import Pool
from kenning.features.search.spelling import WORD
from kenning.features.search.weights import area_signal
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.parse.specs import STUB_SUFFIXES

_SEEDS, _TEMPERATURE = 15, 1.5
"""So many of the best blocks speak for others, with odds that are flattened so much."""
_READ_FOR_SHORT = 25
"""For a short text, only so many blocks are read: those that have most of its words."""
_TYPICAL_SIZE, _LONG_SECTION, _LONGEST_READ = 500, 4000, 20_000
_KEYWORD_SHARE, _LEAST_NOTE_SHARE = 0.8, 0.3
_DECLARED = 0.9
"""What is left of an exact name where it is only declared."""
_PLAIN_PHRASE = 0.1
"""What is left of an exact text that is a few plain words, since prose has those side by side by chance."""
_LEAST_MESSAGE, _LEAST_SPELT = 4, 0.6
"""A message has so many words, and its source has such a share of them."""
_LINE_FILES = 8


class Signals:
    """Measures the blocks of one pool."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._matches, self._likeness, self._blocks = pool, pool.matches, pool.likeness, pool.blocks
        self._query, self._snapshot = pool.matches.query, pool.matches.snapshot
        area = pool.files.area
        self._areas = {slot: Area.TEST if block.test else area(block.path) for slot, block in self._blocks.items()}
        self._coverage = pool.matches.scorer.coverage(self._query.topic, self._blocks)

    def columns(self) -> dict[str, Column]:
        """The signals that each block has by itself, by their names."""
        matches, pointers, blocks, likeness = self._matches, self._matches.pointers, self._blocks, self._likeness
        declarations = {slot: 1 for slot, block in blocks.items() if self._only_declares(block)}
        exact = {slot: each * (_DECLARED if slot in declarations else 1) for slot, each in pointers.exact.items()}
        title = words = code_words = self._relative(matches.title.exact(blocks))
        if self._query.is_report:
            words, code_words = (self._relative(each.exact(blocks)) for each in (matches.words, matches.all_words))
        return {
            **self._priors(),
            "answer": pointers.answers,
            "exact name": exact,
            "near name": pointers.near,
            "exact text": self._exact_text(),
            "note": {slot: self._note_share(block) for slot, block in blocks.items() if block.kind is Kind.NOTE},
            "traceback": pointers.frames,
            "named": pointers.names,
            "title": title,
            "words": words,
            "code words": code_words,
            "coverage": self._coverage,
            "class": self._relative(self._class_scores()),
            "name": self._relative({slot: likeness.closeness(_qualified(block)) for slot, block in blocks.items()}),
            "whole name": {slot: likeness.share(block.name) for slot, block in blocks.items()},
            "identifiers": self._relative(self._identifiers()),
            "quoted": self._quoted(),
            "precedent lines": self._precedent_lines(),
            "size": {slot: _size(block, self._own_size(slot)) for slot, block in blocks.items()},
            "function": {slot: 1 for slot, block in blocks.items() if block.kind in CALLABLES},
            "declaration": declarations,
            "doc comment": {slot: 1 - code_share(block) for slot, block in blocks.items()},
        }

    def used_by_best(self, scores: Column) -> Column:
        """How much the blocks that are best so far, or that the query points at, use each other block."""
        pointers = self._matches.pointers
        best = self._matches.best(scores, scores, _SEEDS)
        seeds = {slot: math.exp((scores[slot] - scores[best[0]]) / _TEMPERATURE) for slot in best}
        for column in (pointers.names, pointers.frames):
            seeds |= {slot: max(strength, seeds.get(slot, 0)) for slot, strength in column.items()}
        links = (link for link in self._matches.reader.links(seeds, out=True) if link.certain and link.near != link.far)
        return passed_on(seeds, ((link.near, link.far) for link in links))

    def coverage(self, block: Block) -> float:
        """The share of the query's topic that a block holds, with rare and unknown terms counting most."""
        scorer, text = self._matches.scorer, self._snapshot.text(block)[:_LONGEST_READ]
        held = set(self._query.vocabulary.terms(f"{block.id} {text}"))
        rarity = {term: scorer.rarity.get(term, scorer.rarity_at(1)) for term in self._query.topic}
        return sum(rarity[term] for term in rarity if term in held) / (sum(rarity.values()) or 1)

    def _priors(self) -> dict[str, Column]:
        """The area of each block, which may not be its file's. One that the text points at loses less."""
        pointers, columns = self._matches.pointers, defaultdict[str, dict[int, float]](dict)
        for slot, area in self._areas.items():
            is_cited = slot in pointers.frames or file_slot(slot) in pointers.files
            is_halved = is_cited and area is not self._query.intent.area
            columns[area_signal(self._query, area)][slot] = 0.5 if is_halved else 1
        return {name: column for name, column in columns.items() if name}

    def _relative(self, column: Column) -> Column:
        return self._matches.relative(column, self._areas)

    def _only_declares(self, block: Block) -> bool:
        """Whether a definition only stands for one that is elsewhere: it has no body, or exports a namesake."""
        if block.kind not in DEFINITIONS:
            return False
        if block.path.endswith(STUB_SUFFIXES):
            return True
        if block.kind is Kind.VARIABLE:
            value = block.signature.partition("=")[2].strip(" ;")
            return value.endswith(f".{block.name}")
        if not block.header or block.header[1] != block.end:
            return False
        code = self._snapshot.text(block).rstrip().rpartition("\n")[2]
        return code.endswith(";") and not re.search(r"[{}]|=(?! *0;)", code.rpartition(")")[2])

    def _exact_text(self) -> Column:
        """How much of a short text a block spells in one piece. A message may have had values put into it."""
        query, phrase = self._query, " ".join(self._query.text.lower().strip("`'\"").split())
        words = WORD.findall(phrase)
        if query.is_report or len(words) < 2:
            return {}
        is_plain = len(words) < _LEAST_MESSAGE and query.text.lower() == " ".join(words)
        whole, runs, found = rf"(?<!\w){re.escape(phrase)}(?!\w)", set(_runs(words)), {}
        for slot, text in self._texts.items():
            flat = " ".join(text.lower().split())
            if phrase in flat and re.search(whole, flat):
                found[slot] = _PLAIN_PHRASE if is_plain else 1.0
            elif len(runs) > 1 and len(runs.intersection(_runs(spelt := WORD.findall(flat)))) > 1:
                pairs = set(pairwise(words)).intersection(pairwise(spelt))
                share = len(set().union(*pairs)) / len(set(words))
                found[slot] = share**2 if share > _LEAST_SPELT else 0
        return found

    def _precedent_lines(self) -> Column:
        """How like the request the commits are that wrote a block's lines."""
        history = self._pool.files.history
        if not history or not self._query.wants_change:
            return {}
        lines = history.lines(list(dict.fromkeys(block.path for block in self._blocks.values()))[:_LINE_FILES])
        return {
            slot: max(lines[block.path].get(line.strip(), 0) for line in self._own_text(slot).split("\n"))
            for slot, block in self._blocks.items()
            if block.path in lines
        }

    def _class_scores(self) -> Column:
        """How well the title matches the class or section that each block is in, or else is."""
        parents = self._matches.reader.parents(self._blocks)
        owners = {slot: parent for slot, parent in parents.items() if parent != file_slot(slot)}
        owners |= {slot: slot for slot, block in self._blocks.items() if block.kind in (Kind.CLASS, Kind.SECTION)}
        title = self._matches.title.exact(owners.values())
        return {slot: title[owner] for slot, owner in owners.items()}

    def _identifiers(self) -> Column:
        """The rare identifiers of the query that a block's code spells just so."""
        parts = {part for name in self._query.names for part in name.split(".")}
        rarity = self._matches.scorer.rarity
        worth = {part: rarity.get(terms[-1], 0) ** 2 for part in parts if (terms := self._likeness.terms(part))}
        return {slot: math.fsum(worth[each] for each in worth.keys() & words) for slot, words in self._words.items()}

    def _quoted(self) -> Column:
        """The runs of three words that a block shares with the query, such as a message or a line of code."""
        runs = set(_runs(WORD.findall(self._query.text)))
        shared = {slot: runs.intersection(_runs(words)) for slot, words in self._words.items()}
        holders = Counter(run for each in shared.values() for run in each)
        return {slot: math.log1p(math.fsum(1 / holders[run] for run in each)) for slot, each in shared.items()}

    @cached_property
    def _texts(self) -> dict[int, str]:
        """The own texts of the blocks that are worth reading. A plain name needs none."""
        if WORD.fullmatch(self._query.intent.subject):
            return {}
        slots = list(self._blocks)
        if not self._query.is_report:
            slots = sorted(slots, key=lambda slot: -self._coverage[slot])[:_READ_FOR_SHORT]
        return {slot: self._own_text(slot) for slot in slots}

    @cached_property
    def _words(self) -> dict[int, list[str]]:
        """The words of each of those, without its doc comment."""
        words = {}
        for slot, text in self._texts.items():
            block = self._blocks[slot]
            if block.doc and block.kind in DEFINITIONS:
                lines = text.split("\n")
                del lines[max(0, block.doc[0] - block.start) : block.doc[1] - block.start + 1]
                text = "\n".join(lines)
            words[slot] = WORD.findall(text)
        return words

    def _own_text(self, slot: int) -> str:
        """A block's text, less its members'."""
        return self._snapshot.text(self._blocks[slot])[: min(self._own_size(slot), _LONGEST_READ)]

    def _own_size(self, slot: int) -> int:
        block = self._blocks[slot]
        return self._first_children.get(slot, block.stop) - block.begin

    @cached_property
    def _first_children(self) -> dict[int, int]:
        containers = (slot for slot, each in self._blocks.items() if each.kind not in CALLABLES)
        return self._matches.reader.first_children(containers)

    def _note_share(self, note: Block) -> float:
        """How much of a note's title or of a keyword is in the query, or how much of the query's topic is in it."""
        keywords = note.signature.removeprefix(note.name).split(",")
        share = max(self._said(note.name), _KEYWORD_SHARE * max(map(self._said, keywords)), self.coverage(note))
        return share if share >= _LEAST_NOTE_SHARE else 0

    def _said(self, phrase: str) -> float:
        """Falls quickly as words are missing, since a long text has some words of most phrases."""
        terms = self._likeness.terms(" ".join(telling(phrase)))
        return (sum(term in self._likeness.weights for term in terms) / (len(terms) or 1)) ** 2


def _qualified(block: Block) -> str:
    return block.id[len(block.path) :].partition("(")[0] if block.kind in DEFINITIONS else block.name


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
