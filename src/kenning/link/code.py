"""Turns a file's references into edges."""

from collections.abc import Iterable

from kenning.link.guesses import Guesser
from kenning.link.memory import Circular, remembered
from kenning.link.overriding import inheritance_edges
from kenning.link.questions import Questions
from kenning.link.resolver import Resolver
from kenning.link.values import ANYTHING, UNKNOWN, Resolution, Target, Value, ValueKind, either
from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Reference
from kenning.parse.modules import IN_STRING
from kenning.store.index.layout import EdgeRow

_VIAS = {chains.BLOCK: "link", chains.OWN: "self", chains.BY_NAME: "name"}
_HOLDER = ValueKind.HOLDER
_IN_STRING = chains.module(IN_STRING)


class CodeLinker:
    """Links one file after another."""

    def __init__(self, questions: Questions) -> None:
        self.questions, self.memory = questions, questions.memory
        self.resolver = Resolver(questions)
        self.guesser = Guesser(questions, self.resolver)

    def edges(self, path: str, references: Iterable[Reference]) -> list[EdgeRow]:
        """A file's edges. Where two references draw the same one, the first certain one speaks."""
        edges: dict[tuple[str, str, str], EdgeRow] = {}
        known: dict[tuple[Chain, str], list[Target]] = {}
        for src, last_rel, chain, line in references:
            if (targets := known.get((chain, last_rel))) is None:
                targets = known[chain, last_rel] = self._targets(path, chain, last_rel)
            for rel, dst, via, certain in targets:
                drawn = edges.get((src, rel, dst))
                if (not drawn or certain > drawn[4]) and (src != dst or rel == "calls"):
                    edges[src, rel, dst] = (src, rel, dst, via, certain, line)
        for edge in inheritance_edges(self.resolver, path):
            edges.setdefault(edge[:3], edge)
        return list(edges.values())

    def _targets(self, path: str, chain: Chain, last_rel: str) -> list[Target]:
        """An edge's end for each block that a chain names or calls, as far as it can be followed."""
        found: list[Target] = []
        root, *steps = chains.parts(chain)
        via, left = _VIAS.get(root[0]), len(steps)
        family = root[1:] if root[0] == chains.UNKNOWN else ""
        try:
            outcome = self.resolver.root(path, root)
            for step in steps:
                left -= 1
                sort, is_holder = step[:2], outcome.values[0].form is _HOLDER
                is_call = sort == chains.ANY_CALL
                called = self.called(outcome, step) if is_call else None
                if called and called.named:
                    found += _named(path, called, "calls", via)
                if outcome.named and (is_holder or not (is_call or sort == chains.RESULT)):
                    is_data = outcome.values[0].form is ValueKind.DATA  # To import a part is not to use the whole.
                    found += _named(path, outcome, last_rel if is_data else "uses", via)
                if is_call and not left:
                    return found
                if sort == chains.MEMBER and UNKNOWN in self.resolver.held(outcome).values:
                    is_called = left > 0 and steps[-left].startswith(chains.ANY_CALL)
                    found += self.guesser.member(path, chains.untagged(step.removeprefix(sort)), is_called, family)
                if is_call or is_holder or (step == chains.INSTANCE and not via):
                    via = "type"
                outcome = self.resolver.advance(path, outcome, step)
        except Circular:
            return found
        if root.startswith(_IN_STRING) and outcome.values[0].form is ValueKind.MODULE:  # No import stands for it.
            return found + [("uses", dst, Seam.SYMBOL.value, False) for dst in outcome.named]
        return found + _named(path, outcome, last_rel, via) if outcome.named else found

    @remembered
    def called(self, outcome: Resolution, step: str) -> Resolution:
        """The blocks that calling a value runs: a function, a class and its constructors, or a call operator."""
        held = self.resolver.held(outcome)
        return either((self._runs(value, step) for value in held.values), held.certain)

    def _runs(self, value: Value, step: str) -> Resolution:
        if value.depth or value.form not in (ValueKind.FUNCTION, ValueKind.CLASS, ValueKind.INSTANCE):
            return ANYTHING
        language = self.questions.language(value.path)
        groups = [self._blocks_run(value, step)] if value.form is not ValueKind.INSTANCE else []
        methods = {ValueKind.CLASS: language.constructors, ValueKind.INSTANCE: [language.call_operator]}.get(
            value.form, ()
        )
        for name in filter(None, methods):
            if found := self.resolver.class_member(value._replace(form=ValueKind.CLASS), name, False):
                is_function = all(each.form is ValueKind.FUNCTION for each in found.values)
                blocks = (block for each in found.values for block in self._blocks_run(each, step))
                groups.append(list(blocks if is_function else found.named))
        called = tuple(block for group in groups for block in group)
        return Resolution((), called, all(len(group) < 2 for group in groups), runs=True)

    def _blocks_run(self, value: Value, step: str) -> list[str]:
        overloads = self.resolver.overloads_called(value, step)
        return self.resolver.definition(value).ids if overloads is None else [each.id for each in overloads if each.id]


def _named(path: str, outcome: Resolution, rel: str, via: str | None) -> list[Target]:
    # What one call runs is certain together, as a class and its constructor are. What one name means is not.
    certain = outcome.certain and (len(outcome.named) == 1 or rel == "calls")
    if rel == "uses":
        rel = "calls" if outcome.runs else "" if outcome.values[0].form is ValueKind.MODULE else rel
    local = path + "::"
    return [
        (rel, dst, via or ("scope" if dst.startswith(local) else "import"), certain) for dst in outcome.named if rel
    ]
