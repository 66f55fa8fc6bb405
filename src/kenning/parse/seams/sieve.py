"""Finds the few rows that hold for a file, in one pass over its path and one over its text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

import re2

from kenning.parse.seams.rows import FrameworkRow

Row = TypeVar("Row", bound=FrameworkRow)


class Sieve(Generic[Row]):
    """The rows of one family of languages. Searching for each word in turn would cost a fifth of parsing."""

    def __init__(self, rows: Iterable[Row], family: str) -> None:
        self._rows = [row for row in rows if not row.within or family in row.within.split()]
        self._by_cue: defaultdict[str, list[int]] = defaultdict(list)
        """The rows' positions by each word that lets them hold. Those that need none are under no word."""
        for at, row in enumerate(self._rows):
            for word in row.cues or [""]:
                self._by_cue[word].append(at)
        words = sorted({word for row in self._rows for word in (*row.cues, *row.unless)})
        paths = sorted({row.files for row in self._rows if row.files})
        self._words, self._paths = _Search(words, map(re2.escape, words)), _Search(paths, paths)

    def rows_for(self, path: str, text: str) -> list[Row]:
        """In their order."""
        words, paths = self._words.found_in(text), self._paths.found_in(path)
        rows = (self._rows[at] for at in sorted({at for word in ("", *words) for at in self._by_cue[word]}))
        return [row for row in rows if (not row.files or row.files in paths) and words.isdisjoint(row.unless)]


class _Search:
    """Many patterns at once, each known by a label."""

    def __init__(self, labels: Sequence[str], patterns: Iterable[str]) -> None:
        self._labels, self._patterns = labels, re2.Set.SearchSet()
        for pattern in patterns:
            self._patterns.Add(pattern)
        self._patterns.Compile()

    def found_in(self, text: str) -> set[str]:
        found = self._patterns.Match(text.encode(errors="replace")) if self._labels else None
        return {self._labels[at] for at in found or ()}
