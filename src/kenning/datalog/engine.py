"""Evaluation on demand, with tables. It does the work that magic sets would leave, without rewriting any rule.

A **call** is a predicate with some arguments given. Each distinct call is run once, and keeps its answers in a table.
A recursive call waits at its table, and goes on with each answer as it arrives. Any other call is run to its end on the
spot, which is safe because it cannot depend on its caller, and is all that stratified negation and counting need.
"""

import time
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kenning.datalog.errors import QueryTooLarge
from kenning.datalog.plan import Filter, Frame, Join, Plan, Tally, plan
from kenning.datalog.program import Predicate, Program, Relation
from kenning.datalog.syntax import Given, Row, Rule

SECONDS = 30.0
MAX_ROWS = 3_000_000
"""Of rows looked at, in all. Each may be kept, in about 200 bytes."""
_ROWS_BETWEEN_LOOKS = 64


@dataclass(eq=False, slots=True)
class Table:
    """The answers to a call, each with the task that first gave it."""

    given: Given
    answers: dict[Row, "Task"] = field(default_factory=dict)
    waiting: list["Task"] = field(default_factory=list)
    followed: set[Given] = field(default_factory=set)
    """The tail calls that answer into this table. A table for each would make one closure cost its square."""


class Task(NamedTuple):
    """A plan that has been run up to a step."""

    table: Table
    plan: Plan
    step: int
    frame: Frame
    caller: "Task | None"
    """The task whose tail call this one answers."""


class Engine:
    """Answers questions about one program, within one allowance of time and rows."""

    def __init__(self, program: Program, seconds: float = SECONDS, max_rows: int = MAX_ROWS) -> None:
        self.program = program
        self.rows_seen = 0
        self.tables: dict[tuple[Predicate | Plan, Given], Table] = {}
        self._seconds, self._max_rows = seconds, max_rows
        self._deadline = time.monotonic() + seconds
        self._plans: dict[tuple[Predicate, tuple[bool, ...]], list[Plan]] = {}
        self._found: dict[tuple[Predicate, Given], list[Row]] = {}

    def ask(self, question: Rule) -> Table:
        """All the answers to a question."""
        free = (None,) * len(question.head.terms)
        try:
            return self._complete(plan(self.program, question, [False] * len(free)), free)
        except RecursionError:
            raise QueryTooLarge("the rules rest on each other too many levels deep; merge some of them") from None

    def _complete(self, called: Predicate | Plan, given: Given) -> Table:
        queue: deque[Task] = deque()
        table = self._table(called, given, queue)
        while queue:  # First in, first out, so the derivation that is kept is a short one.
            self._advance(queue.popleft(), queue)
        return table

    def _table(self, called: Predicate | Plan, given: Given, queue: deque[Task]) -> Table:
        table = self.tables.get((called, given))
        if table is None:
            table = self.tables[called, given] = Table(given)
            self._start(called, given, table, None, queue)
        return table

    def _start(
        self, called: Predicate | Plan, given: Given, table: Table, caller: Task | None, queue: deque[Task]
    ) -> None:
        plans = [called] if isinstance(called, Plan) else self._plans_of(called, given)
        self._spend(len(plans))
        queue.extend(Task(table, each, 0, each.constants + given, caller) for each in plans)

    def _plans_of(self, predicate: Predicate, given: Given) -> list[Plan]:
        is_given = tuple(value is not None for value in given)
        if (predicate, is_given) not in self._plans:
            rules = self.program.rules[predicate]
            self._plans[predicate, is_given] = [plan(self.program, rule, is_given) for rule in rules]
        return self._plans[predicate, is_given]

    def _advance(self, task: Task, queue: deque[Task]) -> None:
        if task.step == len(task.plan.steps):
            self._answer(task, queue)
            return
        step, frame = task.plan.steps[task.step], task.frame
        if isinstance(step, Filter):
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
        self._spend(len(rows))
        table, running, step, frame, caller = task
        for row in rows:
            queue.append(Task(table, running, step + 1, frame + row, caller))

    def _rows(self, predicate: Predicate, given: Given) -> Collection[Row]:
        if (found := self._found.get((predicate, given))) is not None:
            return found
        if relation := self.program.relation(predicate):
            found = self._found[predicate, given] = list(dict.fromkeys(self._look_up(relation, given)))
            return found
        return self._complete(predicate, given).answers

    def _look_up(self, relation: Relation, given: Given) -> Iterable[Row]:
        for seen, row in enumerate(relation.rows(given), 1):
            if not seen % _ROWS_BETWEEN_LOOKS:
                self._spend(0)
            if filled(given, row) == row:
                yield row

    def _spend(self, rows: int) -> None:
        self.rows_seen += rows
        if self.rows_seen > self._max_rows:
            raise QueryTooLarge(f"the query looked at over {self._max_rows} rows; give one of its arguments a value")
        if time.monotonic() > self._deadline:
            raise QueryTooLarge(
                f"the query took over {self._seconds:g} seconds; give one of its arguments a value, or raise --timeout"
            )


def filled(given: Given, row: Row) -> Row:
    """The arguments of a call, with a row's values for those that are free."""
    return tuple([theirs if ours is None else ours for ours, theirs in zip(given, row, strict=True)])
