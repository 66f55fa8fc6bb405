"""Finds the few rows that hold for a file, in one pass over its path and one over its text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import re2

from kenning.parse.seams.rows import FrameworkRow


class Sieve:
    """The rows of one family of languages. Searching for each word in turn would cost a fifth of parsing."""

    def __init__(self, rows: Iterable[FrameworkRow], family: str) -> None:
        self._rows = [row for row in rows if not row.within or family in row.within.split()]
        words = sorted({word for row in self._rows for word in (*row.cues, *row.unless)})
        paths = sorted({row.files for row in self._rows if row.files})
        self._words, self._paths = _Search(words, map(re2.escape, words)), _Search(paths, paths)
        self._by_cue = cache(self._positions)

    def rows_for(self, path: str, text: str) -> list[FrameworkRow]:
        """In their order."""
        if not (by_cue := self._by_cue(self._paths.found_in(path))):
            return []
        words = self._words.found_in(text)
        rows = (self._rows[at] for at in sorted({at for word in ("", *words) for at in by_cue.get(word, ())}))
        return [row for row in rows if words.isdisjoint(row.unless)]

    def _positions(self, paths: frozenset[str]) -> dict[str, list[int]]:
        """Of the rows for a path that matches these, by each word that lets them hold, or else by the empty one."""
        found = defaultdict(list)
        for at, row in enumerate(self._rows):
            for word in (row.cues or [""]) if not row.files or row.files in paths else ():
                found[word].append(at)
        return found


class _Search:
    """Many patterns at once, each known by a label."""

    def __init__(self, labels: Sequence[str], patterns: Iterable[str]) -> None:
        self._labels, self._patterns = labels, re2.Set.SearchSet()
        for pattern in patterns:
            self._patterns.Add(pattern)
        self._patterns.Compile()

    def found_in(self, text: str) -> frozenset[str]:
        found = self._patterns.Match(text.encode(errors="replace")) if self._labels else None
        return frozenset(self._labels[at] for at in found or ())
