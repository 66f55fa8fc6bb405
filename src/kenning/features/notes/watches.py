"""What a note or link watches, and how each of those things stands against its confirmations."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from kenning.features.notes.fingerprints import ABSENT, PRESENT, Fingerprints
from kenning.features.notes.library import ROOT, Library
from kenning.model.blocks import DEFINITIONS, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.ids import split_id
from kenning.model.notes import Confirmation, Link, Note

_NAMEABLE = DEFINITIONS | {Kind.KEY}


class Depth(Enum):
    """How closely something is watched."""

    CONTENT = auto()
    SIGNATURES = auto()
    """A change is only a warning."""
    EXISTENCE = auto()
    MEMORY = auto()
    """It was named and watched once, and is gone. A confirmation can accept that."""


class Standing(Enum):
    """How a watched thing compares with its confirmations."""

    SAME = auto()
    UNCONFIRMED = auto()
    UNKNOWN_SCHEME = auto()
    NOT_CHECKED_OUT = auto()
    RESHAPED = auto()
    CHANGED = auto()
    OVERRULED = auto()
    """Its own code is the same, and its surroundings are not."""
    GONE = auto()


class Watch(NamedTuple):
    """One thing that is watched."""

    target: str
    depth: Depth


class Watches:
    """The watches of one snapshot's notes and links."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.fingerprints = Fingerprints(library)
        self._named = cache(library.snapshot.ids_named)

    def of(self, subject: Note | Link) -> list[Watch]:
        """What a note or a link watches now."""
        if isinstance(subject, Link):
            ends = {Effect.BINDS: (subject.src, subject.dst), Effect.ANCHORS: (subject.dst,)}.get(
                effect_of(subject.rel), ()
            )
            return [watch for end in ends for watch in self._on(end, (), ())]
        bound = (link.dst for link in self._library.links_from(subject.id, Effect.BINDS))
        once = {target for each in self._library.confirmations(subject.id) for target in each.watched}
        once = {target for target in once if "::" in target and _bare_name(target) in subject.names}
        anchors = (*self._library.anchors(subject), *bound)
        return list(dict.fromkeys(watch for each in anchors for watch in self._on(each, subject.names, once)))

    def standing(self, watch: Watch, confirmations: Sequence[Confirmation]) -> tuple[Standing, list[Confirmation]]:
        """How one watch stands, with the confirmations that it matches."""
        target, depth = watch
        having = [each for each in confirmations if target in each.watched]
        if depth is Depth.EXISTENCE and self._library.exists(target):
            return Standing.SAME if having else Standing.UNCONFIRMED, having
        now = self.fingerprints.of(target) if having or not self._library.exists(target) else PRESENT
        if now == ABSENT and self._library.is_elsewhere(target):
            return Standing.NOT_CHECKED_OUT, []
        if now == ABSENT and depth is not Depth.MEMORY:
            return Standing.GONE, []
        if matching := [each for each in having if each.watched[target] == now]:
            return self._with_surroundings(target, matching)
        if now == ABSENT or not having:
            return Standing.GONE if now == ABSENT else Standing.UNCONFIRMED, []
        if depth is Depth.SIGNATURES:
            standing, _ = self._with_surroundings(target, having)
            return (Standing.RESHAPED, having) if standing is Standing.SAME else (standing, [])
        is_comparable = any(
            each.watched[target].partition(":")[0] in (now.partition(":")[0], ABSENT) for each in having
        )
        return Standing.CHANGED if is_comparable else Standing.UNKNOWN_SCHEME, []

    def _with_surroundings(self, target: str, matching: list[Confirmation]) -> tuple[Standing, list[Confirmation]]:
        """Once a confirmation has looked at the surroundings, one that did not cannot vouch for a change to them."""
        known = {each.surroundings[target] for each in matching if target in each.surroundings}
        if not known:
            return Standing.SAME, matching
        now = self.fingerprints.around(target)
        if now in known:
            return Standing.SAME, [each for each in matching if each.surroundings.get(target, now) == now]
        is_comparable = any(each.partition(":")[0] == now.partition(":")[0] for each in known)
        return Standing.OVERRULED if is_comparable else Standing.UNKNOWN_SCHEME, []

    def _on(self, anchor: str, names: Sequence[str], once: Iterable[str]) -> Iterator[Watch]:
        """A file or folder is watched by its existence, and by the content of what the note names in it."""
        is_file = anchor in self._library.versions
        if not is_file and not anchor.endswith("/"):
            yield Watch(anchor, Depth.CONTENT)
            return
        prefix = anchor + "::" if is_file else "" if anchor == ROOT else anchor
        named = {name: [each for each in self._named(name, _NAMEABLE) if each.startswith(prefix)] for name in names}
        if anchor == ROOT:  # Rules for a whole workspace name things in passing.
            named = {}
        gone = sorted(target for target in once if target.startswith(prefix) and named.get(_bare_name(target)) == [])
        yield Watch(anchor, Depth.SIGNATURES if is_file and not gone and not any(named.values()) else Depth.EXISTENCE)
        yield from (Watch(target, Depth.CONTENT) for targets in named.values() for target in targets)
        yield from (Watch(target, Depth.MEMORY) for target in gone if self._library.exists(anchor))


def _bare_name(block_id: str) -> str:
    return split_id(block_id)[2].partition("(")[0].partition("~")[0].rpartition(".")[2]
