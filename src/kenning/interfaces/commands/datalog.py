"""The commands that ask in Datalog."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Access, Command, flag, positional, value
from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning import Solutions


def _answer(answer: Solutions) -> Iterator[str]:
    for item in answer.items:
        values = " ".join(f"{name}={_value(each)}" for name, each in item.values.items())
        yield (values or "yes") + (f" {item.tokens}t" if item.tokens else "")
        yield from ("  " * (premise.depth + 1) + str(premise) for premise in item.why)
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
        Access.READS,
    ),
    Command(
        "rules",
        "print the facts and rules that a query can use",
        "kenning rules",
        (),
        lambda rules: [rules.text, *cut(rules.more)],
        Access.READS,
    ),
)
