"""Draws edges. A file is relinked when it changes, or when an answer that its edges rest on changes."""

from array import array
from collections.abc import Iterator

from kenning.parse.knowledge import place_of
from kenning.parse.languages import is_prose
from kenning.parse.mentions import NAMED
from kenning.parse.titles import TITLE
from kenning.store.reader import Reader
from kenning.store.writer import EdgeRow, Writer
from kenning.sync.impacts import WHOLE_FILE
from kenning.sync.link.code import CodeLinker
from kenning.sync.link.prose import ProseLinker
from kenning.sync.link.questions import Questions, answers
from kenning.sync.progress import Progress
from kenning.sync.texts import Texts

_PROGRESS_EVERY = 200


class Relinking:
    """The linking half of one update."""

    def __init__(self, reader: Reader, texts: Texts, from_nothing: bool) -> None:
        self._reader = reader
        self._texts = texts
        self._from_nothing = from_nothing
        self._before: dict[str, set[tuple[int, int]]] = {}
        self._titles_before: dict[str, set[tuple[str, str]]] = {}

    def will_change(self, path: str) -> None:
        """Note what a file answers, before it is replaced or removed."""
        self._before[path] = set() if self._from_nothing else answers(self._reader, path)
        self._titles_before[path] = self._titles(path)

    def run(self, writer: Writer, progress: Progress) -> int:
        """Link the changed files and those that they affect, and return how many there were."""
        questions = Questions(self._reader, self._texts)
        code, prose = CodeLinker(questions), ProseLinker(questions, self._reader)
        paths = sorted({*self._before, *self._affected()})
        linked = 0
        for done, path in enumerate(paths):
            if done % _PROGRESS_EVERY == _PROGRESS_EVERY - 1:
                progress("linking", done, len(paths))
            if (file := self._reader.file(path)) and file.version:
                asked = questions.start()
                edges = self._edges(path, code, prose)
                if edges or asked or path not in self._before:
                    writer.set_edges(file, edges, array("I", sorted(asked)).tobytes())
                linked += 1
        return linked

    def _edges(self, path: str, code: CodeLinker, prose: ProseLinker) -> list[EdgeRow]:
        references = self._reader.references(path)
        if not is_prose(path) and not place_of(path):
            return code.edges(path, references)
        edges = code.edges(path, [each for each in references if each.chain[0] != NAMED])
        edges += prose.named(path, (each for each in references if each.chain[0] == NAMED))
        edges += prose.titles(path, lambda: self._texts.of_file(path)) if is_prose(path) else ()
        surest_first = sorted(edges, key=lambda edge: not edge[4])
        return list({edge[:3]: edge for edge in reversed(surest_first)}.values())

    def _titles(self, path: str) -> set[tuple[str, str]]:
        file = self._reader.file(path) if place_of(path) else None
        return {each for each in self._reader.exports_of(file.number) if each[0].startswith(TITLE)} if file else set()

    def _mentioning_titles(self) -> Iterator[str]:
        """The prose that has every word of a title that came or went."""
        changed = {key for path, before in self._titles_before.items() for key, _ in before ^ self._titles(path)}
        paths = self._reader.paths_by_number() if changed else {}
        for key in changed:
            terms = (WHOLE_FILE + stem for stem in key.removeprefix(TITLE).split())
            yield from filter(is_prose, (paths[number] for number in self._reader.postings.files_with(terms)))

    def _affected(self) -> Iterator[str]:
        if self._from_nothing:
            return
        yield from self._mentioning_titles()
        changed = {probe for path, before in self._before.items() for probe, _ in before ^ answers(self._reader, path)}
        for path, asked in self._reader.probes() if changed else ():
            if not changed.isdisjoint(array("I", asked)):
                yield path
