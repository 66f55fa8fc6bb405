"""Which code spells a word. Strings, templates and reflection reach code by its name, where no edge can be drawn."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from kenning.graph.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.parse.languages import language_of
from kenning.parse.lines import pieces
from kenning.parse.words import Vocabulary
from kenning.sync.impacts import WHOLE_FILE

_QUOTED = re.compile(r"""["'](\w+)(?=["'])""")


class Spelling:
    """Finds words in code. The search index says which files to look in."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._vocabulary = Vocabulary()
        self._files = cache(self._files_with)
        self._pieces = cache(self._cut)
        self._strings = cache(self._strings_in)
        self.in_tests = cache(self._in_tests)

    def anywhere(self, word: str) -> list[Block]:
        """The blocks of code that have a word, in a name, a string or a comment."""
        return self._having(word, self._files(word))

    def quoted(self, named: Block) -> list[Block]:
        """The blocks in the language of one that have a string of just its name."""
        family = language_of(named.path).family
        return self._quoting(
            named.name, (path for path in self._files(named.name) if language_of(path).family == family)
        )

    def giving(self, word: str) -> list[Block]:
        """What may give a word to a look-up: a test or its helper, or a function with a string of just the word."""
        source = (block for block in self._quoting(word, self._files(word)) if block.kind in CALLABLES)
        return [*self.in_tests(word), *(block for block in source if block.name != word)]

    def _in_tests(self, word: str) -> list[Block]:
        structure = self._structure
        paths = (
            path
            for path in self._files(word)
            if structure.is_testing(file := structure.block(path)) or structure.has_tests(file)
        )
        # The text that is a class's or file's own is mostly comments and imports.
        found = (block for block in self._having(word, paths) if block.kind not in (Kind.CLASS, Kind.FILE))
        return list(filter(structure.is_testing, found))

    def _having(self, word: str, paths: Iterable[str]) -> list[Block]:
        pattern = re.compile(rf"{re.escape(word)}(?<!\w.{{{len(word)}}})(?!\w)")  # With the word first, it is fast.
        places = ((path, found.start()) for path in paths for found in pattern.finditer(self._structure.text(path)))
        return self._blocks_at(places)

    def _quoting(self, word: str, paths: Iterable[str]) -> list[Block]:
        return self._blocks_at((path, offset) for path in paths for offset in self._strings(path).get(word, ()))

    def _blocks_at(self, places: Iterable[tuple[str, int]]) -> list[Block]:
        found = {}
        for path, offset in places:
            starts, owners = self._pieces(path)
            block = owners[bisect_right(starts, offset) - 1]
            found[block.id] = block
        return list(found.values())

    def _files_with(self, word: str) -> list[str]:
        terms = self._vocabulary.terms(word)[-1:]  # Of a compound word, the last term is the whole.
        numbers = self._structure.snapshot.index.postings.files_with(WHOLE_FILE + term for term in terms)
        return [path for path in sorted(map(self._paths.__getitem__, numbers)) if language_of(path).family]

    @cached_property
    def _paths(self) -> dict[int, str]:
        return self._structure.snapshot.index.paths_by_number()

    def _strings_in(self, path: str) -> dict[str, list[int]]:
        offsets = defaultdict(list)
        for found in _QUOTED.finditer(self._structure.text(path)):
            offsets[found[1]].append(found.start())
        return offsets

    def _cut(self, path: str) -> tuple[list[int], list[Block]]:
        blocks = self._structure.snapshot.blocks_in(path)
        cut = list(pieces(blocks))
        return [begin for _, begin, _ in cut], [blocks[position] for position, _, _ in cut]
