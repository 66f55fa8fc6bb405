"""`--why`: how an answer follows from the facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kenning.features.datalog.engine import AnswerTable, Engine, Task, filled
from kenning.features.datalog.plan import Join
from kenning.features.datalog.syntax import Layer, Row, Term, written

_MAX_PREMISES = 100


class Basis(StrEnum):
    """What a premise rests on, if no rule is shown for it."""

    FACT = "fact"
    ABSENT = "absent"
    TEST = "test"
    ABOVE = "above"
    CUT = "cut"


_COMMENTS = {Basis.ABOVE: "as above", Basis.CUT: "cut; ask why this holds"}


@dataclass(frozen=True)
class Premise:
    """A line of a derivation. What it follows from comes after it, one deeper."""

    depth: int
    claim: str
    by: str
    """`fact`, `absent`, `test`, the `source:line` of a rule, `above` if it was derived there, or `cut`."""

    def __str__(self) -> str:
        comment = _COMMENTS.get(self.by) if isinstance(self.by, Basis) else self.by
        return f"{self.claim}  % {comment}" if comment else self.claim


class _Proof(NamedTuple):
    row: Row
    tasks: list[Task]
    """The task that gave the row, and then those whose tail calls led to it. The last has the rule for the row."""


def derivation(engine: Engine, table: AnswerTable, row: Row) -> tuple[Premise, ...]:
    """The premises of one answer, depth first. Past a limit, derived ones are left for another question."""
    lines: list[Premise] = []
    shown: set[Premise] = set()
    pending = [(0, *premise) for premise in _premises(engine, _proof(table, row))][::-1]
    while pending:
        depth, claim, by, proof = pending.pop()
        if proof and proof.tasks[-1].plan.steps:
            if (derived := Premise(0, claim, by)) in shown:
                by = Basis.ABOVE
            elif len(lines) + len(pending) >= _MAX_PREMISES:
                by = Basis.CUT
            else:
                shown.add(derived)
                pending += [(depth + 1, *premise) for premise in _premises(engine, proof)][::-1]
        lines.append(Premise(depth, claim, by))
    return tuple(lines)


def _proof(table: AnswerTable, row: Row) -> _Proof:
    tasks = [table.answers[row]]
    while caller := tasks[-1].caller:
        tasks.append(caller)
    return _Proof(row, tasks)


def _premises(engine: Engine, proof: _Proof) -> Iterator[tuple[str, str, _Proof | None]]:
    """Each literal of the rule that gave a row, in the order written, with what shows that it holds."""
    plan, frame = proof.tasks[-1].plan, proof.tasks[-1].frame
    # A task that made a tail call never saw the values that the call found, but the row has them.
    values: dict[Term, Term] = dict(zip(plan.rule.head.terms, proof.row, strict=True))
    values |= {term: frame[at] for term, at in plan.positions.items() if at < len(frame)}
    joins = {step.literal.at: step for step in plan.steps if isinstance(step, Join)}
    for literal in plan.rule.body:
        claim = written(literal, lambda term: values.get(term, term))
        if (step := joins.get(literal.at)) is None:
            yield claim, Basis.TEST, None
        elif step.literal.negated:
            yield claim, Basis.ABSENT, None
        elif step.predicate.layer is Layer.FACTS:
            yield claim, Basis.FACT, None
        else:
            given = step.given(frame)
            if step.is_tail:
                inner = _Proof(filled(given, proof.row), proof.tasks[:-1])
            else:
                row = tuple(frame[plan.positions[term]] for term in step.literal.terms)
                inner = _proof(engine.tables[step.predicate, given], row)
            at = inner.tasks[-1].plan.rule.head.at
            yield claim, f"{at.source}:{at.line}", inner
