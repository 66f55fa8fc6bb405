"""Brings an index up to date with a set of changed paths."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from kenning.link import SHARE, Relinking, linking
from kenning.model.progress import Progress, silent
from kenning.model.scope import Omission, Scope
from kenning.model.stored import is_stored
from kenning.processes.pool import Pool
from kenning.store.database import Database
from kenning.store.index.departures import MAX_DEPARTURES, Departure
from kenning.store.index.layout import FileRows, file_rows, renumbered
from kenning.store.index.parses import KeptParse, ParseCache
from kenning.store.index.reader import Reader
from kenning.store.index.rows import SAVED_STAMP, File
from kenning.store.index.texts import Texts
from kenning.store.index.writer import Writer
from kenning.store.journal.journal import Record
from kenning.store.journal.pieces import Packed, pack
from kenning.sync.extract import Extracted, Extractor
from kenning.sync.loading import Job, Loader

_IN_PLACE = 100
"""So many files are parsed sooner than workers start."""
_SMALLEST_BATCH, _LARGEST_BATCH = 40, 400
_CLOSED = (Omission.DENIED, Omission.SECRET, Omission.PRIVATE)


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


class Update(NamedTuple):
    """One update of an index."""

    database: Database
    texts: Texts
    keep: Callable[[list[Packed]], None]
    """Stores new contents, so that `texts` can read them."""
    root: str
    scope: Scope
    parses: ParseCache
    progress: Progress = silent
    journal: str | None = None
    """The journal's file, if that is where `keep` stores."""
    is_shared: bool = False
    """Whether a group can read the store."""
    is_transient: bool = False
    """Whether it must add nothing to `parses`."""

    def apply(self, changes: Mapping[str, PathChange], scope_changed: bool) -> Updated:
        """Parse what differs, and relink what that can affect."""
        with self.database.writing(), closing(Pool()) as pool:
            return _Run(self, changes, pool).run(scope_changed)


class _Run:
    """An update under way."""

    def __init__(self, update: Update, changes: Mapping[str, PathChange], pool: Pool) -> None:
        self._update, self._changes, self._pool = update, changes, pool
        self._reader, self._writer = Reader(update.database), Writer(update.database)
        self._loader = Loader(update.root, update.scope.max_file_bytes, update.is_shared)
        self._is_first = not self._reader.totals()
        self._is_present = update.journal is not None
        """Whether this is a work tree's own index, and not a copy that is taken to another state."""
        self._known = {path: file for path in changes if (file := self._reader.file(path))}
        self._relinking = Relinking(self._reader, self._is_first)
        self._returned: dict[str, Departure] = {}
        self._updated = Updated()

    def run(self, scope_changed: bool) -> Updated:
        jobs = self._after_returns(list(self._jobs(scope_changed)))
        self._replace(
            [file_rows(File(0, path), None) for path, change in self._changes.items() if change.source is None]
        )
        for extracted in self._extract(jobs):
            self._add(extracted)
        self._writer.finish_files()
        self._link()
        can_return = not self._is_first and len(self._relinking.changed) <= MAX_DEPARTURES
        self._writer.departures.finish(self._relinking.shift if can_return else None)
        return self._updated

    def _jobs(self, scope_changed: bool) -> Iterator[Job]:
        for number, (path, change) in enumerate(sorted(self._changes.items()), self._writer.next_number()):
            known = self._known.get(path)
            file = File(number, path, origin=known.origin if known else number)
            if change.details is not None and change.source is not None:
                yield Job(file, change.source, details=change.details)
            elif change.source is not None:
                version = known.version if known else None
                # A file that has been read under this scope is still in it, and asking would load the pattern library.
                omission = None if version and not scope_changed else self._update.scope.omits(path)
                if isinstance(change.source, Omission):
                    omission = omission or change.source
                file = file._replace(stamp=change.stamp, omission=omission, language=self._update.scope.language(path))
                yield Job(
                    file,
                    change.source,
                    known.identity if known else None,
                    lacks_text=bool(known and known.stamp == SAVED_STAMP),
                )

    def _after_returns(self, jobs: list[Job]) -> list[Job]:
        """Put back the versions that the index has had lately, and give the jobs that are left."""
        departures, returned, contents = self._writer.departures, [], []
        with self._update.parses.reading() as cached:
            for job in () if self._is_first else jobs:
                if not departures.has(job.file.path):
                    continue
                file, content = self._loader.load(job)
                rows = cached(file) if file.identity != job.known else None
                if rows and (departure := departures.take(file)):
                    self._returned[file.path] = departure
                    origin = file.origin if file.path in self._known else departure.number
                    file = rows.file._replace(number=departure.number, origin=origin)
                    returned.append(rows._replace(file=file, blocks=renumbered(rows.blocks, file.number)))
                    contents.append(pack(content))
        if returned:
            self._update.keep(contents)
            self._replace(returned)
        return [job for job in jobs if job.file.path not in self._returned]

    def _extract(self, jobs: list[Job]) -> Iterator[Extracted]:
        # A large batch gives one list for a term that many files have. Batches shrink towards the end, to end together.
        stops, smallest = [0], _SMALLEST_BATCH if len(jobs) > _IN_PLACE else _IN_PLACE
        while (left := len(jobs) - stops[-1]) > 0:
            stops.append(stops[-1] + min(left, max(smallest, min(left // 8, _LARGEST_BATCH))))
        extract = Extractor(self._loader, self._update.parses, self._is_first)
        results = self._pool.map(extract, [jobs[at:stop] for at, stop in pairwise(stops)])
        for extracted, done in zip(results, stops[1:], strict=True):
            self._update.progress("parsing", done, len(jobs))
            yield extracted

    def _add(self, extracted: Extracted) -> None:
        self._update.keep(extracted.contents)
        for file in extracted.unchanged:
            self._writer.restamp(file._replace(number=self._known[file.path].number))
            self._note(file)
        self._replace(extracted.changed, extracted.parses)
        if extracted.changed:
            self._writer.postings.add(extracted.changed[0].file.number, extracted.postings)
        self._updated.parsed += extracted.parsed

    def _replace(self, files: list[FileRows], parses: Sequence[KeptParse] = ()) -> None:
        """Put files in the place of their old versions. One with the number 0 is gone."""
        self._remember(files, parses)
        for rows in files:
            new, old = rows.file, self._known.get(rows.file.path)
            with self._relinking.changing(new.path):
                if old:
                    self._writer.remove(old, may_return=self._is_worth_keeping(old, new))
                    if not new.version:
                        self._writer.set_edges(old.origin, [])
                if new.number:
                    self._writer.add(rows)
            self._note(new)

    def _remember(self, files: list[FileRows], parses: Sequence[KeptParse]) -> None:
        """Give the cache some new parses, and those that some files are about to push out of the index."""
        if self._update.is_transient:
            return
        cache = self._update.parses
        replaced = [(old, rows.file) for rows in files if (old := self._known.get(rows.file.path))]
        if leaving := [old for old, new in replaced if self._is_worth_keeping(old, new)]:
            parses = [*(KeptParse.of(self._reader.rows_of(old)) for old in cache.lacking(leaving)), *parses]
        if parses:
            cache.add(parses)
        if closed := {
            new.path for old, new in replaced if old.version and new.omission in _CLOSED and self._is_present
        }:
            cache.erase(closed.__contains__)

    def _is_worth_keeping(self, old: File, new: File) -> bool:
        is_parse = bool(old.version) and not old.problem and not is_stored(old.path)
        return is_parse and self._is_present and new.omission not in _CLOSED

    def _note(self, new: File) -> None:
        old = self._known.get(new.path) or File(0, new.path)
        if new.record != old.record and not is_stored(new.path):
            self._updated.records[new.path] = new.record

    def _link(self) -> None:
        update, writer = self._update, self._writer
        kept = self._relinking.still_linked(self._returned, writer.departures)
        paths = sorted(self._relinking.affected() - kept)
        with linking(paths, self._reader, update.texts, self._pool, update.journal) as shares:
            writer.finish_postings()  # Workers link meanwhile.
            for path in kept:
                file = self._reader.file(path)
                assert file
                writer.set_edges(file.origin, self._returned[path].edges)
            for done, share in enumerate(shares, 1):
                for links in share:
                    writer.set_links(links)
                    self._updated.linked += 1
                if len(paths) > 2 * SHARE:
                    update.progress("linking", min(done * SHARE, len(paths)), len(paths))
        writer.finish_edges()
