"""Finds the blocks and files that a report names. It may come from another folder or another machine."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from operator import eq
from typing import TypeVar

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import file_id, normal, path_id, typed_path

T = TypeVar("T")

_CASE = re.compile(r"\[.*\]$|\(.*\)(\[\d+\])?$", re.DOTALL)
_MAX_NAME = 1000
"""Past this there are only a test's parameters, of which the closing bracket is enough."""
_BREAK = re.compile(r"::|\.")


class Matcher:
    """Matches one report's names."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._named = cache(snapshot.blocks_named)
        self.file = cache(self._file)

    def test(self, name: str, place: str) -> Block | None:
        """The one test of this name whose id best fits all that the report says."""
        name = name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + name[-1]
        named = ([block for block in self._named(path_id(bare)) if block.test] for bare in _bare_names(name))
        said = _words(f"{place} {name.partition('[')[0]}")
        tests = [test for test in next(filter(None, named), []) if not self._is_elsewhere(test, said)]
        return _best(tests, lambda test: _fit(test, said))

    def _is_elsewhere(self, test: Block, said: list[str]) -> bool:
        """Python's runners name a test's module or class, so naming neither means another, unless this is inherited."""
        if not test.path.endswith(".py") or len(said) < 2 or _fit(test, said)[0]:
            return False
        return all(edge.rel != "inherits" for edge in self._snapshot.edges_to(test.parent or test.path))

    def module(self, name: str) -> Block | None:
        """The file that a runner could not even load, which it reports as one failed test."""
        path = self.file(name) or self.file(name.replace(".", "/") + ".py")
        return self._snapshot.block(path) if path else None

    def _file(self, named: str) -> str | None:
        root = self._snapshot.root.replace(os.sep, "/") + "/"
        path = path_of(named)
        if self._snapshot.block(inside := path.removeprefix(root)):
            return inside
        if self._snapshot.file(inside):
            return None  # It is left out.
        files = [block.path for block in self._named(path.rpartition("/")[2]) if block.kind is Kind.FILE]
        is_usable = "-packages/" in path or "/lib/python" in path or "node_modules/" in path

        def shared(file: str) -> tuple[int, ...] | None:
            ours, theirs = file.split("/")[::-1], path.split("/")[::-1]
            parts = sum(takewhile(bool, map(eq, ours, theirs)))
            is_whole = parts == min(len(ours), len(theirs)) and not is_usable
            return (parts, is_whole) if is_whole or (parts > 1 and is_usable) else None

        return _best(files, shared)


def path_of(named: str) -> str:
    """A path from any system, spelt as an id is."""
    return file_id(typed_path(named))


def _bare_names(name: str) -> Iterator[str]:
    """What a test's own name may be, without its parameters, its subtest, or what a runner puts before it."""
    wholes = dict.fromkeys(
        (name.strip(), name.replace(" > ", " ").strip(), _CASE.sub("", name).strip(), name.partition("/")[0])
    )
    yield from wholes
    yield from (whole[found.end() :] for whole in wholes for found in _BREAK.finditer(whole))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", normal(text).lower())


def _fit(test: Block, said: list[str]) -> tuple[int, ...]:
    """How many of the words said are the test's file and class, then how many are any part of its id."""
    stem = test.path.rpartition("/")[2].partition(".")[0]
    inside = _words(test.id[len(test.path) :].rpartition(test.name)[0])
    ours = {*_words(test.path.rpartition(".")[0]), *inside}
    return len({*_words(stem), *inside}.intersection(said)), len(ours.intersection(said)), -len(ours.difference(said))


def _best(choices: Sequence[T], score: Callable[[T], tuple[int, ...] | None]) -> T | None:
    """The choice with the highest score, unless another ties with it."""
    scored = [(points, choice) for choice in choices if (points := score(choice)) is not None]
    top = max((points for points, _ in scored), default=None)
    best = [choice for points, choice in scored if points == top]
    return best[0] if len(best) == 1 else None
