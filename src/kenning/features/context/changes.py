"""What `--diff` shows: what differs, the tests to run, and the users that it may break."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from kenning.features.context.excerpts import Excerpts, span
from kenning.features.context.expand import Expansion
from kenning.features.context.packet import Candidate, Exclusion, Level, Role
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block

if TYPE_CHECKING:
    from kenning.features.impact import Affected

_SHORT_TEST = 800
_SHOWN_TESTS, _NAMED_TESTS, _NAMED_USERS = 2, 8, 8
_MOST_TESTED = 30
"""Direct tests are looked for on so many of the most important blocks."""


class Changes:
    """The candidates for what differs from a git revision."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, revision: str | None) -> None:
        self._snapshot, self._excerpts, self._revision = snapshot, excerpts, revision
        self.candidates: list[Candidate] = []
        self.removed: list[Block] = []
        self._unread: list[str] = []
        if revision is not None:
            from kenning.features.context.differing import Differing  # It brings the parsers.

            differing = Differing(snapshot, excerpts, revision)
            self.candidates, self.removed, self._unread = differing.candidates(), differing.removed, differing.unread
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


def _once(leads: Iterable[Candidate]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for lead in leads:
        first.setdefault(lead.block.id, lead)
    return list(first.values())
