"""Draws edges. A file is relinked when it changes, or when an answer that its edges rest on changes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from kenning.link.linker import Linker, WorkersLinker
from kenning.link.questions import answers, probe
from kenning.model.blocks import Kind
from kenning.parse.specs import is_prose
from kenning.parse.titles import TITLE
from kenning.processes.pool import Pool, worker_count
from kenning.store.database import key
from kenning.store.index.departures import Answer, Departure, Departures
from kenning.store.index.layout import Links
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts

SHARE = 100
"""So many files are linked in one go."""
_WORTH_WORKERS = 300
_WORTH_A_COPY = 1 / 20
"""Fewer files, or a smaller part of them all, are linked sooner than the index is copied."""


class Relinking:
    """Finds out which files one update has to link."""

    def __init__(self, reader: Reader, from_nothing: bool) -> None:
        self._reader, self._from_nothing = reader, from_nothing
        self._titles: set[str] = set()
        self.changed: set[str] = set()
        self.shift: set[Answer] = set()
        """The answers that came or went."""

    @contextmanager
    def changing(self, path: str) -> Iterator[None]:
        """Compare what a file answers before and after it is added, replaced or removed."""
        self.changed.add(path)
        if self._from_nothing:
            yield
            return
        before = answers(self._reader, path)
        yield
        for sort, about, name, answer in before ^ answers(self._reader, path):
            self.shift.add((probe(sort, about, name), key(f"{path}\0{answer}")))
            if sort == "export" and about.startswith(TITLE):
                self._titles.add(about)

    def still_linked(self, returned: Mapping[str, Departure], departures: Departures) -> set[str]:
        """Of the files that came back, those whose every question has the answer that it had when they left.

        Prose is never among them, since the titles that it mentions leave no probes.
        """
        by_shift: defaultdict[int, set[str]] = defaultdict(set)
        for path, departure in returned.items():
            if not is_prose(path):
                by_shift[departure.shift].add(path)
        return {
            path
            for first, paths in by_shift.items()
            for path in paths - self._asking(departures.shifted_since(first) ^ self.shift)
        }

    def affected(self) -> set[str]:
        """The changed files, and those whose edges may rest on one."""
        mentioning = (path for title in self._titles for path in self._with_words(title.removeprefix(TITLE)))
        return {*self.changed, *self._asking(self.shift), *mentioning}

    def _asking(self, shift: set[Answer]) -> set[str]:
        return self._reader.asking({probe for probe, _ in shift})

    def _with_words(self, title: str) -> Iterable[str]:
        return filter(is_prose, self._reader.paths_with(title.split()))


@contextmanager
def linking(
    paths: list[str], reader: Reader, texts: Texts, pool: Pool, journal: str | None
) -> Iterator[Iterator[Iterable[Links]]]:
    """The links of some files, a `SHARE` at a time.

    Workers can help only if they can read every text, which is so when `journal` names the journal's file. No other
    process can see an update before it commits, so they get a copy of what linking reads.
    """
    shares = [paths[at : at + SHARE] for at in range(0, len(paths), SHARE)]
    is_large = len(paths) > max(_WORTH_WORKERS, reader.totals().get(Kind.FILE, 0) * _WORTH_A_COPY)
    if not journal or not is_large or worker_count() < 2:
        yield map(Linker(reader, texts).link, shares)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="kenning-") as folder, closing(pool):  # Windows deletes no file that is open.
        copy = os.path.join(folder, "index.db")
        reader.copy_for_linking(copy)
        yield pool.map(WorkersLinker(copy, journal), shares)
