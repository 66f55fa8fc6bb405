"""Follows chains through imports, classes and types, in the same way for every language."""

from collections.abc import Iterator

from kenning.parse import chains
from kenning.parse.chains import SEPARATOR, Chain
from kenning.parse.facts import Nature, Symbol
from kenning.parse.languages import language_of
from kenning.sync.link.questions import Questions, remembered
from kenning.sync.link.values import ANYTHING, FOREIGN, OUTSIDE, UNKNOWN, Form, Outcome, Value, either

_MAX_POSSIBILITIES = 8
_FORMS = {Nature.CLASS.value: Form.CLASS, Nature.FUNCTION.value: Form.FUNCTION}


class Resolver:
    """Any method may raise `Circular`."""

    def __init__(self, questions: Questions) -> None:
        self.questions = questions

    def follow(self, path: str, chain: Chain) -> Outcome:
        """Where a chain in the file `path` leads."""
        root, *steps = chain.split(SEPARATOR)
        outcome = self.root(path, root)
        for step in steps:
            outcome = self.step(outcome, SEPARATOR + step)
        return outcome

    @remembered
    def root(self, path: str, root: str) -> Outcome:
        """Where a chain starts."""
        rest = root[1:]
        match root[:1]:
            case chains.UNKNOWN:
                return ANYTHING
            case chains.FOREIGN:
                return OUTSIDE
            case chains.OWN:
                return self._symbol(path, rest)._replace(named=(), certain=True) if self._has(path, rest) else ANYTHING
            case chains.MODULE:
                return self.follow(path, language_of(path).locate(rest, path, self.questions))
            case chains.FILE:
                is_folder = rest.endswith("/")
                return Outcome((Value(Form.MODULE, rest, path if is_folder else ""),), () if is_folder else (rest,))
            case chains.SPACE:
                return self._exported(rest) or Outcome((Value(Form.SPACE, name=rest),))
            case chains.BLOCK:
                return Outcome((FOREIGN,), (rest,))
        return self._lexical(path, root) or OUTSIDE

    @remembered
    def step(self, outcome: Outcome, step: str) -> Outcome:
        """Where one more step leads."""
        if step == chains.MAYBE:
            return Outcome(outcome.values, certain=False)
        held = self.held(outcome)
        if len(held.values) > _MAX_POSSIBILITIES:
            return ANYTHING
        return either((self._step(value, step) for value in held.values), held.certain)

    def held(self, outcome: Outcome) -> Outcome:
        """The same outcome, with each variable replaced by what it holds."""
        if all(value.form is not Form.HOLDER for value in outcome.values):
            return outcome
        parts = (self._contents(value) if value.form is Form.HOLDER else Outcome((value,)) for value in outcome.values)
        return either(parts, outcome.certain)

    @remembered
    def lineage(self, cls: Value) -> tuple[Value, ...]:
        """A class and its bases, in the order in which members are looked up. `FOREIGN` stands for those elsewhere."""
        order = [cls]
        for base in self._definition(cls).bases:
            for value in self.held(self.follow(cls.path, base)).values:
                order += self.lineage(value) if value.form is Form.CLASS else [FOREIGN]
        # Keeping each class's last place puts a shared base after all that derive from it, as Python does.
        return tuple(dict.fromkeys(reversed(order)))[::-1]

    @remembered
    def class_member(self, cls: Value, name: str, inherited_only: bool) -> Outcome | None:
        """A member of a class or of its bases."""
        for each in self.lineage(cls)[inherited_only:]:
            if each is not FOREIGN and (found := self._own_member(each, name)):
                return found
        return None

    def _step(self, value: Value, step: str) -> Outcome:
        if step == chains.MANY:
            return Outcome((value._replace(depth=value.depth + 1),))
        if step == chains.ELEMENT:
            return Outcome((value._replace(depth=value.depth - 1),)) if value.depth else ANYTHING
        if value.depth:
            return OUTSIDE
        if step.startswith(chains.MEMBER):
            return self._member(value, step[len(chains.MEMBER) :])
        if value.form is Form.CLASS:
            return Outcome((value._replace(form=Form.SUPER if step == chains.SUPER else Form.INSTANCE),))
        if step == chains.CALL:
            return self._contents(value) if value.form is Form.FUNCTION else ANYTHING
        return Outcome((value,)) if value.form in (Form.FOREIGN, Form.INSTANCE) else ANYTHING

    def _member(self, value: Value, name: str) -> Outcome:
        match value.form:
            case Form.MODULE:
                return self._module_member(value, name) or OUTSIDE
            case Form.SPACE:
                return self.root("", chains.space(f"{value.name}.{name}"))
            case Form.CLASS | Form.INSTANCE | Form.SUPER:
                cls = value._replace(form=Form.CLASS)
                found = self.class_member(cls, name, value.form is Form.SUPER)
                return found or (OUTSIDE if FOREIGN in self.lineage(cls) else ANYTHING)
        return ANYTHING if value is UNKNOWN else OUTSIDE

    def _lexical(self, path: str, qualified: str) -> Outcome | None:
        """A name as the file sees it from inside the definitions that qualify it, from the innermost outwards."""
        owner, _, name = qualified.rpartition(".")
        while owner:
            if self._has(path, f"{owner}.{name}"):
                return self._symbol(path, f"{owner}.{name}")
            symbol = self.questions.symbol(path, owner)
            if symbol and symbol.nature == Nature.CLASS:
                found = self.class_member(Value(Form.CLASS, path, owner), name, False)
            else:
                found = self._in_wildcards(path, f"{owner}.{chains.WILDCARD}", name)
            if found:
                return found
            owner = owner.rpartition(".")[0]
        return self._symbol(path, name) if self._has(path, name) else self._in_wildcards(path, chains.WILDCARD, name)

    def _module_member(self, module: Value, name: str) -> Outcome | None:
        path, speaker = module.path, module.name or module.path
        if self._has(path, name):
            return self._symbol(path, name)
        if chain := language_of(speaker).submodule(path, name, self.questions):
            return self.follow(speaker, chain)
        return self._in_wildcards(path, chains.WILDCARD, name)

    def _in_wildcards(self, path: str, wildcard: str, name: str) -> Outcome | None:
        for source in self._wildcard_sources(path, wildcard):
            if source.form is Form.MODULE and self._has(source.path, name):
                return self._symbol(source.path, name)
            if source.form is Form.SPACE and (found := self._exported(f"{source.name}.{name}")):
                return found
            if source.form is Form.CLASS and (found := self.class_member(source, name, False)):
                return found
        return None

    @remembered
    def _wildcard_sources(self, path: str, wildcard: str) -> tuple[Value, ...]:
        """All that a file takes every name from, through any number of modules, which may form a ring."""
        found: dict[Value, None] = {}
        pending = list(self._wildcards(path, wildcard))[::-1]
        while pending:
            if (source := pending.pop()) not in found:
                found[source] = None
                if source.form is Form.MODULE:
                    pending += list(self._wildcards(source.path, chains.WILDCARD))[::-1]
        return tuple(found)

    def _wildcards(self, path: str, wildcard: str) -> Iterator[Value]:
        symbol = self.questions.symbol(path, wildcard)
        return (value for chain in (symbol.values if symbol else ()) for value in self.follow(path, chain).values)

    def _own_member(self, cls: Value, name: str) -> Outcome | None:
        if self._has(cls.path, f"{cls.name}.{name}"):
            return self._symbol(cls.path, f"{cls.name}.{name}")
        parts = (value for chain in self._definition(cls).values for value in self.follow(cls.path, chain).values)
        return next(
            filter(None, (self._exported(f"{part.name}.{name}") for part in parts if part.form is Form.SPACE)), None
        )

    def _exported(self, key: str) -> Outcome | None:
        exports = self.questions.exported(key)
        return either(self.follow(path, chain) for path, chain in exports) if exports else None

    def _has(self, path: str, name: str) -> bool:
        return self.questions.symbol(path, name) is not None

    def _definition(self, value: Value) -> Symbol:
        symbol = self.questions.symbol(value.path, value.name)
        assert symbol, "a value is made only from a symbol that exists"
        return symbol

    @remembered
    def _symbol(self, path: str, name: str) -> Outcome:
        value = Value(Form.HOLDER, path, name)
        symbol = self._definition(value)
        if not symbol.ids and all(chain[0] in (chains.MODULE, chains.SPACE) for chain in symbol.values):
            return either(self.follow(path, chain) for chain in symbol.values)  # An import is only another name.
        value = value._replace(form=_FORMS.get(symbol.nature, Form.HOLDER))
        return Outcome((value,), tuple(symbol.ids), runs=symbol.nature == Nature.PROPERTY)

    @remembered
    def _contents(self, value: Value) -> Outcome:
        """What a variable holds, or what a function returns."""
        found = either(
            self.held(self.follow(value.path, chain))._replace(named=()) for chain in self._definition(value).values
        )
        return Outcome(found.values, certain=found.certain)
