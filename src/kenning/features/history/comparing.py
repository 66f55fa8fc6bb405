"""`diff`: how two states differ, block by block."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from kenning.features.history.lineage import Difference, displacement, steps
from kenning.features.history.matching import Pairing, only_in, pair
from kenning.features.history.moments import AtCommit, AtCut, Moment, Past, differing
from kenning.features.history.own_text import OwnText, own_hunks, reordered
from kenning.features.history.versions import place_named
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.ids import path_id, typed_path
from kenning.model.results import Item, Listing, bounded
from kenning.model.scope import Omission
from kenning.model.stored import is_stored
from kenning.parse.file import ParsedFile, Placed
from kenning.text.hunks import Hunk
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
    old_start: int | None = None
    """The line at which it began, if it was moved or renamed."""
    problem: str | None = None
    """Why a file does not parse. It is then compared as text, since its blocks are not known."""
    _hunks: tuple[Hunk, ...] = field(default=(), repr=False)
    """`patch`, with the numbers of its lines."""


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
    is_text: bool = False
    """Whether it is a file that stands for all the blocks in it."""


class _Seen(Moment):
    """A snapshot, which may have an overlay that no cut has."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot, self.name = snapshot, name

    def files(self) -> dict[str, str]:
        return {file.path: file.entry for file in self._snapshot.files() if file.entry}

    def versions(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        files = filter(None, map(self._snapshot.file, paths))
        return {
            file.path: ParsedFile.of_text(file.path, self._snapshot.file_text(file.path), stated=file.language)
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
    if isinstance(before, AtCommit) != isinstance(after, AtCommit):
        paths = list(filter(snapshot.git.is_versioned, paths))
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
        if found.is_text:
            return True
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
        both = (before.keys() & after.keys()) - same - filtered
        self._unparsed = {path for path in both if _hides_blocks(before[path], after[path])}
        self._before, self._after = (
            {
                path: _as_text(files[path]) if path in self._unparsed else files[path]
                for path in files.keys() - same - filtered
            }
            for files in (before, after)
        )
        self._problems = {path: after[path].parsed.problem for path in self._after}
        self._own = cache(OwnText)

    def differences(self) -> Iterator[_Found]:
        gone, came = only_in(self._before, self._after), only_in(self._after, self._before)
        yield from (_Found(Difference.CHANGED, file) for file in self._filtered)
        matches = pair(gone, came)
        became = {match.old.block.id: match.new.block.id for match in matches}
        arrived = {*became.values()}
        yield from (_Found(Difference.DELETED, each) for each in gone if each.block.id not in became)
        yield from (_Found(Difference.ADDED, each) for each in came if each.block.id not in arrived)
        kept = list(self._kept())
        shuffled = {each for old, new, _ in kept for each in reordered(*self._texts(old, new), new.block.id)}
        for old, new, certain in (*matches, *kept):
            before, after = self._texts(old, new)
            if new.block.id in shuffled or not _is_in_place(old.block, new.block, became):
                yield _Found(displacement(old.block, new.block), new, old, certain)
            elif before.lines(old.block.id) != after.lines(new.block.id):
                yield _Found(Difference.CHANGED, new, old, certain, new.block.path in self._unparsed)

    def describe(self, found: _Found, most: int | None) -> Changed:
        block, was = found.block.block, found.was
        whole = list(self._hunks(found))
        shown = tuple(_first_lines(whole, most))
        patch = tuple(line for hunk in shown for line in ("...", *map(str, hunk)))[1:]
        item = (block.id, block.kind, estimate(found.block.text), block.path, block.start, block.end, block.signature)
        return Changed(
            *item,
            change=found.change,
            was=was.block.id if was and was.block.id != block.id else None,
            certain=found.certain,
            patch=patch,
            more=sum(map(len, whole)) - sum(map(len, shown)),
            old_start=was.block.start if was and found.change is not Difference.CHANGED else None,
            problem=self._problems.get(block.id),
            _hunks=shown,
        )

    def _hunks(self, found: _Found) -> Iterator[Hunk]:
        own = self._own(found.block.file), found.block.block.id
        nothing = OwnText(ParsedFile(found.block.block.path)), ""
        if found.was:
            return own_hunks((self._own(found.was.file), found.was.block.id), own)
        if found.change is Difference.ADDED:
            return own_hunks(nothing, own)
        return own_hunks(own, nothing) if found.change is Difference.DELETED else iter(())

    def _texts(self, old: Placed, new: Placed) -> tuple[OwnText, OwnText]:
        return self._own(old.file), self._own(new.file)

    def _kept(self) -> Iterator[Pairing]:
        for path in sorted(self._before.keys() & self._after.keys()):
            old = {each.block.id: each for each in self._before[path].named()}
            yield from (
                Pairing(old[new.block.id], new, True) for new in self._after[path].named() if new.block.id in old
            )


def _hides_blocks(old: ParsedFile, new: ParsedFile) -> bool:
    """Whether a syntax error has come, or else may be why a file has other blocks than it had."""
    if new.parsed.problem and not old.parsed.problem:
        return True
    return bool(old.parsed.problem) and old.by_id.keys() != new.by_id.keys()


def _as_text(file: ParsedFile) -> ParsedFile:
    return ParsedFile.of_text(file.path, file.text, [file.whole])


def _first_lines(hunks: Sequence[Hunk], most: int | None) -> Iterator[Hunk]:
    """Up to so many lines, of which the mark between two hunks is one."""
    for hunk in hunks:
        if most is not None and most < 1:
            return
        yield hunk[:most]
        most = None if most is None else most - len(hunk) - 1


def _is_in_place(old: Block, new: Block, became: Mapping[str, str]) -> bool:
    """Whether a block stayed where it was, or only went along with what holds it."""
    is_carried = old.parent is not None and old.name == new.name and became.get(old.parent) == (new.parent or "")
    return old.id == new.id or is_carried
