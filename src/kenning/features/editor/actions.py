"""Code actions: confirm, re-anchor, and write a note. Each writes against the text that the editor shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count

from kenning.features.editor.findings import Diagnostic, Finding, Findings
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Cursor, Span
from kenning.features.notes import Author, Follower, Wording, ends, move, subject_name, target_id
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.names import qualified_name
from kenning.model.notes import Confirmer, Link, Note
from kenning.parse.knowledge import place_of

_CONFIRMABLE = ("stale", "lost-anchor", "reshaped", "touched", "unverified")
_TYPES = ("decision", "gotcha")
_NAME_BYTES = 60


class Verb(Enum):
    """What an action does."""

    CONFIRM = auto()
    REANCHOR = auto()
    NEW_NOTE = auto()


@dataclass(frozen=True)
class EditorAction:
    """Something that the user can choose to do, with the diagnostic that it mends, if any."""

    title: str
    verb: Verb
    arguments: tuple[str, ...]
    mends: Diagnostic | None = None


def actions(scene: Scene, path: str, start: Cursor, end: Cursor) -> list[EditorAction]:
    """What can be done about the findings in a selection or in the block that holds it, and a note on that block."""
    span = Span(scene.offset(path, start), scene.offset(path, end))
    block = scene.block_at(path, span.begin)
    found: dict[str, EditorAction] = {}
    for finding in Findings(scene).of(path):
        if place_of(path) or finding.span.touches(span) or block.begin <= finding.span.begin < block.stop:
            for remedy in _remedies(scene, finding):
                found.setdefault(remedy.title, remedy)
    anchor = block.path if block.kind is Kind.CHUNK else block.id
    notes = (EditorAction(f"Write a {kind} on {anchor}", Verb.NEW_NOTE, (kind, anchor)) for kind in _TYPES)
    return [*found.values(), *(() if place_of(path) else notes)]


def confirm(scene: Scene, name: str) -> None:
    """Vouch for a note or link, as a person."""
    Author(scene.snapshot).confirm([name], Confirmer.PERSON)


def reanchor(scene: Scene, name: str, old: str, new: str) -> None:
    """Point a note or link at another block. Its confirmations move along, so nothing new is vouched for."""
    author = Author(scene.snapshot)
    subject = next((link for link in scene.library.links if link.name == name), None) or scene.library.note(name)
    if subject.path in scene.unsaved:
        raise BadRequest(f"{subject.path} has unsaved changes; save it, and try again")
    if old not in ends(scene.library, subject):
        raise BadRequest(f"{name} does not point at {old} any more")
    move(author, subject, {old: target_id(author.library, new)})


def new_note(scene: Scene, kind: str, anchor: str) -> str:
    """Start a note on a block, and return its path."""
    author = Author(scene.snapshot)
    target = target_id(author.library, anchor)
    block = scene.snapshot.block(target)
    name = (_short_name(block) if block else target).encode()[-_NAME_BYTES:].decode(errors="ignore")
    wording = Wording(title=f"{kind.capitalize()} on {name}", anchors=[target])
    stem = "-".join("".join(each if each.isalnum() else " " for each in name.lower()).split()) or "note"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    free = next(each for each in names if scene.library.resolve(f"{kind}-{each}") not in scene.library.notes)
    return author.new(kind, f"{kind}-{free}", wording, Confirmer.PERSON, "user").paths[0]


def _short_name(block: Block) -> str:
    return qualified_name(block) if "::" in block.id else block.name


def _remedies(scene: Scene, finding: Finding) -> Iterator[EditorAction]:
    subject, lost = finding.subject, finding.lost
    if not subject:
        return
    name, diagnostic = subject_name(subject), finding.diagnostic(scene)
    if lost and lost in ends(scene.library, subject):
        for new in _successors(scene, subject, lost):
            yield EditorAction(f"Re-anchor {name} on {new}", Verb.REANCHOR, (name, lost, new), diagnostic)
    elif finding.code in _CONFIRMABLE:
        yield EditorAction(f"Confirm {name}", Verb.CONFIRM, (name,), diagnostic)


def _successors(scene: Scene, subject: Note | Link, lost: str) -> list[str]:
    """Where a lost block went. Failing that, what its file has gained since it was saved."""
    confirmations = scene.library.confirmations(subject_name(subject))
    trail = Follower(scene.verdicts).follow(
        lost, {each.watched[lost] for each in confirmations if lost in each.watched}
    )
    if trail.successor:
        return [trail.successor]
    old = scene.present.block(lost)
    beside = (each for each in scene.snapshot.blocks_in(old.path) if each.parent == old.parent) if old else ()
    return list(dict.fromkeys([*(each.id for each in beside if not scene.present.block(each.id)), *trail.candidates]))
