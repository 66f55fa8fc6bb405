"""A mission at one revision: the files that it may read, and the packets that they give."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from kenning.features.context import Candidate, Charter, Evidence, Excerpts, Packet, PacketRequest, Plan, compile_packet
from kenning.features.missions.mission import Mission, Part
from kenning.features.missions.tables import BadMission, spelt
from kenning.features.notes import Library, Verdicts
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.errors import AmbiguousId, InsufficientBudget
from kenning.model.offers import offer
from kenning.model.scope import Omission
from kenning.model.stored import Trust


class MissionTooLarge(InsufficientBudget):
    """What a mission requires does not fit its budget."""

    def __init__(self, what: str, budget: int, needed: int, advice: str) -> None:
        super().__init__(budget, needed)
        self.args = (f"{what} needs {needed} tokens, and the mission allows {budget}; {advice}",)


def blocks_named(snapshot: Snapshot, mission: Mission, names: Iterable[str]) -> list[Block]:
    """What a mission's names mean. Old ids are not followed, since another clone's journal would not know them."""
    blocks = []
    for name in names:
        found = candidates(snapshot, name)
        if len(found) > 1:
            raise AmbiguousId(name, [block.id for block in found])
        if not found:
            advice = "correct the id, which `kenning search` finds, or commit it first"
            raise BadMission(f"{mission.path} names {name!r}, which is no block of its revision; {advice}")
        blocks += found
    return list(dict.fromkeys(blocks))


class Slicer:
    """Compiles for one mission. All that it shows comes from `readable`, in which no other file has any text."""

    def __init__(self, mission: Mission, revision: Snapshot) -> None:
        self.mission, self.revision = mission, revision

    @cached_property
    def readable(self) -> Snapshot:
        """The revision, within the read scope."""
        hidden = (path for path in self.revision.paths() if not self.mission.reads(path))
        return self.revision.with_files(dict.fromkeys(hidden, Omission.DENIED))

    def blocks(self, names: Iterable[str]) -> list[Block]:
        """The blocks with some names, which must all be readable."""
        found = blocks_named(self.revision, self.mission, names)
        if hidden := next((block for block in found if not self.mission.reads(block.path)), None):
            raise BadMission(f"{self.mission.path} names {hidden.id}, which it may not read; widen its read scope")
        return found

    def packet(self, part: Part, findings: Sequence[Candidate] = ()) -> Packet:
        """The packet of a part, or of the whole."""
        try:
            return self._compiled(part, findings, self.mission.budget.tokens)
        except InsufficientBudget as error:
            what = f"the part {part.name}" if part.name else self.mission.path
            split = f"raise its tokens, or see what {offer('mission split', self.mission.name)} proposes"
            advice = "give fewer or shorter findings" if findings else split
            raise MissionTooLarge(what, error.budget, error.needed, advice) from error

    def needed(self, part: Part) -> int:
        """The least budget that holds what a part requires."""
        try:
            return self._compiled(part, (), 1).tokens
        except InsufficientBudget as error:
            return error.needed

    def required(self, part: Part, snapshot: Snapshot) -> dict[str, Block]:
        """All that a part's packet would have to hold, were it compiled from this snapshot."""
        verdicts = Verdicts(Library(snapshot))
        evidence = Evidence(verdicts.library, Trust.WORKSPACE, ())
        plan = Plan(verdicts, Excerpts(snapshot), evidence, self.blocks(part.anchor), {}, self._charter(part, ()))
        return {each.block.id: each.block for candidate in plan.required() for each in (candidate, *candidate.brings)}

    def _compiled(self, part: Part, findings: Sequence[Candidate], budget: int) -> Packet:
        names = [block.id for block in self.blocks(part.anchor)]
        return compile_packet(
            self.readable, PacketRequest(names=names, budget=budget, charter=self._charter(part, findings))
        )

    def _charter(self, part: Part, findings: Sequence[Candidate]) -> Charter:
        authority = self.blocks((*self.mission.authority, *part.authority))
        writable = filter(None, map(self.readable.block, (part.write or self.mission.write).ids))
        return Charter(self._brief(part), self.revision, authority, list(writable), findings)

    def _brief(self, part: Part) -> str:
        """Each line starts with a word of Kenning's own, so that no mission's text can pose as the packet's frame."""
        mission, budget = self.mission, self.mission.budget
        lists = {
            "read": mission.read.entries,
            "write": mission.write.entries,
            "this part's write": part.write.entries if part.write else (),
            "deny": mission.deny.entries,
            "checks": (*mission.checks, *part.checks),
        }
        name = f"{mission.name}, part {part.name}," if part.name else mission.name
        lines = (
            f"mission {name} at {(self.revision.revision or '')[:12]}",
            f"goal: {mission.goal} {part.goal}".rstrip(),
            *(f"{key}: {spelt(entries)}" for key, entries in lists.items() if entries),
            f"change at most: files {budget.files}, lines {budget.lines}",
            mission.skeleton and f"skeleton: {mission.skeleton}",
        )
        return "\n".join(filter(None, lines))
