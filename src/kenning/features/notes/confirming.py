"""Makes confirmations, and says which earlier ones a new one makes useless."""

from collections.abc import Iterable
from dataclasses import replace

from kenning.features.notes.evidence import claim_hash
from kenning.features.notes.fingerprints import ABSENT
from kenning.features.notes.freshness import Verdicts, subject_name
from kenning.features.notes.watches import Depth, WatchedId
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, UnknownId
from kenning.model.notes import Confirmation, Confirmer, Link, Note


def confirmation_of(verdicts: Verdicts, subject: Note | Link, by: str, watches: Iterable[WatchedId]) -> Confirmation:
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
    return _with_evidence(verdicts, subject, confirmation) if isinstance(subject, Note) else confirmation


def _with_evidence(verdicts: Verdicts, note: Note, confirmation: Confirmation) -> Confirmation:
    snapshot, assessor = verdicts.library.snapshot, verdicts.assessor
    contents, quoted, sketches = {}, {}, {}
    for block in filter(None, map(snapshot.block, confirmation.watched)):
        if not snapshot.has_text(block.path):
            continue
        if block.kind is Kind.FILE:
            contents[block.id] = assessor.fingerprints.of_substance(block.id)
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
