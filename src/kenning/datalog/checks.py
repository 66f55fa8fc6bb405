"""A project's rules as checks: each way to derive `check(Block, Message)` is an error, and `warn` a warning."""

from collections.abc import Iterator, Mapping

from kenning.datalog.conditions import in_order
from kenning.datalog.engine import Engine
from kenning.datalog.errors import BadProgram, QueryTooLarge
from kenning.datalog.facts import SnapshotFacts
from kenning.datalog.plan import validate
from kenning.datalog.program import Program
from kenning.datalog.rulebook import Rulebook
from kenning.datalog.slips import slips
from kenning.datalog.syntax import Layer, Rule, Term, Value, Variable, question, spelt, variables
from kenning.graph.snapshot import Snapshot
from kenning.knowledge.check import Problem, Severity
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest

_SEVERITIES = {"check": Severity.ERROR, "warn": Severity.WARNING}


def problems(snapshot: Snapshot) -> list[Problem]:
    """What the checks find. A rule that cannot be run is an error itself, so that it never passes unseen."""
    book = Rulebook(snapshot)
    program = Program(book.rules, SnapshotFacts(snapshot))
    found = [_broken(error.source, error.line, error.reason) for error in book.broken]
    for rule in (rule for rule in book.rules if rule.head.at.layer is Layer.PROJECT):
        at = rule.head.at
        try:
            validate(program, [rule])
            found += (_broken(at.source, at.line, slip, Severity.WARNING) for slip in slips(snapshot, program, rule))
            found += _violations(snapshot, program, rule) if rule.head.name in _SEVERITIES else ()
        except BadProgram as error:
            found.append(_broken(error.source, error.line, error.reason))
        except (BadRequest, QueryTooLarge) as error:
            found.append(_broken(at.source, at.line, str(error)))
    return list(dict.fromkeys(found))


def _violations(snapshot: Snapshot, program: Program, rule: Rule) -> Iterator[Problem]:
    if len(rule.head.terms) != 2:
        raise BadRequest(f'{rule.head.name} takes a block and a message, as in {rule.head.name}(X, "do not")')
    asked = question(rule.body, rule.head.at)
    others = [each for each in asked.head.terms if each not in rule.head.terms]
    names = variables([*rule.head.terms, *others])
    table = Engine(program).ask(asked._replace(head=asked.head._replace(terms=tuple(names))))
    for row in in_order(table.answers):
        values: dict[Term, Value] = dict(zip(names, row, strict=True))
        subject, message = (str(values[term] if isinstance(term, Variable) else term) for term in rule.head.terms)
        yield _violation(snapshot, rule, subject, message, {each: values[each] for each in others})


def _violation(snapshot: Snapshot, rule: Rule, subject: str, message: str, others: Mapping[Term, Value]) -> Problem:
    """It is at the line of an edge to one of the other values if there is one, and else at the block or the rule."""
    at, severity = rule.head.at, _SEVERITIES[rule.head.name]
    shown = "".join(f"{name} = {spelt(value)}, " for name, value in others.items())
    why = f"{' '.join(message.split())} ({shown}by {at.source}:{at.line})"
    if not (block := snapshot.block(subject)):
        return Problem(subject, Kind.FILE, at.source, at.line, at.line, severity, "rule", None, why)
    lines = (edge.line for edge in snapshot.edges_from(block) if edge.certain and edge.dst in others.values())
    line = min((each for each in lines if each and block.start <= each <= block.end), default=block.start)
    return Problem(block.id, block.kind, block.path, line, line, severity, "rule", None, why)


def _broken(path: str, line: int, why: str, severity: Severity = Severity.ERROR) -> Problem:
    return Problem(path, Kind.FILE, path, line, line, severity, "broken", None, why)
