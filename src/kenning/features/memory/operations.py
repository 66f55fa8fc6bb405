"""The `memory` commands, as `Workspace.memory`."""

from kenning.features.memory.working import Entry, Memory, Remembered
from kenning.graph.source import Source
from kenning.model.results import Listing


class Memories:
    """The working memory of each task."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def set(self, key: str, text: str, *, task: str) -> Remembered:
        """Remember a text under a key. An empty text drops the key."""
        return self._source.write(lambda snapshot: Memory(snapshot, task).set(key, text))

    def get(self, key: str, *, task: str) -> Entry:
        """One entry."""
        return self._source.read(lambda snapshot: Memory(snapshot, task).get(key))

    def list(self, *, task: str, limit: int | None = 50) -> Listing[Entry]:
        """The entries, latest first."""
        return self._source.read(lambda snapshot: Memory(snapshot, task).search(None, limit))

    def search(self, text: str, *, task: str, limit: int | None = 10) -> Listing[Entry]:
        """The entries that share most words with a text."""
        return self._source.read(lambda snapshot: Memory(snapshot, task).search(text, limit))

    def pin(self, key: str, *, task: str, remove: bool = False) -> Remembered:
        """Spare an entry from eviction, or keep a reference to a block. Every packet for the task holds its pins."""
        return self._source.write(lambda snapshot: Memory(snapshot, task).pin(key, not remove))

    def end(self, *, task: str) -> Remembered:
        """Drop all that a task remembers."""
        return self._source.write(lambda snapshot: Memory(snapshot, task).end())
