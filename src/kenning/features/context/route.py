"""The answer to "how does A get to B": the calls that lead from the one to the other, in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from kenning.features.context.focus import Focus
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.search import Area, Filter, Query, Ranking, Request, area_of, read_query
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block
from kenning.model.edges import Edge
from kenning.model.ids import split_id

_ARRIVES = (
    r"(?:gets?|go(?:es)?|leads?|flows?|comes?|travels?|makes? (?:it|its way)) (?:down |through )?(?:to|into)"
    r"|(?:ends?|winds?) up (?:in|at|calling)|arrives? (?:at|in)|reach(?:es)?|calls?|invokes?|triggers?"
)
_FORMS = (
    r"(?:.* )?(?:gets?|go(?:es)?|flows?|path|route|way|chain|steps|calls|trace|happens) from (.+?) (?:to|into) (.+)",
    r"(?:.* )?(?:flow|path|route|chain|steps|calls|happens) between (.+?) and (.+)",
    r"(?:trace )?from (.+?) to (.+)",
    rf"how (?:(?:does|do|can|did) )?(.+?) (?:eventually |finally )?(?:{_ARRIVES}) (.+)",
    r"(.+?) (?:->|→) (.+)",
)
"""Each has the start and then the end."""
_BACKWARDS = r"how (?:is|are) (.+?) (?:reached|called|invoked|triggered) (?:from|by) (.+)"
_VERBS = {"calls": "called by", "uses": "used by", "overrides": "overrides", "contains": "in"}
_MOST_STEPS, _MOST_GUESSED_STEPS = 12, 6
"""A long chain between two blocks that were only guessed at is likely to be chance."""
_GUESSES = 3
"""An end that is described, and not named, may be any of so many best matches."""
_STEP_ROOM, _END_ROOM = 450, 700
"""In characters."""


@dataclass(frozen=True)
class _End:
    """What one end of a route may be."""

    phrase: str
    blocks: list[Block]
    is_named: bool


@dataclass(frozen=True)
class _Step:
    """A block on the way, with how it is reached and the line at which the way goes on."""

    block: Block
    why: str
    line: int | None


class CallRoute:
    """The route that a question asks for, if it asks for one."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self._snapshot = snapshot
        self._ends = [_end(snapshot, phrase) for phrase in _phrases(query)]
        self._is_named = bool(self._ends) and all(end.is_named for end in self._ends)
        self._edges = self._shortest(*self._ends) if self._ends else []

    @property
    def is_found(self) -> bool:
        """Whether there are steps to show."""
        return bool(self._edges)

    @property
    def is_whole_answer(self) -> bool:
        """Whether it joins just the two blocks that the question names, so that nothing else need be looked for."""
        return self.is_found and self._is_named

    @property
    def notice(self) -> str | None:
        """That two named blocks have no route."""
        if self.is_found or not self._is_named:
            return None
        return f"No known chain of calls leads from {self._ends[0].phrase} to {self._ends[1].phrase}."

    def candidates(self, focus: Focus) -> Iterator[Candidate]:
        """Every step by name, so that none is missing, and then each around the line that leads on."""
        steps = list(self._steps())
        if self._is_named and not steps:
            steps = [_Step(end.blocks[0], "named", None) for end in self._ends]
        yield from (Candidate(step.block, Role.TARGET, (Level.REFERENCE,), step.why) for step in steps)
        for step in steps:
            whole = Candidate(step.block, Role.TARGET, (Level.CODE, Level.SIGNATURE), step.why)
            is_end = step is steps[-1] or not self._edges
            if focus.is_short(step.block, _END_ROOM if is_end else _STEP_ROOM):
                yield whole
            elif is_end:
                yield focus.shortened(whole, {}, _END_ROOM)
            else:
                yield focus.around(whole, [step.line] if step.line else [])

    def _shortest(self, start: _End, end: _End) -> list[Edge]:
        """A route of certain calls goes before a shorter one that rests on a guess or on a mere use."""
        from kenning.graph.path import shortest_route  # Few texts ask for a route.

        inside = (each for block in end.blocks for each in self._snapshot.within(block))
        ends = [each for each in inside if each not in start.blocks]
        most = _MOST_STEPS if self._is_named else _MOST_GUESSED_STEPS
        for follows in (_surely_runs, _may_run) if ends else ():
            if edges := shortest_route(self._snapshot, start.blocks, ends, follows, most):
                return list(dropwhile(lambda edge: edge.rel == "contains", edges))
        return []

    def _steps(self) -> Iterator[_Step]:
        why = "step 1"
        for number, edge in enumerate(self._edges, 2):
            is_dispatch = edge.rel == "overrides"
            near, far = (edge.dst, edge.src) if is_dispatch else (edge.src, edge.dst)
            yield _Step(self._snapshot.known(near), why, None if is_dispatch else edge.line)
            why = f"step {number}, {'' if edge.certain else 'perhaps '}{_VERBS[edge.rel]} {near.rpartition('::')[2]}"
            if edge is self._edges[-1]:
                yield _Step(self._snapshot.known(far), why, None)


def _may_run(edge: Edge, far: str) -> bool:
    """A call of a method may run an override of it, but not the other way round, and a test's stand-in is no step."""
    if edge.rel == "overrides":
        return far == edge.src and area_of(split_id(far)[0]) is not Area.TEST
    return edge.rel in _VERBS


def _surely_runs(edge: Edge, far: str) -> bool:
    return edge.certain and edge.rel != "uses" and _may_run(edge, far)


def _phrases(query: Query) -> tuple[str, ...]:
    """The words for a route's start and its end, or nothing."""
    if query.request is not Request.QUESTION:
        return ()
    text = " ".join(query.text.split()).rstrip("?. ")
    for form in _FORMS:
        if found := re.fullmatch(form, text, re.IGNORECASE):
            return found.groups()
    found = re.fullmatch(_BACKWARDS, text, re.IGNORECASE)
    return found.groups()[::-1] if found else ()


def _end(snapshot: Snapshot, phrase: str) -> _End:
    """The definitions that a phrase names, or else the functions that match it best."""
    from kenning.graph.code_names import spelt_as

    query = read_query(phrase)
    for name in (phrase.strip("`'\""), *query.names):
        named = [block for block in candidates(snapshot, name) or spelt_as(snapshot, name) if block.kind in DEFINITIONS]
        if named:
            return _End(name, [block for block in named if not block.test] or named, is_named=True)
    matches = (match.block for match in Ranking(snapshot, query, Filter()).best)
    return _End(phrase, [block for block in matches if block.kind in CALLABLES][:_GUESSES], is_named=False)
