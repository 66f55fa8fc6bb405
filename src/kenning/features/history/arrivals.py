"""Puts the commits that arrived between two cuts, as those of a pull do, among the changes that the journal saw."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import takewhile

from kenning.features.history.lineage import Succession, steps
from kenning.features.history.moments import AtCut, ByCommit, Past


def with_arrivals(past: Past, path: str, block_id: str) -> Iterator[Succession]:
    """The changes to a block, newest first. A version that both a cut and a commit have is given once."""
    newer: Succession | None = None
    for step in _interleaved(past, path, block_id):
        if newer and (both := _as_one(newer, step)):
            newer = both
            continue
        if newer:
            yield newer
        newer = step
    if newer:
        yield newer


def _interleaved(past: Past, path: str, block_id: str) -> Iterator[Succession]:
    """Each commit that is newer than the journal stands before the cuts that were made without it."""
    git, head = past.snapshot.git, past.snapshot.commit()
    own = git.repository_of(path, head) if head else None
    first = past.timeline.cut(past.timeline.first) if isinstance(past.now, AtCut) and past.timeline.first else None

    @cache
    def since(base: str | None) -> frozenset[str]:
        if not own or base == head:
            return frozenset()
        then = git.repository_of(path, base) if base and git.commit(base) else None
        behind = ["^" + then.commit] if then and then.folder == own.folder else []
        return frozenset(own.git.run("rev-list", own.commit, *behind, "--").decode().split())

    # An inner repository that came after the first cut brought all its history along.
    is_late = bool(first and own and own.folder and not past.timeline.record(path, first.cut))
    arrived = since(None if is_late else first.git_commit) if first else frozenset()
    committed = steps(past.at_commit(head), path, block_id) if arrived else iter(())
    pending = takewhile(lambda step: step.at.occasion.commit in arrived, committed)
    waiting, given = next(pending, None), set()
    for step in steps(past.now, path, block_id):
        while waiting and waiting.at.occasion.commit in since(step.at.occasion.commit):
            given.add(waiting.at.occasion.commit)
            yield waiting
            waiting = next(pending, None)
        if isinstance(step.at, AtCut) or step.at.occasion.commit not in given:
            yield step
    if waiting and is_late:
        yield waiting
        yield from pending


def _as_one(newer: Succession, older: Succession) -> Succession | None:
    """A cut that saw a commit arrive is that commit. A commit of an edit that a cut has seen is that cut."""
    is_same = newer.new.is_same_as(older.new) and _id(newer) == _id(older) if newer.new else older.new is None
    if not is_same or newer.erased or older.erased:
        return None
    if isinstance(newer.at, AtCut) and isinstance(older.at, ByCommit):
        return replace(older, seen=newer.at)
    return older if isinstance(newer.at, ByCommit) and isinstance(older.at, AtCut) else None


def _id(step: Succession) -> str | None:
    return step.new.block.id if step.new else None
