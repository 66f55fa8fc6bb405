"""`outline`: what a folder, file or block holds, without its text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kenning.graph.lookup import as_folder, look_up_all
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.results import Item, Listing, bounded, check_positive


@dataclass(frozen=True)
class Heading(Item):
    """A block in an outline. `depth` is 0 for the outermost."""

    depth: int


@dataclass(frozen=True)
class Folder:
    """A folder that holds files which the limit cut."""

    path: str
    files: int


@dataclass(frozen=True)
class Outline(Listing[Heading]):
    """An outline. When it is cut, `folders` says where the rest is."""

    folders: tuple[Folder, ...] = ()
    fields: int = 0
    """How many fields of structs it leaves out. The outline of their struct has them, as has one with no limit."""


def outline(snapshot: Snapshot, name: str | None, depth: int | None, limit: int | None) -> Outline:
    """The files of a folder, or the blocks of a file or block. `depth` counts the levels below the one named."""
    check_positive("depth", depth)
    name = name or "."
    folder = as_folder(snapshot, name)
    if folder is not None:
        return _of_files(snapshot, folder, (depth or 1) - 1, limit)
    found = [each for block in look_up_all(snapshot, name) for each in _levels(snapshot.within(block), depth)]
    kept = [(block, level) for block, level in found if not block.is_field or level < 2 or depth or limit is None]
    return Outline(**vars(bounded(kept, limit, lambda each: _heading(snapshot, *each))), fields=len(found) - len(kept))


def _of_files(snapshot: Snapshot, folder: str, depth: int, limit: int | None) -> Outline:
    """A tree too large to list shows the files at its top, and a count for each folder."""
    paths = sorted(snapshot.paths(folder), key=lambda path: ("/" in path[len(folder) :], path))
    deep = limit is not None and len(paths) > limit
    listed = [path for path in paths if "/" not in path[len(folder) :]] if deep else paths
    found = [each for path in listed for each in _levels(snapshot.blocks_in(path), depth)]
    shown = bounded(found, limit, lambda each: _heading(snapshot, *each))
    below = Counter(folder + path[len(folder) :].partition("/")[0] + "/" for path in paths[len(listed) :])
    folders = tuple(Folder(*each) for each in below.items())[:limit]
    return Outline(shown.items, shown.more + below.total(), folders)


def _levels(blocks: list[Block], deepest: int | None) -> Iterator[tuple[Block, int]]:
    depths: dict[str | None, int] = {}
    for block in blocks:
        depths[block.id] = depth = depths.get(block.parent, -1) + 1
        if deepest is None or depth <= deepest:
            yield block, depth


def _heading(snapshot: Snapshot, block: Block, depth: int) -> Heading:
    return Heading(**vars(snapshot.item(block)), depth=depth)
