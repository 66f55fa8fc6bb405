"""The present while it has no index: a snapshot that reads and parses each file when it is asked about.

Its answers are those that an index would give. A question that takes the whole graph raises `NeedsIndex`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NoReturn, cast

from kenning.graph.snapshot import Overlay, Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import split_id
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge import place_of
from kenning.parse.specs import Spec, spec_of
from kenning.parse.specs.choosing import spec_for
from kenning.parse.titles import ALIAS
from kenning.processes.pool import Pool
from kenning.store.database import Database
from kenning.store.index.index import empty_index
from kenning.store.index.rows import File
from kenning.sync.loading import Job, Loader, admit
from kenning.sync.store import NeedsIndex, Store
from kenning.worktree.scan import Scan

_SHARE = 1000
"""So many files are read sooner than a worker starts."""


class Unindexed(Snapshot):
    """What a scan found, with no index behind it."""

    def __init__(self, store: Store, found: Scan) -> None:
        super().__init__(store)
        self._database = cast(Database, _NoIndex())
        self._found, self._paths = found, sorted(found.stamps)
        self._loader = Loader(self.root, self.scope.max_file_bytes, self.location.is_shared)
        self._judged: dict[str, File] = {}
        self._opened = lru_cache(maxsize=256)(self._open)
        self.file_text = lru_cache(maxsize=256)(self._text)

    @cached_property
    def timeline(self) -> NoReturn:
        raise NeedsIndex  # The journal has yet to record the present.

    @property
    def state(self) -> NoReturn:
        raise NeedsIndex

    def file(self, path: str) -> File | None:
        if path not in self._found.stamps:
            return None
        file, read = self._opened(path)
        return file._replace(problem=read.parsed.problem)

    def files(self, prefix: str = "") -> list[File]:
        """Only `file` says whether one has a problem, since that takes a parse."""
        paths = list(self._under(prefix))
        jobs = [self._job(path) for path in paths if path not in self._judged]
        shares = [jobs[at : at + _SHARE] for at in range(0, len(jobs), _SHARE)]
        with closing(Pool()) as pool:
            self._judged |= {file.path: file for share in pool.map(self._loader.judge, shares) for file in share}
        return [self._judged[path] for path in paths]

    def paths(self, prefix: str = "", limit: int = -1) -> list[str]:
        files: Iterable[File] = self.files(prefix) if limit < 0 else map(self.judged, self._under(prefix))
        return list(islice((file.path for file in files if file.entry), None if limit < 0 else limit))

    def versions(self) -> Mapping[str, str | None]:
        return _Versions(self, self._found.stamps)

    def stored_paths(self) -> list[str]:
        return []  # A store that has any is never read in this way.

    def spec(self, path: str) -> Spec:
        return spec_for(self.judged(path)) if path in self._found.stamps else spec_of(path)

    def judged(self, path: str) -> File:
        """One of `files`."""
        return self._judged.get(path) or self._opened(path)[0]

    def block(self, block_id: str) -> Block | None:
        path = split_id(block_id)[0]
        if path in self._found.stamps:
            return next((block for block in self.blocks_in(path) if block.id == block_id), None)
        note = self._knowledge.block(block_id)  # The only block whose id does not start with its path.
        return note if note and note.kind is Kind.NOTE else None

    def blocks_in(self, path: str) -> list[Block]:
        return self._opened(path)[1].blocks if path in self._found.stamps and self.judged(path).entry else []

    def content(self, version: str) -> bytes:
        return self.file_content(next(file for file in self._judged.values() if file.version == version))

    def file_content(self, file: File) -> bytes:
        content = self._unchanged(file)
        return (self._opened(file.path)[1].content or b"") if content is None else content

    def details(self, *places: str) -> list[tuple[str, dict[str, Any]]]:
        return self._knowledge.details(*places)

    def exported(self, export: str) -> list[tuple[str, str]]:
        return self._knowledge.exported(export) if export.startswith(ALIAS) else super().exported(export)

    def exports_under(self, prefix: str) -> list[tuple[str, str]]:
        return self._knowledge.exports_under(prefix) if prefix.startswith(ALIAS) else super().exports_under(prefix)

    def notes_mentioned(self, blocks: Sequence[Block]) -> set[str]:
        """A name that a note has means that note, whatever the other files define."""
        if not blocks or Kind.NOTE not in self._knowledge.totals():
            return set()
        return self._beside(self._knowledge, {block.path for block in blocks}).notes_mentioned(blocks)

    @cached_property
    def _knowledge(self) -> Snapshot:
        """A state that has only the notes and their records."""
        return self._beside(self.with_overlay(Overlay(empty_index(), {})), filter(place_of, self._paths))

    def _beside(self, others: Snapshot, paths: Iterable[str]) -> Snapshot:
        files = (file for file in map(self.judged, paths) if file.version)
        return others.with_files({file.path: self.file_content(file) for file in files}, transient=True)

    def _under(self, prefix: str) -> Iterator[str]:
        return (path for path in self._paths if path.startswith(prefix))

    def _job(self, path: str) -> Job:
        file = File(
            0, path, self._found.stamps[path], omission=self.scope.omits(path), language=self.scope.language(path)
        )
        return Job(file, self._found.spellings.get(path, path))

    def _open(self, path: str) -> tuple[File, ParsedFile]:
        file, read = admit(*self._loader.load(self._job(path)))
        if self._judged.setdefault(path, file).version != file.version:
            raise NeedsIndex  # It has changed under this read, and only the journal can hold a text still.
        return file, read

    def _text(self, path: str) -> str:
        return self._opened(path)[1].text if path in self._found.stamps else ""


class _Versions(Mapping[str, str | None]):
    """Most who ask look only at the paths, so a file is read when its version is."""

    def __init__(self, snapshot: Unindexed, paths: Mapping[str, object]) -> None:
        self._snapshot, self._paths = snapshot, paths

    def __getitem__(self, path: str) -> str | None:
        if path not in self._paths:
            raise KeyError(path)
        return self._snapshot.judged(path).version

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


class _NoIndex:
    """Stands in for the database, so that whatever `Unindexed` does not answer itself is refused."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NeedsIndex
