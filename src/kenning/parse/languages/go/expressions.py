"""Reads Go's expressions and the statements that declare local names."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.go.types import GoTypes
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands, source
from kenning.parse.walking import local, skip

_BLOCKS = (
    *("block", "if_statement", "for_statement", "expression_switch_statement"),
    *("expression_case", "default_case", "communication_case"),
)
_STRINGS = ("interpreted_string_literal", "raw_string_literal")
_CONSTANTS = frozenset((*_STRINGS, "int_literal", "float_literal", "rune_literal", "true", "false", "iota"))
_CHAINED = ("identifier", "selector_expression", "call_expression", "type_conversion_expression", "composite_literal")
_PASSING = ("parenthesized_expression", "unary_expression", "slice_expression")
_KEYED_BY_VALUES = ("map_type", "slice_type", "array_type", "implicit_length_array_type")


class GoExpressions(GoTypes):
    """The part of the walk that reads function bodies."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.visitors |= {
            **dict.fromkeys(_BLOCKS, self.visit_block),
            **dict.fromkeys(_CHAINED, self.use),
            **dict.fromkeys(_STRINGS, skip),
            "func_literal": self._closure,
            "literal_value": self._literal,
            "short_var_declaration": self._short_declaration,
            "receive_statement": self._short_declaration,
            "range_clause": self._range,
            "type_switch_statement": self._type_switch,
        }

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        steps = ""
        while parts := operands(node):
            kind = node.type
            if kind == "selector_expression" and parts[0].type == "identifier":
                return self.qualified(source(parts[0]), parts[-1]) + steps
            if kind == "selector_expression":
                steps = chains.MEMBER + source(parts[-1]) + steps
            elif kind == "call_expression":
                if made := self._made(parts, scope):
                    return made + steps
                self.visit(parts[1:], scope)
                steps = chains.CALL + steps
            elif kind == "index_expression" or (kind == "unary_expression" and node.children[0].type == "<-"):
                self.visit(parts[1:], scope)
                steps = chains.ELEMENT + steps
            elif kind in _PASSING:
                self.visit(parts[1:], scope)
            else:
                break
            node = parts[0]
        return self._root(node, parts, scope) + steps

    def values(self, nodes: list[Node], count: int, scope: LexicalScope) -> list[Chain]:
        """Record the right side of a declaration, and return a chain for each of its `count` names."""
        found = [self.use(node, scope) for node in nodes]
        if len(found) == 1 and found[0].endswith(chains.CALL):
            found += (f"{found[0].removesuffix(chains.CALL)}{chains.RESULT}{number}" for number in range(1, count))
        return (found + [chains.UNKNOWN] * count)[:count]

    def _root(self, node: Node, parts: list[Node], scope: LexicalScope) -> Chain:
        match node.type:
            case "identifier":
                return source(node) or chains.UNKNOWN
            case "composite_literal":
                made = self.type_of(parts[0], scope) + chains.INSTANCE
                self._literal(parts[-1], scope, made, by_values=parts[0].type in _KEYED_BY_VALUES)
                return made
            case "type_assertion_expression":
                self.visit(parts[:1], scope)
                return self.type_of(parts[-1], scope) + chains.INSTANCE
            case "type_conversion_expression":
                self.visit(parts[1:], scope)
                if parts[0].type != "generic_type":
                    return self.type_of(parts[0], scope) + chains.INSTANCE
                self.visit(operands(parts[0])[1:], scope)
                return self.type_name(parts[0]) + chains.CALL  # The grammar cannot tell `f[T](x)` from a conversion.
            case "func_literal":
                return self._closure(node, scope)
        self.visit(parts, scope)
        return chains.FOREIGN if node.type in _CONSTANTS else chains.UNKNOWN

    def _made(self, parts: list[Node], scope: LexicalScope) -> Chain | None:
        """The value of `new(T)`, `make(T)` or `append(values)`."""
        name = source(parts[0]) if parts[0].type == "identifier" else ""
        if name not in ("new", "make", "append") or not (arguments := operands(parts[-1])):
            return None
        self.visit(arguments[1:], scope)
        return (
            self.use(arguments[0], scope) if name == "append" else self.type_of(arguments[0], scope) + chains.INSTANCE
        )

    def _closure(self, node: Node, scope: LexicalScope) -> Chain:
        inner = local(scope)
        results = self.signature(node, inner)
        self.visit([node.child_by_field_name("body")], inner)
        return (results[0] if results else chains.FOREIGN) + chains.MANY + chains.INSTANCE

    def _literal(self, node: Node, scope: LexicalScope, made: Chain = chains.FOREIGN, by_values: bool = False) -> None:
        """Read the braces that fill `made`. Those of its elements may leave their type out."""
        for element in operands(node):
            *keys, value = operands(element) if element.type == "keyed_element" else [element]
            if keys and not by_values and source(keys[0]).isidentifier():
                self.record(chains.member(made, source(keys[0])), element, scope)
            else:
                self.visit(keys, scope)
            inner = operands(value)
            if by_values and inner and inner[0].type == "literal_value":
                self._literal(inner[0], scope, made + chains.ELEMENT)
            else:
                self.visit([value], scope)

    def _short_declaration(self, node: Node, scope: LexicalScope) -> None:
        left, right = operands(node.child_by_field_name("left")), node.child_by_field_name("right")
        if not right or not _declares(node):
            return self.visit(node.named_children, scope)
        given = operands(right) if right.type == "expression_list" else [right]
        return self._declare(left, self.values(given, len(left), scope), node, scope)

    def _range(self, node: Node, scope: LexicalScope) -> None:
        left, right = operands(node.child_by_field_name("left")), node.child_by_field_name("right")
        if not right or not _declares(node):
            return self.visit(node.named_children, scope)
        return self._declare(left, [chains.UNKNOWN, self.use(right, scope) + chains.ELEMENT], node, scope)

    def _declare(self, names: list[Node], values: list[Chain], statement: Node, scope: LexicalScope) -> None:
        for name, value in zip(map(source, names), values, strict=False):
            if name not in scope.bindings:  # Otherwise it is only assigned, and keeps its type.
                scope.bind(name, Binding(value, scope, statement.end_byte))

    def _type_switch(self, node: Node, scope: LexicalScope) -> None:
        outer = local(scope)
        self.visit([node.child_by_field_name("initializer")], outer)
        value = self.use(node.child_by_field_name("value"), outer)
        for case in (part for part in operands(node) if part.type in ("type_case", "default_case")):
            inner = local(outer)
            types = [self.type_of(each, outer) for each in case.children_by_field_name("type") if each.is_named]
            for alias in operands(node.child_by_field_name("alias")):
                narrowed = types[0] + chains.INSTANCE if len(types) == 1 else value
                inner.bind(source(alias), Binding(narrowed, outer, case.start_byte))
            self.visit((part for part in operands(case) if part.type == "statement_list"), local(inner))


def _declares(statement: Node) -> bool:
    return any(child.type == ":=" for child in statement.children)
