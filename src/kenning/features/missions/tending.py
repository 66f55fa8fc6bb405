"""What a candidate may do to knowledge: confirm and mend the notes on the code that it may write."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from kenning.features.missions.regions import Region
from kenning.features.notes import Library
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import split_id
from kenning.model.notes import Confirmation, Link, Note
from kenning.parse.knowledge import Place, place_of


class Care(StrEnum):
    """What a candidate has done to a note or a link."""

    CONFIRMED = "confirmed"
    MENDED = "mended"
    REMOVED = "removed"


@dataclass(frozen=True)
class Tended:
    """A note or link that a candidate has looked after, as its mission allows."""

    id: str
    care: Care
    paths: tuple[str, ...]
    by: str | None = None
    """Who a confirmation says has given it."""


class Tending:
    """Judges a candidate's changes to knowledge. What it does not return, the candidate may not do."""

    def __init__(self, base: Snapshot, candidate: Snapshot, write: Region, authority: Collection[str]) -> None:
        self._old, self._new = Library(base), Library(candidate)
        self._write = write
        self._authority = authority
        """The paths of the notes that judge the work. They may be confirmed, but not changed."""

    def among(self, changed: Collection[str]) -> list[Tended]:
        """What is allowed of the changes to some files."""
        mended = [*self._notes(changed), *self._links(changed)]
        removed = {each.id for each in mended if each.care is Care.REMOVED}
        return sorted([*mended, *self._confirmed(changed, removed)], key=lambda each: (each.id, each.care))

    def _notes(self, changed: Collection[str]) -> Iterator[Tended]:
        for old in self._old.notes.values():
            if old.path not in changed or old.path in self._authority or old.place != Place.NOTE:
                continue
            anchors, new = self._old.anchors(old), self._new.notes.get(old.id)
            if new and new.path == old.path and any(map(self._is_writable, anchors)) and self._is_mended(old, new):
                yield Tended(old.id, Care.MENDED, (old.path,))
            elif old.path not in self._new.versions and anchors and all(map(self._is_removed, anchors)):
                yield Tended(old.id, Care.REMOVED, (old.path,))

    def _is_mended(self, old: Note, new: Note) -> bool:
        """Its words and quotes may change, and its anchors and links on writable code. Its force may not."""
        anchors = {*self._old.anchors(old)} ^ {*self._new.anchors(new)}
        before, after = ({(link.rel, link.dst) for link in each.links_from(old.id)} for each in (self._old, self._new))
        moved = (*anchors, *(dst for _, dst in before ^ after))
        return _force(old) == _force(new) and all(map(self._is_writable, moved))

    def _links(self, changed: Collection[str]) -> Iterator[Tended]:
        """A link's record follows code that was renamed, and goes with code that was removed."""
        old, new = (_recorded(library, changed) for library in (self._old, self._new))
        deleted = (link for link in old if link.path not in self._new.versions)
        gone = [link for link in deleted if self._is_removed(link.src) or self._is_removed(link.dst)]
        yield from (Tended(link.name, Care.REMOVED, (link.path,)) for link in gone)
        for link in new:
            if any(self._is_heir(link, former) for former in gone):
                yield Tended(link.name, Care.MENDED, (link.path,))

    def _is_heir(self, link: Link, former: Link) -> bool:
        ends = ((link.src, former.src), (link.dst, former.dst))
        return link.rel == former.rel and all(end == was or self._is_writable(end) for end, was in ends)

    def _confirmed(self, changed: Collection[str], removed: Collection[str]) -> Iterator[Tended]:
        """A new confirmation takes the place of earlier ones, which may otherwise go only with their subject."""
        for subject in sorted({*self._old.confirmed, *self._new.confirmed}):
            old, new = (_among(library.confirmations(subject), changed) for library in (self._old, self._new))
            paths = tuple(sorted({each.path for each in (*old, *new)}))
            if new and any(map(self._is_near_writable, self._watched(subject))):
                yield Tended(subject, Care.CONFIRMED, paths, " and ".join(sorted({each.by for each in new})))
            elif old and not new and subject in removed:
                yield Tended(subject, Care.REMOVED, paths)

    def _watched(self, subject: str) -> list[str]:
        """The code that a note or link is on, as the base has it, whatever a new confirmation claims."""
        note = self._old.notes.get(subject)
        if note:
            linked = (link.dst for link in self._old.links_from(subject))
            named = (target for each in self._old.confirmations(subject) for target in each.watched)
            return [*self._old.anchors(note), *linked, *named]
        return [end for link in self._new.links if link.name == subject for end in (link.src, link.dst)]

    def _is_removed(self, target: str) -> bool:
        return self._is_writable(target) and not self._new.exists(target)

    def _is_writable(self, target: str) -> bool:
        """Whether code lies in the write scope, or is a file or class that holds a writable block."""
        if target in self._old.notes or target in self._new.notes:
            return False
        if target.endswith("/"):
            inside = [path for path in self._old.versions if path.startswith(target)]
            return bool(inside) and all(map(self._write.holds, inside))
        holders = (each for name in self._write.ids for each in self._lineage(name))
        return self._write.holds(split_id(target)[0], self._lineage(target)) or target in holders

    def _is_near_writable(self, target: str) -> bool:
        """A note on a folder can go stale by a change to any file in it."""
        if not target.endswith("/"):
            return self._is_writable(target)
        inside = (path for path in self._new.versions if path.startswith(target.removeprefix("./")))
        return any(map(self._is_writable, inside))

    def _lineage(self, target: str) -> list[str]:
        for snapshot in (self._old.snapshot, self._new.snapshot):
            if block := snapshot.block(target):
                return [each.id for each in snapshot.enclosing(block)]
        return [target]


def _force(note: Note) -> tuple[object, ...]:
    """What makes a note bind, and what a machine checks of it."""
    return note.type, note.status, note.origin, note.aliases, note.forbidden, note.expected, note.exceptions


def _recorded(library: Library, changed: Collection[str]) -> list[Link]:
    return [link for link in library.links if link.path in changed and place_of(link.path) is Place.LINK]


def _among(confirmations: Iterable[Confirmation], changed: Collection[str]) -> list[Confirmation]:
    return [each for each in confirmations if each.path in changed]
