"""Links files one after another, in this process or in a worker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kenning.link.code import CodeLinker
from kenning.link.prose import ProseLinker
from kenning.link.questions import Questions
from kenning.link.seams import SeamLinker
from kenning.parse.knowledge import place_of
from kenning.parse.mentions import NAMED
from kenning.parse.seams.facts import ASK
from kenning.parse.specs import is_prose
from kenning.store.database import key
from kenning.store.index.index import open_copy_for_linking
from kenning.store.index.layout import EdgeRow, Links, links_of
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts
from kenning.store.journal.journal import Journal

_KEYS_AT_HAND = 100_000


class Linker:
    """What it learns while linking one file serves the next, so it must not outlive a change to the index."""

    def __init__(self, reader: Reader, texts: Texts) -> None:
        self._reader, self._texts = reader, texts
        self._questions = Questions(reader, texts)
        self._code, self._prose = CodeLinker(self._questions), ProseLinker(self._questions, reader)
        self._seams = SeamLinker(self._code.resolver)
        self._key = lru_cache(_KEYS_AT_HAND)(key)

    def link(self, paths: Iterable[str]) -> Iterator[Links]:
        """The edges of each path that has a text."""
        for path in paths:
            if (file := self._reader.file(path)) and file.version:
                asked = self._questions.memory.start()
                edges = self._edges(path)
                yield links_of(file, edges, asked, self._key)

    def _edges(self, path: str) -> list[EdgeRow]:
        references = self._reader.references(path)
        asks = [each for each in references if each.chain.startswith(ASK)]
        references = [each for each in references if not each.chain.startswith(ASK)] if asks else references
        if not is_prose(path) and not place_of(path):
            edges = self._code.edges(path, references)
            if not asks:
                return edges
            edges = [*self._seams.edges(path, asks), *edges]  # A key says more than a guess by name does.
        else:
            edges = self._code.edges(path, [each for each in references if each.chain[0] != NAMED])
            edges += self._prose.named(path, (each for each in references if each.chain[0] == NAMED))
            edges += self._prose.titles(path, lambda: self._texts.of_file(path)) if is_prose(path) else ()
        surest_first = sorted(edges, key=lambda edge: not edge[4])
        return list({edge[:3]: edge for edge in reversed(surest_first)}.values())


@dataclass
class WorkersLinker:
    """A linker that can be sent to a worker, where it opens the index's copy and the journal."""

    copy: str
    journal: str

    def __call__(self, paths: list[str]) -> list[Links]:
        return list(self._linker.link(paths))

    @cached_property
    def _linker(self) -> Linker:
        reader = Reader(open_copy_for_linking(self.copy))
        return Linker(reader, Texts(reader, Journal(self.journal).content))
