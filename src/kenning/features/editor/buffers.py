"""The files that an editor has open, and what it has done to them since they last matched the disk."""

import re
from collections.abc import Iterable
from typing import NamedTuple

WORD = re.compile(r"([\w$]+)")
_HALF_A_PAIR = re.compile(r"[\ud800-\udfff]")
"""An editor that works in UTF-16 can hold one, and no parser takes it."""


class Edits(NamedTuple):
    """The texts of the edited files, before and after."""

    before: dict[str, str]
    after: dict[str, str]
    unsaved: list[str]
    respelt: dict[str, dict[str, str]]


class Buffers:
    """Tells an edit that the editor saved from a file that it only reloaded, as after a checkout."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.respelt: dict[str, dict[str, str]] = {}
        """By file, the words that edits have replaced. They show a rename even if its block is edited as well."""
        self._baselines: dict[str, str] = {}
        self._saved: dict[str, str] = {}
        self._on_disk: set[str] = set()
        """Those that were seen to match the disk. Until the next edit, word of a save may still be on its way."""

    def change(self, path: str, text: str) -> None:
        """A file has been opened or edited."""
        text = _HALF_A_PAIR.sub("\ufffd", text.removeprefix("\ufeff"))
        if path in self._on_disk and path not in self._saved:
            self._baselines[path] = self.texts[path]
            self.respelt.pop(path, None)
        if replaced := _replaced(self.texts.get(path, text), text):
            old, new = replaced
            earlier = {first: new if last == old else last for first, last in self.respelt.get(path, {}).items()}
            self.respelt[path] = {old: new} | earlier
        self._on_disk.discard(path)
        self.texts[path] = text
        self._baselines.setdefault(path, text)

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
            self.respelt.pop(path, None)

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
        edits = Edits(self._baselines, after, unsaved, self.respelt)
        self._baselines = {path: self._saved.get(path, self._baselines[path]) for path in self.texts}
        self.respelt = {path: words for path, words in self.respelt.items() if path not in self._saved}
        self._saved = {}
        return edits


def _replaced(before: str, after: str) -> tuple[str, str] | None:
    """The old word and the new, if an edit does nothing but put one for the other."""
    old, new = before.splitlines(), after.splitlines()
    if len(old) != len(new):
        return None
    lines = [(WORD.split(one), WORD.split(other)) for one, other in zip(old, new, strict=True) if one != other]
    if any(len(one) != len(other) for one, other in lines):
        return None
    pairs = {pair for one, other in lines for pair in zip(one, other, strict=True) if pair[0] != pair[1]}
    return pairs.pop() if len(pairs) == 1 else None
