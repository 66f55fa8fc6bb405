"""Finds the blocks and files that a report names. It may come from another folder or another machine."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from glob import escape
from heapq import nlargest
from math import isqrt
from typing import NamedTuple

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains import TOOLCHAINS, toolchain_of
from kenning.features.impact.toolchains.installations import is_installed
from kenning.features.impact.toolchains.toolchain import HOLE
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import file_id, normal, path_id, typed_path

_CASE = re.compile(r"\[.*\]$|\(.*\)(\[\d+\])?$", re.DOTALL)
_MAX_NAME = 1000
"""Past this there are only a test's parameters, of which the closing bracket is enough."""
_BREAK = re.compile(r"::|\.")
_BETWEEN_TITLES = re.compile(" [>\u203a] ")
_WHOLE_WORD = re.compile(rf"(?<![\w{HOLE}])\w+(?![\w{HOLE}])")

Fit = tuple[int, ...]


class _Named(NamedTuple):
    """A test, with the words of its file's name and its classes, and all the words of its id but its own name."""

    test: Block
    near: frozenset[str]
    words: frozenset[str]

    def fit(self, said: frozenset[str]) -> Fit:
        return len(self.near & said), len(self.words & said), -len(self.words - said)


class _Namesakes:
    """The tests of one name. There may be thousands, so a report's case is held against only a few."""

    def __init__(self, tests: Iterable[Block], may_be_anywhere: Callable[[Block], bool]) -> None:
        self._all = list(map(_with_words, tests))
        self._may_be_anywhere = may_be_anywhere
        self._having: defaultdict[str, list[_Named]] = defaultdict(list)
        for each in self._all:
            for word in each.words:
                self._having[word].append(each)
        self._common = {word for word, having in self._having.items() if len(having) > isqrt(len(self._all))}
        self._leaders = cache(self._two_best)

    def __bool__(self) -> bool:
        return bool(self._all)

    def best(self, said: frozenset[str]) -> Block | None:
        """It has one of the rare words that are said, or else it is the best by the common ones alone."""
        is_placed = len(said) > 1
        rare = (each for word in said - self._common for each in self._having.get(word, ()))
        candidates = self._possible({*rare, *self._leaders(said & self._common, is_placed)}, said, is_placed)
        return _best({each.test: each.fit(said) for each in candidates})

    def _two_best(self, said: frozenset[str], is_placed: bool) -> list[_Named]:
        return nlargest(2, self._possible(self._all, said, is_placed), key=lambda each: each.fit(said))

    def _possible(self, tests: Iterable[_Named], said: frozenset[str], is_placed: bool) -> Iterator[_Named]:
        return (each for each in tests if not is_placed or each.near & said or self._may_be_anywhere(each.test))


class Matcher:
    """Matches one report's names."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._namesakes = cache(self._tests_named)
        self._endings = cache(self._files_by_ending)
        self.file = cache(self._file)

    def test(self, name: str, place: str = "", suites: Sequence[str] = ()) -> Block | None:
        """The one test that best fits all that the report says. `suites` are those around the case, outermost first."""
        name = name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + name[-1]
        said = _words(" ".join((*suites, place, name.partition("[")[0])))
        titles = list(dict.fromkeys(_titles([*suites, name])))
        if tests := self._first_named([*titles, *_bare_names(name)]):
            return tests.best(said)
        if fits := self._titled(titles, said | _words(name)):
            return _best(fits)
        # A test that has subtests is reported as a suite of them.
        tests = self._first_named(" ".join(suites[:depth]) for depth in range(len(suites), 0, -1))
        return tests.best(said) if tests else None

    def module(self, name: str) -> Block | None:
        """The file that a runner could not even load, which it reports as one failed test."""
        spellings = (name.replace(".", "/") + each.module_suffix for each in TOOLCHAINS.values() if each.module_suffix)
        path = next(filter(None, map(self.file, (name, *spellings))), None)
        return self._snapshot.block(path) if path else None

    def _first_named(self, names: Iterable[str]) -> _Namesakes | None:
        return next(filter(None, map(self._namesakes, names)), None)

    def _tests_named(self, name: str) -> _Namesakes:
        tests = (block for block in self._snapshot.blocks_named(path_id(name)) if block.test)
        return _Namesakes(tests, cache(self._may_be_anywhere))

    def _may_be_anywhere(self, test: Block) -> bool:
        """Where runners name a test's module or class, naming neither means another test, unless this is inherited."""
        if not toolchain_of(test.path).module_suffix:
            return True
        return any(edge.rel == "inherits" for edge in self._snapshot.edges_to(test.parent or test.path))

    def _titled(self, titles: Sequence[str], said: frozenset[str]) -> dict[Block, Fit]:
        """The tests that a runner shows under one of these. The more of a title is fixed, the better it fits."""
        return {
            each.test: (*each.fit(said), len(pattern))
            for word in sorted(said)
            for pattern, each in self._patterns.get(word, ())
            if any(fnmatchcase(title, pattern) for title in titles)
        }

    @cached_property
    def _patterns(self) -> dict[str, list[tuple[str, _Named]]]:
        """Each title that is not just a test's name, under a word that a report of it must have."""
        structure, patterns = Structure(self._snapshot), defaultdict(list)
        for path in self._snapshot.paths_with_tests():
            if not (titles := toolchain_of(path).titles):
                continue
            for test in (block for block in structure.blocks_in(path) if block.test):
                for title in titles(structure, test):
                    words = _WHOLE_WORD.findall(normal(title).lower()) or sorted(_words(_stem(path)))
                    pattern = "*".join(map(escape, title.split(HOLE)))
                    patterns[max(words, key=len, default="")].append((pattern, _with_words(test)))
        return patterns

    def _file(self, named: str) -> str | None:
        """A file whose path ends as the named one does. An installed copy need only share a folder with its source."""
        path = path_of(named)
        inside = path.removeprefix(self._snapshot.root.replace(os.sep, "/") + "/")
        if self._snapshot.file(inside) or self._snapshot.block(inside):
            return inside if self._snapshot.block(inside) else None
        files, endings = self._endings(path.rpartition("/")[2]), _endings_of(path)
        if is_installed(path):
            found = next((files[ending] for ending in endings[:-1] if ending in files), [])
        else:
            found = files.get(path) or [each for each in endings if each in files and self._snapshot.block(each)][:1]
        return found[0] if len(found) == 1 else None

    def _files_by_ending(self, name: str) -> dict[str, list[str]]:
        files = defaultdict(list)
        for block in self._snapshot.blocks_named(name):
            for ending in _endings_of(block.path) if block.kind is Kind.FILE else ():
                files[ending].append(block.path)
        return files


def path_of(named: str) -> str:
    """A path from any system, spelt as an id is."""
    return file_id(typed_path(named))


def _endings_of(path: str) -> list[str]:
    """A path, and what is left of it as each folder is taken from its start."""
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def _titles(nested: Sequence[str]) -> Iterator[str]:
    """What a test's full title may be, longest first. A runner may put a project or a file before the suites."""
    parts = [re.sub(r"\s", " ", each) for each in nested]
    for titles in (parts, [title for part in parts for title in _BETWEEN_TITLES.split(part)]):
        yield from (" ".join(titles[at:]).strip() for at in range(len(titles)))


def _bare_names(name: str) -> Iterator[str]:
    """What a test's own name may be, without its parameters, its subtest, or what a runner puts before it."""
    wholes = dict.fromkeys((name.strip(), _CASE.sub("", name).strip(), name.partition("/")[0]))
    yield from wholes
    yield from (whole[found.end() :] for whole in wholes for found in _BREAK.finditer(whole))


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", normal(text).lower()))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _with_words(test: Block) -> _Named:
    classes = _words(test.id[len(test.path) :].rpartition(test.name)[0])
    return _Named(test, _words(_stem(test.path)) | classes, _words(test.path.rpartition(".")[0]) | classes)


def _best(fits: dict[Block, Fit]) -> Block | None:
    """The test that fits best, unless another ties with it."""
    top = max(fits.values(), default=None)
    best = [test for test, fit in fits.items() if fit == top]
    return best[0] if len(best) == 1 else None
