"""Edges that are not certain: what a member of a value of unknown type may be, going by its name."""

from collections.abc import Iterator

from kenning.model.blocks import Block, Kind
from kenning.model.conventions import is_test_path, unsettled
from kenning.parse.facts import Nature
from kenning.parse.languages import language_of
from kenning.sync.link.memory import remembered
from kenning.sync.link.questions import Questions
from kenning.sync.link.resolver import Resolver
from kenning.sync.link.values import Form, Target, Value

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


class Guesser:
    """Guesses a few methods, or none."""

    def __init__(self, questions: Questions, resolver: Resolver) -> None:
        self.questions, self.memory = questions, questions.memory
        self._resolver = resolver

    def member(self, path: str, name: str, is_called: bool) -> list[Target]:
        """The likeliest few methods that an unknown receiver may have. If others are left out, an edge says so."""
        if name.endswith("*"):
            return [("calls", unsettled(name), "name", False)]
        shared, of_tests = self._methods(language_of(path).family, name, is_called)
        if not shared and not of_tests:
            return []
        # A test's stand-in may be passed anywhere, but a guess at it from afar is nearly always wrong.
        candidates = shared + _beside(path, of_tests) if of_tests else shared
        likely = next((tier for tier in self._tiers(path, name, candidates) if 0 < len(tier) <= _MAX_GUESSES), [])
        ends = [block.id for block in likely]
        if len(likely) < len(shared) + len(of_tests) and name not in _EVERYDAY_NAMES:
            ends.append(unsettled(name))
        return [("calls", end, "name", False) for end in ends]

    def _tiers(self, path: str, name: str, candidates: list[Block]) -> Iterator[list[Block]]:
        """Ever narrower choices: all, those of the classes that this file names, and those in this file.

        An everyday name has only the last, since a file that imports a class with `items` still uses dictionaries.
        """
        if name not in _EVERYDAY_NAMES:
            yield candidates
            known = self.questions.own_symbols(path)
            yield [block for block in candidates if _owner(block).rpartition(".")[2] in known]
        yield [block for block in candidates if block.path == path]

    @remembered
    def _methods(self, family: str, name: str, is_called: bool) -> tuple[list[Block], list[Block]]:
        """The methods of a name that a call, or else a bare mention, would run: those outside tests, and the rest."""
        found = [
            block
            for block in (() if name.startswith("__") else self.questions.blocks_named(name))
            if block.kind is Kind.METHOD and block.name == name and language_of(block.path).family == family
            if is_called or self._is_property(block)
        ]
        shared = [block for block in found if not is_test_path(block.path)]
        if _MAX_GUESSES < len(shared) <= _MAX_FAMILY:  # A base method stands for all that override it.
            shared = [block for block in shared if not self._overrides(block)]
        return shared, [block for block in found if is_test_path(block.path)]

    def _is_property(self, method: Block) -> bool:
        symbol = self.questions.symbol(method.path, method.id[len(method.path) + 2 :])
        return bool(symbol and symbol.nature == Nature.PROPERTY)

    def _overrides(self, method: Block) -> bool:
        symbol = self.questions.symbol(method.path, owner := _owner(method))
        if not symbol or symbol.nature != Nature.CLASS or not symbol.bases:
            return False
        return bool(self._resolver.class_member(Value(Form.CLASS, method.path, owner), method.name, True))


def _owner(method: Block) -> str:
    return method.id[len(method.path) + 2 :].partition("(")[0].rpartition(".")[0]


def _beside(path: str, of_tests: list[Block]) -> list[Block]:
    folder = path.rpartition("/")[0]
    near = [block for block in of_tests if block.path.rpartition("/")[0] == folder]
    return near if near and is_test_path(path) else []
