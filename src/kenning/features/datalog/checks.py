"""A project's rules as checks: each way to derive `check(Block, Message)` is an error, and `warn` a warning."""

import time
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from kenning.features.datalog.conditions import in_order
from kenning.features.datalog.engine import Engine
from kenning.features.datalog.errors import BadProgram, QueryTooLarge
from kenning.features.datalog.facts import SnapshotFacts
from kenning.features.datalog.limits import CHECK_SECONDS, MAX_VIOLATIONS, Allowance
from kenning.features.datalog.plan import validate
from kenning.features.datalog.program import Program
from kenning.features.datalog.rulebook import Rulebook
from kenning.features.datalog.syntax import Layer, Rule, Term, Value, Variable, question, spelt, variables
from kenning.features.datalog.typos import typos_in
from kenning.features.notes import Problem, Severity
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest

_SEVERITIES = {"check": Severity.ERROR, "warn": Severity.WARNING}
_MEANT_AS_CHECKS = ("check", "warn", "warning", "error")


def problems(snapshot: Snapshot) -> list[Problem]:
    """What the checks find. A rule that cannot be run is an error itself, so that it never passes unseen."""
    book = Rulebook(snapshot)
    found = [_broken(error.source, error.line, error.reason) for error in book.broken]
    try:
        program = Program(book.rules, SnapshotFacts(snapshot))
    except BadProgram as error:
        return [*found, _broken(error.source, error.line, error.reason)]
    used = {atom.name for rule in book.rules for atom, _ in rule.atoms()}
    deadline = time.monotonic() + CHECK_SECONDS
    for rule in (rule for rule in book.rules if rule.head.at.layer is Layer.PROJECT):
        at = rule.head.at
        if time.monotonic() > deadline:
            found.append(_broken(at.source, at.line, f"not run: the checks above took over {CHECK_SECONDS:g} seconds"))
            break
        found += _of_rule(snapshot, program, rule)
        if rule.head.name not in used and _is_misnamed(rule):
            why = f"nothing uses {rule.head.name}; to have it run, name it check or warn"
            found.append(_broken(at.source, at.line, why, Severity.WARNING))
    return list(dict.fromkeys(found))


def _of_rule(snapshot: Snapshot, program: Program, rule: Rule) -> Iterator[Problem]:
    at, allowance = rule.head.at, Allowance()
    try:
        validate(program, [rule], allowance)
        yield from (_broken(at.source, at.line, typo, Severity.WARNING) for typo in typos_in(snapshot, program, [rule]))
        if rule.head.name in _SEVERITIES:
            yield from _violations(snapshot, Engine(program, allowance), rule)
    except BadProgram as error:
        yield _broken(error.source, error.line, error.reason)
    except (BadRequest, QueryTooLarge) as error:
        yield _broken(at.source, at.line, str(error))


def _is_misnamed(rule: Rule) -> bool:
    """Whether a rule has a message and nearly the name of a check, and yet would never be run."""
    name, terms = rule.head.name, rule.head.terms
    has_message = len(terms) == 2 and isinstance(terms[1], str)
    return has_message and name not in _SEVERITIES and bool(get_close_matches(name.lower(), _MEANT_AS_CHECKS, 1, 0.75))


def _violations(snapshot: Snapshot, engine: Engine, rule: Rule) -> Iterator[Problem]:
    if len(rule.head.terms) != 2:
        raise BadRequest(f'{rule.head.name} takes a block and a message, as in {rule.head.name}(X, "do not")')
    asked = question(rule.body, rule.head.at)
    others = [each for each in asked.head.terms if each not in rule.head.terms]
    names = variables([*rule.head.terms, *others])
    table = engine.ask(asked._replace(head=asked.head._replace(terms=tuple(names))))
    for row in in_order(table.answers, MAX_VIOLATIONS):
        values: dict[Term, Value] = dict(zip(names, row, strict=True))
        subject, message = (str(values[term] if isinstance(term, Variable) else term) for term in rule.head.terms)
        yield _violation(snapshot, rule, subject, message, {each: values[each] for each in others})
    if (more := len(table.answers) - MAX_VIOLATIONS) > 0:
        why = f"{more} more break this rule; `kenning query` lists them"
        yield _broken(rule.head.at.source, rule.head.at.line, why, _SEVERITIES[rule.head.name])


def _violation(snapshot: Snapshot, rule: Rule, subject: str, message: str, others: Mapping[Term, Value]) -> Problem:
    """It is at the line of an edge to one of the other values if there is one, and else at the block or the rule."""
    at, severity = rule.head.at, _SEVERITIES[rule.head.name]
    shown = "".join(f"{name} = {spelt(value)}, " for name, value in others.items())
    why = f"{' '.join(message.split())} ({shown}by {at.source}:{at.line})"
    if not (block := snapshot.block(subject)):
        return Problem(subject, Kind.FILE, at.source, at.line, at.line, severity, "rule", None, why)
    lines = (edge.line for edge in snapshot.edges_from(block.id) if edge.certain and edge.dst in others.values())
    line = min((each for each in lines if each and block.start <= each <= block.end), default=block.start)
    return Problem(block.id, block.kind, block.path, line, line, severity, "rule", None, why)


def _broken(path: str, line: int, why: str, severity: Severity = Severity.ERROR) -> Problem:
    return Problem(path, Kind.FILE, path, line, line, severity, "broken", None, why)
