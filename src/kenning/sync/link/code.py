"""Turns a file's references into edges."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from kenning.parse import chains
from kenning.parse.chains import SEPARATOR, Chain
from kenning.parse.facts import Nature, Reference
from kenning.parse.languages import language_of
from kenning.store.writer import EdgeRow
from kenning.sync.link.guesses import Guesser
from kenning.sync.link.questions import Circular, Questions, remembered
from kenning.sync.link.resolver import Resolver
from kenning.sync.link.values import ANYTHING, UNKNOWN, Form, Outcome, Target, Value, either

_VIAS = {chains.BLOCK: "link", chains.OWN: "self"}


class CodeLinker:
    """Links one file after another."""

    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self._resolver = Resolver(questions)
        self._guesser = Guesser(questions, self._resolver)

    def edges(self, path: str, references: Iterable[Reference]) -> list[EdgeRow]:
        """A file's edges. Where two references draw the same one, the first certain one speaks."""
        edges: dict[tuple[str, str, str], EdgeRow] = {}
        known: dict[tuple[Chain, str], list[Target]] = {}
        for src, last_rel, chain, line in references:
            if (targets := known.get((chain, last_rel))) is None:
                targets = known[chain, last_rel] = []
                with suppress(Circular):
                    targets += self._targets(path, chain, last_rel)
            for rel, dst, via, certain in targets:
                drawn = edges.get((src, rel, dst))
                if (not drawn or certain > drawn[4]) and (src != dst or rel == "calls"):
                    edges[src, rel, dst] = (src, rel, dst, via, certain, line)
        for edge in self._overrides(path):
            edges.setdefault(edge[:3], edge)
        return list(edges.values())

    def _targets(self, path: str, chain: Chain, last_rel: str) -> Iterator[Target]:
        """Walk a chain, and yield an edge's end for each block that it names or calls on the way."""
        root, *steps = (SEPARATOR + part for part in chain.split(SEPARATOR))
        outcome = self._resolver.root(path, root := root[1:])
        via = _VIAS.get(root[0])
        for at, step in enumerate(steps):
            is_last = at == len(steps) - 1
            if step == chains.CALL:
                yield from _named(path, self._called(outcome), "calls", via)
            if step != chains.CALL or _is_holder(outcome):
                yield from _named(path, outcome, "uses", via)
            if step == chains.CALL and is_last:
                return
            if step.startswith(chains.MEMBER) and UNKNOWN in self._resolver.held(outcome).values:
                yield from self._guesser.member(
                    path, step[len(chains.MEMBER) :], not is_last and steps[at + 1] == chains.CALL
                )
            if step == chains.CALL or _is_holder(outcome) or (step == chains.INSTANCE and not via):
                via = "type"
            outcome = self._resolver.step(outcome, step)
        yield from _named(path, outcome, last_rel, via)

    @remembered
    def _called(self, outcome: Outcome) -> Outcome:
        """The blocks that calling a value runs: a function, a class and its constructors, or a call operator."""
        held = self._resolver.held(outcome)
        return either(map(self._runs, held.values), held.certain)

    def _runs(self, value: Value) -> Outcome:
        if value.depth or value.form not in (Form.FUNCTION, Form.CLASS, Form.INSTANCE):
            return ANYTHING
        language, symbol = language_of(value.path), self.questions.symbol(value.path, value.name)
        called = list(symbol.ids) if symbol and value.form is not Form.INSTANCE else []
        certain = len(called) < 2
        methods = {Form.CLASS: language.constructors, Form.INSTANCE: [language.call_operator]}.get(value.form, ())
        for name in filter(None, methods):
            if found := self._resolver.class_member(value._replace(form=Form.CLASS), name, False):
                called += found.named
                certain &= len(found.named) < 2
        return Outcome((), tuple(called), certain, runs=True)

    def _overrides(self, path: str) -> Iterator[EdgeRow]:
        symbols = self.questions.own_symbols(path)
        for qualified, symbol in symbols.items():
            owner, _, name = qualified.rpartition(".")
            if symbol.nature in (Nature.FUNCTION, Nature.PROPERTY) and owner in symbols and symbols[owner].bases:
                with suppress(Circular):
                    base = self._resolver.class_member(Value(Form.CLASS, path, owner), name, True)
                    for src, dst in product(symbol.ids, base.named) if base else ():
                        yield src, "overrides", dst, "inheritance", bool(base and len(base.named) == 1), None


def _is_holder(outcome: Outcome) -> bool:
    return outcome.values[0].form is Form.HOLDER


def _named(path: str, outcome: Outcome, rel: str, via: str | None) -> list[Target]:
    # What one call runs is certain together, as a class and its constructor are. What one name means is not.
    certain = outcome.certain and (len(outcome.named) == 1 or rel == "calls")
    if rel == "uses":
        rel = "calls" if outcome.runs else "" if outcome.values[0].form is Form.MODULE else rel
    local = path + "::"
    return [
        Target(rel, dst, via or ("scope" if dst.startswith(local) else "import"), certain)
        for dst in outcome.named
        if rel
    ]
