"""Follows links from the changed blocks to the tests, for all the tests at once: a set of tests is a number's bits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from kenning.features.impact.links import WalkLink, WalkNode
from kenning.model.edges import Edge

Links = Callable[[WalkNode], Sequence[WalkLink]]


class Route(NamedTuple):
    """The way to a block, by its last edge and the way to that."""

    edge: Edge
    before: "Route | None"
    length: int
    certain: bool

    def edges(self) -> tuple[Edge, ...]:
        """All its edges, from the changed block outwards."""
        found, route = [self.edge], self
        while route.before:
            route = route.before
            found.append(route.edge)
        return tuple(reversed(found))


def extended(route: Route | None, edge: Edge, certain: bool) -> Route:
    """A route with one more edge."""
    return Route(edge, route, route.length + 1 if route else 1, certain and (not route or route.certain))


class Walk:
    """The tests that may run some nodes."""

    def __init__(self, starts: Collection[WalkNode], links: Links, is_test: Callable[[WalkNode], bool]) -> None:
        self._starts, self._links = starts, links
        order = _farthest_first(starts, links)
        self._bits = {node: 1 << number for number, node in enumerate(filter(is_test, order))}
        self._doers = dict.fromkeys(order, 0) | self._bits
        """For each node, the tests that do it."""
        self._settle(order)
        self.size = reduce(or_, map(self._doers.__getitem__, starts), 0).bit_count()

    def routes(self) -> dict[WalkNode, Route | None]:
        """A shortest route to each test: a certain one, if there is any."""
        found = dict(self._search(-1, lambda link: link.is_certain))
        return found | dict(self._search(~sum(map(self._bits.__getitem__, found)), lambda link: True))

    def _settle(self, order: Sequence[WalkNode]) -> None:
        """Pass over the nodes until no set grows. Only a cycle of calls takes more than one pass."""
        doers, watchers = self._doers, defaultdict(list)
        pending = {node: list(links) for node in order if (links := self._links(node))}
        for node, links in pending.items():
            for link in links:
                # Most links lead to a test that nothing calls, whose set never grows.
                for other in (link.far, *link.conditions) if link.far in pending else link.conditions:
                    watchers[other].append((node, link))
        while pending:
            for node in (node for node in order if node in pending):
                tests = reduce(or_, map(self._passing, pending.pop(node)), doers[node])
                if tests != doers[node]:
                    doers[node] = tests
                    for watcher, link in watchers[node]:
                        pending.setdefault(watcher, []).append(link)

    def _passing(self, link: WalkLink) -> int:
        tests = self._doers[link.far]
        for condition in link.conditions:
            tests &= self._doers[condition]
        return tests

    def _search(self, sought: int, allows: Callable[[WalkLink], bool]) -> Iterator[tuple[WalkNode, Route | None]]:
        """Breadth first. Each route carries the tests for which it holds, and no test passes a node twice."""
        level: list[tuple[WalkNode, int, Route | None]] = [(start, self._doers[start], None) for start in self._starts]
        passed = {start: tests for start, tests, _ in level}
        while level:
            for node, tests, route in level:
                if bit := self._bits.get(node, 0) & tests & sought:
                    sought &= ~bit
                    yield node, route
            near, level = level, []
            for node, tests, route in near:
                for link in filter(allows, self._links(node)) if tests & sought else ():
                    if new := tests & sought & self._passing(link) & ~passed.get(link.far, 0):
                        passed[link.far] = passed.get(link.far, 0) | new
                        level.append((link.far, new, extended(route, link.edge, link.is_certain)))


def nearest(starts: Iterable[WalkNode], links: Links) -> dict[WalkNode, Route | None]:
    """A shortest route to each node, whatever the conditions: a certain one, if there is any."""
    found: dict[WalkNode, Route | None] = dict.fromkeys(starts)
    sure = _breadth_first(found, lambda node: [link for link in links(node) if link.is_certain])
    return _breadth_first(found, links) | sure


def _breadth_first(starts: Mapping[WalkNode, Route | None], links: Links) -> dict[WalkNode, Route | None]:
    found, queue = dict(starts), list(starts)
    for node in queue:
        for link in links(node):
            if link.far not in found:
                found[link.far] = extended(found[node], link.edge, link.is_certain)
                queue.append(link.far)
    return found


def _farthest_first(starts: Iterable[WalkNode], links: Links) -> list[WalkNode]:
    """Every node that the starts depend on, each after those that it depends on, but for cycles."""
    order, seen = [], set()
    stack: list[tuple[WalkNode | None, Iterator[WalkNode]]] = [(None, iter(starts))]
    while stack:
        if node := next((far for far in stack[-1][1] if far not in seen), None):
            seen.add(node)
            stack.append((node, (far for link in links(node) for far in (link.far, *link.conditions))))
        elif done := stack.pop()[0]:
            order.append(done)
    return order
