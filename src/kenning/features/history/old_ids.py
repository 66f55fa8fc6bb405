"""Finds what became of an id that no block has any more. Only the lookup of a typed name asks, never a verdict."""

import re
from collections.abc import Iterator
from itertools import islice

from kenning.features.history.lineage import Difference, Succession, steps, successor
from kenning.features.history.moments import AtCommit, AtCut, Past
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.errors import AmbiguousId, UnknownId
from kenning.model.ids import split_id
from kenning.model.names import qualified_name
from kenning.model.stored import is_stored
from kenning.parse.knowledge import Place
from kenning.store.journal.journal import LAST

_MAX_COMMITS = 1000
"""A mistyped id must not cost a walk through all of git's history."""
_MAX_RENAMES = 20
_MAX_RECENT_FILES = 30
"""A name with no path is sought in so many of the latest changes to files."""


class Tombstone(UnknownId):
    """A block has been deleted. `successor` is the one that most resembles it and came as it went, if any did."""

    code = "tombstone"

    def __init__(
        self, name: str, block: Block, step: Succession, successor: str | None, problem: str | None = None
    ) -> None:
        occasion = step.at.occasion
        heir = f"; its likely successor is {successor}" if successor else ""
        advice = "`kenning log` lists its versions, and `kenning restore` brings it back"
        fate = f"{block.id} was deleted at {step.at.name}{occasion.credit()}{heir}"
        if problem:
            fate = f"{block.path} does not parse ({problem}), and has had no {block.id} since {step.at.name}"
        super().__init__(name, reason=f"{fate}; {advice}")
        self.id, self.path, self.successor = block.id, block.path, successor
        self.cut, self.commit, self.time = occasion.cut, occasion.commit, occasion.time
        self.writer, self.reason = occasion.writer, occasion.reason


def renamed(snapshot: Snapshot, name: str) -> Block | None:
    """The block that surely once had this name. Raises `Tombstone` if it is gone, or `Erased` if its text is too."""
    past = Past(snapshot, _MAX_COMMITS)
    step = next(filter(None, (_deletion(past, path, block_id) for path, block_id in places(past, name))), None)
    doubted: tuple[Block, Succession] | None = None
    for _ in range(_MAX_RENAMES):
        if not step or not step.old:
            break
        match = successor(step.at, step.old)
        if not match or not match.certain:
            doubted = doubted or (step.old.block, step)
        if match and (block := snapshot.block(match.new.block.id)):
            if doubted:
                raise Tombstone(name, *doubted, block.id)
            return block
        step = _deletion(past, match.new.block.path, match.new.block.id) if match else None
    if doubted:
        file = snapshot.file(doubted[0].path)
        raise Tombstone(name, *doubted, None, file.problem if file else None)
    return None


def _deletion(past: Past, path: str, block_id: str) -> Succession | None:
    """The change that took an id away for the last time."""
    now = past.now
    if not past.admits(path) or not now.last_change(path):
        return None
    if (file := now.version(path)) and file.find(block_id):  # Only an overlay lacks it.
        return None
    for step in steps(now, path, block_id):
        if step.erased and not file:
            raise step.erased
        if step.change is Difference.DELETED and step.old:
            return step
    return None


def places(past: Past, name: str) -> Iterator[tuple[str, str]]:
    """The paths and ids that a name may have stood for."""
    path, separator, rest = split_id(name)
    whole = name.partition("/")[0]
    if is_stored(whole):
        yield from [] if past.snapshot.block(whole) else [(whole, whole)]
    elif separator:
        yield path, path + separator + rest.replace("::", ".")
    else:
        note = f"{Place.NOTE.folder}{name}.md"
        yield (note, name) if re.fullmatch(r"\w+(-\w+)+", name) and _was_seen(past, note) else (name, name)
        if "/" not in name:
            yield from _recently_named(past, name)


def _was_seen(past: Past, path: str) -> bool:
    change = past.now.last_change(path)
    is_in_git = isinstance(change, AtCut) and change.is_first and change.before.last_change(path)
    return bool(past.timeline.record(path, LAST) or is_in_git or isinstance(change, AtCommit))


def _recently_named(past: Past, name: str) -> list[tuple[str, str]]:
    cuts = past.now.latest_edits(_MAX_RECENT_FILES) if isinstance(past.now, AtCut) else []
    word = re.compile(rf"(?<!\w){re.escape(name.rpartition('.')[2])}(?!\w)")
    found = {
        block.id: block.path
        for cut, path in islice(((cut, path) for cut in cuts for path in cut.changed()), _MAX_RECENT_FILES)
        for file in cut.before.surviving([path]).values()
        if word.search(file.text)
        for block in file.blocks
        if block.id == name or (block.kind is not Kind.FILE and f".{qualified_name(block)}".endswith("." + name))
    }
    # A block that was moved, and then renamed or deleted, is one block under two ids.
    gone = {block_id: step for block_id, path in found.items() if (step := _deletion(past, path, block_id))}
    heirs = {block_id: step.old and successor(step.at, step.old) for block_id, step in gone.items()}
    last = sorted(block_id for block_id, heir in heirs.items() if not heir or heir.new.block.id not in gone)
    if len(last) > 1:
        raise AmbiguousId(name, last)
    return [(found[block_id], block_id) for block_id in last]
