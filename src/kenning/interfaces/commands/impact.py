"""The commands about what a change affects, and what tests showed."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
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
from kenning.interfaces.text import cut, place
from kenning.model.errors import KenningWarning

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
    yield from map(_affected, impact.items)
    yield from cut(impact.more)
    yield from reasons or ([] if impact.items else ["nothing is affected"])


def _affected(item: Affected) -> str:
    """The route reads from the block back to the change. Each id in the file of the one before drops the path."""
    hops, near = [], item.id
    for edge in reversed(item.route):
        far = edge.src if near == edge.dst else edge.dst
        path = near.partition("::")[0] + "::"
        hops.append(f"{_verb(edge, near)} {far[len(path) - 2 :] if far.startswith(path) else far}")
        near = far
    return f"{place(item)}{'' if item.certain else ' (uncertain)'} {', '.join(hops) or 'changed'}"


def _verb(edge: Edge, subject: str) -> str:
    verb = _BACKWARDS.get(edge.rel, f"is the end of {edge.rel} from") if subject == edge.dst else edge.rel
    return verb if edge.certain else verb + "?"


def _observed(observed: Observed) -> Iterator[str]:
    counts = ", ".join(f"{count} {result}" for result, count in observed.results.items())
    yield (
        f"{observed.format}: {counts}; recorded at {observed.cut}" if counts else f"{observed.format}: no test matched"
    )
    yield from (f"{item.result} {place(item)} covers {item.covers}" for item in observed.items)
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
