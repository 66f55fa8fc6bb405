"""How much a term counts in a block or a file: BM25's saturated frequency, as a number from 1 to 255.

Lengths are compared with a fixed typical length and not with the corpus's mean, so an impact depends on its own
file alone and can be worked out once, when the file is indexed.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from kenning.model.blocks import Block, Kind
from kenning.parse.words import Vocabulary

WHOLE_FILE = "/"
"""Starts the terms that count over a whole file. The others count over one block's own text."""
FULL_IMPACT = 255

_BLOCK_SATURATION, _FILE_SATURATION = 2.4, 1.2
"""A block that repeats a term is about it, while any long file repeats many."""
_LENGTH_WEIGHT = 0.75
_TYPICAL_BLOCK, _TYPICAL_FILE = 120, 2000
_NAME_REPEATS = 2


def block_impacts(block: Block, terms: list[str], vocabulary: Vocabulary) -> Iterator[tuple[str, int]]:
    """The impacts of a block's own `terms`, and of its name."""
    name = block.path if block.kind is Kind.FILE else block.name
    counts = Counter(terms + vocabulary.terms(name) * _NAME_REPEATS)
    impacts = _impacts(_coarse(len(terms)) / _TYPICAL_BLOCK, _BLOCK_SATURATION)
    return zip(counts, map(impacts.__getitem__, counts.values()), strict=True)


def file_impacts(counts: Counter[str]) -> Iterator[tuple[str, int]]:
    """The impacts of a whole file's terms."""
    impacts = _impacts(_coarse(counts.total()) / _TYPICAL_FILE, _FILE_SATURATION)
    return zip(map(WHOLE_FILE.__add__, counts), map(impacts.__getitem__, counts.values()), strict=True)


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
