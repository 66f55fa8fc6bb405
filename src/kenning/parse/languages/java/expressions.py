"""Reads Java's expressions and the statements that declare local names."""

from abc import ABC, abstractmethod
from functools import reduce

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.java import conversions, library
from kenning.parse.languages.java.names import CONSTRUCTOR, method
from kenning.parse.languages.java.types import JavaTypes, dimensions_of, head
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands, source
from kenning.parse.walking import inside_out, local, skip

_BLOCKS = ("block", "for_statement", "try_with_resources_statement", "catch_clause", "switch_rule")
_CHAINED = (
    *("identifier", "field_access", "method_invocation", "method_reference"),
    *("object_creation_expression", "explicit_constructor_invocation"),
)
_RECEIVERS = {"field_access": "object", "method_invocation": "object", "array_access": "array"}
_LITERALS = {
    **dict.fromkeys(("true", "false", "instanceof_expression"), "boolean"),
    **dict.fromkeys(("lambda_expression", "method_reference"), conversions.LAMBDA),
    "string_literal": "String",
    "character_literal": "char",
    "class_literal": "Class",
    "null_literal": conversions.NULL,
}
_COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"))
_SWITCHED = "switch"
"""A keyword, and so a free name for the value that the innermost `switch` looks at."""


class JavaExpressions(JavaTypes, ABC):
    """The part of the walk that reads method bodies."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.visitors |= {
            **dict.fromkeys(_BLOCKS, self.visit_block),
            **dict.fromkeys(_CHAINED, self.use),
            **dict.fromkeys(("string_literal", "break_statement", "continue_statement"), skip),
            **dict.fromkeys(("labeled_statement", "element_value_pair"), self._after_name),
            **dict.fromkeys(("local_variable_declaration", "resource"), self._variables),
            **dict.fromkeys(("formal_parameter", "spread_parameter", "catch_formal_parameter"), self._parameter),
            **dict.fromkeys(("type_pattern", "record_pattern_component"), self._pattern),
            "lambda_expression": self._lambda,
            "enhanced_for_statement": self._loop,
            "instanceof_expression": self._instance_test,
            "switch_expression": self._switch,
            "switch_label": self._label,
        }

    @abstractmethod
    def anonymous_class(self, body: Node, base: Chain, scope: LexicalScope) -> None:
        """Read the body that follows `new Base()`."""

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        root, *steps = inside_out(node, _receiver)
        return reduce(lambda chain, step: self._step(chain, step, scope), steps, self._root(root, scope))

    def call(self, arguments: Node | None, scope: LexicalScope, element: Chain = chains.UNKNOWN) -> Chain:
        """Record the arguments of a call, and return its step. A lambda's last parameter is `element`."""
        given = operands(arguments)
        for argument in given:
            if argument.type == "lambda_expression":
                self._lambda(argument, scope, element)
            else:
                self.visit([argument], scope)
        return chains.call(len(given), (self._type_name(argument, scope) for argument in given))

    def _root(self, node: Node, scope: LexicalScope) -> Chain:
        field, parts = node.child_by_field_name, operands(node)
        match node.type:
            case "identifier" | "this" | "super":
                return source(node) or chains.UNKNOWN
            case "method_invocation":
                return method(source(field("name"))) + self.call(field("arguments"), scope)
            case "explicit_constructor_invocation":
                return chains.member(source(field("constructor")), CONSTRUCTOR) + self.call(field("arguments"), scope)
            case "object_creation_expression" if field("type"):
                return self._creation(node, scope)
            case "method_reference":
                is_type = "type" in parts[0].type
                holder = self.type_of(parts[0], scope) if is_type else self.chain(parts[0], scope)
                return chains.member(
                    holder, CONSTRUCTOR if node.children[-1].type == "new" else method(source(parts[-1]))
                )
            case "cast_expression":
                self.visit(parts[1:], scope)
                return self.type_of(parts[0], scope) + chains.INSTANCE
        self.visit([node] if node.type not in _CHAINED else parts, scope)
        return chains.FOREIGN if node.type in _LITERALS else chains.UNKNOWN

    def _step(self, chain: Chain, node: Node, scope: LexicalScope) -> Chain:
        field = node.child_by_field_name
        if any(part.type == "super" for part in node.named_children[1:]):
            chain += chains.INSTANCE  # `Interface.super.method()`
        match node.type:
            case "field_access":
                name = source(field("field"))
                return chain + chains.INSTANCE if name == "this" else chains.member(chain, name)
            case "method_invocation":
                name = source(field("name"))
                element = chain + chains.ELEMENT if name in library.ELEMENT_CALLBACKS else chains.UNKNOWN
                self.visit([field("type_arguments")], scope)
                return chains.member(chain, method(name)) + self.call(field("arguments"), scope, element)
            case "array_access":
                self.visit([field("index")], scope)
                return chain + chains.ELEMENT
        return chain

    def _creation(self, node: Node, scope: LexicalScope) -> Chain:
        kind = node.children_by_field_name("type")[0]
        parts, made = operands(node), head(kind)
        if node.children[0].type != "new":
            made = chains.member(self.chain(parts[0], scope), made)
        step = self.call(node.child_by_field_name("arguments"), scope)
        if parts[-1].type == "class_body":
            self.anonymous_class(parts[-1], made, scope)
        if kind.type == "generic_type" and self.is_collection(kind):
            return self.type_of(kind, scope) + chains.INSTANCE
        self.visit(operands(kind)[1:] if kind.type == "generic_type" else (), scope)
        return made + step

    def _type_name(self, node: Node, scope: LexicalScope) -> str:
        """The simple name of an argument's type, where the file itself shows it."""
        kind, field = node.type, node.child_by_field_name
        if kind.endswith("integer_literal"):
            return "long" if source(node)[-1:] in "lL" else "int"
        if kind.endswith("floating_point_literal"):
            return "float" if source(node)[-1:] in "fF" else "double"
        if kind in ("identifier", "this"):
            return self.declared_type(source(node), scope)
        if kind in ("object_creation_expression", "cast_expression"):
            return self.simple_name(field("type"))
        if kind == "array_creation_expression":
            brackets = (
                1 if each.named_child_count else source(each).count("[")
                for each in node.children_by_field_name("dimensions")
            )
            return self.simple_name(field("type"), "[]" * sum(brackets))
        if kind in ("binary_expression", "unary_expression"):
            if source(field("operator")) in _COMPARISONS:
                return "boolean"
            return "String" if any(part.type == "string_literal" for part in node.named_children) else chains.UNKNOWN
        return _LITERALS.get(kind, chains.UNKNOWN)

    def _after_name(self, node: Node, scope: LexicalScope) -> None:
        self.visit(operands(node)[1:], scope)

    def _variables(self, node: Node, scope: LexicalScope) -> None:
        if not (kind := node.child_by_field_name("type")):
            return self.visit(node.named_children, scope)
        self.visit([part for part in node.named_children[:1] if part.type == "modifiers"], scope)
        for declarator in node.children_by_field_name("declarator") or [node]:
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            if value and source(kind) == "var":
                self.declare(name, self.use(value, scope), self._type_name(value, scope), scope, value.end_byte)
            else:
                self.declare_typed(name, kind, scope, dimensions_of(declarator))
                self.visit([value], scope)
        return None

    def _parameter(self, node: Node, scope: LexicalScope) -> None:
        kind, declarator, extra = parameter_parts(node)
        self.visit([part for part in node.named_children[:1] if part.type == "modifiers"], scope)
        self.declare_typed(declarator.child_by_field_name("name"), kind, scope, extra)

    def _pattern(self, node: Node, scope: LexicalScope) -> None:
        if parts := operands(node):
            self.declare_typed(parts[-1], parts[0] if source(parts[0]) != "var" else None, scope)

    def _instance_test(self, node: Node, scope: LexicalScope) -> None:
        field = node.child_by_field_name
        self.visit([field("left"), field("pattern"), None if field("name") else field("right")], scope)
        if name := field("name"):
            self.declare_typed(name, field("right"), scope)

    def _lambda(self, node: Node, scope: LexicalScope, element: Chain = chains.UNKNOWN) -> None:
        inner, parameters = local(scope), node.child_by_field_name("parameters")
        names = [parameters] if parameters and parameters.type == "identifier" else operands(parameters)
        for name in names:
            if name.type == "identifier":
                inner.bind(
                    source(name), Binding(element if name == names[-1] else chains.UNKNOWN, scope, node.start_byte)
                )
            else:
                self.visit([name], inner)
        self.visit([node.child_by_field_name("body")], inner)

    def _loop(self, node: Node, scope: LexicalScope) -> None:
        inner, field = local(scope), node.child_by_field_name
        collection = self.use(field("value"), scope)
        if source(field("type")) == "var":
            inner.bind(source(field("name")), Binding(collection + chains.ELEMENT, scope, node.start_byte))
        else:
            self.declare_typed(field("name"), field("type"), inner, dimensions_of(node))
        self.visit([field("body")], inner)

    def _switch(self, node: Node, scope: LexicalScope) -> None:
        inner = local(scope)
        if condition := node.child_by_field_name("condition"):
            inner.bind(_SWITCHED, Binding(self.use(condition, scope), scope, condition.end_byte))
        self.visit([node.child_by_field_name("body")], inner)

    def _label(self, node: Node, scope: LexicalScope) -> None:
        """A bare name is one of the enum that is switched on or, if it is in capitals, a constant in scope."""
        for part in operands(node):
            if part.type == "identifier":
                self.record(chains.member(_SWITCHED, source(part)), part, scope)
            if part.type != "identifier" or source(part).isupper():
                self.visit([part], scope)


def parameter_parts(node: Node) -> tuple[Node | None, Node, int]:
    """A parameter's type, the node that has its name, and how many dimensions it adds to the type."""
    kind = next((part for part in operands(node) if part.type != "modifiers"), None)
    return (kind, operands(node)[-1], 1) if node.type == "spread_parameter" else (kind, node, dimensions_of(node))


def _receiver(node: Node) -> Node | None:
    if node.type == "parenthesized_expression":
        return next(iter(operands(node)), None)
    return node.child_by_field_name(_RECEIVERS[node.type]) if node.type in _RECEIVERS else None
