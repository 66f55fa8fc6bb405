"""`mission activate`: checks a mission against the last commit, and binds it there."""

from collections.abc import Iterator
from dataclasses import dataclass

from kenning.features.missions.bindings import BoundPacket, activation_lines, of_files
from kenning.features.missions.effects import rewritten
from kenning.features.missions.mission import Mission, Part, load
from kenning.features.missions.slicing import Slicer
from kenning.features.missions.tables import BadMission, save
from kenning.features.notes import LastCommit, Library, Verdicts
from kenning.graph.ownership import ownership
from kenning.graph.roles import FileRole
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import at
from kenning.model.blocks import DEFINITIONS, Block
from kenning.model.errors import BadRequest
from kenning.model.ids import split_id
from kenning.model.notes import PROPOSED, Freshness
from kenning.model.scope import CONFIG

_SHOWN = 5


@dataclass(frozen=True)
class Activation:
    """The commit to which a mission was bound, and the file that says so."""

    mission: str
    path: str
    revision: str
    warnings: tuple[str, ...]


def activate(present: Snapshot, name: str) -> Activation:
    """Write a mission's bindings. They count once they are committed."""
    slicer = at_head(present, name)
    mission = slicer.mission
    if present.block(CONFIG) and LastCommit(present).differs(CONFIG):
        raise BadRequest(f"{CONFIG} is not committed as it stands, so another clone would differ; commit it first")
    files = of_files(present, mission)
    if problem := next(_problems(slicer), None):
        raise BadMission(f"{mission.path} {problem}")
    bindings = {"revision": slicer.revision.revision or "", **files}
    packets = [_bound_packet(slicer, part) for part in mission.parts or [mission.whole]]
    save(present, mission.activation, activation_lines(bindings, packets))
    return Activation(mission.name, mission.activation, bindings["revision"], tuple(_warnings(present, slicer)))


def at_head(present: Snapshot, name: str) -> Slicer:
    """A mission as the work tree has it, on the last commit."""
    mission = load(present, name)
    if not (commit := present.commit()):
        raise BadRequest("a mission is bound to a git commit, and there is none yet; commit the code first")
    return Slicer(mission, at(present, commit))


def _bound_packet(slicer: Slicer, part: Part) -> BoundPacket:
    return BoundPacket(part.name, slicer.packet(part).digest, tuple(sorted(slicer.required(part, slicer.readable))))


def contracts(slicer: Slicer, part: Part) -> dict[str, Block]:
    """The notes and prose that a part requires, whether or not it may read them."""
    anchors, required = slicer.blocks(part.anchor), slicer.required(part, slicer.revision)
    return {name: block for name, block in required.items() if block.kind not in DEFINITIONS and block not in anchors}


def _problems(slicer: Slicer) -> Iterator[str]:
    mission = slicer.mission
    yield from _idle_scopes(mission, slicer.revision)
    yield from _doubtful_authority(slicer)
    for part in (mission.whole, *mission.parts):
        for block in contracts(slicer, part).values():
            if not mission.reads(block.path):
                yield f"requires {block.id}, which it may not read; let it read {block.path}"
    if mission.parts:
        yield from _lost_in_split(slicer)


def _idle_scopes(mission: Mission, revision: Snapshot) -> Iterator[str]:
    """A pattern to write or deny may be for files that are yet to come. Any other that names nothing is a mistake."""
    for pattern in mission.read.idle(revision.paths()):
        yield f"reads {pattern!r}, which matches no committed file; correct it"
    for region in filter(None, (mission.write, *(part.write for part in mission.parts))):
        for name in region.ids:
            path = split_id(name)[0]
            if not revision.block(path) or not mission.reads(path):
                yield f"writes {name}, but reads no committed file {path}; give its whole path, within the read scope"


def _doubtful_authority(slicer: Slicer) -> Iterator[str]:
    """A stale note is still authority: code that has drifted from it is what many missions are for."""
    library, anchors = Library(slicer.revision), slicer.blocks(slicer.mission.anchor)
    for block in slicer.blocks(slicer.mission.authority):
        note, role = library.note_at(block), ownership(slicer.revision, block.path).role
        if block in anchors:
            yield f"has {block.id} as both anchor and authority; what is judged cannot be what it is judged by"
        if role in (FileRole.UNTRUSTED, FileRole.VENDORED):
            yield f"takes {block.id} for authority, but its file is {role}; state the rule in a note"
        if note and note.status == PROPOSED:
            yield f"takes {block.id} for authority, but it is only proposed; accept it first"
        verdict = Verdicts(library).own(note) if note else None
        if verdict and verdict.freshness is Freshness.INVALID:
            yield f"takes {block.id} for authority, but {verdict.why}; name a live note"


def _lost_in_split(slicer: Slicer) -> Iterator[str]:
    mission, revision = slicer.mission, slicer.revision
    held = {name for part in mission.parts for name in slicer.required(part, revision)}
    taken = {block for part in mission.parts for block in slicer.blocks(part.anchor)}

    def is_taken(block: Block) -> bool:
        members = revision.children(block)
        return not taken.isdisjoint(revision.enclosing(block)) or bool(members and all(map(is_taken, members)))

    yield from (f"has no part for {each.id}; add one" for each in slicer.blocks(mission.anchor) if not is_taken(each))
    lost = (name for name in contracts(slicer, mission.whole) if name not in held)
    yield from (f"drops {name} in its split; add it to a part's authority" for name in lost)


def _warnings(present: Snapshot, slicer: Slicer) -> Iterator[str]:
    mission, committed = slicer.mission, LastCommit(present)
    differing = filter(mission.reads, rewritten(slicer.revision, present))
    if edited := next(filter(committed.differs, differing), None):
        yield f"the mission does not see uncommitted changes, such as those to {edited}"
    required = slicer.required(mission.whole, slicer.revision).values()
    if hidden := [block.id for block in required if not mission.reads(block.path)]:
        yield f"its anchors use {len(hidden)} that it may not read: {', '.join(hidden[:_SHOWN])}"
    for name in mission.write.ids:
        if not slicer.revision.block(name):
            yield f"it may write {name}, which does not exist yet"
    for verb, region in (("may write", mission.write), ("denies", mission.deny)):
        yield from (f"it {verb} {each!r}, which matches no file yet" for each in region.idle(present.versions()))
