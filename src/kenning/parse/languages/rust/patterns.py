"""Reads Rust's patterns, which take a value apart and name the pieces."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.rust import names
from kenning.parse.languages.rust.names import is_capitalized, name_of, segments
from kenning.parse.languages.rust.types import RustTypes
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands

_SAME_VALUE = ("ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern")
_ENUMERATED = chains.member("", "enumerate") + chains.CALL + chains.ELEMENT


class RustPatterns(RustTypes):
    """The part of the walk that binds local names."""

    def bind(self, pattern: Node | None, value: Chain, scope: LexicalScope, at: int) -> None:
        """Bind the names in a pattern that matches `value`. They hold from the byte `at`."""
        if pattern is None:
            return
        kind, parts = pattern.type, operands(pattern)
        if kind in ("identifier", "shorthand_field_identifier", "self") and not is_capitalized(name_of(pattern)):
            scope.bind(name_of(pattern), Binding(value, scope, at))
        elif kind in (*_SAME_VALUE, "slice_pattern"):
            for part in parts:
                is_element = kind == "slice_pattern" and part.type != "captured_pattern"
                self.bind(part, value + chains.ELEMENT if is_element else value, scope, at)
        elif kind == "tuple_pattern":
            for number, part in _positions(pattern):
                is_item = number == "1" and value.endswith(_ENUMERATED)
                item = value.removesuffix(_ENUMERATED) + chains.ELEMENT if is_item else chains.member(value, number)
                self.bind(part, item if number else chains.UNKNOWN, scope, at)
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._structure(pattern, parts[0], value, scope, at)
        else:
            self.visit([pattern], scope)

    def parameters(self, listed: list[Node], inner: LexicalScope, at: int, last: Chain = chains.UNKNOWN) -> None:
        """Bind the parameters of a function or closure. The last is `last`, unless it has a type."""
        for each in listed:
            if each.type == "self_parameter":
                inner.bind("self", Binding("Self" + chains.INSTANCE, inner, at))
            elif each.type == "parameter":
                value = self.type_of(each.child_by_field_name("type"), inner) + chains.INSTANCE
                self.bind(each.child_by_field_name("pattern"), value, inner, at)
            else:
                self.bind(each, last if each == listed[-1] else chains.UNKNOWN, inner, at)

    def _structure(self, pattern: Node, head: Node, value: Chain, scope: LexicalScope, at: int) -> None:
        path, chain = segments(head), self.type_of(head, scope)
        if pattern.type == "tuple_struct_pattern":
            fields = [(number, part) for number, part in _positions(pattern) if part != head]
        else:
            listed = ((each.child_by_field_name("name"), each) for each in operands(pattern)[1:])
            fields = [(name_of(name), each.child_by_field_name("pattern") or name) for name, each in listed if name]
        for name, part in fields:
            if path in (["Some"], ["Ok"]):
                piece = value + chains.ELEMENT
            elif len(path) > 1 and is_capitalized(path[-2]):
                piece = chains.tagged(chain, name)  # A variant's fields are members of its enum.
            else:
                piece = self.record(chains.member(chain + chains.INSTANCE, names.field(name)), part, scope)
            self.bind(
                part, piece if name and chain[0] != chains.FOREIGN and path != ["Err"] else chains.UNKNOWN, scope, at
            )


def _positions(pattern: Node) -> list[tuple[str, Node]]:
    """The parts of a pattern in brackets, each with its number, which is empty after a `..`."""
    found, number, is_counted = [], 0, True
    for part in pattern.children:
        if part.type == ",":
            number += 1
        elif part.type == "remaining_field_pattern":
            is_counted = False
        if part.is_named and not part.is_extra:
            found.append((str(number) if is_counted else "", part))
    return found
