"""Evaluation on demand, with tables. It does the work that magic sets would leave, without rewriting any rule.

A **call** is a predicate with some arguments given. Each distinct call is run once, and keeps its answers in a table.
A recursive call waits at its table, and goes on with each answer as it arrives. Any other call is run to its end on the
spot, which is safe because it cannot depend on its caller, and is all that stratified negation and counting need.
"""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from kenning.features.datalog.errors import QueryTooLarge
from kenning.features.datalog.limits import MAX_DEPTH, Allowance
from kenning.features.datalog.plan import Frame, Guard, Join, RulePlan, Tally, plan
from kenning.features.datalog.program import FactSet, Predicate, Program
from kenning.features.datalog.syntax import Given, Row, Rule, Variable

_ROWS_BETWEEN_LOOKS = 64
_ROWS_A_PLAN = 8
"""A plan is kept too, and takes the memory of so many rows."""


@dataclass(eq=False, slots=True)
class AnswerTable:
    """The answers to a call, each with the task that first gave it."""

    given: Given
    answers: dict[Row, "Task"] = field(default_factory=dict)
    waiting: list["Task"] = field(default_factory=list)
    followed: set[Given] = field(default_factory=set)
    """The tail calls that answer into this table. A table for each would make one closure cost its square."""


class Task(NamedTuple):
    """A plan that has been run up to a step."""

    table: AnswerTable
    plan: RulePlan
    step: int
    frame: Frame
    caller: "Task | None"
    """The task whose tail call this one answers."""


class _Plans:
    """A predicate's plans for some given arguments. A call finds those for its values, so that facts cost a look-up."""

    def __init__(self, plans: Iterable[RulePlan], is_given: tuple[bool, ...]) -> None:
        self._is_given = is_given
        self._for_any: list[RulePlan] = []
        self._for_values: dict[tuple[object, ...], list[RulePlan]] = {}
        for each in plans:
            terms = tuple(compress(each.rule.head.terms, is_given))
            is_general = any(isinstance(term, Variable) for term in terms)
            (self._for_any if is_general else self._for_values.setdefault(terms, [])).append(each)

    def for_call(self, given: Given) -> list[RulePlan]:
        """Those whose heads may agree with a call."""
        return self._for_values.get(tuple(compress(given, self._is_given)), []) + self._for_any


class Engine:
    """Answers questions about one program, within one allowance of time and rows."""

    def __init__(self, program: Program, allowance: Allowance) -> None:
        self.program = program
        self.tables: dict[tuple[Predicate | RulePlan, Given], AnswerTable] = {}
        self._spend, self._depth = allowance.spend, 0
        self._plans: dict[tuple[Predicate, tuple[bool, ...]], _Plans] = {}
        self._found: dict[tuple[Predicate, Given], list[Row]] = {}

    def ask(self, question: Rule) -> AnswerTable:
        """All the answers to a question."""
        free = (None,) * len(question.head.terms)
        return self._complete(plan(self.program, question, [False] * len(free)), free)

    def _complete(self, called: Predicate | RulePlan, given: Given) -> AnswerTable:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise QueryTooLarge(f"the rules rest on each other over {MAX_DEPTH} levels deep; merge some of them")
        queue: deque[Task] = deque()
        table = self._table(called, given, queue)
        while queue:  # First in, first out, so the derivation that is kept is a short one.
            self._advance(queue.popleft(), queue)
        self._depth -= 1
        return table

    def _table(self, called: Predicate | RulePlan, given: Given, queue: deque[Task]) -> AnswerTable:
        table = self.tables.get((called, given))
        if table is None:
            table = self.tables[called, given] = AnswerTable(given)
            self._start(called, given, table, None, queue)
        return table

    def _start(
        self, called: Predicate | RulePlan, given: Given, table: AnswerTable, caller: Task | None, queue: deque[Task]
    ) -> None:
        plans = [called] if isinstance(called, RulePlan) else self._plans_of(called, given)
        self._spend(sum(each.weight for each in plans))
        queue.extend(Task(table, each, 0, each.constants + given, caller) for each in plans)

    def _plans_of(self, predicate: Predicate, given: Given) -> list[RulePlan]:
        is_given = tuple(value is not None for value in given)
        if (predicate, is_given) not in self._plans:
            self._plans[predicate, is_given] = _Plans(self._planned(predicate, is_given), is_given)
        return self._plans[predicate, is_given].for_call(given)

    def _planned(self, predicate: Predicate, is_given: tuple[bool, ...]) -> Iterable[RulePlan]:
        for rule in self.program.rules[predicate]:
            self._spend(_ROWS_A_PLAN)
            yield plan(self.program, rule, is_given)

    def _advance(self, task: Task, queue: deque[Task]) -> None:
        if task.step == len(task.plan.steps):
            self._answer(task, queue)
            return
        step, frame = task.plan.steps[task.step], task.frame
        if isinstance(step, Guard):
            self._resume(task, [()] if step.condition(*step.operands(frame)) == step.wanted else [], queue)
        elif isinstance(step, Tally):
            self._resume(task, [(len(self._complete(step.plan, step.given(frame)).answers),)], queue)
        elif step.is_recursive:
            self._recurse(task, step, queue)
        elif step.literal.negated:
            self._resume(task, [] if self._rows(step.predicate, step.given(frame)) else [()], queue)
        else:
            self._resume(task, self._rows(step.predicate, step.given(frame)), queue)

    def _recurse(self, task: Task, step: Join, queue: deque[Task]) -> None:
        given = step.given(task.frame)
        if not step.is_tail:
            table = self._table(step.predicate, given, queue)
            table.waiting.append(task)
            self._resume(task, table.answers, queue)
        elif given != task.table.given and given not in task.table.followed:
            task.table.followed.add(given)
            self._start(step.predicate, given, task.table, task, queue)

    def _answer(self, task: Task, queue: deque[Task]) -> None:
        table, row = task.table, task.plan.head(task.frame)
        if task.caller:
            row = filled(table.given, row)
        if row not in table.answers:
            table.answers[row] = task
            for waiting in table.waiting:
                self._resume(waiting, (row,), queue)

    def _resume(self, task: Task, rows: Collection[Row], queue: deque[Task]) -> None:
        table, running, step, frame, caller = task
        self._spend(len(rows) * running.weight)
        for row in rows:
            queue.append(Task(table, running, step + 1, frame + row, caller))

    def _rows(self, predicate: Predicate, given: Given) -> Collection[Row]:
        if (found := self._found.get((predicate, given))) is not None:
            return found
        if relation := self.program.relation(predicate):
            found = self._found[predicate, given] = list(dict.fromkeys(self._look_up(relation, given)))
            return found
        return self._complete(predicate, given).answers

    def _look_up(self, relation: FactSet, given: Given) -> Iterable[Row]:
        for seen, row in enumerate(relation.rows(given), 1):
            if not seen % _ROWS_BETWEEN_LOOKS:
                self._spend()
            if filled(given, row) == row:
                yield row


def filled(given: Given, row: Row) -> Row:
    """The arguments of a call, with a row's values for those that are free."""
    return tuple([theirs if ours is None else ours for ours, theirs in zip(given, row, strict=True)])
