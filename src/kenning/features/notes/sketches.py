"""A sketch: what a confirmation keeps of some code, so that any clone can judge a later change to it.

It has a mark for each statement that shares a word with the note. A mark names those words by their places in the
claim, and the rest is a few short hashes, so a sketch holds neither code nor secrets.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kenning.model.ids import version_of
from kenning.model.notes import Claim
from kenning.parse.statements import QUOTE, Statement
from kenning.text.words import LiteralVocabulary

_LOGIC = frozenset({"&&", "||", "!", "and", "or", "not", "unless", "<", ">", "<=", ">=", "==", "!=", "===", "!=="})
_ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "+=", "-=", "*=", "/="})
_TRUTHS = frozenset({"true", "false"})
_MESSAGE_WORDS, _LONGEST_MESSAGE = 3, 120
"""A string of so many words is a message for people, unless it is so long that it may be a query or a template."""
_DIGITS = 3
"""Enough to tell apart the statements that have the same words, and too few to guess a statement by."""
_MARK = re.compile(r"([0-9a-f]{1,4000})\.(\w*)\.(\w*)\.(\w*)(\??)")


class Mark(NamedTuple):
    """A statement that the note speaks of."""

    words: frozenset[str]
    """Those that it shares with the claim."""
    names: str
    values: str
    """A hash of its operators, numbers and truth values, and of the strings that are numeric or in the note."""
    logic: str
    """A hash of its comparisons and logical operators. Each hash is empty if there is nothing to hash."""
    is_branch: bool


@dataclass(frozen=True)
class Sketch:
    """The marks of some code, and how many branches it has in all."""

    marks: frozenset[Mark]
    branches: int = 0

    @cached_property
    def words(self) -> frozenset[str]:
        """The claim's words that the code has."""
        return frozenset(word for mark in self.marks for word in mark.words)

    def spelt(self, claim: Claim) -> str:
        """As one line of a confirmation."""
        bits = {word: 1 << place for place, word in enumerate(claim.words)}
        marks = (
            f"{sum(map(bits.__getitem__, words)):x}.{names}.{values}.{logic}{'?' if is_branch else ''}"
            for words, names, values, logic, is_branch in self.marks
        )
        return " ".join([str(self.branches), *sorted(marks)])

    @classmethod
    def read(cls, spelt: str, claim: Claim) -> "Sketch":
        """The inverse of `spelt`. What is garbled has no marks, and so vouches for no change."""
        branches, *parts = spelt.split()
        found = list(filter(None, map(_MARK.fullmatch, parts)))
        if len(found) < len(parts) or not re.fullmatch(r"[0-9]{1,9}", branches):
            return cls(frozenset())
        marks = (Mark(_words_at(int(each[1], 16), claim), each[2], each[3], each[4], bool(each[5])) for each in found)
        return cls(frozenset(marks), int(branches))


def sketch(code: Sequence[Statement], claim: Claim, own_name: str = "") -> Sketch:
    """The sketch of some statements. A function's own name is left out, since no edit to its body can touch that."""
    vocabulary, words, marks = LiteralVocabulary(), frozenset(claim.words), set()

    def is_value(token: str) -> bool:
        if token.startswith(QUOTE):
            parts = {stem for part in re.findall(r"[^\W_]+", token) for stem in vocabulary.terms(part)}
            return bool(parts) and (parts <= words or all(map(str.isdigit, parts)))
        return token in _LOGIC or token in _ARITHMETIC or token[0].isdigit() or token.lower() in _TRUTHS

    for statement in code:
        tokens = [token for token in statement.tokens if token != own_name and not _is_message(token)]
        shared = words.intersection(vocabulary.terms(" ".join(tokens)))
        if shared and not statement.is_import:
            names = sorted({token for token in tokens if token.isidentifier() and not is_value(token)})
            hashes = _hash(names), _hash(filter(is_value, tokens)), _hash(filter(_LOGIC.__contains__, tokens))
            marks.add(Mark(shared, *hashes, statement.is_branch))
    return Sketch(frozenset(marks), len([statement for statement in code if statement.is_branch]))


def _is_message(token: str) -> bool:
    return token.startswith(QUOTE) and len(token) < _LONGEST_MESSAGE and len(token.split()) >= _MESSAGE_WORDS


def _hash(tokens: Iterable[str]) -> str:
    joined = "\0".join(tokens)
    return version_of(joined.encode())[:_DIGITS] if joined else ""


def _words_at(bits: int, claim: Claim) -> frozenset[str]:
    return frozenset(word for place, word in enumerate(claim.words) if bits >> place & 1)
