"""A program: what each name in it means, and which of its predicates are recursive together."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, Protocol

from kenning.features.datalog.conditions import STRING_TESTS
from kenning.features.datalog.errors import BadProgram
from kenning.features.datalog.limits import MAX_PREDICATES
from kenning.features.datalog.syntax import Atom, Given, Layer, Row, Rule


class FactSet(NamedTuple):
    """Facts that are looked up, and not derived."""

    name: str
    columns: tuple[str, ...]
    meaning: str
    rows: Callable[[Given], Iterable[Row]]
    """At least the rows that agree with what is given."""
    keys: tuple[int, ...] = ()
    """The columns of which any one finds its rows without a scan. A relation that has none is small."""


class Facts(Protocol):
    """Where relations come from."""

    def relation(self, name: str) -> FactSet | None:
        """The relation with this name."""

    def relations(self) -> Iterable[FactSet]:
        """All of them."""

    def words(self, column: str) -> Collection[str]:
        """All that a column of this name can hold, or nothing if it can hold any string."""


class Predicate(NamedTuple):
    """What a name means."""

    name: str
    arity: int
    layer: Layer

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class Program:
    """Rules over facts."""

    def __init__(self, rules: Iterable[Rule], facts: Facts) -> None:
        self.facts = facts
        self.rules: dict[Predicate, list[Rule]] = {}
        for rule in rules:
            self.rules.setdefault(defined_by(rule), []).append(rule)
        if len(self.rules) > MAX_PREDICATES:
            at = list(self.rules.values())[MAX_PREDICATES][0].head.at
            raise BadProgram("program-too-large", at, f"the rules define over {MAX_PREDICATES} predicates; merge some")
        self.sound: set[Predicate] = set()
        """Those whose rules have been found safe and stratified."""
        self._uses: dict[Predicate, list[Predicate]] = {}
        self._reached: dict[Predicate, dict[Predicate, Predicate]] = {}

    def meaning(self, atom: Atom) -> Predicate:
        """The predicate that an atom names."""
        if found := self.find(atom.name, len(atom.terms), atom.at.layer):
            return found
        raise BadProgram("unknown-predicate", atom.at, self._unknown(atom))

    def find(self, name: str, arity: int, layer: int) -> Predicate | None:
        """What a name means in a layer."""
        for each in reversed(Layer):
            if each <= layer and (predicate := Predicate(name, arity, each)) in self.rules:
                return predicate
        if name in STRING_TESTS:
            exists = arity == 2
        else:
            relation = self.facts.relation(name)
            exists = relation is not None and len(relation.columns) == arity
        return Predicate(name, arity, Layer.FACTS) if exists else None

    def relation(self, predicate: Predicate) -> FactSet | None:
        """The relation behind a predicate, unless it is derived or is a string test."""
        return self.facts.relation(predicate.name) if predicate.layer is Layer.FACTS else None

    def is_recursive(self, rule: Rule, atom: Atom) -> bool:
        """Whether an atom of a rule's body depends in turn on that rule's head."""
        return defined_by(rule) in self._reach(self.meaning(atom))

    def used_by(self, rules: Iterable[Rule]) -> list[Predicate]:
        """All on which some rules depend."""
        return list(dict.fromkeys(each for named in self._named_in(rules) for each in self._reach(named)))

    def check_stratified(self, rule: Rule) -> None:
        """Refuse a rule that negates or counts something that depends on the rule itself."""
        for atom, must_be_complete in rule.atoms():
            if must_be_complete and self.is_recursive(rule, atom):
                start = self.meaning(atom)
                users, way = self._reach(start), [defined_by(rule)]
                while way[-1] != start:
                    way.append(users[way[-1]])
                cycle = " -> ".join(map(str, [way[0], *reversed(way)]))
                what = "negation" if atom.negated else "count"
                reason = f"unstratified {what}: {way[0]} depends on its own {what} ({cycle}); break that cycle"
                raise BadProgram("unstratified", atom.at, reason)

    def _reach(self, start: Predicate) -> dict[Predicate, Predicate]:
        """A predicate and all on which it depends, each with the one through which it was reached."""
        if start not in self._reached:
            users, pending = {start: start}, [start]
            for user in pending:
                if user not in self._uses:
                    self._uses[user] = self._named_in(self.rules.get(user, ()))
                for used in self._uses[user]:
                    if used not in users:
                        users[used] = user
                        pending.append(used)
            self._reached[start] = users
        return self._reached[start]

    def _named_in(self, rules: Iterable[Rule]) -> list[Predicate]:
        return list(dict.fromkeys(self.meaning(atom) for rule in rules for atom, _ in rule.atoms()))

    def _unknown(self, atom: Atom) -> str:
        from difflib import get_close_matches

        known = {(each.name, each.arity) for each in self.rules if each.layer <= atom.at.layer}
        known |= {(each.name, len(each.columns)) for each in self.facts.relations()}
        known |= {(name, 2) for name in STRING_TESTS}
        names = get_close_matches(atom.name.lower(), sorted({name for name, _ in known}), 1)
        nearest = " or ".join(f"{name}/{arity}" for name, arity in sorted(known) if name in names)
        advice = f"did you mean {nearest}? " if nearest else ""
        return f"unknown predicate {atom.name}/{len(atom.terms)}; {advice}`kenning rules` lists them"


def defined_by(rule: Rule) -> Predicate:
    """The predicate of a rule's head."""
    return Predicate(rule.head.name, len(rule.head.terms), rule.head.at.layer)
