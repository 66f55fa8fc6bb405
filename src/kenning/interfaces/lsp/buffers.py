"""The files that an editor has open, and what it has done to them since they last matched the disk."""

from collections.abc import Iterable
from typing import NamedTuple


class Edits(NamedTuple):
    """The texts of the edited files, before and after."""

    before: dict[str, str]
    after: dict[str, str]
    unsaved: list[str]


class Buffers:
    """Tells an edit that the editor saved from a file that it only reloaded, as after a checkout."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._baselines: dict[str, str] = {}
        self._saved: dict[str, str] = {}
        self._on_disk: set[str] = set()
        """Those that were seen to match the disk. Until the next edit, word of a save may still be on its way."""

    def change(self, path: str, text: str) -> None:
        """A file has been opened or edited."""
        if path in self._on_disk and path not in self._saved:
            self._baselines[path] = self.texts[path]
        self._on_disk.discard(path)
        self.texts[path] = text.removeprefix("\ufeff")
        self._baselines.setdefault(path, self.texts[path])

    def save(self, path: str) -> None:
        """A file has been saved."""
        if path in self.texts:
            self._saved[path] = self.texts[path]

    def close(self, path: str) -> None:
        """A file has been closed, and its unsaved text dropped."""
        self.texts.pop(path, None)
        self._on_disk.discard(path)
        if path not in self._saved:
            self._baselines.pop(path, None)

    def match_disk(self, paths: Iterable[str]) -> None:
        """These files have no unsaved changes."""
        self._on_disk.update(paths)

    def unsaved(self) -> list[str]:
        """The files whose changes are only in the editor."""
        edited = (path for path, text in self.texts.items() if text != self._saved.get(path, self._baselines[path]))
        return [path for path in edited if path not in self._on_disk]

    def take_edits(self) -> Edits | None:
        """If anything has been saved since the last call, that and all that is still unsaved."""
        if not self._saved:
            return None
        unsaved = [path for path in self.unsaved() if path not in self._saved]
        texts = {path: self.texts[path] for path in unsaved} | self._saved
        after = {path: text for path, text in texts.items() if text != self._baselines[path]}
        edits = Edits(self._baselines, after, unsaved)
        self._baselines = {path: self._saved.get(path, self._baselines[path]) for path in self.texts}
        self._saved = {}
        return edits
