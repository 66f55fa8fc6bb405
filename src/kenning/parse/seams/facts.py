"""What a file says about seams, as the index keeps it: an offer is an export, and an ask is a reference.

A **target** says where an offer leads. It is a chain, or one of the forms that `by_name` and `by_path` make.
In a path or a key, a part that the code computes is a **hole**: `{}`, or `{NAME}` if a constant fills it.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.facts import Parsed

ASK = chains.block("\1")
"""Starts the chain of an ask. No id starts so."""
BY_NAME, BY_PATH = "$", "$/"
HOLE = "{}"
ANY_SEGMENTS = "/**"
ROUTE_NAME = "\0"
"""Starts a request's path that is given by the name of its route."""
OWN_PREFIX = "\2"
"""Ends the prefix that a router was made with, which a mount may replace."""

# Offers that all files make under one key, since they are understood only together.
ROUTES, ROUTERS, MOUNTS, BASES = "$routes", "$routers", "$mounts", "$bases"


class Ask(NamedTuple):
    """A wish for what is offered under a key."""

    seam: Seam
    key: str
    detail: str = ""
    """A request's methods, an event's class, the words of a query, a route itself, or else the targets to try if
    nothing is offered."""
    is_based: bool = False
    """Whether a request's client may put a base before its path."""

    def chain(self) -> str:
        """As a reference holds it."""
        return ASK + "\1".join((self.seam, self.key, self.detail, "1" if self.is_based else ""))

    @classmethod
    def of(cls, chain: str) -> "Ask":
        """The ask that a reference holds."""
        seam, key, detail, is_based = chain.removeprefix(ASK).split("\1")
        return cls(Seam(seam), key, detail, bool(is_based))


class Place(NamedTuple):
    """Where a route or a mount stands: on which router, and under what."""

    holders: Sequence[str] = ()
    """What a mount may name to mean its router, the most exact first: a variable or parameter, a function, a file."""
    path: str = ""
    name: str = ""
    """The name of the route, or what goes before the names of those below. A namespace ends in `:`."""
    is_part: bool = False
    """Whether its router serves only when mounted, so that with no known mount any prefix is possible."""
    router: str = ""
    """The target of its router, if another file makes that."""


class Endpoint(NamedTuple):
    """A route, as the file that declares it knows it."""

    place: Place
    methods: str
    """In capitals, with spaces between. None means all."""
    targets: Sequence[str]
    """The first that leads anywhere is its handler."""
    action: str
    """The method that handles it, if the target is a class."""
    declarer: str


class Mounting(NamedTuple):
    """A router that is put under another."""

    place: Place
    targets: Sequence[str]
    suffix: str = ""
    """What follows the id of the target to name the router, such as the number of a parameter."""
    replaces: bool = False
    """Whether its prefix stands in for the one that the router was made with."""


def joined(prefix: str, path: str) -> str:
    """A path under a prefix."""
    return f"{prefix}/{path}" if prefix and path else prefix or path


def packed(fact: object) -> str:
    """An offer as an export's chain."""
    return json.dumps(fact, separators=(",", ":"))


def endpoint_from(chain: str) -> Endpoint:
    """The route that `packed` was given."""
    place, *rest = json.loads(chain)
    return Endpoint(Place(*place), *rest)


def mounting_from(chain: str) -> Mounting:
    """The mount that `packed` was given."""
    place, *rest = json.loads(chain)
    return Mounting(Place(*place), *rest)


def routing_of(parsed: Parsed) -> set[tuple[str, str]]:
    """All that a file says about the paths of routes."""
    return {(key, fact) for key, fact in parsed.exports if key in (ROUTES, ROUTERS, MOUNTS)}


def offer_key(seam: str, key: str) -> str:
    """The key of an export."""
    return f"${seam} {key}"


def change_key(table: str) -> str:
    """The key under which a target that alters a table is exported, with the columns that it names."""
    return offer_key("change", table)


def constant_key(name: str) -> str:
    """The key under which a constant that holds a path is exported."""
    return offer_key("constant", name)


def by_name(dotted: str) -> str:
    """The definition or module whose dotted name ends so."""
    return BY_NAME + dotted


def by_path(path: str) -> str:
    """The file whose path ends so. `::NAME` after it means that block of the file, if it has one."""
    return BY_PATH + path
