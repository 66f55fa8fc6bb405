"""The edges that no expression draws: which method overrides which, and which type a part gives a base."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from kenning.parse.facts import Nature, Symbol
from kenning.store.writer import EdgeRow
from kenning.sync.link.overloads import overloads_in, overrides
from kenning.sync.link.questions import Circular
from kenning.sync.link.resolver import Resolver
from kenning.sync.link.values import FOREIGN, Form, Value

_VIA = "inheritance"


def inheritance_edges(resolver: Resolver, path: str) -> Iterator[EdgeRow]:
    """Those that the symbols of one file give."""
    symbols = resolver.questions.own_symbols(path)
    for qualified, symbol in symbols.items():
        owner, _, name = qualified.rpartition(".")
        with suppress(Circular):
            if symbol.nature == Nature.PART and symbol.bases:
                yield from _added_bases(resolver, Value(Form.PART, path, qualified))
            elif symbol.nature in (Nature.FUNCTION, Nature.PROPERTY) and owner in symbols and symbols[owner].bases:
                cls = Value(Form.PART if symbols[owner].nature == Nature.PART else Form.CLASS, path, owner)
                yield from (_by_parameters if symbol.overloads else _by_name)(resolver, cls, name, symbol)


def _added_bases(resolver: Resolver, part: Value) -> Iterator[EdgeRow]:
    pairs = list(product(resolver.extended(part), (base for base in resolver.bases(part) if base is not FOREIGN)))
    for cls, base in pairs:
        ends = list(product(resolver.definition(cls).ids, resolver.definition(base).ids))
        yield from ((src, "inherits", dst, _VIA, len(pairs) == len(ends) == 1, None) for src, dst in ends)


def _by_name(resolver: Resolver, cls: Value, name: str, method: Symbol) -> Iterator[EdgeRow]:
    if base := resolver.class_member(cls, name, True):
        for src, dst in product(method.ids, base.named):
            yield src, "overrides", dst, _VIA, len(base.named) == 1, None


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
