"""The edges that no expression draws: which method overrides which, and which type a part gives a base."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from kenning.link.memory import Circular
from kenning.link.overloads import Overload, overloads_in, overrides
from kenning.link.resolver import Resolver
from kenning.link.values import FOREIGN, Value, ValueKind
from kenning.parse import chains
from kenning.parse.facts import Nature, Symbol
from kenning.store.index.layout import EdgeRow

_VIA = "inheritance"


def inheritance_edges(resolver: Resolver, path: str) -> Iterator[EdgeRow]:
    """Those that the symbols of one file give."""
    symbols = resolver.questions.own_symbols(path)
    for qualified, symbol in symbols.items():
        owner, _, name = qualified.rpartition(".")
        with suppress(Circular):
            if symbol.nature == Nature.PART and symbol.bases:
                yield from _added_bases(resolver, Value(ValueKind.PART, path, qualified))
            elif symbol.nature in (Nature.FUNCTION, Nature.PROPERTY) and owner in symbols and symbols[owner].bases:
                cls = Value(ValueKind.PART if symbols[owner].nature == Nature.PART else ValueKind.CLASS, path, owner)
                yield from (_by_parameters if symbol.overloads else _by_name)(resolver, cls, name, symbol)
            elif symbol.overloads and owner in symbols and symbols[owner].nature == Nature.PART:
                yield from _by_shape(resolver, Value(ValueKind.PART, path, owner), name, symbol)


def _added_bases(resolver: Resolver, part: Value) -> Iterator[EdgeRow]:
    pairs = list(product(resolver.extended(part), (base for base in resolver.bases(part) if base is not FOREIGN)))
    for cls, base in pairs:
        ends = list(product(resolver.definition(cls).ids, resolver.definition(base).ids))
        yield from ((src, "inherits", dst, _VIA, len(pairs) == len(ends) == 1, None) for src, dst in ends)


def _by_name(resolver: Resolver, cls: Value, name: str, method: Symbol) -> Iterator[EdgeRow]:
    """Through each direct base, the nearest member of that name."""
    for base in resolver.bases(cls):
        if base is not FOREIGN and (found := resolver.class_member(base, name, False)):
            for src, dst in product(method.ids, found.named):
                yield src, "overrides", dst, _VIA, len(found.named) == 1, None


def _by_parameters(resolver: Resolver, cls: Value, name: str, method: Symbol) -> Iterator[EdgeRow]:
    """Through each direct base, the nearest overload that takes the same."""
    ours = [each for each in overloads_in(cls.path, method) if each.takes.virtual]
    for base in resolver.bases(cls) if ours else ():
        inherited = resolver.overloads(resolver.lineage(base), name) if base is not FOREIGN else []
        for own in ours:
            matches = [each for each in inherited if each.takes.virtual and overrides(own, each)]
            if same := [each for each in matches if each.takes.types == own.takes.types]:
                yield own.id, "overrides", same[0].id, _VIA, True, None
            elif matches:  # Through a type variable, which only one of our overloads can stand for.
                rivals = sum(overrides(each, matches[0]) for each in ours)
                yield own.id, "overrides", matches[0].id, _VIA, rivals == 1, None


def _by_shape(resolver: Resolver, part: Value, name: str, method: Symbol) -> Iterator[EdgeRow]:
    """To the interfaces that ask for a method, if its type has all else that they ask for."""
    key = chains.requirement(name, overloads_in(part.path, method)[0].takes.types)
    for (path, chain), cls in product(resolver.questions.exported(key), resolver.extended(part)):
        lineage = resolver.lineage(resolver.follow(path, chain).values[0])
        pairs = [(_provider(resolver, cls, *each), each[1]) for each in _required(resolver, lineage)]
        certain = FOREIGN not in lineage and all(own for own, _ in pairs)
        if not all(own for own, _ in pairs) and FOREIGN not in resolver.lineage(cls):
            continue
        for own, required in pairs:
            # A promoted method's own file cannot tell that it serves this interface.
            if own and own.id != required.id and required.id:
                yield own.id, "overrides", required.id, "method set", certain, None


def _required(resolver: Resolver, interfaces: tuple[Value, ...]) -> Iterator[tuple[str, Overload]]:
    for interface in interfaces:
        listed = resolver.class_member(interface, chains.REQUIRED, False) if interface is not FOREIGN else None
        for method in resolver.held(listed).values if listed else ():
            if method.form is ValueKind.FUNCTION:
                yield method.name.rpartition(".")[2], overloads_in(method.path, resolver.definition(method))[0]


def _provider(resolver: Resolver, cls: Value, name: str, required: Overload) -> Overload | None:
    nearest = resolver.overloads(resolver.lineage(cls), name)[:1]
    return next((each for each in nearest if each.id and each.takes.types == required.takes.types), None)
