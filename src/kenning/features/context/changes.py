"""What `--diff` shows: the lines that differ, block by block and the most important first, and the tests to run."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from kenning.features.context.edits import FileLines, edits_of, renamed_in
from kenning.features.context.excerpts import Excerpts, span
from kenning.features.context.expand import Expansion
from kenning.features.context.focus import Focus
from kenning.features.context.packet import Candidate, Exclusion, Level, LineChanges, Role
from kenning.features.search import Area, area_of
from kenning.graph.change import Change, FileChange, unread_since
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.parse.knowledge import place_of

if TYPE_CHECKING:
    from kenning.features.impact import Affected

_SHORT_BLOCK = 400
"""A changed block of about so many characters is shown whole."""
_AREAS = (Area.SOURCE, Area.DATA, Area.TEST, Area.DOCS, Area.NOTES, Area.ASIDE)
"""From the most important to the least."""
_SHORT_TEST = 800
_LONG_REMOVAL, _REMOVAL_SHOWN = 40, 10
"""Of a removed block with more lines, only so many are shown."""
_SHOWN_TESTS, _NAMED_TESTS, _NAMED_USERS = 2, 8, 8
_MOST_TESTED = 30
"""Direct tests are looked for on so many of the most important blocks."""


class Changes:
    """The candidates for what differs from a git revision."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, revision: str | None) -> None:
        self._snapshot, self._excerpts, self._revision = snapshot, excerpts, revision
        self._focus = Focus(snapshot, excerpts)
        change = Change() if revision is None else Change.since(snapshot, revision)
        self.removed = change.removed
        # Git compares with the work tree, which says nothing of a past state.
        is_present = snapshot.revision is None
        self._unread = unread_since(snapshot, revision, change) if revision is not None and is_present else []
        found = [candidate for file in change.files for candidate in self._of_file(file)]
        # A note's file says nothing that the note does not.
        found = [each for each in found if each.block.parent or not place_of(each.block.path)]
        self.candidates = sorted(found, key=self._importance)
        self.changed = [each.block for each in self.candidates if each.text is None]
        """The present blocks that are new or have other lines."""

    @property
    def notice(self) -> str | None:
        """What a reader should know of the change as a whole."""
        notices = []
        if self._unread:  # They are only counted, since a denied path is not to be named.
            notices.append(f"Changed files whose text Kenning does not read, such as lock files: {len(self._unread)}.")
        elif self._revision is not None and not (self.candidates or self.removed):
            notices.append("Nothing differs from that revision.")
        if len(self._tests) > _NAMED_TESTS:
            notices.append("These are the nearest tests; `impact --diff` with --tests lists all.")
        return " ".join(notices) or None

    def exclusions(self) -> list[Exclusion]:
        """The blocks that can no longer be read, each with all that lay in it."""
        gone = {block.id for block in self.removed}
        return [Exclusion(block.id, 0, "removed") for block in self.removed if block.parent not in gone]

    def tests(self) -> Iterator[Candidate]:
        """The first few of the tests that use the changed code themselves, if they are short."""
        for lead in self._direct_tests[:_SHOWN_TESTS]:
            if lead.block.size <= _SHORT_TEST:
                yield Candidate(lead.block, Role.EVIDENCE, (Level.CODE,), lead.why)

    def leads(self) -> Iterator[Candidate]:
        """What still names a removed definition, the tests, and the callers of each altered declaration."""
        yield from islice(self._namers(), _NAMED_USERS)
        yield from self._tests[:_NAMED_TESTS]
        altered = (
            each.block
            for each in self.candidates
            if each.edits and not each.edits.added.isdisjoint(span(each.block.header))
        )
        yield from islice((lead for block in altered for lead in self._expansion.callers(block)), _NAMED_USERS)

    @cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self._snapshot, self._excerpts, ())

    @cached_property
    def _direct_tests(self) -> list[Candidate]:
        """One test of each changed block in turn, and then a second of each, so that no block takes all the places."""
        by_block = [self._expansion.tests(block) for block in self.changed[:_MOST_TESTED]]
        in_turn = (lead for row in zip_longest(*by_block) for lead in row if lead)
        return _once(lead for lead in in_turn if lead.block not in self.changed)

    @cached_property
    def _tests(self) -> list[Candidate]:
        """The direct tests and, unless those are plenty, the others that the change reaches, nearest first."""
        if not self.candidates or len(self._direct_tests) > _NAMED_TESTS:
            return self._direct_tests
        from kenning.features.impact import impact

        reached = impact(self._snapshot, (), self._revision, True, None, 2 * _NAMED_TESTS + len(self.changed)).items
        leads = (self._reaching(test, "reaches the change") for test in reached if test.route)
        return _once([*self._direct_tests, *leads])

    def _namers(self) -> Iterator[Candidate]:
        """The code that names a definition which is gone, and so is likely to be broken."""
        gone = {block.id for block in self.removed if block.kind in DEFINITIONS}
        if not gone:
            return
        from kenning.features.impact import impact

        for each in impact(self._snapshot, (), self._revision, False, None, None).items:
            if each.depth == 1 and each.route[0].dst in gone:
                yield self._reaching(each, "uses what is removed")

    def _reaching(self, affected: "Affected", how: str) -> Candidate:
        why, last = how if affected.certain else f"perhaps {how}", affected.route[-1]
        # An edge that rests on a name alone has no line.
        name, lines = re.split(r"[:./]", last.dst.partition("(")[0])[-1], self._excerpts.lines_of(affected.path)
        naming = (
            at for at, line in enumerate(lines[affected.start - 1 : affected.end], affected.start) if name in line
        )
        return self._excerpts.lead(self._snapshot.known(affected.id), why, last.line or next(naming, None))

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


def _once(leads: Iterable[Candidate]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for lead in leads:
        first.setdefault(lead.block.id, lead)
    return list(first.values())
