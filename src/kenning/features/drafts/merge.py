"""Merges two changes to one file block by block. Where both touch the same block, the caller chooses."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from kenning.features.drafts.nodes import MergeNode, MergePart, root_of
from kenning.model.blocks import Kind
from kenning.parse.file import ParsedFile, parsed_file
from kenning.text.merging import Merged, merge_lines, regions


class Side(StrEnum):
    """Whose text settles a clash."""

    MINE = "mine"
    THEIRS = "theirs"
    BOTH = "both"
    """The merge of their lines, which has to be clean."""


class Clash:
    """A block that both sides have changed, each in its own way. A side that lacks it has an empty text."""

    def __init__(self, id: str, base: str, mine: str, theirs: str, mergeable: bool = True) -> None:
        self.id = id
        self._texts = base, mine, theirs
        self._mergeable = mergeable

    @cached_property
    def merged(self) -> Merged:
        """The three-way merge of its lines."""
        merged = merge_lines(*self._texts)
        return merged._replace(clean=merged.clean and self._mergeable)


Chooser = Callable[[Clash], Side]


def merge(
    path: str,
    base: bytes | None,
    mine: bytes | None,
    theirs: bytes | None,
    claims: Collection[str],
    choose: Chooser,
    stated: str = "",
) -> bytes | None:
    """`theirs` with the change from `base` to `mine`.

    A block in `claims` was written whole, so any change inside it clashes, even to a part that `mine` leaves alone.
    """
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    old, ours, other = (parsed_file(path, content, stated) for content in (base, mine, theirs))
    mergeable = bool(old.decoded and ours.decoded and other.decoded)
    if mergeable and not _lost_chunk(old, other, claims):
        joined = _joined(old, ours, other, _Merger(claims, choose).text(root_of(old), root_of(ours), root_of(other)))
        if joined is not None and not _is_broken_by_merging(ours.holding(joined), ours, other):
            return joined
        mergeable = False
    clash = Clash(path, old.text, ours.text, other.text, mergeable)
    side = choose(clash)
    if side is Side.BOTH and (joined := _joined(old, ours, other, clash.merged.text)) is not None:
        return joined
    return theirs if side is Side.THEIRS else mine


def _lost_chunk(base: ParsedFile, theirs: ParsedFile, claims: Collection[str]) -> bool:
    chunks = (block for block in base.blocks if block.kind is Kind.CHUNK and block.id in claims)
    return any(base.text[chunk.begin : chunk.stop] not in theirs.text for chunk in chunks)


def _joined(base: ParsedFile, mine: ParsedFile, theirs: ParsedFile, text: str) -> bytes | None:
    """A merged text as bytes. Its encoding and its last line end are merged too."""
    assert base.decoded and mine.decoded and theirs.decoded
    is_recoded = mine.decoded._replace(text="") != base.decoded._replace(text="") and mine.decoded.encoding != "ascii"
    if mine.is_open if mine.is_open != base.is_open else theirs.is_open:
        text = text.removesuffix("\n").removesuffix("\r")
    try:
        return (mine.decoded if is_recoded else theirs.decoded).encode(text)
    except UnicodeEncodeError:
        return None


def _is_broken_by_merging(merged: ParsedFile, mine: ParsedFile, theirs: ParsedFile) -> bool:
    return bool(merged.parsed.problem) and not mine.parsed.problem and not theirs.parsed.problem


class _Sides(NamedTuple):
    base: MergeNode
    mine: MergeNode
    theirs: MergeNode


class _Merger:
    def __init__(self, claims: Collection[str], choose: Chooser) -> None:
        self._claims = claims
        self._choose = choose

    def text(self, base: MergeNode | None, mine: MergeNode, theirs: MergeNode, is_file: bool = True) -> str:
        """The merged text of a block that both sides have."""
        old = base.text if base else ""
        if theirs.text in (old, mine.text):
            return mine.text
        if mine.text == old:
            return theirs.text
        # A file's own lines are its imports and the like, which have no block and so are merged one by one.
        if not base or mine.id in self._claims or (not is_file and mine.own != base.own != theirs.own):
            clash = Clash(mine.id, old, mine.text, theirs.text)
            side = self._choose(clash)
            return clash.merged.text if side is Side.BOTH else mine.text if side is Side.MINE else theirs.text
        return "".join(self._inside(_Sides(base, mine, theirs)))

    def _inside(self, sides: _Sides) -> Iterator[str]:
        base, mine, theirs = sides
        shared, placed = mine.children.keys() & theirs.children.keys(), set()
        for at, part in enumerate(self._parts(sides, shared)):
            gap, node = _gap(sides, part, is_first=not at), part.content
            if isinstance(node, str) or node.id not in shared:
                yield gap + part.text
            elif node.id not in placed:  # Both sides may have put it, each in its own place.
                placed.add(node.id)
                versions = base.children.get(node.id), mine.children[node.id], theirs.children[node.id]
                yield gap + self.text(*versions, is_file=False)

    def _parts(self, sides: _Sides, shared: Collection[str]) -> Iterator[MergePart]:
        """A child that both sides have is matched by its id alone, so that editing it moves nothing here."""

        def keys(parts: Sequence[MergePart]) -> list[Hashable]:
            return [
                each if isinstance(each, str) else (each.id, None if each.id in shared else each.text)
                for _, each in parts
            ]

        for region in regions(keys(sides.base.parts), keys(sides.mine.parts), keys(sides.theirs.parts)):
            old, ours, other = (node.parts[span] for node, span in zip(sides, region, strict=True))
            if keys(ours) == keys(old) == keys(other):
                yield from (b if b.gap != a.gap else c for a, b, c in zip(old, ours, other, strict=True))
            elif keys(other) in (keys(old), keys(ours)):
                yield from ours
            elif keys(ours) == keys(old):
                yield from other
            elif not old:
                yield from (*other, *ours)
            else:
                mine_leads = self._leader(sides, old, ours, other) is not Side.THEIRS
                yield from _combined(old, *((ours, other) if mine_leads else (other, ours)))

    def _leader(
        self, sides: _Sides, old: Sequence[MergePart], ours: Sequence[MergePart], other: Sequence[MergePart]
    ) -> Side:
        """Whose text stands where the changes overlap. They clash if both touch one child, or both touch lines."""
        before, drafted, now = ([each for _, each in parts if isinstance(each, str)] for parts in (old, ours, other))
        clashing = [block_id for block_id in _nodes(old) if self._is_changed_by_both(sides, block_id)]
        if not clashing and (drafted in (before, now) or now == before):
            return Side.THEIRS if drafted == before else Side.MINE
        base, mine, theirs = ("".join(part.gap + part.text for part in parts) for parts in (old, ours, other))
        return self._choose(Clash(next(iter(clashing), sides.base.id), base, mine, theirs, mergeable=False))

    def _is_changed_by_both(self, sides: _Sides, block_id: str) -> bool:
        base, mine, theirs = (node.children.get(block_id) for node in sides)
        return mine != base != theirs and (mine != theirs or block_id in self._claims)


def _combined(
    old: Sequence[MergePart], leader: Sequence[MergePart], follower: Sequence[MergePart]
) -> Iterator[MergePart]:
    """The leader's parts, less the blocks that only the follower has removed, and with those that it has added."""
    before, kept = _nodes(old), _nodes(follower)
    removed = [node for block_id, node in before.items() if block_id not in kept]
    added = (part for part in follower if isinstance(part.content, MergeNode) and part.content.id not in before)
    return chain((part for part in leader if part.content not in removed), added)


def _nodes(parts: Sequence[MergePart]) -> dict[str, MergeNode]:
    return {node.id: node for _, node in parts if isinstance(node, MergeNode)}


def _gap(sides: _Sides, part: MergePart, is_first: bool) -> str:
    """The gap at the top stays there, so a part that leaves the top needs another."""
    if is_first:
        base, mine, theirs = (node.parts[0].gap for node in sides)
        return theirs if mine == base else mine
    side = next((node for node in sides if node.parts[0] is part), None)
    if side is None:
        return part.gap
    elsewhere = (each.gap for node in sides for each in node.parts[1:] if each.text == part.text)
    usual = max((each.gap for node in sides for each in node.parts[1:2]), default="")
    return next(elsewhere, usual if isinstance(part.content, MergeNode) else "")
