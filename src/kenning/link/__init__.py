"""Draws edges. A file is relinked when it changes, or when an answer that its edges rest on changes."""

import os
from collections.abc import Iterable, Iterator

from kenning.link.linker import Linker, WorkersLinker
from kenning.link.questions import answers
from kenning.model.blocks import Kind
from kenning.model.progress import Progress
from kenning.parse.knowledge import place_of
from kenning.parse.specs import is_prose
from kenning.parse.titles import TITLE
from kenning.store.index.layout import Links
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts
from kenning.store.index.writer import Writer

_SHARE = 200
_WORTH_WORKERS = 1500
"""Fewer files, or under a quarter of them all, are linked sooner than the index is copied and workers start."""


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
        self._titles_before[path] = set() if self._from_nothing else self._titles(path)

    def run(self, writer: Writer, progress: Progress, journal: str | None) -> int:
        """Link the changed files and those that they affect, and return how many there were.

        Workers can help only if they can read every text, which is so when `journal` names the journal's file.
        """
        paths = sorted({*self._before, *self._affected()})
        shares = [paths[at : at + _SHARE] for at in range(0, len(paths), _SHARE)]
        results: Iterable[Iterable[Links]]
        if journal and len(paths) > max(_WORTH_WORKERS, self._reader.totals().get(Kind.FILE, 0) / 4):
            results = self._by_workers(shares, journal)
        else:
            results = map(Linker(self._reader, self._texts).link, shares)
        linked = 0
        for done, share in enumerate(results, 1):
            for links in share:
                writer.set_links(links)
                linked += 1
            if len(shares) > 1:
                progress("linking", min(done * _SHARE, len(paths)), len(paths))
        return linked

    def _by_workers(self, shares: list[list[str]], journal: str) -> Iterator[Iterable[Links]]:
        """No other process can see an update before it commits, so the workers get a copy of what linking reads."""
        from tempfile import TemporaryDirectory

        from kenning.processes.pool import in_parallel, worker_count

        if worker_count() < 2:
            yield from map(Linker(self._reader, self._texts).link, shares)
            return
        with TemporaryDirectory(prefix="kenning-") as folder:
            index = os.path.join(folder, "index.db")
            self._reader.copy_for_linking(index)
            yield from in_parallel(WorkersLinker(index, journal), shares)

    def _titles(self, path: str) -> set[tuple[str, str]]:
        file = self._reader.file(path) if place_of(path) else None
        return {each for each in self._reader.exports_of(file.number) if each[0].startswith(TITLE)} if file else set()

    def _mentioning_titles(self) -> Iterator[str]:
        """The prose that has every word of a title that came or went."""
        changed = {key for path, before in self._titles_before.items() for key, _ in before ^ self._titles(path)}
        for key in changed:
            terms = key.removeprefix(TITLE).split()
            yield from filter(is_prose, self._reader.paths_with(terms))

    def _affected(self) -> Iterator[str]:
        if self._from_nothing:
            return
        yield from self._mentioning_titles()
        changed = {probe for path, before in self._before.items() for probe, _ in before ^ answers(self._reader, path)}
        yield from self._reader.asking(changed)
