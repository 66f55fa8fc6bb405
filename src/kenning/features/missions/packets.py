"""`context --mission`: the packet that was bound, with any findings, or a stop."""

import re
import warnings
from collections.abc import Sequence

from kenning.features.context import Candidate, Packet, literal
from kenning.features.memory import Catalogue
from kenning.features.missions.bindings import Active, BindingFailed
from kenning.features.missions.mission import Mission, Part
from kenning.features.missions.slicing import Slicer
from kenning.features.notes import Library
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, KenningWarning, OutOfScope
from kenning.model.ids import split_id
from kenning.model.stored import CAPTURE, DIGITS, is_stored


def mission_packet(present: Snapshot, name: str, part: str | None, findings: Sequence[str]) -> Packet:
    """Check every binding, the cheapest first, and compile."""
    active = Active(present, name)
    mission = active.mission
    if mission.parts and part is None:
        raise BadRequest(f"{mission.path} is split; give --part with one of {mission.part_names}")
    chosen = mission.whole if part is None else mission.part(part)
    given = {each.block.id: each for each in (_finding(present, mission, digest) for digest in findings)}
    slicer = Slicer(mission, active.revision(present))
    packet = _as_bound(active, slicer, chosen)
    return slicer.packet(chosen, [given[each] for each in sorted(given)]) if given else packet


def _as_bound(active: Active, slicer: Slicer, part: Part) -> Packet:
    """Another release may choose and word a packet otherwise. Only one that drops what was required is refused."""
    bound, packet = active.packet(part), slicer.packet(part)
    if packet.digest != bound.digest:
        cause = f"this Kenning compiles another packet than the one that activated {active.mission.name}"
        held = {each.id for each in packet.items}.union(slicer.required(part, slicer.readable))
        if lost := [name for name in bound.required if name not in held]:
            raise BindingFailed("required", f"{cause}, and it lacks {lost[0]}; {active.remedy}")
        warnings.warn(f"{cause}, with all that was required; to bind this one, {active.remedy}", KenningWarning, 2)
    return packet


def _finding(present: Snapshot, mission: Mission, digest: str) -> Candidate:
    """Only a capture's id and text enter, since its provenance would differ in another clone."""
    digits = digest.strip().lower().removeprefix(CAPTURE)
    if not re.fullmatch(f"[0-9a-f]{{{DIGITS}}}", digits) or not (block := present.block(CAPTURE + digits)):
        raise BadRequest(
            f"{digest!r} names no capture of this store; `kenning capture` keeps a finding and prints its id"
        )
    catalogue = Catalogue(Library(present))
    catalogue.verify(block)
    if source := _unreadable_source(present, catalogue, mission, block.id):
        raise OutOfScope(f"{block.id} was made from {source}, which {mission.path} may not read; leave it out")
    return literal(Kind.CAPTURE, block.id, present.text(block), "finding")


def _unreadable_source(present: Snapshot, catalogue: Catalogue, mission: Mission, capture: str) -> str | None:
    """A file of the repository that a capture copies or sums up, at any remove, and that the mission may not read."""
    # A log that was only saved in the work tree is no part of the repository, so only `deny` bars it.
    pending, committed = [capture], present.git.tree("HEAD")
    for about in filter(None, map(catalogue.entries.get, pending)):
        for name in filter(None, (about.path, *(source.id for source in about.sources))):
            block = present.block(name)
            path = block.path if block else split_id(name)[0]
            if is_stored(path):
                pending += {path}.difference(pending)
            elif mission.deny.denies(path) or (path in committed and not mission.reads(path)):
                return path
    return None
