"""Edges that are not certain: what a member of a value of unknown type may be, going by its name."""

from kenning.model.blocks import Block, Kind
from kenning.parse.facts import Nature
from kenning.parse.languages import language_of
from kenning.sync.link.questions import Questions, remembered
from kenning.sync.link.resolver import Resolver
from kenning.sync.link.values import Target

_MAX_GUESSES = 3


class Guesser:
    """Guesses a few methods, or none."""

    def __init__(self, questions: Questions, resolver: Resolver) -> None:
        self.questions = questions
        self._resolver = resolver

    def member(self, path: str, name: str, is_called: bool) -> list[Target]:
        """The methods that an unknown receiver may have, if they are few, or if few are in this file."""
        candidates = self._methods(language_of(path).family, name, is_called)
        if len(candidates) > _MAX_GUESSES:
            candidates = [block for block in candidates if block.path == path]
        return [Target("calls", block.id, "name", False) for block in candidates if len(candidates) <= _MAX_GUESSES]

    @remembered
    def _methods(self, family: str, name: str, is_called: bool) -> list[Block]:
        """The methods of a name that a call, or else a bare mention, would run."""
        found = []
        for block in () if name.startswith("__") else self.questions.blocks_named(name):
            if block.kind is Kind.METHOD and block.name == name and language_of(block.path).family == family:
                symbol = None if is_called else self.questions.symbol(block.path, block.id[len(block.path) + 2 :])
                if is_called or (symbol and symbol.nature == Nature.PROPERTY):
                    found.append(block)
        return found
