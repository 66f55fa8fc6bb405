"""The lines that differ from a git revision, block by block and the most important first."""

from collections.abc import Iterator
from dataclasses import replace

from kenning.features.context.edits import FileLines, edits_of, renamed_in
from kenning.features.context.excerpts import Excerpts
from kenning.features.context.focus import Focus
from kenning.features.context.packet import Candidate, Level, LineChanges, Role
from kenning.features.search import Area, area_of
from kenning.graph.change import Change, FileChange, unread_since
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.parse.knowledge import place_of

_SHORT_BLOCK = 400
"""A changed block of about so many characters is shown whole."""
_AREAS = (Area.SOURCE, Area.DATA, Area.TEST, Area.DOCS, Area.NOTES, Area.ASIDE)
"""From the most important to the least."""
_LONG_REMOVAL, _REMOVAL_SHOWN = 40, 10
"""Of a removed block with more lines, only so many are shown."""


class Differing:
    """One change, as a packet's targets."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, revision: str) -> None:
        self._snapshot, self._focus = snapshot, Focus(snapshot, excerpts)
        self._change = Change.since(snapshot, revision)
        self.removed = self._change.removed
        # Git compares with the work tree, which says nothing of a past state.
        self.unread = unread_since(snapshot, revision, self._change) if snapshot.revision is None else []

    def candidates(self) -> list[Candidate]:
        """One for each block that differs. A note's file says nothing that the note does not."""
        found = (candidate for file in self._change.files for candidate in self._of_file(file))
        telling = (each for each in found if each.block.parent or not place_of(each.block.path))
        return sorted(telling, key=self._importance)

    def _of_file(self, file: FileChange) -> Iterator[Candidate]:
        old, new, renamed = FileLines(file.old), FileLines(file.new), renamed_in(file)
        chunks = (each for each in (*file.old.blocks, *file.new.blocks) if each.kind is Kind.CHUNK)
        chunked = {each.parent for each in chunks if file.differs(each.id)}
        for block in file.new.blocks:
            if block.kind is Kind.CHUNK or not (file.differs(block.id) or block.id in chunked):
                continue
            earlier = renamed.get(block.id) or file.old.by_id.get(block.id)
            if not earlier or not file.old.text:
                yield self._added(block, new)
                continue
            why = "changed" if earlier.id == block.id else f"changed, was {earlier.name}"
            by_part = edits_of(old, earlier, new, block)
            for part, edits in by_part.items():
                yield replace(self._around(part, why, edits), edits=edits, former=file.old.content)
            if not by_part and file.differs(block.id):  # What differs is on a line that it shares with a member.
                yield Candidate(block, Role.TARGET, (Level.SIGNATURE,), why)
        gone = {block.id for block in file.removed} - {block.id for block in renamed.values()}
        for block in file.removed:
            if block.id in gone and block.parent not in gone:
                yield replace(_removed(block, old), former=file.old.content)

    def _added(self, block: Block, file: FileLines) -> Candidate:
        """Each member is a target itself, so a block shows only its own lines."""
        own = frozenset(file.own(block))
        has_members = any(each.kind is not Kind.CHUNK for each in self._snapshot.children(block))
        if has_members and own:
            return Candidate(block, Role.TARGET, (Level.EXCERPT,), "added", lines=own)
        return Candidate(block, Role.TARGET, (Level.FULL,), "added")

    def _around(self, block: Block, why: str, edits: LineChanges) -> Candidate:
        whole = Candidate(block, Role.TARGET, (Level.FULL,), why)
        if block.size <= _SHORT_BLOCK and not self._snapshot.children(block):
            return whole
        return self._focus.around(whole, {*edits.added, *edits.deleted})

    def _importance(self, candidate: Candidate) -> tuple[int, bool, int, int]:
        """Source before tests and prose, definitions before the rest, then the most used, then the most changed."""
        block, edits = candidate.block, candidate.edits
        area = Area.TEST if block.test else area_of(block.path)
        users = {edge.src for edge in self._snapshot.edges_to(block.id) if effect_of(edge.rel) is Effect.CODE}
        lines = len(edits.added) + sum(map(len, edits.deleted.values())) if edits else block.end - block.start + 1
        return _AREAS.index(area), block.kind not in DEFINITIONS, -len(users), -lines


def _removed(block: Block, file: FileLines) -> Candidate:
    lines = file.masked[block.start - 1 : block.end]
    if len(lines) <= _LONG_REMOVAL:
        return Candidate(block, Role.TARGET, (Level.FULL,), "removed", text="\n".join(lines))
    why = "removed; `read` with --at has the lines that follow these"
    return Candidate(block, Role.TARGET, (Level.EXCERPT,), why, text="\n".join(lines[:_REMOVAL_SHOWN]))
