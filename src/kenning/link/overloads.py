"""Chooses among the overloads of a name, by the number of arguments and by what the caller knows of their types."""

from collections.abc import Sequence
from typing import NamedTuple

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parameters, Symbol
from kenning.parse.language import Language


class Overload(NamedTuple):
    """One definition of a function."""

    path: str
    id: str
    takes: Parameters
    results: Sequence[Chain]


def overloads_in(path: str, symbol: Symbol) -> list[Overload]:
    """The overloads of a symbol of the file `path`."""
    return [Overload(path, block, Parameters(*takes), results) for block, takes, results in symbol.overloads]


def chosen(overloads: Sequence[Overload], step: str, language: Language) -> tuple[Overload, ...]:
    """Those that the call `step` may run. `overloads` has a class's own before those that it inherits."""
    count, types = chains.arguments(step)
    fitting: list[Overload] = []
    for each in overloads:
        overridden = any(_class_of(near) != _class_of(each) and overrides(near, each) for near in fitting)
        if _fits(each.takes, count or 0, types, language) and not overridden:
            fitting.append(each)
    is_known = len(types) == count and chains.UNKNOWN not in types
    exact = [each for each in fitting if is_known and each.takes.most == count and list(each.takes.types) == types]
    return tuple(exact or fitting)


def overrides(derived: Overload, base: Overload) -> bool:
    """Whether two overloads take the same, where a type variable of the base may stand for any type."""
    ours, theirs = derived.takes, base.takes
    if (ours.most, len(ours.types)) != (theirs.most, len(theirs.types)):
        return False
    return all(other in (own, chains.UNKNOWN) for own, other in zip(ours.types, theirs.types, strict=True))


def _fits(takes: Parameters, count: int, types: list[str], language: Language) -> bool:
    if count < takes.least or (takes.most is not None and count > takes.most):
        return False
    return not takes.types or language.accepts_all(takes.types, types)


def _class_of(overload: Overload) -> str:
    return overload.path + overload.id[len(overload.path) :].partition("(")[0].rpartition(".")[0]
