"""Draws edges. A file is relinked when it changes, or when an answer that its edges rest on changes."""

from array import array
from collections.abc import Iterator

from kenning.store.reader import Reader
from kenning.store.writer import Writer
from kenning.sync.link.code import CodeLinker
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

    def will_change(self, path: str) -> None:
        """Note what a file answers, before it is replaced or removed."""
        self._before[path] = set() if self._from_nothing else answers(self._reader, path)

    def run(self, writer: Writer, progress: Progress) -> int:
        """Link the changed files and those that they affect, and return how many there were."""
        questions = Questions(self._reader, self._texts)
        code = CodeLinker(questions)
        paths = sorted({*self._before, *self._affected()})
        linked = 0
        for done, path in enumerate(paths):
            if done % _PROGRESS_EVERY == _PROGRESS_EVERY - 1:
                progress("linking", done, len(paths))
            if (file := self._reader.file(path)) and file.version:
                asked = questions.start()
                edges = code.edges(path, self._reader.references(path))
                if edges or asked or path not in self._before:
                    writer.set_edges(file, edges, array("I", sorted(asked)).tobytes())
                linked += 1
        return linked

    def _affected(self) -> Iterator[str]:
        if self._from_nothing:
            return
        changed = {probe for path, before in self._before.items() for probe, _ in before ^ answers(self._reader, path)}
        for path, asked in self._reader.probes() if changed else ():
            if not changed.isdisjoint(array("I", asked)):
                yield path
