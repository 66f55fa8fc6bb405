"""Which code spells a word. Strings, templates and reflection reach code by its name, where no edge can be drawn."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.parse.languages import language_of
from kenning.parse.lines import pieces
from kenning.parse.words import Vocabulary
from kenning.sync.impacts import WHOLE_FILE

_QUOTES = ('""', "''")


class Spelling:
    """Finds words in code. The search index says which files to look in."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._vocabulary = Vocabulary()
        self._text = cache(snapshot.texts.of_file)
        self._pieces = cache(self._cut)
        self.anywhere = cache(self._anywhere)
        self.quoted = cache(self._quoted)

    def _anywhere(self, word: str) -> list[Block]:
        return self._having(word, (re.compile(rf"{re.escape(word)}(?<!\w.{{{len(word)}}})(?!\w)"),))

    def _quoted(self, word: str) -> list[Block]:
        """The blocks that have a string of just this word."""
        return self._having(word, tuple(re.compile(re.escape(word.join(quotes))) for quotes in _QUOTES))

    def _having(self, word: str, patterns: tuple[re.Pattern[str], ...]) -> list[Block]:
        found: dict[str, Block] = {}
        for path in self._files(word):
            for match in (match for pattern in patterns for match in pattern.finditer(self._text(path))):
                starts, owners = self._pieces(path)
                block = owners[bisect_right(starts, match.start()) - 1]
                found[block.id] = block
        return list(found.values())

    def _files(self, word: str) -> Iterator[str]:
        terms = self._vocabulary.terms(word)[-1:]  # Of a compound word, the last term is the whole.
        numbers = self._snapshot.index.postings.files_with(WHOLE_FILE + term for term in terms)
        return (path for path in sorted(map(self._paths.__getitem__, numbers)) if language_of(path).family)

    @cached_property
    def _paths(self) -> dict[int, str]:
        return self._snapshot.index.paths_by_number()

    def _cut(self, path: str) -> tuple[list[int], list[Block]]:
        blocks = self._snapshot.blocks_in(path)
        cut = list(pieces(blocks))
        return [begin for _, begin, _ in cut], [blocks[position] for position, _, _ in cut]
