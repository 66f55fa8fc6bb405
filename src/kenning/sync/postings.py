"""From files to postings. A term's **impact** in a block or file is BM25's saturated frequency, from 1 to 255.

Lengths are compared with a fixed typical length and not with the corpus's mean, so an impact depends on its own
file alone and can be worked out once, when the file is indexed.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial

from kenning.model.blocks import Block, Kind
from kenning.parse.knowledge import NOTES, place_of
from kenning.store.index.postings import FULL_IMPACT, IMPACT_BITS, Run, term_key
from kenning.store.index.rows import slot
from kenning.text.lines import pieces
from kenning.text.words import Vocabulary

_BLOCK_SATURATION, _FILE_SATURATION = 2.4, 1.2
"""A block that repeats a term is about it, while any long file repeats many."""
_LENGTH_WEIGHT = 0.75
_TYPICAL_BLOCK, _TYPICAL_FILE = 120, 2000
_NAME_REPEATS = 2


class Inverter:
    """Turns files into postings."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._terms = vocabulary.terms
        self._in_files: defaultdict[str, array[int]] = defaultdict(partial(array, "Q"))
        self._in_blocks: defaultdict[str, array[int]] = defaultdict(partial(array, "Q"))

    def add(self, number: int, blocks: Sequence[Block], text: str) -> None:
        """Add the terms of each block's own text and name, and those of the whole file."""
        own: list[list[str]] = [[] for _ in blocks]
        for position, begin, stop in pieces(blocks):
            own[position] += self._terms(text[begin:stop])
        path = blocks[0].path
        whole = self._terms(path)
        for position, (block, terms) in enumerate(zip(blocks, own, strict=True)):
            whole += terms
            if position or place_of(path) not in NOTES:  # A note's file is only another name for the note.
                impacts = _impacts(_coarse(len(terms)) / _TYPICAL_BLOCK, _BLOCK_SATURATION)
                terms += self._terms(_title(block)) * _NAME_REPEATS
                _post(self._in_blocks, slot(number, position), terms, impacts)
        _post(self._in_files, slot(number), whole, _impacts(_coarse(len(whole)) / _TYPICAL_FILE, _FILE_SATURATION))

    def run(self) -> Run:
        """All that has been added."""
        files, blocks = self._in_files, self._in_blocks
        keyed = sorted((term_key(term), term) for term in files | blocks)
        return Run.of((key, files[term], blocks[term]) for key, term in keyed)


def _title(block: Block) -> str:
    """A note's signature is its title and its keywords, which count alike."""
    return block.path if block.kind is Kind.FILE else block.signature if block.kind is Kind.NOTE else block.name


def _post(lists: "Mapping[str, array[int]]", slot: int, terms: list[str], impacts: Mapping[int, int]) -> None:
    base = slot << IMPACT_BITS
    for term, frequency in Counter(terms).items():
        lists[term].append(base + impacts[frequency])


def _coarse(length: int) -> int:
    """A length to four significant bits, so that few tables serve all texts."""
    spare = max(0, length.bit_length() - 4)
    return length >> spare << spare


class _Impacts(dict[int, int]):
    """The impact of each frequency, in a text of this many typical lengths."""

    def __init__(self, length: float, saturation: float) -> None:
        self._half = saturation * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length)

    def __missing__(self, frequency: int) -> int:
        impact = self[frequency] = max(1, round(FULL_IMPACT * frequency / (frequency + self._half)))
        return impact


_impacts = cache(_Impacts)
