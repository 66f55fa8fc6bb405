"""What the expressions of one file hold, as far as its literals and assignments say."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from kenning.parse.seams.calls import FUNCTIONS, Call, ancestors, call_of, items, names_of, plain, words
from kenning.parse.seams.facts import HOLE, ROUTE_NAME
from kenning.parse.seams.frameworks.naming import FORMATTERS, ROUTE_HELPER, ROUTE_NAMERS, TEXT_KEEPERS
from kenning.parse.syntax import operands, source

MAX_DEPTH = 8
"""Of the names and operators that one value is followed through."""

_SYMBOLS = ("simple_symbol", "hash_key_symbol", "bare_symbol")
_SUMS = ("binary_operator", "binary_expression", "binary", "additive_expression")
_ASSIGNMENTS = words(
    """assignment assignment_expression assignment_statement variable_declarator short_var_declaration const_spec
    var_spec property_declaration public_field_definition field_definition const_element let_declaration const_item
    property_element"""
)
_ASSIGNS = re.compile(rb"(?:[ \t]*:[^=\n(){}]+?|[ \t]+[\w.*]+)?[ \t]*:?=[^=>]")
_LET = re.compile(rb"let!?\(:\Z")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_FORMAT = re.compile(r"%(?:\(\w+\))?[sdvi]|\{\d*\}")
_SELVES = ("self", "this", "static", "cls")


class Values:
    """Reads one tree."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.data = root.text or b""
        self._assignments: dict[str, list[tuple[Node, Node | None, Node]]] = {}

    def node_at(self, begin: int, stop: int) -> Node:
        """The smallest node around some bytes of `data`."""
        offset = self.root.start_byte
        return self.root.descendant_for_byte_range(offset + begin, offset + stop) or self.root

    def uses(self, name: str) -> Iterator[tuple[int, int]]:
        """Where in `data` a name stands as a whole word."""
        data, word, stop = self.data, name.encode(), 0
        while word and (begin := data.find(word, stop)) >= 0:
            stop = begin + len(word)
            if (not begin or data[begin - 1] not in _WORD_BYTES) and _WORD_BYTES.isdisjoint(data[stop : stop + 1]):
                yield begin, stop

    def assigned(self, node: Node | None) -> Node | None:
        """The expression that a name was last given, where `node` uses it."""
        if not node or not (names := names_of(node)) or len(names) > 2:
            return None
        if names[-1] not in self._assignments:
            self._assignments[names[-1]] = list(self._assignments_of(names[-1]))
        is_field, found = len(names) > 1, None
        if is_field and names[0] not in _SELVES and not names[-1].isupper():
            return None
        for statement, function, value in self._assignments[names[-1]]:
            if _holds(statement, node) or (function and not _holds(function, node)):
                continue
            if statement.end_byte <= node.start_byte or not (found or function):
                found = value
        return found

    def text(self, node: Node | None, depth: int = 0) -> str:
        """The string that an expression makes, with holes for what is not known."""
        if node is None or depth > MAX_DEPTH:
            return HOLE
        node = plain(node)
        kind = node.type
        if kind in _SYMBOLS:
            return source(node).lstrip(":")
        if kind == "concatenated_string":
            return "".join(self.text(each, depth) for each in operands(node))
        if "string" in kind and kind != "string_array":
            return self._literal(node, depth)
        if kind in _SUMS:
            return self._sum(node, depth)
        if call := call_of(node):
            return self._result(call, depth)
        if value := self.assigned(node):
            return self.text(value, depth + 1)
        names = names_of(node)
        if names and (helper := re.fullmatch(ROUTE_HELPER, source(node))):
            return ROUTE_NAME + helper[1]
        return f"{{{names[-1]}}}" if names and names[-1].isupper() else HOLE

    def texts(self, node: Node | None) -> list[str]:
        """The same for each item of a list."""
        return [self.text(each) for each in items(node)]

    def word(self, node: Node | None) -> str:
        """The string that an expression makes, if all of it is known."""
        text = self.text(node)
        return "" if "{" in text or ROUTE_NAME in text else text

    def _assignments_of(self, name: str) -> Iterator[tuple[Node, Node | None, Node]]:
        """Each statement that assigns to a name, the function to which that name is local, and the value."""
        for begin, stop in self.uses(name):
            if _LET.search(self.data, max(0, begin - 6), begin):
                yield from _let(self.node_at(begin, stop))
            if not _ASSIGNS.match(self.data, stop):
                continue
            target = self.node_at(begin, stop)
            statement = next((each for each in islice(ancestors(target), 3) if each.type in _ASSIGNMENTS), None)
            if statement and (value := operands(statement)[-1]).start_byte > target.end_byte:
                is_field = self.data[begin - 1 : begin] in (b".", b">", b"@")
                function = None if is_field else next((a for a in ancestors(statement) if a.type in FUNCTIONS), None)
                yield statement, function, plain(value)

    def _literal(self, node: Node, depth: int) -> str:
        parts, names_next = [], False
        for part in node.named_children:
            kind, text = part.type, source(part)
            if kind.endswith(("content", "fragment")):
                # Kotlin's grammar leaves `$name` as two pieces of text.
                name = re.match(r"\w*", text) if names_next else None
                parts.append(self._named(name[0], node, depth) + text[name.end() :] if name else text)
                names_next = text == "$" and part.next_named_sibling is not None
                parts[-1] = "" if names_next else parts[-1]
            elif kind == "escape_sequence":
                parts.append(text)
            elif not kind.endswith(("_start", "_end", "_quote")):
                inner = [each for each in operands(part) if each.type != "interpolation_brace"]
                is_wrapped = inner and kind.endswith(("interpolation", "substitution"))
                parts.append(self.text(inner[0] if is_wrapped else part, depth + 1))
        return "".join(parts)

    def _named(self, name: str, user: Node, depth: int) -> str:
        seen = [value for _, function, value in self._assignments_of(name) if not function or _holds(function, user)]
        return self.text(seen[-1], depth + 1) if seen else f"{{{name}}}" if name.isupper() else HOLE

    def _sum(self, node: Node, depth: int) -> str:
        left, *_, right = operands(node) * 2
        operator = source(node.child_by_field_name("operator"))
        if operator in ("||", "??"):  # A default shows what the value is like.
            return self.text(right, depth + 1)
        if operator == "%":
            return self._formatted(self.text(left, depth + 1), items(right), depth)
        return self.text(left, depth + 1) + self.text(right, depth + 1) if operator in ("+", ".", "/") else HOLE

    def _result(self, call: Call, depth: int) -> str:
        if call.name in ROUTE_NAMERS and (name := self.text(call.argument(0, "viewname"), depth + 1)) != HOLE:
            return ROUTE_NAME + name
        if call.name in FORMATTERS:
            if call.receiver and "string" in call.receiver.type:
                return self._formatted(self.text(call.receiver, depth + 1), call.given, depth)
            return self._formatted(self.text(call.argument(0), depth + 1), call.given[1:], depth)
        if call.name in TEXT_KEEPERS:
            return self.text(call.argument(0) or call.receiver, depth + 1)
        helper = None if call.receiver else re.fullmatch(ROUTE_HELPER, call.name)
        return ROUTE_NAME + helper[1] if helper else HOLE

    def _formatted(self, pattern: str, given: list[Node], depth: int) -> str:
        values = iter(given)
        return _FORMAT.sub(lambda _: self.text(next(values, None), depth + 1), pattern)


def _let(symbol: Node) -> Iterator[tuple[Node, Node | None, Node]]:
    """RSpec's `let(:name) { value }`, which holds in the group around it."""
    call = call_of(symbol.parent and symbol.parent.parent)
    body = operands(call.block.child_by_field_name("body")) if call and call.block else []
    if call and body:
        yield call.node, next((each for each in ancestors(call.node) if each.type in FUNCTIONS), None), body[-1]


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
