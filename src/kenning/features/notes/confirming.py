"""Makes confirmations, and says which earlier ones a new one makes useless."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kenning.features.notes.evidence import claim_hash
from kenning.features.notes.excerpts import shortened
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.missing_paths import named_paths
from kenning.features.notes.watches import Depth, WatchedId
from kenning.model.blocks import Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.errors import BadRequest, UnknownId
from kenning.model.notes import ABSENT, PRESENT, Confirmation, Confirmer, Link, Note


def whole_confirmation(verdicts: Verdicts, subject: Note | Link, by: str, why: str = "") -> Confirmation:
    """A confirmation of all that a note or link watches, and of the paths that a file of rules names."""
    made = _confirmation(verdicts, subject, by, verdicts.watches.of(subject))
    earlier = verdicts.library.confirmations(made.subject)
    same = (
        old for old in earlier if (old.watched, old.contents, old.claim) == (made.watched, made.contents, made.claim)
    )
    confirmation = replace(made, why=why or next((old.why for old in same if old.why), ""))
    if isinstance(subject, Link):
        return confirmation
    lost = verdicts.lost_quotes(subject)
    if lost:
        advice = "`kenning note edit --quote CODE` gives what has taken its place"
        raise BadRequest(f"{subject.id} quotes {shortened(lost[0])!r}, which no anchor has; {advice}")
    library = verdicts.library
    paths = {path: PRESENT if library.exists(path) else ABSENT for path in named_paths(library, subject)}
    return replace(confirmation, watched=paths | confirmation.watched)


def link_confirmation(verdicts: Verdicts, link: Link, by: str) -> Confirmation:
    """That of a new link. One from a note is watched by that note, and vouches for nothing that it watched before."""
    watches, note = verdicts.watches, verdicts.library.notes.get(link.src)
    if not note:
        return whole_confirmation(verdicts, link, by)
    before = {watch.target for watch in watches.of(note)}
    ends = (link.dst,) if effect_of(link.rel) in (Effect.BINDS, Effect.ANCHORS) else ()
    added = (watch for watch in watches.of(replace(note, id="", anchors=ends)) if watch.target not in before)
    return _confirmation(verdicts, note, by, added)


def renewals(verdicts: Verdicts, old: Note, new: Note) -> Iterator[tuple[Confirmation, Confirmation]]:
    """Each confirmation of a reworded note whose code is as it saw it, with the same one made for the new words."""
    fingerprints = verdicts.assessor.fingerprints
    for each in verdicts.library.confirmations(old.id) if claim_hash(old) != claim_hash(new) else ():
        judged = each.sketches.keys() | each.quoted.keys()
        is_same = all(fingerprints.of(target) == each.watched.get(target) for target in judged - each.contents.keys())
        contents = {path: fingerprints.of_substance(path, old.claim) for path in each.contents}
        if judged and is_same and contents == each.contents:  # Its reason was given for other words, and so it goes.
            yield each, _with_evidence(verdicts, new, replace(each, why=""), judged)


def _confirmation(verdicts: Verdicts, subject: Note | Link, by: str, watches: Iterable[WatchedId]) -> Confirmation:
    """A confirmation of some things that a note or link watches, as they are now. It refuses what is gone."""
    name, fingerprints = subject_name(subject), verdicts.assessor.fingerprints
    watched = {}
    for target, depth in watches:
        watched[target] = fingerprints.of(target)
        obstacle = verdicts.library.obstacle(target)
        if depth is not Depth.MEMORY and obstacle:
            raise BadRequest(f"{name} cannot be confirmed while {obstacle}")
        if depth is not Depth.MEMORY and watched[target] == ABSENT:
            advice = "`kenning check --fix` may follow it; else change the anchor with `kenning note edit`"
            raise UnknownId(target, reason=f"{name} watches it, and it is gone; {advice}")
    around = {target: fingerprints.around(target) for target in watched if fingerprints.around(target)}
    confirmation = Confirmation(name, by, watched, around)
    return _with_evidence(verdicts, subject, confirmation, watched) if isinstance(subject, Note) else confirmation


def _with_evidence(verdicts: Verdicts, note: Note, confirmation: Confirmation, targets: Iterable[str]) -> Confirmation:
    snapshot, assessor = verdicts.library.snapshot, verdicts.assessor
    contents, quoted, sketches = {}, {}, {}
    for block in filter(None, map(snapshot.block, targets)):
        if not snapshot.has_text(block.path) or verdicts.library.inner.note_file(block.id):
            continue
        if block.kind is Kind.FILE:
            contents[block.id] = assessor.fingerprints.of_substance(block.id, note.claim)
        statements = assessor.evidence.quoted(note, block)
        if statements:
            quoted[block.id] = statements
        else:
            sketches[block.id] = assessor.evidence.sketch(note, block).spelt(note.claim)
    claim = claim_hash(note) if quoted or sketches else ""
    return replace(confirmation, contents=contents, quoted=quoted, sketches=sketches, claim=claim)


def is_superseded(old: Confirmation, new: Confirmation) -> bool:
    """Whether a confirmation of all that its subject watches makes an earlier one useless.

    A model's word never takes the place of a person's, which holds again if the change is undone. Fingerprints of
    another scheme serve whoever has the Kenning that made them.
    """
    if old.by == Confirmer.PERSON and new.by != Confirmer.PERSON:
        return False
    pairs = ((old.watched[target], new.watched[target]) for target in old.watched.keys() & new.watched.keys())
    return all(ABSENT in pair or len({each.partition(":")[0] for each in pair}) == 1 for pair in pairs)


def adds_nothing(new: Confirmation, old: Confirmation) -> bool:
    """Whether an earlier confirmation says all that a new one would."""
    is_as_trusted = old.by in (new.by, Confirmer.PERSON)
    return is_as_trusted and replace(new, by=old.by, why=new.why or old.why, path=old.path) == old
