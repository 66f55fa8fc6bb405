"""What a packet must hold, and the order in which it takes the rest. docs/packets.md has it in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, starmap

from kenning.features.context.changes import Changes
from kenning.features.context.contents import Choice
from kenning.features.context.evidence import Evidence
from kenning.features.context.excerpts import Excerpts
from kenning.features.context.expand import Expansion
from kenning.features.context.notes import Knowledge, is_goal
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.context.retrieve import Retrieval
from kenning.features.notes import Verdicts
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block


@dataclass(frozen=True)
class Charter:
    """What a mission adds to its packet."""

    brief: str
    """The lines that state the mission."""
    whole: Snapshot
    """The state of which the packet's snapshot is the readable part."""
    authority: Sequence[Block]
    writable: Sequence[Block]
    findings: Sequence[Candidate]


class Plan:
    """The candidates for one packet."""

    def __init__(
        self,
        verdicts: Verdicts,
        excerpts: Excerpts,
        evidence: Evidence,
        named: Sequence[Block],
        implicated: Mapping[Block, str],
        charter: Charter | None = None,
        text: str = "",
    ) -> None:
        """`named` were asked for. `implicated` are targets too, each for a reason, but are not required."""
        self._evidence, self._charter, snapshot = evidence, charter, verdicts.library.snapshot
        self._knowledge = knowledge = Knowledge(verdicts, charter.whole if charter else None, text)
        self._notes = list(dict.fromkeys(filter(None, map(knowledge.note_at, named))))
        self._named = [block for block in named if not knowledge.note_at(block)]
        self._implicated = implicated
        self._anchored = [(note, block) for note in self._notes for block in knowledge.anchored_code(note)]
        self._targets = list(dict.fromkeys([*self._named, *self._implicated, *(block for _, block in self._anchored)]))
        self._around = Expansion(snapshot, excerpts, self._targets)
        self._all_named = [snapshot.known(note.id) for note in self._notes] + self._targets

    def required(self) -> Iterator[Candidate]:
        """What must fit, each at its last level."""
        knowledge, around = self._knowledge, self._around
        yield from self._named_targets()
        yield from map(knowledge.target, self._notes)
        yield from self._chartered(self._charter) if self._charter else ()
        yield from knowledge.required([*self._named, *around.called_by(self._named)])
        for note in filter(is_goal, self._notes):
            yield from knowledge.closure(note)
            yield from around.signatures(knowledge.anchored_code(note))

    def optional(
        self, given: Iterable[Candidate], changes: Changes, found: Retrieval | None, chosen: Mapping[str, Choice]
    ) -> Iterator[Candidate]:
        """What else is likely to help, in order. `chosen` has what is in the packet by the time each is asked for."""
        knowledge, around = self._knowledge, self._around
        yield from self._named_targets()  # Again, since each may fit at a higher level than it must have.
        yield from knowledge.doubts(changes.changed, changes.removed)
        yield from knowledge.among(changes.candidates, chosen)
        yield from knowledge.among(starmap(around.target, self._implicated.items()), chosen)
        yield from given
        yield from around.signatures(self._targets)
        yield from knowledge.governing([*self._targets, *changes.changed])
        yield from knowledge.examples(chosen)
        yield from changes.tests()
        yield from around.imports([block for block in self._named if not chosen[block.id].seen_at])
        anchored = (
            replace(around.target(block, f"anchor of {note.id}"), role=Role.EVIDENCE) for note, block in self._anchored
        )
        yield from knowledge.among(chain(anchored, around.callees(self._targets)), chosen)
        yield from knowledge.related([*self._all_named, *changes.changed], chosen)
        if not self._charter:  # A message may speak of files that a mission must not read.
            yield from self._evidence.commits([block for block in self._named if not chosen[block.id].seen_at])
            yield from found.precedent() if found else ()
        captures = self._evidence.about([*self._all_named, *changes.changed])
        rest = chain(captures, found.shown(chosen) if found else (), around.surroundings(self._targets))
        yield from knowledge.among(self._evidence.admitted(rest), chosen)
        yield from knowledge.related((), chosen)
        yield from knowledge.remainder(chosen, with_rules=bool(self._all_named) or not (found and found.only_asks))
        yield from knowledge.examples(chosen)

    def leads(self, changes: Changes, found: Retrieval | None, chosen: Mapping[str, Choice]) -> Iterator[Candidate]:
        """What may help, in order."""
        around = self._around
        leads = chain(
            changes.leads(),
            found.leads(chosen) if found else (),
            around.leads([*self._targets, *(found.defined[:1] if found else ())]),
        )
        return self._knowledge.among(self._evidence.admitted(leads), chosen)

    def _chartered(self, charter: Charter) -> Iterator[Candidate]:
        """A mission's authority, the premises of every contract, the signatures that its anchors use, and findings."""
        knowledge, around = self._knowledge, self._around
        code = [*self._named, *(block for _, block in self._anchored)]
        contracts = [*map(self._authority, charter.authority), *knowledge.required([*code, *around.called_by(code)])]
        yield from contracts
        for note in filter(None, (*self._notes, *(knowledge.note_at(each.block) for each in contracts))):
            yield from knowledge.closure(note)
        yield from around.signatures(code)
        yield from charter.findings

    def _authority(self, block: Block) -> Candidate:
        """Authority is a constraint whatever its type, unless it is in doubt."""
        if not (note := self._knowledge.note_at(block)):
            return Candidate(block, Role.CONSTRAINT, (Level.FULL,), "authority")
        whole = self._knowledge.whole(note, "authority")
        return replace(whole, role=Role.CONSTRAINT) if whole.role is Role.BACKGROUND else whole

    def _named_targets(self) -> Iterator[Candidate]:
        return (self._evidence.labelled(self._around.target(block)) for block in self._named)
