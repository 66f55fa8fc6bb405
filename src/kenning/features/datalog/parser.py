"""From a program's text to its rules. docs/queries.md gives the grammar."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from kenning.features.datalog.errors import BadProgram
from kenning.features.datalog.limits import MAX_CHARACTERS, MAX_TOKENS
from kenning.features.datalog.syntax import (
    Atom,
    Comparison,
    Count,
    Layer,
    Literal,
    Position,
    Rule,
    Term,
    Variable,
    question,
)
from kenning.model.ids import normal
from kenning.text.conflicts import conflict_line

T = TypeVar("T")

_TOKEN = re.compile(
    r"""(?P<newline>\r\n?|\n) | (?P<blank>[^\S\r\n]+|\ufeff|%[^\r\n]*)
      | (?P<name>[a-z]\w*) | (?P<variable>[A-Z_]\w*) | (?P<number>-?[0-9]{1,18}\b(?!\.[0-9]))
      | (?P<string>"(?:[^"\\\r\n]|\\.)*+")
      | (?P<operator>!=|<=|>=|=|<|>) | (?P<mark>:-|\?-|[(){},.:]) | (?P<stray>.)""",
    re.VERBOSE,
)
_ADVICE = {
    '"': "this string has no closing quote on its line",
    "'": "a string needs double quotes",
    "#": "a comment starts with %",
    ";": "for `or`, write two rules with the same head",
    "/": "an id needs double quotes, and a comment starts with %",
    "&": "`and` is written as a comma",
    "|": "for `or`, write two rules with the same head",
    **dict.fromkeys("\u2018\u2019\u201c\u201d", 'a string needs straight double quotes, as in "..."'),
    **dict.fromkeys("+-*", "there is no arithmetic, and a name with such a sign in it needs double quotes"),
    **dict.fromkeys("0123456789", "a number is whole and has at most 18 digits; anything else needs double quotes"),
    **dict.fromkeys("!\\~", "negation is written `not`"),
}


class _Token(NamedTuple):
    kind: str
    text: str
    at: Position


def parse(text: str, source: str, layer: Layer) -> list[Rule]:
    """The rules and questions of a text."""
    if len(text) > MAX_CHARACTERS:
        raise _too_large(Position(layer, source, 1, 1), f"a program has at most {MAX_CHARACTERS} characters")
    if line := conflict_line(text):
        raise BadProgram("syntax-error", Position(layer, source, line, 1), "there is a merge conflict here; resolve it")
    return list(_Parser(list(_tokens(normal(text).removeprefix("\ufeff"), source, layer))).rules())


def _tokens(text: str, source: str, layer: Layer) -> Iterator[_Token]:
    line, line_start, in_rule = 1, 0, 0
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "newline":
            line, line_start = line + 1, found.end()
        elif found.lastgroup != "blank":
            at = Position(layer, source, line, found.start() - line_start + 1)
            if found.lastgroup == "stray":
                raise _error(at, _ADVICE.get(found[0], f"{found[0]!r} has no meaning outside a string"))
            if (in_rule := 0 if found[0] == "." else in_rule + 1) > MAX_TOKENS:
                raise _too_large(at, f"a rule has at most {MAX_TOKENS} words and signs")
            yield _Token(found[0] if found.lastgroup == "mark" else str(found.lastgroup), found[0], at)
    yield _Token("end", "", Position(layer, source, line, len(text) - line_start + 1))


def _error(at: Position, reason: str) -> BadProgram:
    return BadProgram("syntax-error", at, f"syntax error: {reason}")


def _too_large(at: Position, limit: str) -> BadProgram:
    return BadProgram("program-too-large", at, f"{limit}; split this one")


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens
        self._next = 0

    def rules(self) -> Iterator[Rule]:
        while self._peek().kind != "end":
            first = self._peek()
            if self._accept("?-"):
                yield question(self._several(self._literal), first.at)
                if self._peek().kind != "end":
                    self._expect(".", "`,` or `.`")
            else:
                head = self._atom()
                body = self._several(self._literal) if self._accept(":-") else ()
                self._expect(".", "`,` or `.`" if body else "`:-` or `.` (a question starts with `?-`)")
                yield Rule(head, body)

    def _literal(self) -> Literal:
        if [self._peek(ahead).text for ahead in (1, 2, 3)] != ["=", "count", "{"]:
            return self._condition()
        at, result = self._peek().at, self._term()
        self._next += 3
        counted = self._several(self._term)
        self._expect(":", "`,` or `:`")
        body = self._several(self._condition)
        self._expect("}", "`,` or `}`")
        return Count(result, counted, body, at)

    def _condition(self) -> Atom | Comparison:
        first = self._peek()
        if first.text == "not":
            self._next += 1
            return self._atom()._replace(negated=True, at=first.at)
        if first.kind == "name" and self._peek(1).kind != "operator":
            return self._atom()
        if first.kind not in ("name", "variable", "number", "string") or self._peek(1).kind == "(":
            raise self._unexpected("a predicate, which starts with a small letter, or a comparison")
        left, operator = self._term(), self._expect("operator", "one of = != < <= > >=")
        return Comparison(operator.text, (left, self._term()), first.at)

    def _atom(self) -> Atom:
        name = self._expect("name", "a predicate, which starts with a small letter")
        if not self._accept("("):
            return Atom(name.text, (), name.at)
        terms = self._several(self._term)
        self._expect(")", "`,` or `)`")
        return Atom(name.text, terms, name.at)

    def _term(self) -> Term:
        if token := self._accept("variable"):
            return Variable(f"_#{self._next}" if token.text == "_" else token.text)
        if token := self._accept("number"):
            return int(token.text)
        if token := self._accept("string"):
            return _string(token)
        return self._expect("name", "a variable, a string or a number").text

    def _several(self, one: Callable[[], T]) -> tuple[T, ...]:
        found = [one()]
        while self._accept(","):
            found.append(one())
        return tuple(found)

    def _peek(self, ahead: int = 0) -> _Token:
        return self._tokens[min(self._next + ahead, len(self._tokens) - 1)]

    def _accept(self, kind: str) -> _Token | None:
        token = self._peek()
        if token.kind != kind:
            return None
        self._next += 1
        return token

    def _expect(self, kind: str, wanted: str) -> _Token:
        if token := self._accept(kind):
            return token
        raise self._unexpected(wanted)

    def _unexpected(self, wanted: str) -> BadProgram:
        token = self._peek()
        shown = token.text[:40].encode(errors="backslashreplace").decode()  # A command line can hold any bytes.
        return _error(token.at, f"expected {wanted}, but found {f'`{shown}`' if shown else 'the end'}")


def _string(token: _Token) -> str:
    try:
        text: str = json.loads(token.text, strict=False)
        text.encode()
    except ValueError:
        raise _error(token.at, "a string is Unicode with JSON's escapes, so a backslash is written \\\\") from None
    return normal(text)
