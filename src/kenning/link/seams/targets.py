"""Follows the target of an offer to its blocks, and says which of several offers an asker means."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from kenning.link.memory import Circular, remembered
from kenning.link.namesakes import Namesakes
from kenning.link.resolver import Resolver
from kenning.link.values import Resolution, Value, ValueKind
from kenning.model.blocks import DEFINITIONS, Kind
from kenning.model.ids import split_id
from kenning.model.names import qualified_name
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.seams.facts import BY_NAME, BY_PATH
from kenning.parse.specs import MODULE_SUFFIXES, PACKAGE_STEMS, is_test_path

T = TypeVar("T")

_MAX_MEANINGS = 3


class Targets:
    """Gives ids, and none for what it cannot follow."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self._namesakes = resolver, Namesakes(resolver.questions)
        self.questions, self.memory = resolver.questions, resolver.memory

    def first(self, path: str, targets: Iterable[str]) -> Sequence[str]:
        """The blocks of the first target that leads to any."""
        return next(filter(None, (self.blocks(path, each) for each in targets)), ())

    def code(self, path: str, targets: Iterable[str]) -> Sequence[str]:
        """The same, but a function or class goes before a variable, as when a wrapper is given a handler and a name."""
        found = [blocks for each in targets if (blocks := self.blocks(path, each))]
        if len(found) < 2:
            return found[0] if found else ()
        return next((blocks for blocks in found if not self._is_variable(blocks[0])), found[0])

    @remembered
    def blocks(self, path: str, target: str) -> Sequence[str]:
        """The blocks that a target in the file `path` leads to."""
        if target.startswith(BY_PATH):
            file, _, name = split_id(target.removeprefix(BY_PATH))
            files = nearest(path, self._namesakes.files(posixpath.normpath(file)), lambda each: each)[:_MAX_MEANINGS]
            return [f"{each}::{name}" if name and self.questions.symbol(each, name) else each for each in files]
        if target.startswith(BY_NAME):
            found = nearest(path, self._named(path, target.removeprefix(BY_NAME)), lambda each: split_id(each)[0])
            return found if len(found) <= _MAX_MEANINGS else ()
        outcome = self._follow(path, target)
        named = outcome.named if outcome else ()
        return named if len(named) <= _MAX_MEANINGS else ()

    def routers(self, path: str, targets: Iterable[str]) -> list[str]:
        """All that the targets of a mount may name, each before the file that holds it."""
        found: list[str] = []
        for target in targets:
            found += self.blocks(path, target)
            outcome = None if target.startswith(BY_NAME) else self._follow(path, target)
            for value in outcome.values if outcome else ():
                if value.form is ValueKind.HOLDER:  # An export that has no block of its own.
                    found += [f"{value.path}::{value.name}", *self._held_in(value)]
                elif value.form is ValueKind.MODULE:
                    found.append(value.path)
        return found

    def member(self, block_id: str, name: str) -> Sequence[str] | None:
        """The method of a class or of its bases, or `None` if the block is no class."""
        if not (cls := self._class(block_id)):
            return None
        outcome = self._follow(cls.path, chains.member(chains.own(cls.name) + chains.INSTANCE, name))
        if outcome and outcome.named:
            return outcome.named
        # Some languages tag a method's symbol, so it is looked for by its id too.
        namesakes = self.questions.ids_named(name, *DEFINITIONS)
        ids = (f"{each}.{name}" for base in self._lineage(cls) for each in self.resolver.definition(base).ids)
        return [each for each in ids if each in namesakes][:1]

    def lineage(self, path: str, chain: str) -> list[str]:
        """The names of the class that a chain names and of its bases."""
        classes = filter(None, map(self._class, self.blocks(path, chain)))
        ids = (each for cls in classes for base in self._lineage(cls) for each in self.resolver.definition(base).ids)
        return [split_id(each)[2].rpartition(".")[2] for each in ids]

    def _lineage(self, cls: Value) -> list[Value]:
        try:
            return [each for each in self.resolver.lineage(cls) if each.form is ValueKind.CLASS]
        except Circular:
            return []

    @remembered
    def _class(self, block_id: str) -> Value | None:
        path, _, name = split_id(block_id)
        if not name or block_id not in self.questions.ids_named(name.rpartition(".")[2], Kind.CLASS, Kind.TYPE):
            return None
        # A symbol has its namespaces and an id does not. Asking for the one that is found leaves its probe.
        spelt = next((key for key, each in self.questions.own_symbols(path).items() if block_id in each.ids), name)
        symbol = self.questions.symbol(path, spelt)
        return Value(ValueKind.CLASS, path, spelt) if symbol and symbol.nature == Nature.CLASS else None

    def _is_variable(self, block_id: str) -> bool:
        return block_id in self.questions.ids_named(split_id(block_id)[2].rpartition(".")[2], Kind.VARIABLE)

    def _held_in(self, holder: Value) -> list[str]:
        """The variable that an export such as `default` holds."""
        given = self.resolver.definition(holder).values
        return [f"{holder.path}::{chain}" for chain in given if chain.isidentifier()]

    def _named(self, path: str, dotted: str) -> list[str]:
        """A suite is often named after the class that it tests, so what tests define comes last."""
        found = [each for each in self._namesakes.definitions(dotted) if is_visible(each.path, path)]
        found = [each for each in found if not is_test_path(each.path)] or found
        found = [each for each in found if each.kind is Kind.CLASS] or found
        if found := [each for each in found if qualified_name(each) == dotted] or found:
            return [each.id for each in found]
        stem = dotted.replace(".", "/")
        stems = (stem, *(f"{stem}/{each}" for each in sorted(PACKAGE_STEMS)))
        return [file for each in stems for suffix in MODULE_SUFFIXES for file in self._namesakes.files(each + suffix)]

    def _follow(self, path: str, chain: str) -> Resolution | None:
        try:
            return self.resolver.follow(path, chain)
        except Circular:
            return None


def is_visible(offerer: str, asker: str) -> bool:
    """What tests offer is meant only for the tests beside them or below."""
    return not is_test_path(offerer) or (asker.startswith(offerer[: offerer.rfind("/") + 1]) and is_test_path(asker))


def nearest(path: str, found: Sequence[T], path_of: Callable[[T], str]) -> list[T]:
    """Those whose paths start most like `path`."""
    if len(found) < 2:
        return list(found)
    ours = path.split("/")
    shared = [len(posixpath.commonprefix([ours, path_of(each).split("/")])) for each in found]
    most = max(shared)
    return [each for each, count in zip(found, shared, strict=True) if count == most]
