"""Brings an index up to date with a set of changed paths."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from kenning.link import Relinking
from kenning.model.progress import Progress, silent
from kenning.model.scope import Omission, Scope
from kenning.model.stored import is_stored
from kenning.store.database import Database
from kenning.store.index.reader import Reader
from kenning.store.index.rows import File
from kenning.store.index.texts import Texts
from kenning.store.index.writer import Writer
from kenning.store.journal.journal import Record
from kenning.store.journal.pieces import Packed
from kenning.sync.extract import Extracted, Extractor, Job

_SMALLEST_BATCH, _LARGEST_BATCH = 100, 400
"""In files. A single batch is parsed in place, since starting workers would take longer."""


class PathChange(NamedTuple):
    """A path to look at again."""

    source: str | bytes | Omission | None
    """Its name on disk, its content, why it is known by path only, or `None` if it is gone."""
    stamp: int = 0
    details: dict[str, Any] | None = None
    """The provenance of a document or capture."""


@dataclass
class Updated:
    """What an update did."""

    records: dict[str, Record] = field(default_factory=dict)
    """The record of each path that changed, came or went."""
    parsed: int = 0
    linked: int = 0


@dataclass(frozen=True)
class Update:
    """One update of an index."""

    database: Database
    texts: Texts
    keep: Callable[[list[Packed]], None]
    """Stores new contents, so that `texts` can read them."""
    root: str
    scope: Scope
    progress: Progress = silent
    journal: str | None = None
    """The journal's file, if that is where `keep` stores."""
    is_shared: bool = False
    """Whether a group can read the store."""

    def apply(self, changes: Mapping[str, PathChange], scope_changed: bool) -> Updated:
        """Parse what differs, and relink what that can affect."""
        with self.database.writing():
            return self._apply(changes, scope_changed)

    def _apply(self, changes: Mapping[str, PathChange], scope_changed: bool) -> Updated:
        reader, writer, updated = Reader(self.database), Writer(self.database), Updated()
        known = {path: file for path in changes if (file := reader.file(path))}
        relinking = Relinking(reader, self.texts, from_nothing=not reader.totals())

        def note(new: File) -> None:
            old = known.get(new.path) or File(0, new.path)
            if new.record != old.record and not is_stored(new.path):
                updated.records[new.path] = new.record

        def replace(new: File) -> None:
            relinking.will_change(new.path)
            if old := known.get(new.path):
                writer.remove(old)
            note(new)

        for path in [path for path, change in changes.items() if change.source is None]:
            replace(File(0, path))
        jobs = list(self._jobs(changes, known, writer.next_number(), scope_changed))
        for extracted in self._extract(jobs):
            self.keep(extracted.contents)
            for file in extracted.unchanged:
                writer.restamp(file._replace(number=known[file.path].number))
                note(file)
            for rows in extracted.changed:
                replace(rows.file)
                writer.add(rows)
            if extracted.changed:
                writer.postings.add(extracted.changed[0].file.number, extracted.postings)
            updated.parsed += len(extracted.contents)
        writer.finish_files()
        updated.linked = relinking.run(writer, self.progress, self.journal)
        writer.finish_edges()
        return updated

    def _jobs(
        self, changes: Mapping[str, PathChange], known: dict[str, File], first: int, scope_changed: bool
    ) -> Iterator[Job]:
        for number, (path, change) in enumerate(sorted(changes.items()), first):
            if change.details is not None and change.source is not None:
                yield Job(File(number, path), change.source, details=change.details)
            elif change.source is not None:
                version = known[path].version if path in known else None
                # A file that has been read under this scope is still in it, and asking would load the pattern library.
                omission = None if version and not scope_changed else self.scope.omits(path)
                if isinstance(change.source, Omission):
                    omission = omission or change.source
                yield Job(File(number, path, change.stamp, omission=omission), change.source, version)

    def _extract(self, jobs: list[Job]) -> Iterator[Extracted]:
        # A large batch gives one list for a term that many files have. Batches shrink towards the end, to end together.
        stops = [0]
        while (left := len(jobs) - stops[-1]) > 0:
            stops.append(stops[-1] + min(left, max(_SMALLEST_BATCH, min(left // 12, _LARGEST_BATCH))))
        batches = [jobs[at:stop] for at, stop in pairwise(stops)]
        extract = Extractor(self.root, self.scope.max_file_bytes, self.is_shared)
        results: Iterable[Extracted] = map(extract, batches)
        if len(batches) > 1:
            from kenning.processes.pool import in_parallel

            results = in_parallel(extract, batches)
        for extracted, done in zip(results, stops[1:], strict=True):
            self.progress("parsing", done, len(jobs))
            yield extracted
