"""Follows one block back through history, and across a move or a rename in either direction."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from kenning.features.history.commits import NotFetched
from kenning.features.history.matching import DISTINCTIVE, Pairing, only_in, pair
from kenning.features.history.moments import AtCommit, AtCut, ByCommit, Edit, Moment
from kenning.model.blocks import Block, Kind
from kenning.model.stored import is_stored
from kenning.parse.file import ParsedFile, Placed
from kenning.store.journal.journal import Erased
from kenning.text.lines import LineTable, split_lines

_MAX_FILES_PARSED = 30
"""Of the files in one change, so many are searched for a block's other half: those with most of its lines."""
_MAX_COMMITS_ABSENT = 100
"""So many of a file's commits are searched for a block that it no longer has."""
_SHALLOW = "this clone is shallow; `git fetch --unshallow` gets the rest"


class Difference(StrEnum):
    """What happened to a block."""

    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved"
    RENAMED = "renamed"
    DELETED = "deleted"
    SEEN = "first seen"
    ERASED = "erased"


@dataclass(frozen=True)
class Succession:
    """One change to a block. `old` and `new` are `None` where it did not exist, or its text has been erased."""

    at: Edit
    change: Difference
    old: Placed | None = None
    new: Placed | None = None
    certain: bool = True
    seen: AtCut | None = None
    """For a version that git has, the first cut, if that saw it."""
    erased: Erased | None = None
    lacking: str | None = None
    """For the last step, what this clone lacks of the time before it."""


def displacement(old: Block, new: Block) -> Difference:
    """What it is called when one block becomes another."""
    return Difference.MOVED if old.name == new.name else Difference.RENAMED


def steps(moment: Moment, path: str, block_id: str) -> Iterator[Succession]:
    """The changes to a block up to a moment, newest first. It need not exist at that moment."""
    held, seen, commits_left = moment.find(path, block_id), None, _MAX_COMMITS_ABSENT
    at = None
    while True:
        try:
            at = moment.last_change(path)
            if at is None:
                return
            earlier, gap = _readable_before(at, path)
        except NotFetched as lack:
            if held and at is None:
                raise
            if held and at:
                yield Succession(at, Difference.SEEN, None, held, seen=seen, lacking=str(lack))
            return
        if held is None and isinstance(at, AtCommit):
            commits_left -= 1
            if commits_left < 0:
                return
        same = next((each for each, file in earlier if _holds(file, block_id, held)), None)
        if same and not (gap and block_id == path):
            moment, seen = same, (at if held and isinstance(at, AtCut) and at.is_first else seen)
            yield from gap
            continue
        moment, file = earlier[0]
        old, new = file.find(block_id) if file else None, held and (at.find(path, block_id) or held)
        at = at.since(moment) if gap and isinstance(at, AtCut) else at
        if new is None or old:
            step = Succession(at, Difference.CHANGED if new else Difference.DELETED, old, new, seen=seen)
        elif isinstance(at, ByCommit) and at.is_horizon:
            step = Succession(at, Difference.SEEN, None, new, seen=seen, lacking=_SHALLOW)
        elif source := _source(at, new):
            match, moment = source
            step = Succession(at, displacement(match.old.block, new.block), match.old, new, match.certain, seen)
            path, block_id = match.old.block.path, match.old.block.id
        else:
            is_first = isinstance(at, AtCut) and at.is_first and not (isinstance(moment, AtCommit) or is_stored(path))
            change = Difference.CHANGED if gap else Difference.SEEN if is_first else Difference.ADDED
            step, commits_left = Succession(at, change, None, new, seen=seen), 0
        yield from (step, *gap)
        held, seen = step.old, None


def successor(at: Edit, old: Placed) -> Pairing | None:
    """What a block became, at the change that took its id away or at one nearby."""
    for change in (at, *at.neighbours()):
        gone, came = _turnover(change, old)
        for match in pair([old, *(each for each in gone if each.block.id != old.block.id)], came):
            if match.old is old and (change is at or _bridges_cuts(match)):
                return match
    return None


def _source(at: Edit, new: Placed) -> tuple[Pairing, Moment] | None:
    """What a block came from, and a moment at which that still stood."""
    for change in (at, *at.neighbours()):
        gone, came = _turnover(change, new)
        for match in pair(gone, [new, *(each for each in came if each.block.id != new.block.id)]):
            if match.new is new and (change is at or _bridges_cuts(match)):
                is_earlier = isinstance(change, AtCut) and isinstance(at, AtCut) and change.cut < at.cut
                moment, old = change.before if is_earlier else at.before, match.old.block
                file = moment.surviving([old.path]).get(old.path)
                if file and (stood := file.find(old.id)):
                    return match._replace(old=stood), moment
    return None


def _bridges_cuts(match: Pairing) -> bool:
    old, new = match.old.block, match.new.block
    is_elsewhere = (old.path, old.id) != (new.path, new.id)
    return match.certain and is_elsewhere and (old.name == new.name or old.size >= DISTINCTIVE)


def _turnover(change: Edit, like: Placed) -> tuple[list[Placed], list[Placed]]:
    """The blocks that went and came in one change, in the files that could hold one like this."""
    if like.block.kind in (Kind.CHUNK, Kind.DOCUMENT, Kind.CAPTURE):
        return [], []
    paths = [path for path in change.changed() if not is_stored(path)]
    before, after = change.before.surviving(paths), change.surviving(paths)
    if like.block.kind is Kind.FILE:
        return _files(before, after), _files(after, before)
    name = like.block.name
    parts = {part.strip() for line in split_lines(like.text) for part in (line.split(name) if name else [line])}
    clues = [name, *sorted(parts, key=lambda part: (-len(part), part))[:5]]
    scores = {like.block.path: len(clues) + 1}
    for file in (*before.values(), *after.values()):
        scores[file.path] = max(scores.get(file.path, 0), sum(clue in file.text for clue in clues if clue))
    best = sorted(filter(scores.get, scores), key=lambda path: (-scores[path], path))[:_MAX_FILES_PARSED]
    before, after = ({path: files[path] for path in best if path in files} for files in (before, after))
    return only_in(before, after), only_in(after, before)


def _files(these: dict[str, ParsedFile], those: dict[str, ParsedFile]) -> list[Placed]:
    return [whole for path, file in these.items() if path not in those and (whole := file.find(path))]


def _readable_before(at: Edit, path: str) -> tuple[list[tuple[Moment, ParsedFile | None]], list[Succession]]:
    """The states of a file before a change. Erased ones are passed over, with one step for each run of them."""
    gap: list[Succession] = []
    while True:
        try:
            return [(moment, moment.version(path)) for moment in at.earlier()], gap
        except Erased as erased:
            previous = at.before.last_change(path)
            assert previous, "only a record can point at an erased text"
            at = previous
            if not gap or not gap[-1].erased or gap[-1].erased.how is not erased.how:
                gap.append(Succession(at, Difference.ERASED, erased=erased))


def _holds(file: ParsedFile | None, block_id: str, held: Placed | None) -> bool:
    """Whether a version of a file has the block just as it is held, or lacks it if it is not."""
    if held or not file:
        return _is_unchanged_in(file, held) if held and file else not held
    words = re.findall(r"\w+", re.split("[(~]", block_id.partition("::")[2])[0], re.ASCII)
    # A definition's name is in its file, so a version without that word needs no parse.
    lacks_name = words and block_id.isascii() and not re.search(rf"\b{words[-1]}\b", file.text)
    return bool(lacks_name) or not file.find(block_id)


def _is_unchanged_in(file: ParsedFile, held: Placed) -> bool:
    """Most edits are elsewhere in the file, and then need no parse."""
    is_inner = held.block.parent and held.block.kind is not Kind.CHUNK
    if is_inner and all(each in f"\0{file.plain}\0" for each in _setting(held)):
        return True
    return held.is_same_as(file.find(held.block.id))


@lru_cache(maxsize=4)
def _setting(held: Placed) -> list[str]:
    """What fixes a block's id: its text out to the code around it, or a NUL for an edge, and its parents' headers."""
    text, block = held.file.text, held.block
    before, after = text[: block.begin].rstrip(), text[block.stop :]
    begin, stop = before.rfind("\n"), text.find("\n", len(text) - len(after.lstrip()))
    around = ("\0" if begin < 0 else "") + text[max(begin, 0) : None if stop < 0 else stop + 1]
    lines = LineTable(text)
    parents = (each for each in held.file.blocks if each.parent and each != block and each.encloses(block))
    spans = (each.header or (each.start, each.start) for each in parents)
    headers = (text[lines.begin(first) : lines.stop(last)] for first, last in spans)
    return [each.replace("\r\n", "\n") for each in (around + ("\0" if stop < 0 else ""), *headers)]
