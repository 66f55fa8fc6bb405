"""`tests` edges. None is stored: each comes from a test's own call, or from coverage that has been observed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from kenning.graph.snapshot import Snapshot
from kenning.graph.verification import Verification, verifications
from kenning.model.edges import Edge
from kenning.parse.specs import is_test_path

TEST = "test "
"""Starts the name of the check that holds a test's result. The test's id follows."""
COVERAGE = "coverage "
"""Starts the name of the check that holds what a test ran. The test's id follows."""


class Tested:
    """The `tests` edges of a snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._is_test = cache(lambda block_id: snapshot.known(block_id).test)

    def called(self, edges: Iterable[Edge]) -> Iterator[Edge]:
        """One for each of these edges in which a test surely calls code outside the test files."""
        calls = (edge for edge in edges if edge.rel == "calls" and edge.certain)
        for edge in calls:
            if (
                not is_test_path(edge.dst.partition("::")[0])
                and self._is_test(edge.src)
                and not self._is_test(edge.dst)
            ):
                yield replace(edge, rel="tests", via="call")

    def observed_to(self, block_id: str, expired_too: bool = False) -> list[Edge]:
        """From each test that was seen to run a block. One that has expired is no longer certain."""
        return [
            Edge(test, "tests", block_id, "observed", not each.expired)
            for test, each in self._coverage.items()
            if test != block_id and each.covers(block_id)
            if not each.expired or (expired_too and self._snapshot.block(test))
        ]

    def observed_from(self, test: str) -> list[Edge]:
        """To each block that a test was seen to run, unless one of them has changed since."""
        each = self._coverage.get(test)
        covered = each.covered() if each and not each.expired else ()
        return [Edge(test, "tests", block_id, "observed", True) for block_id in covered if block_id != test]

    def was_seen(self, edge: Edge) -> bool:
        """Whether `observed` has an edge with the same ends."""
        each = self._coverage.get(edge.src)
        return bool(each and each.covers(edge.dst) and not each.expired)

    def observed(self) -> Iterator[Edge]:
        """All that have been observed and have not expired."""
        return (edge for test in self._coverage for edge in self.observed_from(test))

    @cached_property
    def _coverage(self) -> dict[str, Verification]:
        return {each.name.removeprefix(COVERAGE): each for each in verifications(self._snapshot, COVERAGE)}
