"""Where a project's notes are, where they are stale, and where busy code has none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from kenning.features.history import recent_history
from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.library import ROOT, Library
from kenning.features.notes.suggesting.anchoring import is_source
from kenning.graph.lookup import as_folder
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import UnknownId
from kenning.model.ids import folders, split_id
from kenning.model.notes import Freshness
from kenning.model.patterns import Patterns
from kenning.model.scope import KNOWLEDGE

_RECENT_COMMITS, _FEWEST_COMMITS = 300, 3
_MOST_USED, _FEWEST_USERS = 200, 2
_BUSY_SHARE, _MOST_BUSY = 0.1, 25
"""Of a folder's source files, so many are busy by their commits, and so many by their users."""


class Cover(StrEnum):
    """How well something is covered by notes, from what most needs a look to what needs none."""

    STALE = "stale"
    UNVERIFIED = "unverified"
    BARE = "bare"
    """It is busy, and has no note of its own."""
    VALID = "valid"
    NONE = "none"


@dataclass(frozen=True)
class Covered:
    """A file or a folder, with the live notes that are anchored on it or in it."""

    path: str
    files: int
    notes: Counter[str]
    """How many have each freshness."""
    busy: str = ""
    """Why a file counts as busy."""

    @property
    def cover(self) -> Cover:
        """The worst that can be said of its notes."""
        worst = next((each for each in Cover if each.value in self.notes), None)
        return worst or (Cover.BARE if self.busy else Cover.NONE)


@dataclass(frozen=True)
class Region:
    """A part of a map, less the parts inside it."""

    whole: Covered
    files: tuple[Covered, ...]
    """Those that most need a look come first."""


def entries(snapshot: Snapshot, name: str) -> list[Covered]:
    """What lies directly in a folder, with the folders first."""
    folder = as_folder(snapshot, name)
    if folder is None:
        raise UnknownId(name, reason="it is not a folder")

    def entry(path: str) -> str:
        return folder + "".join(path.removeprefix(folder).partition("/")[:2])

    coverage, sizes = _Coverage(snapshot, folder), Counter(map(entry, snapshot.paths(folder)))
    places = _grouped((entry(place), place) for place in coverage.notes)
    ordered = sorted(sizes, key=lambda path: (not path.endswith("/"), path))
    return [Covered(path, sizes[path], coverage.counted(places[path])) for path in ordered]


def regions(snapshot: Snapshot, name: str, parts: Sequence[str]) -> list[Region]:
    """A folder's files, each in the innermost of some `parts`. The last region is the folder's own, with the rest."""
    folder = as_folder(snapshot, name) or ""
    own, coverage = folder or ROOT, _Coverage(snapshot, folder)

    def part(path: str) -> str:
        return next((each for each in (path, *folders(path)) if each in parts), own)

    def rank(file: Covered) -> tuple[int, int, str]:
        return order.index(file.cover), busiest.get(file.path, len(busiest)), file.path

    paths = [path for path in snapshot.paths(folder) if not path.startswith(KNOWLEDGE) or folder.startswith(KNOWLEDGE)]
    busy = _busy(snapshot, {path for path in paths if is_source(path)})
    order, busiest = list(Cover), {path: place for place, path in enumerate(busy)}
    held, places = (_grouped((part(each), each) for each in side) for side in (paths, coverage.notes))
    found = []
    for each in (*parts, own):
        files = [Covered(path, 1, coverage.counted([path]), busy.get(path, "")) for path in held[each]]
        found.append(Region(Covered(each, len(files), coverage.counted(places[each])), tuple(sorted(files, key=rank))))
    return [region for region in found if region.files or region.whole.notes]


class _Coverage:
    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._verdicts, self._folder = Verdicts(Library(snapshot)), folder

    @cached_property
    def notes(self) -> dict[str, list[str]]:
        """The notes of each file and folder in the folder."""
        library = self._verdicts.library
        found = _grouped(each for each in self._anchorings(library) if each[0].startswith(self._folder))
        self._verdicts.prepare(library.notes[name] for name in {name for names in found.values() for name in names})
        return dict(found)

    def counted(self, places: Iterable[str]) -> Counter[str]:
        """The live notes of some files and folders, each once."""
        verdicts, names = self._verdicts, {name for place in places for name in self.notes.get(place, ())}
        found = (verdicts.of(verdicts.library.notes[name]).freshness for name in names)
        return Counter(each for each in found if each is not Freshness.INVALID)

    def _anchorings(self, library: Library) -> Iterator[tuple[str, str]]:
        for anchor, names in library.anchored.items():
            yield from ((split_id(anchor)[0], name) for name in names)
        for note in library.notes.values():
            if note.globs:
                yield from ((path, note.id) for path in filter(Patterns(note.globs).cover, library.versions))


def _busy(snapshot: Snapshot, source: set[str]) -> dict[str, str]:
    """The source files that are changed or used most, busiest first, each with its evidence."""
    most = min(_MOST_BUSY, max(1, round(len(source) * _BUSY_SHARE)))
    commits = recent_history(snapshot, snapshot.commit()).commits[:_RECENT_COMMITS]
    times = Counter(path for commit in commits for path in commit.files if path in source)
    often = ((path, count) for path, count in times.most_common(most) if count >= _FEWEST_COMMITS)
    changed = {path: f"changed in {count} of the last {len(commits)} commits" for path, count in often}
    used: dict[str, str] = {}
    for block_id, users in snapshot.most_used(_MOST_USED):
        path, _, name = split_id(block_id)
        if path in source and users >= _FEWEST_USERS and len(used) < most:
            used.setdefault(path, f"{users} files use {name or 'it'}")
    return {path: "; ".join(filter(None, (changed.get(path), used.get(path)))) for path in changed | used}


def _grouped(pairs: Iterable[tuple[str, str]]) -> defaultdict[str, list[str]]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
