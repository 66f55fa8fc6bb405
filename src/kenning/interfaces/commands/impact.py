"""The commands about what a change affects, and what tests showed."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    CHANGE,
    Access,
    Command,
    Takes,
    flag,
    positional,
    value,
)
from kenning.interfaces.text import after_paths, by_file, cut, place, short_id
from kenning.model.errors import KenningWarning
from kenning.model.ids import split_id

if TYPE_CHECKING:
    from kenning import Affected, Impact, Observed
    from kenning.model.edges import Edge

_BACKWARDS = {"calls": "called by", "contains": "in", "overrides": "overridden by", "uses": "used by"}


def _impact(impact: Impact) -> Iterator[str]:
    reasons = [f"incomplete: {doubt}" for doubt in impact.doubts]
    if impact.arguments is not None:  # Standard output is for the runner alone.
        from shlex import join

        yield from [join(impact.arguments)] if impact.arguments else ()
        for reason in reasons:
            warnings.warn(reason, KenningWarning, 1)
        return
    yield from by_file(impact.items, _Routes(impact.items).told)
    yield from cut(impact.more)
    yield from reasons or ([] if impact.items else ["nothing is affected"])


class _Routes:
    """Tells each block's way back to the change, as far as the answer does not show it elsewhere."""

    def __init__(self, items: Sequence[Affected]) -> None:
        self._told = {item.id for item in items}
        self._paths = {item.path for item in items}
        ids = self._told.union(end for item in items for edge in item.route for end in (edge.src, edge.dst))
        self._uses = Counter(split_id(each)[2] for each in ids)

    def told(self, item: Affected) -> str:
        hops, near = [], item.id
        for edge in reversed(item.route):
            far = edge.src if near == edge.dst else edge.dst
            hops.append(f"{_verb(edge, near)} {self._name(far, near)}")
            if far in self._told:
                break
            self._told.add(far)
            near = far
        route = ", ".join(hops) or "changed"
        return route if item.certain else f"(uncertain) {route}"

    def _name(self, block_id: str, near: str) -> str:
        """A definition goes by its name alone once its path has been said, unless the answer has another of it."""
        path, separator, name = split_id(block_id)
        near_path, is_known = split_id(near)[0], path in self._paths
        self._paths.add(path)
        if path != near_path and is_known and separator == "::" and self._uses[name] == 1:
            return name
        return short_id(block_id, near_path)


def _verb(edge: Edge, subject: str) -> str:
    verb = _BACKWARDS.get(edge.rel, f"is the end of {edge.rel} from") if subject == edge.dst else edge.rel
    return verb if edge.certain else verb + "?"


def _observed(observed: Observed) -> Iterator[str]:
    counts = ", ".join(f"{count} {result}" for result, count in observed.results.items())
    yield (
        f"{observed.format}: {counts}; recorded at {observed.cut}" if counts else f"{observed.format}: no test matched"
    )
    yield from (f"{item.result} {place(item, path)} covers {item.covers}" for item, path in after_paths(observed.items))
    yield from cut(observed.more)
    if observed.unmatched:
        yield f"{observed.unmatched} not found in the workspace, such as {observed.unmatched_names[0]}"


COMMANDS = (
    Command(
        "impact",
        "list the code, docs and notes that a change affects, or the tests that it needs",
        "kenning impact --diff main --runner pytest",
        (
            positional("ids", "an id, path:line or name", Takes.ID, nargs="*"),
            value("--diff", "REV", "take the blocks changed since this git revision"),
            flag("--tests", "list only the tests"),
            value(
                "--runner", "NAME", "print the tests as quoted arguments for pytest, go, cargo, jest, vitest or node"
            ),
        ),
        _impact,
        Access.READS,
        daily=CHANGE,
    ),
    Command(
        "observe",
        "record a test run from its JUnit XML, or from coverage.py's data with a context for each test",
        "kenning observe junit.xml",
        (positional("report", "a JUnit XML file, a .coverage file, or coverage.py's JSON", Takes.FILE),),
        _observed,
        Access.ADDS,
    ),
)
