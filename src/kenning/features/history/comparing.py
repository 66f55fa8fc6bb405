"""`diff`: how two states differ, block by block."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import unified_diff

from kenning.features.history.lineage import Difference, displacement, steps
from kenning.features.history.matching import Pairing, only_in, pair
from kenning.features.history.moments import AtCommit, AtCut, Moment, Past, differing
from kenning.features.history.versions import place_named
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import path_id, typed_path
from kenning.model.results import Item, Listing, bounded
from kenning.model.scope import Omission
from kenning.model.stored import is_stored
from kenning.parse.file import ParsedFile, Placed
from kenning.text.lines import split_lines
from kenning.text.tokens import estimate

_MAX_PATCH_LINES = 30


@dataclass(frozen=True)
class Changed(Item):
    """A block that differs, as it is in the new state, or as it was if it is deleted."""

    change: Difference
    was: str | None
    """Its id before a move or a rename."""
    certain: bool
    """False if it is only like the block that it `was`."""
    patch: tuple[str, ...]
    """The lines of its own text that went (`-`), came (`+`) or stand beside those. `...` parts two places."""
    more: int
    """How many lines were cut from `patch`."""


@dataclass(frozen=True)
class Diff(Listing[Changed]):
    """The differences from the state `old` to the state `new`."""

    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class _Found:
    change: Difference
    block: Placed
    was: Placed | None = None
    certain: bool = True


class _Seen(Moment):
    """A snapshot, which may have an overlay that no cut has."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot, self.name = snapshot, name

    def files(self) -> dict[str, str]:
        return {file.path: file.entry for file in self._snapshot.files() if file.entry}

    def versions(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        files = filter(None, map(self._snapshot.file, paths))
        return {
            file.path: ParsedFile.of_text(file.path, self._snapshot.file_text(file.path))
            for file in files
            if file.entry
        }


def diff(snapshot: Snapshot, old: str | None, new: str | None, only: Sequence[str], limit: int | None) -> Diff:
    """Compare two cuts or revisions, within `only` some folders, files or blocks. Blank lines make no difference."""
    past = Past(snapshot)
    if new is None and old and (span := re.fullmatch(r"([^:]*[^.:])\.\.([^.].*)", old)):  # As git spells it.
        old, new = span.groups()
    before = _default(past) if old is None else past.named(old)
    is_past = snapshot.revision is not None
    after = past.named(new) if new is not None else past.now if is_past else _Seen(snapshot, "now")
    paths = differing(before, after)
    places = [_place(snapshot, name, paths) for name in only]
    places = [_as_named_then(past, (before, after), *place) for place in places]
    # What was asked for must be readable. Other files are read only since a block may have moved to or from one.
    needed = [path for path in paths if not places or any(path.startswith(each) for each, _ in places)]
    needed += (path for path, _ in places if is_stored(path))
    others = sorted({*paths} - {*needed})
    files = [moment.versions(needed) | moment.surviving(others) for moment in (before, after)]
    comparison = _Comparison(*files)
    found = [each for each in comparison.differences() if not places or _is_within(each, places)]
    found.sort(key=lambda each: (each.block.block.path, each.block.block.start, -each.block.block.end))
    shown = bounded(found, limit, lambda each: comparison.describe(each, None if limit is None else _MAX_PATCH_LINES))
    return Diff(shown.items, shown.more, before.name, after.name)


def _default(past: Past) -> Moment:
    """The commit on which the snapshot rests or, without one, the state before the last edit."""
    if isinstance(head := past.at_commit(past.snapshot.commit()), AtCommit) or not isinstance(past.now, AtCut):
        return head
    return next((edit.before for edit in past.now.latest_edits(1)), past.now)


def _place(snapshot: Snapshot, name: str, paths: Sequence[str]) -> tuple[str, str | None]:
    folder = (typed_path(path_id(name)).rstrip("/") + "/").removeprefix("./")
    if snapshot.paths(folder, limit=1) or any(path.startswith(folder) for path in paths):
        return folder, None
    return place_named(snapshot, name)


def _as_named_then(past: Past, states: Sequence[Moment], path: str, block_id: str | None) -> tuple[str, str | None]:
    """A block's path and id in the states that are compared, which may both be from before a move or a rename."""

    def is_there(path: str, block_id: str) -> bool:
        return any(file.find(block_id) for state in states for file in state.surviving([path]).values())

    if block_id is None or is_there(path, block_id):
        return path, block_id
    moves = (step for step in steps(past.now, path, block_id) if step.change in (Difference.MOVED, Difference.RENAMED))
    former = ((step.old.block.path, step.old.block.id) for step in moves if step.old)
    return next((place for place in former if is_there(*place)), (path, block_id))


def _is_within(found: _Found, places: Sequence[tuple[str, str | None]]) -> bool:
    def lies_in(placed: Placed, path: str, block_id: str | None) -> bool:
        if block_id is None or placed.block.path != path:
            return block_id is None and placed.block.path.startswith(path)
        outer = placed.file.find(block_id)
        return outer is not None and outer.block.encloses(placed.block)

    return any(lies_in(placed, *place) for placed in (found.block, found.was) if placed for place in places)


class _Comparison:
    def __init__(self, before: Mapping[str, ParsedFile], after: Mapping[str, ParsedFile]) -> None:
        same = {path for path in before.keys() & after.keys() if before[path].plain == after[path].plain}
        filtered = {
            path
            for path in before.keys() & after.keys()
            if Omission.FILTERED in (before[path].omission, after[path].omission)
        }
        self._filtered = [file for path in sorted(filtered) if (file := after[path].find(path))]
        self._before, self._after = (
            {path: files[path] for path in files.keys() - same - filtered} for files in (before, after)
        )

    def differences(self) -> Iterator[_Found]:
        gone, came = only_in(self._before, self._after), only_in(self._after, self._before)
        yield from (_Found(Difference.CHANGED, file) for file in self._filtered)
        matches = pair(gone, came)
        became = {match.old.block.id: match.new.block.id for match in matches}
        arrived = {*became.values()}
        yield from (_Found(Difference.DELETED, each) for each in gone if each.block.id not in became)
        yield from (_Found(Difference.ADDED, each) for each in came if each.block.id not in arrived)
        for old, new, certain in (*matches, *self._kept()):
            if not _is_in_place(old.block, new.block, became):
                yield _Found(displacement(old.block, new.block), new, old, certain)
            elif self._own(old) != self._own(new):
                yield _Found(Difference.CHANGED, new, old, certain)

    def describe(self, found: _Found, most: int | None) -> Changed:
        block, was = found.block.block, found.was
        lines = list(unified_diff(self._own(was), self._own(found.block), lineterm="", n=1))[3:] if was else []
        patch = tuple("..." if line.startswith("@@") else line for line in lines[:most])
        item = (block.id, block.kind, estimate(found.block.text), block.path, block.start, block.end, block.signature)
        old_id = was.block.id if was and was.block.id != block.id else None
        return Changed(*item, found.change, old_id, found.certain, patch, len(lines) - len(patch))

    def _kept(self) -> Iterator[Pairing]:
        for path in sorted(self._before.keys() & self._after.keys()):
            old = {each.block.id: each for each in self._before[path].named()}
            yield from (
                Pairing(old[new.block.id], new, True) for new in self._after[path].named() if new.block.id in old
            )

    def _own(self, placed: Placed) -> list[str]:
        """A chunk's lines count as its file's."""
        if placed.block.parent is None and placed.file.blocks[-1].kind is Kind.CHUNK:
            return [line for line in split_lines(placed.text) if line.strip()]
        return placed.file.own_lines[placed.block.id]


def _is_in_place(old: Block, new: Block, became: Mapping[str, str]) -> bool:
    """Whether a block stayed where it was, or only went along with what holds it."""
    is_carried = old.parent is not None and old.name == new.name and became.get(old.parent) == (new.parent or "")
    return old.id == new.id or is_carried
