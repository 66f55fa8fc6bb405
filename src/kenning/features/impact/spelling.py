"""Which code spells a word. Strings, templates and reflection reach code by its name, where no edge can be drawn."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from kenning.features.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.text.lines import pieces

_QUOTED = re.compile(r"""["'](\w+)(?=["'])""")


class Spelling:
    """Finds words in code. The search index says which files to look in."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._files = cache(self._files_with)
        self._family = cache(lambda path: structure.snapshot.spec(path).family)
        self._pieces = cache(self._cut)
        self._strings = cache(self._strings_in)
        self._is_for_tests = cache(structure.is_for_tests)
        self.is_in_tests = cache(lambda word: any(self._in_tests(word)))
        self.giving = cache(self._giving)

    def anywhere(self, word: str) -> list[Block]:
        """The blocks of code that have a word, in a name, a string or a comment."""
        return list(self._having(word, self._files(word)))

    def quoted(self, named: Block) -> list[Block]:
        """The blocks in the language of one that have a string of just its name."""
        family = self._family(named.path)
        return self._quoting(named.name, (path for path in self._files(named.name) if self._family(path) == family))

    def _giving(self, word: str) -> list[Block]:
        """What may give a word to a look-up: a test or its helper, or a function with a string of just the word."""
        source = (block for block in self._quoting(word, self._files(word)) if block.kind in CALLABLES)
        return [*self._in_tests(word), *(block for block in source if block.name != word)]

    def _in_tests(self, word: str) -> Iterator[Block]:
        found = self._having(word, filter(self._is_for_tests, self._files(word)))
        # The text that is a class's or file's own is mostly comments and imports.
        return (each for each in found if each.kind not in (Kind.CLASS, Kind.FILE) and self._structure.is_testing(each))

    def _having(self, word: str, paths: Iterable[str]) -> Iterator[Block]:
        pattern = re.compile(rf"{re.escape(word)}(?<!\w.{{{len(word)}}})(?!\w)")  # With the word first, it is fast.
        places = ((path, found.start()) for path in paths for found in pattern.finditer(self._structure.text(path)))
        return self._blocks_at(places)

    def _quoting(self, word: str, paths: Iterable[str]) -> list[Block]:
        places = ((path, offset) for path in paths for offset in self._strings(path).get(word, ()))
        return list(self._blocks_at(places))

    def _blocks_at(self, places: Iterable[tuple[str, int]]) -> Iterator[Block]:
        """Each once, and lazily, since often only the first is wanted."""
        seen = set()
        for path, offset in places:
            starts, owners = self._pieces(path)
            block = owners[bisect_right(starts, offset) - 1]
            if block.id not in seen:
                seen.add(block.id)
                yield block

    def _files_with(self, word: str) -> list[str]:
        return list(filter(self._family, self._structure.paths_with(word)))

    def _strings_in(self, path: str) -> dict[str, list[int]]:
        offsets = defaultdict(list)
        for found in _QUOTED.finditer(self._structure.text(path)):
            offsets[found[1]].append(found.start())
        return offsets

    def _cut(self, path: str) -> tuple[list[int], list[Block]]:
        blocks = self._structure.blocks_in(path)
        cut = list(pieces(blocks))
        return [begin for _, begin, _ in cut], [blocks[position] for position, _, _ in cut]
