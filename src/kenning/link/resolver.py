"""Follows chains through imports, classes and types, in the same way for every language."""

from collections.abc import Iterable, Iterator

from kenning.link.collections import collection_step
from kenning.link.memory import Circular, remembered
from kenning.link.overloads import Overload, chosen, overloads_in
from kenning.link.questions import Questions
from kenning.link.values import ANYTHING, FOREIGN, OUTSIDE, UNKNOWN, Resolution, Value, ValueKind, either
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Symbol

_MAX_POSSIBILITIES = 8
_MAX_EXTENSIONS = 3
_MAX_NESTING = 100
"""A lookup recurses once for each name that qualifies another."""
_FORMS = {
    Nature.CLASS.value: ValueKind.CLASS,
    Nature.FUNCTION.value: ValueKind.FUNCTION,
    Nature.MODULE.value: ValueKind.INNER_MODULE,
    Nature.PART.value: ValueKind.PART,
}
_HOLDER = ValueKind.HOLDER
_MODULES = (ValueKind.MODULE, ValueKind.INNER_MODULE)


class Resolver:
    """Any method may raise `Circular`."""

    def __init__(self, questions: Questions) -> None:
        self.questions, self.memory = questions, questions.memory

    def follow(self, path: str, chain: Chain) -> Resolution:
        """Where a chain in the file `path` leads."""
        root, *steps = chains.parts(chain)
        outcome = self.root(path, root)
        for step in steps:
            outcome = self.advance(path, outcome, step)
        return outcome

    def advance(self, path: str, outcome: Resolution, step: str) -> Resolution:
        """`step` as the file `path` takes it. A member that a value lacks may be an extension that the file sees."""
        found = self.step(outcome, step)
        if found.named or not step.startswith(chains.MEMBER):
            return found
        language, name = self.questions.language(path), step[len(chains.MEMBER) :]
        if language.has_extensions:
            return self._extension(path, self.held(outcome), name) or found
        traits = language.traits_lending(name, self.questions)
        if not traits or self.held(outcome).values[0].form in _MODULES:
            return found
        seen = [member for trait in traits if (member := self.step(self.root(path, trait), step)).named]
        return either(seen, certain=False) if seen else found

    @remembered
    def root(self, path: str, root: str) -> Resolution:
        """Where a chain starts."""
        rest = root[1:]
        match root[:1]:
            case chains.UNKNOWN:
                return ANYTHING
            case chains.FOREIGN:
                return OUTSIDE
            case chains.OWN:
                found = self._symbol(path, rest)
                return Resolution(found.values, runs=found.runs) if found else ANYTHING
            case chains.MODULE:
                return self.follow(path, self.questions.language(path).locate(rest, path, self.questions))
            case chains.FILE:
                rest, is_folder = self.questions.real(rest), rest.endswith("/")
                return Resolution(
                    (Value(ValueKind.MODULE, rest, path if is_folder else ""),), () if is_folder else (rest,)
                )
            case chains.SPACE:
                space = Value(ValueKind.SPACE, self.questions.home(path), rest)
                return self._exported(space.path, rest) or Resolution((space,))
            case chains.BY_NAME:
                return self.root(path, rest)._replace(certain=False)
            case chains.BLOCK:
                return Resolution((FOREIGN,), (self.questions.home(path) + rest[1:] if rest.startswith("/") else rest,))
        if found := self._lexical(path, root):
            return found
        ambient = self.questions.language(path).ambient(root.rpartition(".")[2], path, self.questions)
        return self.follow(path, ambient) if ambient else OUTSIDE

    @remembered
    def step(self, outcome: Resolution, step: str) -> Resolution:
        """Where one more step leads."""
        if step == chains.MAYBE:
            return Resolution(outcome.values, certain=False)
        held = self.held(outcome)
        if len(held.values) == 1 and held.certain:
            return self._step(held.values[0], step)
        if len(held.values) > _MAX_POSSIBILITIES:
            return ANYTHING
        return either((self._step(value, step) for value in held.values), held.certain)

    def held(self, outcome: Resolution) -> Resolution:
        """The same outcome, with each variable replaced by what it holds."""
        if len(outcome.values) == 1:
            (only,) = outcome.values
            if only.form is not _HOLDER:
                return outcome
        elif all(value.form is not _HOLDER for value in outcome.values):
            return outcome
        parts = (
            self._contents(value) if value.form is ValueKind.HOLDER else Resolution((value,))
            for value in outcome.values
        )
        return either(parts, outcome.certain)

    @remembered
    def bases(self, cls: Value) -> tuple[Value, ...]:
        """The direct bases of a class and of its parts. `FOREIGN` stands for those outside the repository."""
        found = (value for each in (cls, *self._parts(cls)) for value in self._all(each, self.definition(each).bases))
        return tuple(
            dict.fromkeys(value if value.form is ValueKind.CLASS and not value.depth else FOREIGN for value in found)
        )

    @remembered
    def lineage(self, cls: Value) -> tuple[Value, ...]:
        """A class and all its bases, in the order in which members are looked up."""
        order = [cls]
        if self.questions.language(cls.path).embeds:
            for each in order:
                order += [base for base in self.bases(each) if base not in order] if each is not FOREIGN else ()
            return tuple(order)
        for base in self.bases(cls):
            order += [base] if base is FOREIGN else self.lineage(base)
        # Keeping each class's last place puts a shared base after all that derive from it, as Python does.
        return tuple(dict.fromkeys(reversed(order)))[::-1]

    @remembered
    def class_member(self, cls: Value, name: str, inherited_only: bool) -> Resolution | None:
        """A member of a class or of its bases."""
        if not inherited_only and (found := self._own_member(cls, name)):
            return found
        bases = self.bases(cls)
        if len(bases) == 1:  # The same as below, but one answer serves all of a base's heirs.
            return None if bases[0] is FOREIGN else self.class_member(bases[0], name, False)
        return next(self._members(self.lineage(cls)[1:], name), None)

    def overloads(self, classes: Iterable[Value], name: str) -> list[Overload]:
        """The overloads of the method `name` that each of `classes` itself declares."""
        functions = (value for found in self._members(classes, name) for value in found.values)
        return [
            each for function in functions if function.form is ValueKind.FUNCTION for each in self._overloads(function)
        ]

    @remembered
    def overloads_called(self, function: Value, step: str) -> tuple[Overload, ...] | None:
        """The overloads that a call may run, or `None` if the function or the call does not say enough."""
        if step == chains.CALL or not (overloads := self._overloads(function)):
            return None
        language, (owner, _, name) = self.questions.language(function.path), function.name.rpartition(".")
        if language.inherits_overloads and name not in language.constructors and self._is_class(function.path, owner):
            overloads += self.overloads(self.lineage(Value(ValueKind.CLASS, function.path, owner))[1:], name)
        if language.has_extensions:
            overloads += [each for each in self._further_overloads(function) if each not in overloads]
        return chosen(overloads, step, language)

    def definition(self, value: Value) -> Symbol:
        """The symbol behind a class, part, function or variable."""
        symbol = self.questions.symbol(value.path, value.name)
        assert symbol, "a value is made only from a symbol that exists"
        return symbol

    @remembered
    def extended(self, part: Value) -> tuple[Value, ...]:
        """The classes that a part adds to."""
        found = self._all(part, self.definition(part).values)
        return tuple(value for value in found if value.form is ValueKind.CLASS and not value.depth)

    def _step(self, value: Value, step: str) -> Resolution:
        if step == chains.MANY:
            return Resolution((value._replace(depth=value.depth + 1),))
        if value.depth:
            return collection_step(value, step, self.questions.language(value.path))
        if step.startswith(chains.MEMBER):
            return self._member(value, step[len(chains.MEMBER) :])
        if step == chains.ELEMENT:
            is_instance = value.form is ValueKind.INSTANCE
            elements = is_instance and self.class_member(value._replace(form=ValueKind.CLASS), chains.ELEMENTS, False)
            return self.held(elements)._replace(named=()) if elements else ANYTHING
        if value.form is ValueKind.CLASS:
            return Resolution((value._replace(form=ValueKind.SUPER if step == chains.SUPER else ValueKind.INSTANCE),))
        if value.form is ValueKind.SPACE:
            return OUTSIDE  # Nothing in the repository is exported under its key.
        if value.form is ValueKind.FUNCTION:
            return self._result(value, step)
        is_kept = value.form in (ValueKind.FOREIGN, ValueKind.INSTANCE) and not step.startswith(chains.ANY_CALL)
        return Resolution((value,)) if is_kept else ANYTHING

    def _result(self, function: Value, step: str) -> Resolution:
        if step.startswith(chains.RESULT):
            name = f"{function.name}.{step[len(chains.RESULT) :]}"
            return self._symbol(function.path, name) or ANYTHING
        if not step.startswith(chains.ANY_CALL):
            return ANYTHING
        if (overloads := self.overloads_called(function, step)) is None:
            return self._contents(function)
        return either(self._given(overload.path, overload.results) for overload in overloads)

    def _member(self, value: Value, name: str) -> Resolution:
        match value.form:
            case ValueKind.MODULE:
                return self._module_member(value, name) or self._as_data(value) or OUTSIDE
            case ValueKind.DATA:
                return Resolution((value,), (value.path,))
            case ValueKind.INNER_MODULE:
                return self._declared(value, name) or self._in_wildcards(*_wildcard_of(value), name) or OUTSIDE
            case ValueKind.SPACE:
                return self.root(value.path, chains.space(f"{value.name}.{name}"))
            case ValueKind.CLASS | ValueKind.INSTANCE | ValueKind.SUPER:
                cls = value._replace(form=ValueKind.CLASS)
                found = self.class_member(cls, name, value.form is ValueKind.SUPER)
                return found or (self._inherited_from_outside(cls, name) if FOREIGN in self.lineage(cls) else ANYTHING)
        return ANYTHING if value == UNKNOWN else OUTSIDE

    def _extension(self, path: str, receiver: Resolution, name: str) -> Resolution | None:
        """The extension of the nearest class. For a type from outside, which has no name here, it is a guess."""
        value = receiver.values[0]
        if len(receiver.values) > 1 or value.form in (ValueKind.SPACE, *_MODULES):
            return None  # First, since to look for an extension is to follow the file's imports through spaces.
        offered = self.held(self.root(path, chains.extension(name))).values
        if not (parts := [each for each in offered if each.form is ValueKind.PART]):
            return None
        is_ours = value.form in (ValueKind.CLASS, ValueKind.INSTANCE) and not value.depth
        for cls in self.lineage(value._replace(form=ValueKind.CLASS)) if is_ours else ():
            if having := [part for part in parts if cls in self.extended(part)]:
                return either(self._members(having, name), receiver.certain)
        possible = [part for part in parts if value == UNKNOWN or not self.extended(part)]
        return either(self._members(possible, name), False) if 0 < len(possible) <= _MAX_EXTENSIONS else None

    def _further_overloads(self, function: Value) -> list[Overload]:
        """Those that the class of a method inherits, and those that extensions add to any of them."""
        owner, _, name = function.name.rpartition(".")
        classes = self._classes_at(function.path, owner)
        is_inherited = name not in self.questions.language(function.path).constructors
        lineage = (each for cls in classes for each in (self.lineage(cls) if is_inherited else [cls]))
        holders = (each for cls in lineage if cls is not FOREIGN for each in (cls, *self._parts(cls)))
        declared = filter(None, (self._declared(holder, name) for holder in holders))
        functions = (each for found in declared for each in found.values if each.form is ValueKind.FUNCTION)
        return [overload for each in functions for overload in self._overloads(each)]

    def _classes_at(self, path: str, name: str) -> tuple[Value, ...]:
        """The class that a symbol is, or those that it is a part of."""
        symbol = self.questions.symbol(path, name)
        if symbol and symbol.nature == Nature.PART:
            return self.extended(Value(ValueKind.PART, path, name))
        return (Value(ValueKind.CLASS, path, name),) if self._is_class(path, name) else ()

    def _inherited_from_outside(self, cls: Value, name: str) -> Resolution:
        """A base in the standard library may make a class a pointer or a collection."""
        if not self.questions.language(cls.path).element_methods:
            return OUTSIDE
        if delegate := self.class_member(cls, chains.DELEGATE, False):
            return self.step(delegate, chains.MEMBER + name)
        elements = self.class_member(cls, chains.ELEMENTS, False)
        return self.step(self.step(elements, chains.MANY), chains.MEMBER + name) if elements else OUTSIDE

    def _lexical(self, path: str, qualified: str) -> Resolution | None:
        """A name as the file sees it from inside the definitions that qualify it, from the innermost outwards."""
        if qualified.count(".") > _MAX_NESTING:
            raise Circular
        owner, _, name = qualified.rpartition(".")
        if found := self._symbol(path, qualified):
            return found
        if not owner:
            return self._in_wildcards(path, chains.WILDCARD, name)
        symbol, cls = self.questions.symbol(path, owner), Value(ValueKind.CLASS, path, owner)
        nature = symbol.nature if symbol else None
        if nature in (Nature.CLASS, Nature.PART) and self.questions.language(path).has_extensions:
            found = self._implicit_member(path, owner, name)
        elif nature == Nature.CLASS:
            found = self.class_member(cls, name, False)
        else:
            found = self._in_wildcards(path, f"{owner}.{chains.WILDCARD}", name)
        if found or nature == Nature.MODULE:
            return found
        found = self._lexical(path, f"{owner.rpartition('.')[0]}.{name}".removeprefix("."))
        if (
            found
            and found.values[0].form is ValueKind.FUNCTION
            and nature == Nature.CLASS
            and FOREIGN in self.lineage(cls)
        ):
            return found._replace(certain=False)  # The base that cannot be seen may have such a method too.
        return found

    def _implicit_member(self, path: str, owner: str, name: str) -> Resolution | None:
        """A name with no receiver in a class or an extension. A type's name is sought among no extensions."""
        for cls in self._classes_at(path, owner):
            if found := self.class_member(cls, name, False):
                return found
            if not name[:1].isupper() and (found := self._extension(path, Resolution((cls,)), name)) and found.certain:
                return found
        return None

    def _module_member(self, module: Value, name: str) -> Resolution | None:
        path, speaker = module.path, module.name or module.path
        if found := self._symbol(path, name):
            return found
        if chain := self.questions.language(speaker).submodule(path, name, self.questions):
            return self.follow(speaker, chain)
        return self._in_wildcards(path, chains.WILDCARD, name)

    def _in_wildcards(self, path: str, wildcard: str, name: str) -> Resolution | None:
        # Only a class's own members count, since its bases may have to be looked up through this very wildcard.
        for source in self._wildcard_sources(path, wildcard):
            if source.form is ValueKind.SPACE and (found := self._exported(source.path, f"{source.name}.{name}")):
                return found
            if source.form in (*_MODULES, ValueKind.CLASS) and (found := self._declared(source, name)):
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
                if source.form in _MODULES:
                    pending += list(self._wildcards(*_wildcard_of(source)))[::-1]
        return tuple(found)

    def _wildcards(self, path: str, wildcard: str) -> Iterator[Value]:
        symbol = self.questions.symbol(path, wildcard)
        return (value for chain in (symbol.values if symbol else ()) for value in self.follow(path, chain).values)

    def _members(self, classes: Iterable[Value], name: str) -> Iterator[Resolution]:
        return filter(None, (self._own_member(cls, name) for cls in classes if cls is not FOREIGN))

    def _own_member(self, cls: Value, name: str) -> Resolution | None:
        if (found := self._declared(cls, name)) or not self.definition(cls).values:
            return found
        for addition in self._additions(cls):
            if addition.form is ValueKind.SPACE and (found := self._exported(addition.path, f"{addition.name}.{name}")):
                is_at_home = all(self.questions.home(each) == addition.path for each in found.named)
                return found if is_at_home else found._replace(certain=False)
        having = {part: found for part in self._parts(cls) if (found := self._declared(part, name))}
        if having and self.questions.language(cls.path).has_extensions and self._are_functions(having.values()):
            return next(iter(having.values()))  # A call chooses among them all.
        # A type's own method outranks one that it has for the sake of a trait.
        inherent = [found for part, found in having.items() if not self.definition(part).bases]
        return either(inherent or having.values()) if having else None

    def _are_functions(self, members: Iterable[Resolution]) -> bool:
        return all(value.form is ValueKind.FUNCTION for found in members for value in found.values)

    def _additions(self, cls: Value) -> Iterable[Value]:
        return self._all(cls, self.definition(cls).values) if cls.form is ValueKind.CLASS else ()

    @remembered
    def _parts(self, cls: Value) -> tuple[Value, ...]:
        return tuple(
            each for each in self._additions(cls) if each.form is ValueKind.PART and cls in self.extended(each)
        )

    def _all(self, speaker: Value, spoken: Iterable[Chain]) -> Iterator[Value]:
        return (value for chain in spoken for value in self.held(self.follow(speaker.path, chain)).values)

    def _overloads(self, function: Value) -> list[Overload]:
        return overloads_in(function.path, self.definition(function))

    def _declared(self, owner: Value, name: str) -> Resolution | None:
        qualified = name if owner.form is ValueKind.MODULE else f"{owner.name}.{name}"
        return self._symbol(owner.path, qualified)

    def _exported(self, home: str, key: str) -> Resolution | None:
        """A repository's own definition hides those of others, which may still add parts to its classes."""
        exports = self.questions.exported(key)
        found = [(self.questions.home(path) == home, self.follow(path, chain)) for path, chain in exports]
        is_own = any(is_home for is_home, _ in found)
        seen = (each for is_home, each in found if is_home or not is_own or each.values[0].form is ValueKind.PART)
        return either(seen) if exports else None

    def _is_class(self, path: str, name: str) -> bool:
        symbol = self.questions.symbol(path, name)
        return symbol is not None and symbol.nature == Nature.CLASS

    def _symbol(self, path: str, name: str) -> Resolution | None:
        if not (symbol := self.questions.symbol(path, name)):
            return None
        form = _FORMS.get(symbol.nature, _HOLDER)
        if form is _HOLDER and _only_stands_for(symbol):
            return self._stood_for(path, *symbol.values)
        return Resolution((Value(form, path, name),), tuple(symbol.ids), True, symbol.nature == Nature.PROPERTY)

    @remembered
    def _stood_for(self, path: str, *values: Chain) -> Resolution:
        return either([self.follow(path, chain) for chain in values])

    @remembered
    def _contents(self, value: Value) -> Resolution:
        """What a variable holds, or what a function returns."""
        return self._given(value.path, self.definition(value).values)

    def _given(self, path: str, given: Iterable[Chain]) -> Resolution:
        found = either(self.held(self.follow(path, chain))._replace(named=()) for chain in given)
        return Resolution(found.values, certain=found.certain)

    def _as_data(self, module: Value) -> Resolution | None:
        """Whatever is imported from a file that is not code, such as JSON, is a use of that file."""
        spec = self.questions.spec(module.path)
        is_data = not (spec.family or spec.guest or module.path.endswith("/"))
        return Resolution((Value(ValueKind.DATA, module.path),), (module.path,)) if is_data else None


def _only_stands_for(symbol: Symbol) -> bool:
    """Whether a symbol is an alias or an import, so that naming it names its values."""
    is_import = not symbol.ids and all(chain[0] in (chains.MODULE, chains.SPACE) for chain in symbol.values)
    return is_import or symbol.nature == Nature.ALIAS


def _wildcard_of(module: Value) -> tuple[str, str]:
    return module.path, chains.WILDCARD if module.form is ValueKind.MODULE else f"{module.name}.{chains.WILDCARD}"
