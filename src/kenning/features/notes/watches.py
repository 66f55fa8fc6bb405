"""What a note or link watches."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from kenning.features.notes.library import Library
from kenning.model.blocks import DEFINITIONS, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.ids import split_id
from kenning.model.notes import Link, Note
from kenning.parse.specs import CODE_SUFFIXES

_NAMEABLE = DEFINITIONS | {Kind.KEY}


class Depth(Enum):
    """How closely something is watched. A file whose confirmation has its contents is watched by those instead."""

    CONTENT = auto()
    SIGNATURES = auto()
    """A change is only a warning."""
    EXISTENCE = auto()
    MEMORY = auto()
    """It was named and watched once, and is gone. A confirmation can accept that."""


class WatchState(Enum):
    """How a watched thing compares with its confirmations."""

    SAME = auto()
    UNCONFIRMED = auto()
    UNKNOWN_SCHEME = auto()
    NOT_CHECKED_OUT = auto()
    RESHAPED = auto()
    TOUCHED = auto()
    """It has changed, and nothing says that the change touches the claim."""
    CHANGED = auto()
    OVERRULED = auto()
    """Its surroundings have changed."""
    GONE = auto()


class WatchedId(NamedTuple):
    """One thing that is watched."""

    target: str
    depth: Depth


class Watches:
    """The watches of one snapshot's notes and links."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._named = cache(library.snapshot.ids_named)

    def of(self, subject: Note | Link) -> list[WatchedId]:
        """What a note or a link watches now."""
        if isinstance(subject, Link):
            ends = {Effect.BINDS: (subject.src, subject.dst), Effect.ANCHORS: (subject.dst,)}
            return [watch for end in ends.get(effect_of(subject.rel), ()) for watch in self._on(end, (), ())]
        bound = (link.dst for link in self._library.links_from(subject.id, Effect.BINDS))
        spelt = (name for name in subject.names if not name.endswith(CODE_SUFFIXES))
        names = sorted({part for name in spelt for part in name.split(".")})
        once = {target for each in self._library.confirmations(subject.id) for target in each.watched}
        once = {target for target in once if "::" in target and bare_name(target) in names}
        anchors = (*self._library.anchors(subject), *bound)
        # A quote narrows a file to some statements, so the definitions that the note names in it are not added.
        named = {each: () if subject.quotes and not each.endswith("/") else names for each in anchors}
        return list(dict.fromkeys(watch for each in anchors for watch in self._on(each, named[each], once)))

    def _on(self, anchor: str, names: Sequence[str], once: Iterable[str]) -> Iterator[WatchedId]:
        """In a file or folder, what the note names is watched too."""
        is_file = anchor in self._library.versions and not self._library.inner.note_file(anchor)
        if not is_file and not anchor.endswith("/"):
            yield WatchedId(anchor, Depth.CONTENT)
            return
        if self._library.is_root(anchor):  # Rules for a whole repository name things in passing.
            yield WatchedId(anchor, Depth.EXISTENCE)
            return
        prefix = anchor + "::" if is_file else anchor
        named = {name: [each for each in self._named(name, _NAMEABLE) if each.startswith(prefix)] for name in names}
        gone = sorted(target for target in once if target.startswith(prefix) and named.get(bare_name(target)) == [])
        yield WatchedId(
            anchor, Depth.SIGNATURES if is_file and not gone and not any(named.values()) else Depth.EXISTENCE
        )
        yield from (WatchedId(target, Depth.CONTENT) for targets in named.values() for target in targets)
        yield from (WatchedId(target, Depth.MEMORY) for target in gone if self._library.exists(anchor))


def bare_name(block_id: str) -> str:
    """A definition's own name, going by its id."""
    return split_id(block_id)[2].partition("(")[0].partition("~")[0].rpartition(".")[2]
