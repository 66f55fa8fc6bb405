"""Clues from git's history: what has changed along with these files and blocks before."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from posixpath import dirname, splitext
from typing import NamedTuple

from kenning.features.history import SWEEP, RecentCommit, RecentHistory
from kenning.features.review.companions.clues import Clue, Inquiry
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.text.differences import differences
from kenning.text.lines import split_lines

_USUAL_SIZE = 6
"""Above so many files, a commit counts for less."""
_HALF_LIFE = 400
"""In commits, so that no answer depends on the clock."""
_DOUBT = 1.0
"""As if one more commit had been without the companion, so that once out of once proves little."""
_VERSIONS = 16
"""So many of a file's latest commits are searched for those that touched a block."""
_FILES_BY_BLOCK = 8
_LARGEST_BY_BLOCK = 300_000


class Share(NamedTuple):
    """How often a file was in some commits."""

    path: str
    strength: float
    """Their share, with recent and small commits counting for more."""
    times: int
    total: int
    latest: str

    def told(self, which: str) -> str:
        """As evidence, about the commits that `which` describes."""
        return f"in {self.times} of the last {self.total} commits {which}, such as {self.latest[:8]}"


class Cochange:
    """The recent commits that are no sweeps, by file."""

    def __init__(self, snapshot: Snapshot, history: RecentHistory) -> None:
        self._snapshot = snapshot
        self.commits = [commit for commit in history.commits if commit.size <= SWEEP]
        self.of_file: defaultdict[str, list[RecentCommit]] = defaultdict(list)
        for commit in self.commits:
            for path in commit.files:
                self.of_file[path].append(commit)

    def of_blocks(self, path: str, text: str, blocks: Sequence[Block]) -> list[RecentCommit]:
        """Those of a file's latest commits that touched some blocks of this, its last text."""
        commits = self.of_file[path][:_VERSIONS]
        wanted = (blob for commit in commits for blob in commit.files[path][:2])
        blobs = self._snapshot.git.blobs(wanted, _LARGEST_BY_BLOCK)
        lines = split_lines(text)
        spans, found = [(block.start - 1, block.end) for block in blocks], []
        for commit in commits:
            old, new = (blobs.get(blob) for blob in commit.files[path][:2])
            if not spans or new is None or len(new) > _LARGEST_BY_BLOCK:
                break
            after, before = _lines(new), _lines(old or b"")
            spans, _ = _traced(spans, after, lines)  # A merge or a sweep may lie between two of the commits.
            spans, is_touched = _traced(spans, before, after)
            if is_touched and (old is not None or commit.files[path].is_new):
                found.append(commit)
            lines = before
        return found


def shares(commits: Sequence[RecentCommit], likeness: Sequence[float] = ()) -> Iterator[Share]:
    """Each file of some commits, which count by their `likeness` too if that is given."""
    weights = [_weight(commit) * alike for commit, alike in zip(commits, likeness or [1] * len(commits), strict=True)]
    sums: defaultdict[str, float] = defaultdict(float)
    for commit, weight in zip(commits, weights, strict=True):
        for path in commit.files:
            sums[path] += weight
    times = Counter(path for commit in commits for path in commit.files)
    latest = {path: commit.id for commit in reversed(commits) for path in commit.files}
    whole = sum(weights) + _DOUBT * max(likeness, default=1)
    return (Share(path, sums[path] / whole, times[path], len(commits), latest[path]) for path in sums)


def clues(inquiry: Inquiry, history: RecentHistory) -> Iterator[Clue]:
    """All that history says."""
    cochange = Cochange(inquiry.snapshot, history)
    yield from _by_file(inquiry, cochange)
    yield from _by_block(inquiry, cochange)
    yield from _by_whole_change(inquiry, cochange)
    yield from _by_new_file(inquiry, cochange)
    yield from _activity(cochange)


def _by_file(inquiry: Inquiry, cochange: Cochange) -> Iterator[Clue]:
    for patch in inquiry.patches:
        for share in shares(cochange.of_file[patch.path]):
            why = share.told(f"to {patch.path}")
            yield Clue("file history", share.path, share.strength, why)
            if share.times > 1:
                yield Clue("mutual history", share.path, share.times / (len(cochange.of_file[share.path]) + 2), why)


def _by_block(inquiry: Inquiry, cochange: Cochange) -> Iterator[Clue]:
    for patch in [each for each in inquiry.patches if cochange.of_file[each.path]][:_FILES_BY_BLOCK]:
        old = patch.file.old
        outer = {block.parent for block in old.blocks}
        blocks = [block for block in old.blocks if block.id not in outer and patch.touches(block)]
        which = f"to {blocks[0].id}" if len(blocks) == 1 else f"to the changed parts of {patch.path}"
        for share in shares(cochange.of_blocks(patch.path, old.text, blocks)) if blocks else ():
            yield Clue("block history", share.path, share.strength, share.told(which))


def _by_whole_change(inquiry: Inquiry, cochange: Cochange) -> Iterator[Clue]:
    """The more a commit is like this change as a whole, the more it says."""
    paths = {patch.path for patch in inquiry.patches}
    commits = [commit for commit in cochange.commits if not paths.isdisjoint(commit.files)]
    likeness = [len(paths.intersection(commit.files)) ** 3 / commit.size for commit in commits]
    for share in shares(commits, likeness):
        yield Clue("like commits", share.path, share.strength, share.told("to any of the changed files"))


def _by_new_file(inquiry: Inquiry, cochange: Cochange) -> Iterator[Clue]:
    """A new file has no history, but those that were added beside it had to be registered somewhere too."""
    for folder, suffix in sorted({_sort_of(patch.path) for patch in inquiry.patches if patch.is_new}):
        commits = [
            commit
            for commit in cochange.commits
            if any(touch.is_new and _sort_of(path) == (folder, suffix) for path, touch in commit.files.items())
        ]
        for share in shares(commits):
            yield Clue("new file history", share.path, share.strength, share.told(f"that added a file to {folder}/"))


def _activity(cochange: Cochange) -> Iterator[Clue]:
    for path, commits in cochange.of_file.items():
        if commits:
            yield Clue("lately changed", path, 1 / math.sqrt(1 + commits[0].age / 4))
            yield Clue("often changed", path, min(1, math.log1p(sum(map(_weight, commits))) / 4))


def _sort_of(path: str) -> tuple[str, str]:
    return dirname(path) or ".", splitext(path)[1]


def _weight(commit: RecentCommit) -> float:
    return math.pow(0.5, commit.age / _HALF_LIFE) * min(1, _USUAL_SIZE / commit.size)


def _lines(blob: bytes) -> list[str]:
    """They are only compared, so a wrong encoding does no harm."""
    return split_lines(blob.decode(errors="replace"))


def _traced(spans: list[tuple[int, int]], old: list[str], new: list[str]) -> tuple[list[tuple[int, int]], bool]:
    """Where some spans of new lines were among the old ones, and whether any differs there."""
    hunks = list(differences(old, new)) if old != new else []
    traced, is_touched = [], False
    for begin, stop in spans:
        old_begin, old_stop = begin, stop
        for hunk in hunks:
            if hunk.new_stop <= begin:
                old_begin, old_stop = begin + hunk.stop - hunk.new_stop, stop + hunk.stop - hunk.new_stop
            elif hunk.new_begin < stop:
                is_touched = True
                old_begin = hunk.begin if hunk.new_begin <= begin else old_begin
                old_stop = hunk.stop + max(0, stop - hunk.new_stop)
        if old_begin < old_stop:
            traced.append((old_begin, old_stop))
    return traced, is_touched
