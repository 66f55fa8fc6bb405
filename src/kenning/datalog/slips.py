"""Rules that can be run, but would silently match nothing."""

from collections.abc import Iterator

from kenning.datalog.facts.graph import ID_COLUMNS
from kenning.datalog.program import Program, defined_by
from kenning.datalog.syntax import Atom, Layer, Rule, spelt
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot

_CANDIDATES_SHOWN = 3


def slips(snapshot: Snapshot, program: Program, rule: Rule) -> Iterator[str]:
    """A string that is no id where one belongs, and a head that replaces facts to which it may be meant to add."""
    head = defined_by(rule)
    if program.find(head.name, head.arity, Layer.FACTS):
        yield f"a rule defines {head}, which hides the facts of that name"
    for text in (text for atom, _ in rule.atoms() for text in _meant_as_ids(program, atom)):
        if not snapshot.block(text):
            found = [spelt(block.id) for block in candidates(snapshot, text)[:_CANDIDATES_SHOWN]]
            advice = f"did you mean {' or '.join(found)}?" if found else "`kenning search` finds ids"
            yield f"no block has the id {spelt(text)}; {advice}"


def _meant_as_ids(program: Program, atom: Atom) -> list[str]:
    predicate = program.meaning(atom)
    if relation := program.relation(predicate):
        are_ids = [column in ID_COLUMNS for column in relation.columns]
    else:
        are_ids = [predicate.layer is not Layer.FACTS and "::" in str(term) for term in atom.terms]
    return [term for term, is_id in zip(atom.terms, are_ids, strict=True) if is_id and isinstance(term, str) and term]
