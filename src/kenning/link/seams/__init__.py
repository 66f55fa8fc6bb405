"""Joins what one file asks for to what others offer. `parse.seams` finds both, and no such edge is certain."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kenning.link.memory import remembered
from kenning.link.resolver import Resolver
from kenning.link.seams.routes import RouteTable
from kenning.link.seams.targets import Targets, is_visible, nearest
from kenning.model.conventions import unsettled
from kenning.model.seams import COMPUTES_A_PATH, DECLARES, MISSES_A_ROUTE, REQUESTS_A_ROUTE, Seam
from kenning.parse.facts import Reference
from kenning.parse.seams import facts
from kenning.parse.seams.facts import Ask, Endpoint
from kenning.parse.specs import is_test_path
from kenning.store.index.layout import EdgeRow

_RUNNING = (Seam.REQUEST, Seam.EVENT, Seam.PROGRAM)
_MEANS_ONE = (Seam.TEMPLATE, Seam.PROGRAM, Seam.STATEMENT)
"""Of several offers under such a key, the nearest is meant."""
_MAX_OFFERS = 40
_FEW_CHANGES = 3
_ANY_METHOD = "GET POST PUT PATCH DELETE"
_ENTRIES = ("__invoke", "ServeHTTP", "__call__", "dispatch_request")
"""The methods through which an object handles every request."""


class SeamLinker:
    """Links one file after another."""

    def __init__(self, resolver: Resolver) -> None:
        self.questions, self.memory = resolver.questions, resolver.memory
        self._targets = Targets(resolver)
        self._routes = RouteTable(self._targets)

    def edges(self, path: str, asks: Iterable[Reference]) -> Iterator[EdgeRow]:
        """The edges of a file's asks."""
        for src, _, chain, line in asks:
            ask = Ask.of(chain)
            if ask.seam is Seam.ROUTE:
                ends = self._declared(path, facts.endpoint_from(ask.detail))
            elif ask.seam in (Seam.REQUEST, Seam.URL):
                ends = self._requested(path, src, ask)
            else:
                ends = self._table(path, ask) if ask.seam is Seam.TABLE else self._offered(path, ask)
            yield from ((src, rel, dst, ask.seam.value, False, line) for rel, dst in ends if dst != src)

    def _declared(self, path: str, endpoint: Endpoint) -> Iterator[tuple[str, str]]:
        for rel, handler in self._handlers(path, endpoint, ""):
            yield "uses", unsettled(DECLARES + handler)
            if rel == "calls":
                yield "uses", handler

    def _requested(self, path: str, src: str, ask: Ask) -> Iterator[tuple[str, str]]:
        routes = self._routes.requested(path, src, ask)
        if ask.seam is Seam.REQUEST and self._routes.is_computed(ask):
            yield "calls", unsettled(COMPUTES_A_PATH)
        elif is_test_path(path) and (ask.seam is Seam.REQUEST or not routes):
            yield "calls", unsettled(REQUESTS_A_ROUTE if routes else MISSES_A_ROUTE)
        for route in routes:
            handlers = list(self._handlers(route.file, route.endpoint, ask.detail))
            is_run = any(rel == "calls" for rel, _ in handlers)
            # A test of a method also runs what its class sets up. A class without that method inherits it, or lacks it.
            for rel, block in handlers:
                if rel == "calls" or is_test_path(path) or not is_run:
                    yield "uses" if ask.seam is Seam.URL else rel, block

    def _handlers(self, path: str, endpoint: Endpoint, methods: str) -> Iterator[tuple[str, str]]:
        """What a route runs. Where that is a class, it is used, and its method is called."""
        verbs = (methods or endpoint.methods or _ANY_METHOD).lower().split()
        for block in self._targets.code(path, endpoint.targets):
            members = [self._targets.member(block, each) for each in ([endpoint.action] if endpoint.action else verbs)]
            if members[0] is None:
                yield "calls", block
                continue
            if not endpoint.action and not any(members):
                members = [self._targets.member(block, each) for each in _ENTRIES]
            yield from (("calls", each) for found in members for each in found or ())
            yield "uses", block

    def _table(self, path: str, ask: Ask) -> Iterator[tuple[str, str]]:
        """What makes a table, and what alters it. Of many changes, a query means those to the columns that it names."""
        yield from self._offered(path, ask._replace(detail=""))
        changes, words = self._exported(facts.change_key(ask.key)), set(ask.detail.split())
        for file, (target, columns) in changes:
            is_meant = not words or len(changes) <= _FEW_CHANGES or not words.isdisjoint(columns)
            if is_meant and is_visible(file, path):
                yield from (("uses", block) for block in self._targets.blocks(file, target))

    def _offered(self, path: str, ask: Ask) -> Iterator[tuple[str, str]]:
        is_event = ask.seam is Seam.EVENT
        keys = [ask.key, *self._targets.lineage(path, ask.detail)] if is_event and ask.detail else [ask.key]
        offers = [each for key in dict.fromkeys(keys) if key for each in self._exported(facts.offer_key(ask.seam, key))]
        offers = [each for each in offers if is_visible(each[0], path)]
        if ask.seam in _MEANS_ONE or len(offers) > _MAX_OFFERS:
            offers = nearest(path, offers, lambda each: each[0])
        found = [block for file, targets in offers[:_MAX_OFFERS] for block in self._targets.code(file, targets)]
        if not found and ask.detail and not is_event:
            found = list(self._targets.first(path, ask.detail.split("\n")))
        rel = "calls" if ask.seam in _RUNNING else "uses"
        return ((rel, block) for block in found)

    @remembered
    def _exported(self, key: str) -> Sequence[tuple[str, Any]]:
        return [(file, json.loads(chain)) for file, chain in self.questions.exported(key)]
