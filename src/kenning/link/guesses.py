"""Edges that are not certain: what a member of a value of unknown type may be, going by its name."""

from collections.abc import Callable, Iterator
from posixpath import dirname
from typing import NamedTuple, TypeVar

from kenning.link.memory import remembered
from kenning.link.questions import Questions
from kenning.link.resolver import Resolver
from kenning.link.values import Target, Value, ValueKind
from kenning.model.blocks import Block, Kind
from kenning.model.conventions import unsettled
from kenning.parse.facts import Nature
from kenning.parse.specs import is_test_path
from kenning.parse.specs.choosing import spec_for

Key = TypeVar("Key")

_MAX_GUESSES = 3
_MAX_FAMILY = 40
"""Past so many methods of one name, working out which override which costs more than the guess is worth."""

# A call of one of these is far more often on a built-in string, collection or file than on anything in the repository.
_EVERYDAY = """
    add append clear clone close concat contains copy count decode discard encode endswith equals execute extend
    filter find flush forEach format get getvalue group has includes index insert is_empty isEmpty items iter join
    keys len length lower map next pop push put read readline remove replace seek set setdefault size slice sort
    split splitlines startswith strip then to_string toString trim unwrap update upper values write
"""
_EVERYDAY_NAMES = frozenset(_EVERYDAY.split())


class _Methods(NamedTuple):
    """The methods of one name, grouped so that a guess costs the same however many there are."""

    total: int
    shared: list[Block]
    """Those outside tests."""
    by_class: dict[str, list[Block]]
    by_path: dict[str, list[Block]]
    by_repository: dict[str, list[Block]]
    of_tests: dict[str, list[Block]]
    """The others, by folder."""


class Guesser:
    """Guesses a few methods, or none."""

    def __init__(self, questions: Questions, resolver: Resolver) -> None:
        self.questions, self.memory = questions, questions.memory
        self._resolver = resolver

    def member(self, path: str, name: str, is_called: bool, family: str = "") -> list[Target]:
        """The likeliest few methods that an unknown receiver may have. If others are left out, an edge says so."""
        if name.endswith("*"):
            return [("calls", unsettled(name), "name", False)]
        spec = self.questions.spec(path)
        methods = self._methods(family or spec.family or spec.guest, name, is_called)
        if not methods.total:
            return [] if is_called else self._passed(path, family or spec.family or spec.guest, name)
        likely = next((tier for tier in self._tiers(path, name, methods) if 0 < len(tier) <= _MAX_GUESSES), [])
        ends = [block.id for block in likely]
        if len(likely) < methods.total and name not in _EVERYDAY_NAMES:
            ends.append(unsettled(name))
        return [("calls", end, "name", False) for end in ends]

    def _passed(self, path: str, family: str, name: str) -> list[Target]:
        """A member that is not called is nearly always data, unless one method and nothing else has its name."""
        only = self._sole_method(family, name) if self.questions.language(path).passes_methods else None
        is_likely = only and (not name.isalpha() or not name.islower() or self._is_near(path, only))
        return [("uses", only.id, "name", False)] if only and is_likely else []

    def _is_near(self, path: str, method: Block) -> bool:
        """A single word needs more than its name: the file is beside the method's, or names its class."""
        return dirname(method.path) == dirname(path) or _class_name(method) in self.questions.own_symbols(path)

    @remembered
    def _sole_method(self, family: str, name: str) -> Block | None:
        methods = self._methods(family, name, True)
        if methods.total != 1 or not methods.shared or name in _EVERYDAY_NAMES:
            return None
        return None if self.questions.ids_named(name, Kind.VARIABLE) else methods.shared[0]

    def _tiers(self, path: str, name: str, methods: _Methods) -> Iterator[list[Block]]:
        """Ever narrower choices: all, this repository's, those of the classes that this file names, and this file's.

        An everyday name has only the last, since a file that imports a class with `items` still uses dictionaries.
        """
        # A test's stand-in may be passed anywhere, but a guess at it from afar is nearly always wrong.
        near = methods.of_tests.get(dirname(path), [])
        near = near if near and is_test_path(path) else []
        if name not in _EVERYDAY_NAMES:
            yield methods.shared[: _MAX_GUESSES + 1] + near
            yield methods.by_repository.get(self.questions.home(path), [])[: _MAX_GUESSES + 1] + near
            known = self.questions.own_symbols(path)
            named = [block for owner in methods.by_class.keys() & known.keys() for block in methods.by_class[owner]]
            yield named + [block for block in near if _class_name(block) in known]
        yield methods.by_path.get(path, []) + [block for block in near if block.path == path]

    @remembered
    def _methods(self, family: str, name: str, is_called: bool) -> _Methods:
        """The methods of a name that a call, or else a bare mention, would run."""
        found = [
            block
            for block in (() if name.startswith("__") else self.questions.blocks_named(name, [Kind.METHOD]))
            if spec_for(block).family == family and (is_called or self.questions.is_property(block))
        ]
        groups = _grouped(found, lambda block: is_test_path(block.path))
        shared, of_tests = groups.get(False, []), groups.get(True, [])
        if _MAX_GUESSES < len(shared) <= _MAX_FAMILY:  # A base method stands for all that override it.
            shared = [block for block in shared if not self._overrides(block)]
        total = len(shared) + len(of_tests)
        if len(shared) > _MAX_GUESSES:
            shared = _without_signatures(shared)
        by_class, by_path = _grouped(shared, _class_name), _grouped(shared, lambda block: block.path)
        by_folder = _grouped(of_tests, lambda block: dirname(block.path))
        by_repository = _grouped(shared, lambda block: self.questions.home(block.path))
        return _Methods(total, shared, by_class, by_path, by_repository, by_folder)

    def _overrides(self, method: Block) -> bool:
        owner = _owner(method)
        symbol = self.questions.symbol(method.path, owner)
        if not symbol or symbol.nature != Nature.CLASS or not symbol.bases:
            return False
        return bool(self._resolver.class_member(Value(ValueKind.CLASS, method.path, owner), method.name, True))


def _without_signatures(methods: list[Block]) -> list[Block]:
    """Where overloads are only the signatures of one body, whose id has no types, that body stands for them all."""
    bodies = {block.id for block in methods if not block.id.endswith(")")}
    return [block for block in methods if block.id in bodies or block.id.rpartition("(")[0] not in bodies]


def _owner(method: Block) -> str:
    return method.id[len(method.path) + 2 :].partition("(")[0].rpartition(".")[0]


def _class_name(method: Block) -> str:
    return _owner(method).rpartition(".")[2]


def _grouped(blocks: list[Block], key: Callable[[Block], Key]) -> dict[Key, list[Block]]:
    groups: dict[Key, list[Block]] = {}
    for block in blocks:
        groups.setdefault(key(block), []).append(block)
    return groups
