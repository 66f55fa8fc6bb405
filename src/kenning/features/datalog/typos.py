"""Rules that can be run, but would silently match nothing."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from kenning.features.datalog.facts.graph import ID_COLUMNS
from kenning.features.datalog.program import Program, defined_by
from kenning.features.datalog.syntax import Atom, Layer, Rule, spelt
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot

_CANDIDATES_SHOWN = 3


def typos_in(snapshot: Snapshot, program: Program, rules: Iterable[Rule]) -> Iterator[str]:
    """A string that cannot stand where it does, and a head that replaces facts to which it may be meant to add."""
    met: set[tuple[str, str]] = set()
    for rule in rules:
        head = defined_by(rule)
        if (place := ("head", str(head))) not in met and program.find(head.name, head.arity, Layer.FACTS):
            met.add(place)
            yield f"a rule defines {head}, which hides the facts of that name"
        for place in (place for atom, _ in rule.atoms() for place in _strings(program, atom)):
            if place not in met:
                met.add(place)
                yield from _no_id(snapshot, place[1]) if place[0] in ID_COLUMNS else _no_word(program, *place)


def _strings(program: Program, atom: Atom) -> list[tuple[str, str]]:
    """Each string of an atom, with its column. Of a derived predicate's, only an id can be told, by its spelling."""
    predicate = program.meaning(atom)
    if relation := program.relation(predicate):
        columns = relation.columns
    else:
        is_derived = predicate.layer is not Layer.FACTS
        columns = tuple("Block" if is_derived and "::" in str(term) else "" for term in atom.terms)
    return [(column, term) for column, term in zip(columns, atom.terms, strict=True) if isinstance(term, str) and term]


def _no_id(snapshot: Snapshot, text: str) -> Iterator[str]:
    if not snapshot.block(text):
        found = [spelt(block.id) for block in candidates(snapshot, text)[:_CANDIDATES_SHOWN]]
        advice = f"did you mean {' or '.join(found)}?" if found else "`kenning search` finds ids"
        yield f"no block has the id {spelt(text)}; {advice}"


def _no_word(program: Program, column: str, text: str) -> Iterator[str]:
    if (words := program.facts.words(column)) and text not in words:
        nearest = get_close_matches(text.lower(), words, 1)
        advice = f"did you mean {spelt(nearest[0])}?" if nearest else "`kenning rules` describes the facts"
        yield f"no {column} is {spelt(text)}; {advice}"
