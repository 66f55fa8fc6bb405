"""Events: how one snapshot differs from the one seen before it, whichever process caught the index up."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from kenning.features.notes import Library, Verdicts
from kenning.graph.change import FileChange
from kenning.graph.indexed import Indexed, indexed
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import StoreError
from kenning.model.ids import all_folders
from kenning.model.notes import Freshness
from kenning.model.scope import CONFIG

_MAX_FILES_BY_BLOCK = 200
"""When more files than this change at once, each is reported whole, since its old text would be parsed again."""


@dataclass(frozen=True)
class IndexComplete(Indexed):
    """The index matches the work tree. It ends each round of events, in which `changed` files differed."""

    changed: int
    event: str = field(default="index-complete", init=False)


@dataclass(frozen=True)
class Degraded:
    """Something works less well than it should: the file at `path`, or else the watch itself."""

    reason: str
    path: str | None = None
    event: str = field(default="degraded", init=False)


@dataclass(frozen=True)
class BlockChanged:
    """A block came or went, or its own text changed. Only the innermost block of an edit is reported."""

    id: str
    change: Literal["added", "edited", "removed"]
    event: str = field(default="block-changed", init=False)


@dataclass(frozen=True)
class NoteStale:
    """A note that was not stale now is."""

    id: str
    why: str
    event: str = field(default="note-stale", init=False)


@dataclass(frozen=True)
class Dropped:
    """So many events were dropped at this point, because the subscriber fell behind."""

    count: int
    event: str = field(default="dropped", init=False)


Event = IndexComplete | Degraded | BlockChanged | NoteStale | Dropped


class Observer:
    """Remembers just enough of the last snapshot to tell what the next one changes."""

    def __init__(self) -> None:
        self.folders = all_folders([CONFIG])
        """Those in which a change matters."""
        self._versions: dict[str, str] = {}
        """The version of each file that has a text."""
        self._stale: set[str] | None = None
        self._broken: set[str] = set()
        self._state: Hashable = None

    def events(self, snapshot: Snapshot) -> list[Event]:
        """What has happened since the last call. The first call reports only the index and its broken files."""
        if snapshot.state == self._state:
            return []
        events = self._events(snapshot)
        self._state = snapshot.state
        return events

    def _events(self, snapshot: Snapshot) -> list[Event]:
        versions = {path: version for path, version in snapshot.versions().items() if version}
        changed = sorted({path for path, _ in versions.items() ^ self._versions.items()})
        if self._stale is not None and not changed:
            return []
        broken, stale = snapshot.broken(), _stale_notes(snapshot)
        events: list[Event] = [
            Degraded(each.problem or "", each.path) for each in broken if each.path not in self._broken
        ]
        if self._stale is not None:
            by_block = len(changed) <= _MAX_FILES_BY_BLOCK
            for path in changed:
                events += _changes(snapshot, path, self._versions.get(path), versions.get(path), by_block)
            events += (NoteStale(name, why) for name, why in stale.items() if name not in self._stale)
        self._versions, self._stale, self._broken = versions, set(stale), {each.path for each in broken}
        self.folders = all_folders([*versions, CONFIG])
        return [*events, IndexComplete(**vars(indexed(snapshot)), changed=len(changed))]


def _stale_notes(snapshot: Snapshot) -> dict[str, str]:
    library = Library(snapshot)
    verdicts = Verdicts(library)
    verdicts.prepare(library.notes.values())
    judged = {name: verdicts.of(note) for name, note in library.notes.items()}
    return {name: verdict.why for name, verdict in judged.items() if verdict.freshness is Freshness.STALE}


def _changes(snapshot: Snapshot, path: str, old: str | None, new: str | None, by_block: bool) -> list[BlockChanged]:
    # The old text of a file that has gone stays unread, as it may have gone because it is denied now.
    if not (old and new):
        return [BlockChanged(path, "added" if new else "removed")]
    try:
        now = snapshot.parsed_file(path) if by_block else None
        file = FileChange(now.holding(snapshot.content(old)), now) if now else None
        found = list(_block_changes(file)) if file else []
    except StoreError:
        found = []  # The old text has been erased since.
    return found or [BlockChanged(path, "edited")]


def _block_changes(file: FileChange) -> Iterator[BlockChanged]:
    old, new = file.old.own_lines, file.new.own_lines
    yield from (BlockChanged(name, "edited" if name in old else "added") for name in new if new[name] != old.get(name))
    yield from (BlockChanged(name, "removed") for name in old if name not in new)
