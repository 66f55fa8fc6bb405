"""Puts every route under its mounts, and finds the ones that a request means."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kenning.link.memory import remembered
from kenning.link.seams.paths import MANY, ONE, Segments, closeness, patterns_of, segments_of
from kenning.link.seams.targets import Targets, is_visible, nearest
from kenning.model.ids import split_id
from kenning.parse.seams import facts
from kenning.parse.seams.facts import ANY_SEGMENTS, OWN_PREFIX, Ask, Endpoint, Mounting, Place, joined
from kenning.parse.specs import is_test_path, spec_of

_MAX_PREFIXES = 16
_MAX_ROUTES = 4
"""A request that fits more routes equally well says too little."""
_CONSTANT = re.compile(r"\{([A-Z][A-Z\d_]*)\}")
_FORMAT = re.compile(r"\.(?:json|xml|rss|atom|csv|html|js|txt|\*)$")

_Mounts = dict[str, list[Mounting]]


class Served(NamedTuple):
    """A route with its whole path."""

    file: str
    endpoint: Endpoint
    pattern: Segments
    name: str


class _Site(NamedTuple):
    """Every route of the repository."""

    by_word: dict[str, list[Served]]
    """By the last segment that has no parameter."""
    by_name: dict[str, list[Served]]
    by_pattern: dict[Segments, list[Served]]


class RouteTable:
    """Any change to a route or a mount relinks the files that make requests. An edit inside a handler is none."""

    def __init__(self, targets: Targets) -> None:
        self._targets, self.questions, self.memory = targets, targets.questions, targets.memory

    def requested(self, path: str, src: str, ask: Ask) -> list[Served]:
        """The routes that take a request which the block `src` makes."""
        if ask.key.startswith(facts.ROUTE_NAME):
            tries: Iterator[Sequence[tuple[int, Served]]] = iter([self._named(path, ask.key[1:], ask.detail)])
        else:
            tries = (self._matching(each, ask.detail) for each in self._readings(path, ask))
        for scored in tries:
            seen = [(score, each) for score, each in scored if is_visible(each.file, path)]
            # Where tests declare routes, each means its own.
            own = [(score, each) for score, each in seen if _is_within(each.endpoint.declarer, src)]
            seen = own or [(score, each) for score, each in seen if score > 0 or _may_mean_any(path, each)]
            if seen:
                most = max(score for score, _ in seen)
                best = nearest(path, [each for score, each in seen if score == most], lambda each: each.file)
                return best if len({tuple(map(str, each.endpoint[2:])) for each in best}) <= _MAX_ROUTES else []
        return []

    def is_computed(self, ask: Ask) -> bool:
        """Whether a request's path says too little to tell its route."""
        segments = segments_of(self._filled(ask.key))
        return "{" in ask.key and not any(segment.strip(ONE) for segment in segments)

    @remembered
    def served(self) -> _Site:
        """The routes, each once for every way in which it can be reached."""
        site = _Site(defaultdict(list), defaultdict(list), defaultdict(list))
        endpoints = [(file, facts.endpoint_from(chain)) for file, chain in self.questions.exported(facts.ROUTES)]
        endpoints = [(file, each._replace(place=self._at_home(file, each.place))) for file, each in endpoints]
        mounts = self._mounts(endpoints) if endpoints else {}
        for file, endpoint in endpoints:
            for path, name in _whole(endpoint.place, mounts, ()):
                for pattern in patterns_of(self._filled(path, ANY_SEGMENTS)):
                    served = Served(file, endpoint, pattern, name)
                    site.by_word[next((each for each in reversed(pattern) if ONE not in each), "")].append(served)
                    site.by_name[name.rpartition(":")[2]].append(served)
                    site.by_pattern[pattern].append(served)
        return site

    def _mounts(self, endpoints: list[tuple[str, Endpoint]]) -> _Mounts:
        """The mounts of each router. A mount means the first thing it names that holds any route or mount."""
        mountings = [(file, facts.mounting_from(chain)) for file, chain in self.questions.exported(facts.MOUNTS)]
        mountings = [(file, each._replace(place=self._at_home(file, each.place))) for file, each in mountings]
        places = [*(each.place for _, each in endpoints), *(each.place for _, each in mountings)]
        holders = {holder for place in places for holder in place.holders}
        found: _Mounts = defaultdict(list)
        for file, mounting in mountings:
            named = [each + mounting.suffix for each in self._targets.routers(file, mounting.targets)]
            named += [] if mounting.suffix else [each for one in named if (each := split_id(one)[0]) != file]
            if holder := next((each for each in named if each in holders), None):
                found[holder].append(mounting)
        return found

    def _at_home(self, file: str, place: Place) -> Place:
        """A place on an imported router, as the file that makes that router would have it."""
        names = self._targets.routers(file, [place.router]) if place.router else ()
        if home := next(filter(None, map(self._routers().get, names)), None):
            return home._replace(path=joined(home.path, place.path), name=home.name + place.name)
        return place

    @remembered
    def _routers(self) -> dict[str, Place]:
        made = (json.loads(chain) for _, chain in self.questions.exported(facts.ROUTERS))
        return {name: Place(*place) for name, place in made}

    def _readings(self, path: str, ask: Ask) -> Iterator[Segments]:
        """What a request's path may be at the server, likeliest first."""
        asked = segments_of(self._filled(ask.key))
        if not ask.key or self.is_computed(ask):
            return
        bases = self._bases(self.questions.spec(path).family) if ask.is_based and asked[:1] != (MANY,) else ()
        based = [base + asked for base in bases if base != (MANY,)]
        yield from [asked, *based] if is_test_path(path) else [*based, asked]
        yield from (asked[len(base) :] for base in self._bases("") if asked[: len(base)] == base)
        if asked and _FORMAT.search(asked[-1]):
            yield (*asked[:-1], _FORMAT.sub("", asked[-1]))
        if (MANY,) in bases and not is_test_path(path):
            yield (MANY, *asked)

    @remembered
    def _bases(self, family: str) -> list[Segments]:
        """Those that clients in a family of languages are given, or for none all."""
        offered = self.questions.exported(facts.BASES)
        bases = (json.loads(chain) for file, chain in offered if not family or spec_of(file).family == family)
        return sorted({pattern for base in bases for pattern in patterns_of(base) if pattern})

    @remembered
    def _matching(self, asked: Segments, methods: str) -> list[tuple[int, Served]]:
        by_word = self.served().by_word
        words = dict.fromkeys(("", *(each.rstrip(ONE) for each in asked)))
        routes = (each for word in words for each in by_word.get(word, ()) if _allows(each, methods))
        scored = ((closeness(each.pattern, asked), each) for each in routes)
        # What takes any path at all is a fallback, and what fits only by its parameters needs the whole path.
        found = [(score, each) for score, each in scored if score is not None and score >= 0]
        found = [(score, each) for score, each in found if score or MANY not in asked]
        if asked and _FORMAT.search(asked[-1]) and not any(score for score, _ in found):
            return []
        return found

    def _named(self, path: str, name: str, methods: str) -> list[tuple[int, Served]]:
        """A name means a path, whose other methods may have other handlers. With no method it is likely a link."""
        site = self.served()
        name = name.partition("?")[0].partition("{")[0]
        if name not in site.by_name and ":" not in name:  # Flask's namespaces end in a dot.
            name = name.replace(".", ":")
        *spaces, last = name.split(":")
        named = [each for each in site.by_name.get(last, ()) if last and _is_in(each, spaces)]
        if not any(spaces):
            named = [each for each in named if ":" not in each.name] or named
        kin = [each for one in named for each in site.by_pattern[one.pattern] if each.file == one.file]
        for routes in (named, kin) if methods else (named,):
            if found := [each for each in routes if _allows(each, methods or "GET")]:
                return [(1, each) for each in found]
        return [] if methods else [(1, each) for each in named]

    def _filled(self, path: str, first: str = "") -> str:
        """A path with the constants that other files define. `first` stands for an unknown one at its start."""

        def value(found: re.Match[str]) -> str:
            values = {chain for _, chain in self.questions.exported(facts.constant_key(found[1]))}
            return f"/{json.loads(values.pop())}" if len(values) == 1 else first or found[0]

        return _CONSTANT.sub(value, path)


def _whole(place: Place, mounts: _Mounts, inside: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each path and name that a place has under its mounts. `inside` are the routers that the way has passed."""
    holder = next((each for each in place.holders if each in mounts and each not in inside), None)
    if holder is None or len(inside) > _MAX_PREFIXES:
        is_loose = place.is_part and not set(place.holders) & set(inside)
        return [(joined(ANY_SEGMENTS if is_loose else "", place.path.replace(OWN_PREFIX, "")), place.name)]
    found: list[tuple[str, str]] = []
    for mounting in mounts[holder][:_MAX_PREFIXES]:
        path = place.path.rpartition(OWN_PREFIX)[2] if mounting.replaces else place.path.replace(OWN_PREFIX, "")
        if len(found) < _MAX_PREFIXES:
            above = _whole(mounting.place, mounts, (*inside, holder))
            found += [(joined(prefix, path), name + place.name) for prefix, name in above]
    return list(dict.fromkeys(found))[:_MAX_PREFIXES]


def _allows(served: Served, methods: str) -> bool:
    allowed = served.endpoint.methods.split()
    return not (methods and allowed) or any(each in allowed for each in methods.replace("HEAD", "HEAD GET").split())


def _is_in(served: Served, spaces: list[str]) -> bool:
    return set(filter(None, spaces)) <= set(served.name.split(":")[:-1])


def _is_within(declarer: str, src: str) -> bool:
    return is_test_path(split_id(src)[0]) and declarer == src


def _may_mean_any(path: str, served: Served) -> bool:
    """A route that spells no word, such as `/` or `/{page}`, is joined only to what is written beside its server."""
    return is_test_path(path) or spec_of(path).family in ("", spec_of(served.file).family)
