"""How one watched thing stands against the confirmations of its note or link."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kenning.features.notes.as_text import as_text, is_as_confirmed, saw_text, was_text
from kenning.features.notes.evidence import ClaimEvidence, claim_hash
from kenning.features.notes.fingerprints import Fingerprints
from kenning.features.notes.library import Library
from kenning.features.notes.signals import Alarm, Signal
from kenning.features.notes.watches import Depth, WatchedId, WatchState
from kenning.model.blocks import Block
from kenning.model.ids import folders, split_id
from kenning.model.notes import ABSENT, PRESENT, Claim, Confirmation, Link, Note


class Assessment(NamedTuple):
    """A standing, with what it rests on."""

    standing: WatchState
    matching: Sequence[Confirmation] = ()
    """The confirmations that vouch for it as it is."""
    alarms: frozenset[Alarm] = frozenset()


class Assessor:
    """Compares one snapshot's code with the confirmations."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.fingerprints, self.evidence = Fingerprints(library), ClaimEvidence(library)

    def assess(self, subject: Note | Link, watch: WatchedId, confirmations: Sequence[Confirmation]) -> Assessment:
        """How one thing that a note or link watches stands."""
        target, depth = watch
        having = [each for each in confirmations if target in each.watched]
        if earlier := self._as_text(subject, target, confirmations):
            return earlier
        if not self._library.exists(target):
            return self._absent(watch, having)
        if not having:
            return Assessment(WatchState.UNCONFIRMED)
        claim = subject.claim if isinstance(subject, Note) else Claim()
        if isinstance(subject, Note) and _worded_as(subject, having):  # What held of its old words then counts no more.
            having = [each for each in having if each.claim in ("", claim_hash(subject))]
        block, whole = self._library.snapshot.block(target), [each for each in having if target in each.contents]
        if isinstance(subject, Note) and any(target in each.quoted for each in _worded_as(subject, whole)):
            return self._change(subject, block, whole)  # It may quote what a file's fingerprint leaves out.
        if whole:
            confirmed, now = [each.contents[target] for each in whole], self.fingerprints.of_substance(target, claim)
            having = whole
        elif depth is Depth.EXISTENCE:
            return Assessment(WatchState.SAME, having)
        else:
            confirmed, now = [each.watched[target] for each in having], self.fingerprints.of(target)
        matching = [each for each, found in zip(having, confirmed, strict=True) if found == now]
        if matching:
            return self._with_surroundings(target, matching)
        if depth is Depth.SIGNATURES and not whole:
            around = self._with_surroundings(target, having)
            return Assessment(WatchState.RESHAPED, having) if around.standing is WatchState.SAME else around
        if now != PRESENT and ABSENT not in confirmed and not _is_comparable(now, confirmed):
            return Assessment(WatchState.UNKNOWN_SCHEME)
        return self._change(subject, block, having) if isinstance(subject, Note) else Assessment(WatchState.CHANGED)

    def _as_text(self, subject: Note | Link, target: str, confirmations: Sequence[Confirmation]) -> Assessment | None:
        """How something stands that has been confirmed only as text, if it has."""
        snapshot, path = self._library.snapshot, split_id(target)[0]
        having = [each for each in confirmations if target in each.watched]
        if not all(saw_text(each, target) for each in having) or not was_text(snapshot, target):
            return None
        if not having:
            return self._in_text(subject, target, confirmations)
        file, claim = as_text(snapshot, path), subject.claim if isinstance(subject, Note) else Claim()
        if not (block := file.by_id.get(target)):
            return None
        if isinstance(subject, Note) and _worded_as(subject, having):
            having = [each for each in having if each.claim in ("", claim_hash(subject))]
        having = [each for each in having if target in each.contents] or having
        if matching := [each for each in having if is_as_confirmed(each, file, block, claim.words)]:
            return Assessment(WatchState.SAME, matching)
        if target == path and target not in having[0].contents:
            return Assessment(WatchState.RESHAPED, having)
        return self._change(subject, block, having) if isinstance(subject, Note) else Assessment(WatchState.CHANGED)

    def _in_text(self, subject: Note | Link, target: str, confirmations: Sequence[Confirmation]) -> Assessment | None:
        """A definition that a note only names was no block then, and the watch on its file or folder speaks for it."""
        snapshot, path = self._library.snapshot, split_id(target)[0]
        watched = {name for each in confirmations for name in each.watched}
        if any("::" in name and was_text(snapshot, name) for name in watched):
            return None
        if "::" not in target or (isinstance(subject, Note) and target in self._library.anchors(subject)):
            return None
        if path in watched:
            earlier = [each for each in confirmations if path in each.watched]
            return Assessment(WatchState.SAME, earlier) if all(saw_text(each, path) for each in earlier) else None
        earlier = [each for each in confirmations if not each.watched.keys().isdisjoint(folders(path))]
        return Assessment(WatchState.SAME, earlier) if earlier else None

    def _absent(self, watch: WatchedId, having: Sequence[Confirmation]) -> Assessment:
        if self._library.is_elsewhere(watch.target):
            return Assessment(WatchState.NOT_CHECKED_OUT)
        accepting = [each for each in having if watch.depth is Depth.MEMORY and each.watched[watch.target] == ABSENT]
        return Assessment(WatchState.SAME, accepting) if accepting else Assessment(WatchState.GONE)

    def _change(self, note: Note, block: Block | None, having: Sequence[Confirmation]) -> Assessment:
        target = block.id if block else ""
        judging = [each for each in _worded_as(note, having) if target in each.sketches or target in each.quoted]
        if not judging or not block or self._library.obstacle(target):
            return Assessment(WatchState.CHANGED)
        quoting = [each for each in judging if target in each.quoted]
        if quoting:
            quoted = self.evidence.quoted(note, block)
            matching = [each for each in quoting if each.quoted[target] == quoted]
            if matching:
                return self._with_surroundings(target, matching)
            return Assessment(WatchState.CHANGED, alarms=frozenset({Alarm(Signal.QUOTE)}))
        alarms = self.evidence.alarms(note, block, judging)
        if alarms:
            return Assessment(WatchState.CHANGED, alarms=frozenset(alarms))
        around = self._with_surroundings(target, judging)
        return Assessment(WatchState.TOUCHED) if around.standing is WatchState.SAME else around

    def _with_surroundings(self, target: str, matching: Sequence[Confirmation]) -> Assessment:
        """Once a confirmation has looked at the surroundings, one that did not cannot vouch for a change to them."""
        known = {each.surroundings[target] for each in matching if target in each.surroundings}
        if not known:
            return Assessment(WatchState.SAME, matching)
        now = self.fingerprints.around(target)
        if now in known:
            return Assessment(WatchState.SAME, [each for each in matching if each.surroundings.get(target, now) == now])
        return Assessment(WatchState.OVERRULED if _is_comparable(now, known) else WatchState.UNKNOWN_SCHEME)


def _worded_as(note: Note, confirmations: Sequence[Confirmation]) -> list[Confirmation]:
    """Evidence that was kept for another wording of a note says nothing of this one."""
    return [each for each in confirmations if each.claim == claim_hash(note)]


def _is_comparable(fingerprint: str, others: Iterable[str]) -> bool:
    """Whether any of the others was made by its scheme."""
    return any(other.partition(":")[0] == fingerprint.partition(":")[0] for other in others)
