"""`skeleton fold`: a hierarchy of requirements, with its verifications folded upward into a view of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kenning.features.notes import Library, Verdicts
from kenning.graph.snapshot import Snapshot
from kenning.graph.tested import TEST
from kenning.graph.verification import Check, Result, Verification, record, verifications
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest
from kenning.model.notes import Freshness, Link, Note
from kenning.model.results import Listing, bounded

MISSION = "mission "
"""Starts the name of each check that `mission verify` ran for a whole mission."""
_VIEW = "view "
_DOWN, _UP = ("composed_of", "refined_by"), ("part_of", "refines")
_DEEPEST = 100
"""Of the levels below a requirement. Real hierarchies have under ten."""


class Standing(StrEnum):
    """How a requirement stands. A parent stands as the first of these that any of its evidence or children has."""

    FAILED = "failed"
    STALE = "stale"
    UNVERIFIED = "unverified"
    PASSED = "passed"


@dataclass(frozen=True)
class RequirementView:
    """A requirement, with all that lies below it."""

    id: str
    depth: int
    standing: Standing
    why: str
    passed: int
    leaves: int
    view: Freshness
    """Of the view that was last recorded: `unverified` if there is none."""
    view_why: str


@dataclass(frozen=True)
class _Folded:
    standing: Standing
    why: str
    rules: frozenset[Block]
    results: frozenset[str]
    """A line for each piece of evidence at or below it."""
    leaves: frozenset[tuple[str, Standing]]


def fold(snapshot: Snapshot, name: str, keep: bool, limit: int | None) -> Listing[RequirementView]:
    """The view of a requirement and of each below it, parents first. With `keep`, they are recorded."""
    hierarchy = _Hierarchy(snapshot)
    root = hierarchy.library.note(name)
    hierarchy.folded(root, ())
    if keep:
        record(snapshot, [_as_check(each, folded) for each, folded in hierarchy.done.items()], reason="fold")
    views = {each.name.removeprefix(_VIEW): each for each in verifications(snapshot, _VIEW)}

    def described(place: tuple[str, int]) -> RequirementView:
        folded = hierarchy.done[place[0]]
        passed = sum(standing is Standing.PASSED for _, standing in folded.leaves)
        state = _view_state(folded, views.get(place[0]))
        return RequirementView(*place, folded.standing, folded.why, passed, len(folded.leaves), *state)

    return bounded(list(hierarchy.walk(root, 0, set())), limit, described)


class _Hierarchy:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self.library = snapshot, Library(snapshot)
        self._verdicts = Verdicts(self.library)
        self._tests = {each.name.removeprefix(TEST): each for each in verifications(snapshot, TEST)}
        self._missions = verifications(snapshot, MISSION)
        self.done: dict[str, _Folded] = {}

    def walk(self, note: Note, depth: int, met: set[str]) -> Iterator[tuple[str, int]]:
        """Each note with its depth. One with two parents has its children listed under the first."""
        yield note.id, depth
        if note.id not in met:
            met.add(note.id)
            for child in self._children(note):
                yield from self.walk(child, depth + 1, met)

    def folded(self, note: Note, above: tuple[str, ...]) -> _Folded:
        """A note's own evidence, with its children's."""
        if note.id in above:
            raise BadRequest(f"{' > '.join((*above, note.id))} is a cycle; `kenning unlink` breaks it")
        if len(above) > _DEEPEST:
            raise BadRequest(f"{above[0]} has over {_DEEPEST} levels below it; fold {note.id} by itself")
        if note.id not in self.done:
            below = {child.id: self.folded(child, (*above, note.id)) for child in self._children(note)}
            self.done[note.id] = _combined(self._snapshot.known(note.id), list(self._evidence(note)), below)
        return self.done[note.id]

    def _children(self, note: Note) -> list[Note]:
        names = {link.dst for link in self.library.links_from(note.id) if link.rel in _DOWN}
        names |= {link.src for link in self.library.links_to(note.id) if link.rel in _UP}
        notes = (self.library.notes[name] for name in sorted(names) if name in self.library.notes)
        return [each for each in notes if self._verdicts.own(each).freshness is not Freshness.INVALID]

    def _evidence(self, note: Note) -> Iterator[tuple[Standing, str]]:
        tests = [link for link in self.library.links_to(note.id) if link.rel == "verifies"]
        yield from map(self._of_test, tests)
        runs = [each for each in self._missions if each.covers(note.id)]
        # A mission is not run again once it is done, so one that has expired counts only until another holds.
        current = [each for each in runs if not each.expired]
        yield from map(_of_result, current if current or tests else runs)

    def _of_test(self, link: Link) -> tuple[Standing, str]:
        """The link watches both its ends, so a changed rule makes a result stale though no code has changed."""
        verdict = self._verdicts.of(link)
        if verdict.freshness is not Freshness.VALID:
            standing = Standing.STALE if verdict.freshness is Freshness.STALE else Standing.UNVERIFIED
            return standing, f"the link from {link.src} is {verdict.freshness}: {verdict.why}"
        found = self._tests.get(link.src)
        return _of_result(found) if found else (Standing.UNVERIFIED, f"{link.src} has not been observed")


def _combined(rule: Block, own: Sequence[tuple[Standing, str]], below: Mapping[str, _Folded]) -> _Folded:
    found = [*own, *((each.standing, f"{name} is {each.standing}") for name, each in below.items())]
    nothing = Standing.UNVERIFIED, "nothing verifies it"
    standing, why = min(found, key=lambda each: list(Standing).index(each[0]), default=nothing)
    results = {*(f"{rule.id}: {line}" for _, line in own), *(f"{rule.id} has {name}" for name in below)}
    return _Folded(
        standing,
        "" if standing is Standing.PASSED else why,
        frozenset({rule}).union(*(each.rules for each in below.values())),
        frozenset(results).union(*(each.results for each in below.values())),
        frozenset(leaf for each in below.values() for leaf in each.leaves) or frozenset({(rule.id, standing)}),
    )


def _of_result(found: Verification) -> tuple[Standing, str]:
    if found.expired:
        return Standing.STALE, f"{found.name} has expired"
    standings = {Result.PASSED: Standing.PASSED, Result.FAILED: Standing.FAILED}
    return standings.get(found.result, Standing.UNVERIFIED), f"{found.name} {found.result}"


def _as_check(name: str, folded: _Folded) -> Check:
    """A view covers the rules at and below it, and its output is the results that it folded."""
    result = {Standing.PASSED: Result.PASSED, Standing.FAILED: Result.FAILED}.get(folded.standing, Result.RAN)
    return Check(_VIEW + name, result, list(folded.rules), "\n".join(sorted(folded.results)))


def _view_state(folded: _Folded, view: Verification | None) -> tuple[Freshness, str]:
    if view is None:
        return Freshness.UNVERIFIED, "never recorded"
    if view.expired:
        return Freshness.STALE, f"the rule {view.changed()[0]} has changed"
    then = set(filter(None, view.output().split("\n")))
    now = {line for each in folded.results for line in each.split("\n") if line}
    if now != then:
        return Freshness.STALE, f"now {min(now - then)}" if now - then else "some of its evidence is gone"
    return Freshness.VALID, f"recorded at @{view.cut}"
