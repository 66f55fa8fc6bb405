"""The parts of a program, and how each is written."""

import json
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

Value = str | int
Row = tuple[Value, ...]
Given = tuple[Value | None, ...]
"""The arguments of a call. `None` stands for one that is free."""


class Layer(IntEnum):
    """Who defined a predicate. A name means the definition in its own layer, or else in the nearest one below."""

    FACTS = 0
    BUILT_IN = 1
    PROJECT = 2
    QUERY = 3


class Position(NamedTuple):
    """Where something is written. Lines and columns count from 1."""

    layer: Layer
    source: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source}:{self.line}:{self.column}"


class Variable(NamedTuple):
    """A variable. Each `_` has a name of its own, which nobody can type."""

    name: str

    @property
    def is_anonymous(self) -> bool:
        """Whether it was written `_`."""
        return self.name.startswith("_#")

    def __str__(self) -> str:
        return "_" if self.is_anonymous else self.name


Term = Variable | Value


class Atom(NamedTuple):
    """A predicate with its arguments."""

    name: str
    terms: tuple[Term, ...]
    at: Position
    negated: bool = False


class Comparison(NamedTuple):
    """Two terms with an operator between them."""

    operator: str
    terms: tuple[Term, Term]
    at: Position


class Count(NamedTuple):
    """`result = count { counted : body }`."""

    result: Term
    counted: tuple[Term, ...]
    body: tuple[Atom | Comparison, ...]
    at: Position

    @property
    def terms(self) -> tuple[Term, ...]:
        """What it shows to the rest of its rule."""
        return (self.result,)


Literal = Atom | Comparison | Count


class Rule(NamedTuple):
    """The head holds whenever all of the body does. A fact has no body."""

    head: Atom
    body: tuple[Literal, ...]

    def atoms(self) -> Iterator[tuple[Atom, bool]]:
        """Each atom of the body, and whether it is negated or counted, and so must be complete before it is used."""
        for literal in self.body:
            if isinstance(literal, Atom):
                yield literal, literal.negated
            elif isinstance(literal, Count):
                yield from ((inner, True) for inner in literal.body if isinstance(inner, Atom))


QUESTION = "?-"
"""The name in the head of a question, which is a rule that no other can use."""


def question(body: tuple[Literal, ...], at: Position) -> Rule:
    """The rule that gives the values of a body's variables, but for those that start with `_`."""
    shown = (each for each in variables(term for literal in body for term in literal.terms) if each.name[0] != "_")
    return Rule(Atom(QUESTION, tuple(shown), at), body)


def variables(terms: Iterable[Term]) -> list[Variable]:
    """The distinct variables among some terms, in their order."""
    return list(dict.fromkeys(term for term in terms if isinstance(term, Variable)))


def spelt(term: Term) -> str:
    """A term as a program would have it."""
    return json.dumps(term, ensure_ascii=False) if isinstance(term, str) else str(term)


def written(literal: Literal, meaning: Callable[[Term], Term] = lambda term: term) -> str:
    """A literal as a program would have it, with the meaning of each term in its place."""
    terms = [spelt(meaning(term)) for term in literal.terms]
    if isinstance(literal, Comparison):
        return f" {literal.operator} ".join(terms)
    if isinstance(literal, Count):
        counted = ", ".join(spelt(meaning(term)) for term in literal.counted)
        return f"{terms[0]} = count {{ {counted} : {', '.join(written(each, meaning) for each in literal.body)} }}"
    return "not " * literal.negated + literal.name + (f"({', '.join(terms)})" if terms else "")
