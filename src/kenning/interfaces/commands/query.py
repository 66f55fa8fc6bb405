"""The commands that hand the graph to a program: a question in Datalog, or another tool."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Command, flag, positional, repeated, value
from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning.datalog.derivation import Premise
    from kenning.datalog.query import Solutions

_REMARKS = {"fact": "", "absent": "", "test": "", "above": "  % as above", "cut": "  % cut; ask why this holds"}


def _answer(answer: Solutions) -> Iterator[str]:
    for item in answer.items:
        values = " ".join(f"{name}={_value(each)}" for name, each in item.values.items())
        yield (values or "yes") + (f" {item.tokens}t" if item.tokens else "")
        yield from map(_premise, item.why)
    if not answer.items:
        yield "no match" if answer.variables else "no"
    yield from cut(answer.more)
    yield from (f"warning: {warning}" for warning in answer.warnings)


def _value(given: str | int) -> str:
    """A string is quoted where it might be taken for a number, for several values or for several lines."""
    import json

    if isinstance(given, int):
        return str(given)
    is_plain = given.isprintable() and not {" ", '"'} & {*given} and given.strip("-0123456789")
    return given if is_plain else json.dumps(given, ensure_ascii=not given.isprintable())


def _premise(premise: Premise) -> str:
    return "  " * (premise.depth + 1) + premise.claim + _REMARKS.get(premise.by, f"  % {premise.by}")


COMMANDS = (
    Command(
        "query",
        "ask a question in Datalog about blocks, edges, notes and verifications",
        """kenning query '?- reaches(X, "src/tax.py::income_tax"), test(X).' --why""",
        (
            positional("program", "rules, and one question that starts with ?-"),
            flag("--why", "show how each answer is derived"),
            value("--timeout", "SECONDS", "give up after so long (30)", type=float),
        ),
        _answer,
    ),
    Command(
        "rules",
        "print the facts and rules that a query can use",
        "kenning rules",
        (),
        lambda rules: [rules.text, *cut(rules.more)],
    ),
    Command(
        "export",
        "stream the whole graph, or the neighbourhood of some blocks, which --limit bounds",
        "kenning export income_tax --depth 2 --format mermaid",
        (
            positional("ids", "an id, path:line or name; the whole graph if left out", nargs="*"),
            value("--format", "F", "jsonl (the default), graphml, dot, mermaid, neo4j-nodes or neo4j-edges"),
            value("--depth", "N", "follow edges this far from the ids, in either direction (1)", type=int),
            repeated("--rel", "REL", "keep this relation"),
        ),
        iter,
    ),
)
