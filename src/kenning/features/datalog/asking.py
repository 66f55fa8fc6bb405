"""`query`: the answers to a program's question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from kenning.features.datalog.conditions import STRING_TESTS, in_order
from kenning.features.datalog.derivation import Premise, derivation
from kenning.features.datalog.engine import Engine
from kenning.features.datalog.errors import BadProgram
from kenning.features.datalog.facts import SnapshotFacts
from kenning.features.datalog.limits import SECONDS, Allowance
from kenning.features.datalog.parser import parse
from kenning.features.datalog.plan import validate
from kenning.features.datalog.program import Program
from kenning.features.datalog.rulebook import Rulebook
from kenning.features.datalog.syntax import QUESTION, Layer, Position, Row, Rule
from kenning.features.datalog.typos import typos_in
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.results import bounded
from kenning.text.lines import split_lines

_SOURCE = "query"
_WARNINGS_SHOWN = 20


@dataclass(frozen=True)
class Solution:
    """Values of the question's variables for which it holds."""

    values: dict[str, str | int]
    tokens: int
    """The cost of reading the blocks among them."""
    why: tuple[Premise, ...]


@dataclass(frozen=True)
class Solutions:
    """The answers, sorted. A question without variables has one if it holds."""

    variables: tuple[str, ...]
    items: tuple[Solution, ...]
    more: int
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Rules:
    """All that a program can use, as Datalog."""

    text: str
    more: int = 0
    """How many lines the limit cut."""


def query(snapshot: Snapshot, text: str, why: bool, timeout: float | None, limit: int | None) -> Solutions:
    """Run a program. With `why`, each answer comes with one derivation."""
    if timeout is not None and not timeout > 0:
        raise BadRequest(f"the timeout must be more than 0 seconds, not {timeout:g}")
    allowance = Allowance(timeout or SECONDS)
    own, book = parse(text, _SOURCE, Layer.QUERY), Rulebook(snapshot)
    question, program = _question(own), Program([*book.rules, *own], SnapshotFacts(snapshot))
    _validate(program, own, book, allowance)
    engine = Engine(program, allowance)
    table, names = engine.ask(question), tuple(map(str, question.head.terms))

    def describe(row: Row) -> Solution:
        allowance.spend()
        blocks = (snapshot.block(value) for value in set(row) if isinstance(value, str))
        tokens = sum(snapshot.item(block).tokens for block in blocks if block)
        return Solution(dict(zip(names, row, strict=True)), tokens, derivation(engine, table, row) if why else ())

    shown = bounded(in_order(table.answers, limit), limit, describe).items
    warnings = list(islice(chain(map(str, book.broken), typos_in(snapshot, program, own)), _WARNINGS_SHOWN + 1))
    if len(warnings) > _WARNINGS_SHOWN:
        warnings[-1] = "there are more warnings; mend these to see them"
    return Solutions(names, shown, len(table.answers) - len(shown), tuple(warnings))


def rules(snapshot: Snapshot, limit: int | None = None) -> Rules:
    """The facts, as comments, and then the built-in rules and the project's, up to `limit` lines."""
    lines = ["% facts"]
    lines += (f"% {it.name}({', '.join(it.columns)}): {it.meaning}" for it in SnapshotFacts(snapshot).relations())
    lines += [f"% string tests: {', '.join(f'{name}(A, B)' for name in STRING_TESTS)}"]
    for source, text in Rulebook(snapshot).texts.items():
        lines += ["", f"% {source}", *split_lines(text.rstrip())]
    shown = bounded(lines, limit, str)
    return Rules("\n".join(shown.items), shown.more)


def _question(own: Sequence[Rule]) -> Rule:
    questions = [rule for rule in own if rule.head.name == QUESTION]
    if len(questions) > 1:
        raise BadProgram("syntax-error", questions[1].head.at, "a program asks one question; `kenning batch` asks many")
    if not questions:
        at = own[-1].head.at if own else Position(Layer.QUERY, _SOURCE, 1, 1)
        raise BadProgram("syntax-error", at, "the program asks nothing; end it with a question, such as ?- note(N, T).")
    return questions[0]


def _validate(program: Program, own: Sequence[Rule], book: Rulebook, allowance: Allowance) -> None:
    try:
        validate(program, own, allowance)
    except BadProgram as error:
        if error.code == "unknown-predicate" and book.broken:  # The file that is left out may well define it.
            raise book.broken[0] from error
        raise
