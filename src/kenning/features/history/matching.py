"""Pairs the blocks that went with those that came: the moves and the renames."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.parse.file import ParsedFile, Placed
from kenning.parse.fingerprints import fingerprints

DISTINCTIVE = 60
"""A text of fewer characters, such as `x = 1`, is met again by chance."""

_ALIKE_NAMESAKES, _ALIKE_OTHERS = 0.4, 0.6
"""The least share of their pairs of adjacent tokens that two blocks have in common."""
_MAX_COMPARED = 40_000
"""A group with more pairs than this is too large to compare by likeness."""

_TIE_BREAKS: tuple[Callable[[Block], Hashable], ...] = (
    lambda block: block.id.removeprefix(block.path) or block.name,
    lambda block: (block.path, block.name),
    lambda block: block.name,
    lambda block: block.path,
    lambda block: None,
)


class Pairing(NamedTuple):
    """A block before and after. It is `certain` if only its name, place, comments or layout changed."""

    old: Placed
    new: Placed
    certain: bool


def only_in(these: Mapping[str, ParsedFile], those: Mapping[str, ParsedFile]) -> list[Placed]:
    """The blocks of some files that other versions of the files lack."""
    others = {(block.path, block.id) for path in these.keys() & those.keys() for block in those[path].blocks}
    return [each for path in sorted(these) for each in these[path].named() if (path, each.block.id) not in others]


def pair(gone: Iterable[Placed], came: Iterable[Placed]) -> list[Pairing]:
    """Pairing each block at most once: by id, then by fingerprint, then by likeness. A tie matches nothing for sure."""
    old, new = {each.block: each for each in gone}, {each.block: each for each in came}
    matches: list[Pairing] = []

    def take(pairs: Iterable[tuple[Block, Block]], certain: bool) -> None:
        for before, after in list(pairs):
            if before in old and after in new:
                matches.append(Pairing(old.pop(before), new.pop(after), certain))

    take(_alone(old, new, lambda block: block.id), certain=True)  # A note keeps its id when its file moves.
    fingerprinted = _fingerprints(old.values()) | _fingerprints(new.values()) if old and new else {}
    for tie_break in _TIE_BREAKS:
        keys = {block: (_family(block), found, tie_break(block)) for block, found in fingerprinted.items()}
        take(filter(_is_no_accident, _alone(old, new, keys.get)), certain=True)
    take(_alike(old, new), certain=False)
    return matches


def _groups(
    old: Iterable[Block], new: Iterable[Block], key: Callable[[Block], Hashable]
) -> Iterable[tuple[list[Block], list[Block]]]:
    groups: defaultdict[Hashable, tuple[list[Block], list[Block]]] = defaultdict(lambda: ([], []))
    for side, blocks in enumerate((old, new)):
        for block in blocks:
            groups[key(block)][side].append(block)
    return groups.values()


def _alone(
    old: Iterable[Block], new: Iterable[Block], key: Callable[[Block], Hashable]
) -> Iterator[tuple[Block, Block]]:
    return ((before[0], after[0]) for before, after in _groups(old, new, key) if len(before) == len(after) == 1)


def _family(block: Block) -> Kind:
    return Kind.FUNCTION if block.kind in CALLABLES else block.kind


def _is_no_accident(blocks: tuple[Block, Block]) -> bool:
    old, new = blocks
    return old.name == new.name or old.path == new.path or old.size >= (1 if old.kind is Kind.FILE else DISTINCTIVE)


def _fingerprints(placed: Iterable[Placed]) -> dict[Block, str]:
    found: dict[Block, str] = {}
    for file, group in groupby(placed, lambda each: each.file):
        blocks = [each.block for each in group]
        inner = [block for block in blocks if block.kind is not Kind.FILE]
        found |= {block: file.plain for block in blocks if block.kind is Kind.FILE}
        found |= zip(inner, fingerprints(file.text, inner), strict=True)
    return found


def _alike(old: Mapping[Block, Placed], new: Mapping[Block, Placed]) -> list[tuple[Block, Block]]:
    """The pairs that share a name or a file, or are files, and most of their text. The most alike come first."""
    compared = {
        (before, after)
        for key in (
            lambda block: (_family(block), block.name),
            lambda block: (_family(block), block.parent and block.path),
        )
        for befores, afters in _groups(old, new, key)
        if len(befores) * len(afters) <= _MAX_COMPARED
        for before in befores
        for after in afters
    }
    olds = {block: _shingles(old[block]) for block in {before for before, _ in compared}}
    news = {block: _shingles(new[block]) for block in {after for _, after in compared}}
    scores = {(before, after): _likeness(olds[before], news[after]) for before, after in compared}
    enough = (
        (before, after)
        for (before, after), score in scores.items()
        if score >= (_ALIKE_NAMESAKES if before.name == after.name else _ALIKE_OTHERS)
    )
    return sorted(enough, key=lambda each: (-scores[each], each[0].id, each[1].id))


def _shingles(placed: Placed) -> Counter[tuple[str, str]]:
    return Counter(pairwise(re.findall(r"\w+|[^\w\s]+", placed.body())))


def _likeness(one: Counter[tuple[str, str]], other: Counter[tuple[str, str]]) -> float:
    total = one.total() + other.total()
    return 2 * sum(min(one[each], other[each]) for each in one.keys() & other.keys()) / total if total > 4 else 0
