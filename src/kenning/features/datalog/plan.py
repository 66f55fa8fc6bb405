"""RulePlans: a rule's body as steps, in an order that makes use of the arguments that a call gives.

A plan works on a **frame**, a tuple that holds `None`, the rule's constants, the call's arguments, and then the row
that each step found. A term is a position in it, and a variable that is still free is position 0.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import eq, itemgetter
from typing import Any

from kenning.features.datalog.conditions import COMPARISONS, STRING_TESTS, Condition
from kenning.features.datalog.errors import BadProgram
from kenning.features.datalog.limits import ROW_WIDTH, Allowance
from kenning.features.datalog.program import Predicate, Program, defined_by
from kenning.features.datalog.syntax import (
    QUESTION,
    Atom,
    Comparison,
    Count,
    Layer,
    Literal,
    Rule,
    Term,
    Variable,
    variables,
    written,
)

Frame = tuple[Any, ...]
Pick = Callable[[Frame], tuple[Any, ...]]


@dataclass(slots=True)
class Join:
    """Adds each row of a predicate or, for a negated atom, goes on only if there is none."""

    literal: Atom
    predicate: Predicate
    given: Pick
    is_recursive: bool
    is_tail: bool = False
    """Whether each answer to this call is an answer to the rule's own, just as it stands."""


@dataclass(slots=True)
class Guard:
    """Goes on if a condition is as wanted. One without a literal checks a term that is written twice."""

    literal: Atom | Comparison | None
    condition: Condition
    operands: Pick
    wanted: bool = True


@dataclass(slots=True)
class Tally:
    """Adds the number of a plan's answers."""

    literal: Count
    plan: "RulePlan"
    given: Pick


Step = Join | Guard | Tally


@dataclass(eq=False, slots=True)
class RulePlan:
    """How to run a rule when certain arguments of its head are given."""

    rule: Rule
    constants: Frame
    steps: list[Step]
    head: Pick
    positions: dict[Term, int]
    weight: int
    """How many rows each of its frames counts as."""


def plan(program: Program, rule: Rule, is_given: Sequence[bool]) -> RulePlan:
    """RulePlan a rule. This fails if it is unsafe: if nothing limits the values of one of its variables."""
    return _Planner(program, rule).plan(is_given)


def validate(program: Program, rules: Sequence[Rule], allowance: Allowance) -> None:
    """Refuse these rules unless they, and all that they use, are known, safe and stratified."""
    used = [each for each in program.used_by(rules) if each not in program.sound]
    for rule in dict.fromkeys([*rules, *(rule for each in used for rule in program.rules.get(each, ()))]):
        if rule.head.at.layer is not Layer.BUILT_IN:
            allowance.spend()
            plan(program, rule, [False] * len(rule.head.terms))
            program.check_stratified(rule)
    program.sound.update(used)


class _Planner:
    def __init__(self, program: Program, rule: Rule) -> None:
        self._program, self._rule = program, rule
        terms = [term for literal in (rule.head, *rule.body) for term in literal.terms]
        self._outer = set(variables(terms))
        self._constants = (None, *dict.fromkeys(term for term in terms if not isinstance(term, Variable)))
        self._positions: dict[Term, int] = {term: at for at, term in enumerate(self._constants) if term is not None}
        self._width = len(self._constants)
        self._steps: list[Step] = []

    def plan(self, is_given: Sequence[bool]) -> RulePlan:
        head, pending = self._rule.head, list(self._rule.body)
        self._extend([term if given else None for term, given in zip(head.terms, is_given, strict=True)])
        while pending:
            literal = min(pending, key=lambda each: (bool(self._awaited(each)), self._cost(each)))
            self._require(self._awaited(literal), literal)
            pending.remove(literal)
            self._add(literal, None if pending else is_given)
        self._require(self._free(head.terms), head)
        weight = 1 + self._width // ROW_WIDTH
        return RulePlan(self._rule, self._constants, self._steps, self._pick(head.terms), self._positions, weight)

    def _awaited(self, literal: Literal) -> list[Variable]:
        """The variables that something else must bind before a literal can run."""
        if isinstance(literal, Count):
            return self._free(self._shared(literal))
        free = self._free(literal.terms)
        if isinstance(literal, Comparison):
            return [] if literal.operator == "=" and any(map(self._positions.get, literal.terms)) else free
        if self._string_test(literal):
            return free
        return [each for each in free if literal.negated and not each.is_anonymous]

    def _cost(self, literal: Literal) -> int:
        """A rank for how many rows a literal may add. Of equals, the one that is written first runs first."""
        if isinstance(literal, Comparison) or (isinstance(literal, Atom) and self._string_test(literal)):
            return 0
        if isinstance(literal, Count):
            return 2
        is_recursive = self._program.is_recursive(self._rule, literal)
        if literal.negated or not self._free(literal.terms):
            return 2 if is_recursive else 1
        given = {at for at, term in enumerate(literal.terms) if term in self._positions}
        relation = self._program.relation(self._program.meaning(literal))
        if given and (not relation or not relation.keys or given.intersection(relation.keys)):
            # What the call gave narrows more than a constant, which is as likely to be a kind as an id.
            return 3 if any(isinstance(literal.terms[at], Variable) for at in given) else 4
        if is_recursive:
            return 5
        return 6 if relation and not relation.keys else 7

    def _add(self, literal: Literal, is_given: Sequence[bool] | None) -> None:
        """Add the step for a literal. `is_given` comes with the last one."""
        if isinstance(literal, Count):
            shared = self._shared(literal)
            inner = Rule(Atom(QUESTION, (*shared, *literal.counted), literal.at), literal.body)
            counting = plan(self._program, inner, [True] * len(shared) + [False] * len(literal.counted))
            self._steps.append(Tally(literal, counting, self._pick([*shared, *[None] * len(literal.counted)])))
            self._extend(literal.terms)
        elif isinstance(literal, Comparison):
            for free in self._free(literal.terms):
                self._positions[free] = max(self._positions.get(term, 0) for term in literal.terms)
            self._steps.append(Guard(literal, COMPARISONS[literal.operator], self._pick(literal.terms)))
        elif test := self._string_test(literal):
            self._steps.append(Guard(literal, test, self._pick(literal.terms), not literal.negated))
        else:
            is_recursive = self._program.is_recursive(self._rule, literal)
            is_tail = is_given is not None and self._is_tail(literal, is_given)
            predicate = self._program.meaning(literal)
            self._steps.append(Join(literal, predicate, self._pick(literal.terms), is_recursive, is_tail))
            if not literal.negated:
                self._extend([None if term in self._positions else term for term in literal.terms])

    def _is_tail(self, atom: Atom, is_given: Sequence[bool]) -> bool:
        """Whether an atom asks the rule's own question about other values, as in `p(a, Z) :- e(a, b), p(b, Z)`."""
        if self._program.meaning(atom) != defined_by(self._rule) or all(is_given) or not any(is_given):
            return False
        columns = zip(atom.terms, self._rule.head.terms, is_given, strict=True)
        passes_on = all(term in self._positions if given else term == own for term, own, given in columns)
        return passes_on and len(self._free(atom.terms)) == is_given.count(False)

    def _extend(self, terms: Sequence[Term | None]) -> None:
        """Note that the frame grows by a row that has these terms."""
        for at, term in enumerate(terms, self._width):
            if term is not None and (first := self._positions.setdefault(term, at)) != at:
                self._steps.append(Guard(None, eq, itemgetter(first, at)))
        self._width += len(terms)

    def _pick(self, terms: Sequence[Term | None]) -> Pick:
        positions = [0 if term is None else self._positions.get(term, 0) for term in terms]
        return itemgetter(*positions) if len(positions) > 1 else lambda frame: tuple(frame[at] for at in positions)

    def _free(self, terms: Iterable[Term]) -> list[Variable]:
        return [each for each in variables(terms) if each not in self._positions]

    def _shared(self, count: Count) -> list[Variable]:
        """The variables of a count that the rest of the rule has too. It counts once for each of their values."""
        inner = variables([*count.counted, *(term for literal in count.body for term in literal.terms)])
        return [each for each in inner if each in self._outer]

    def _string_test(self, atom: Atom) -> Condition | None:
        return STRING_TESTS.get(atom.name) if self._program.meaning(atom).layer is Layer.FACTS else None

    def _require(self, unbound: Sequence[Variable], literal: Literal) -> None:
        if unbound:
            where = "" if isinstance(literal, Atom) and literal.name == QUESTION else f" in `{written(literal)}`"
            advice = "give it in an atom of the body that is not negated, such as block(...)"
            raise BadProgram("unsafe-rule", literal.at, f"unsafe rule: nothing binds {unbound[0]}{where}; {advice}")
