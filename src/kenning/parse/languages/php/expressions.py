"""Reads PHP's names and expressions. A name is made full within its file, as PHP's compiler does."""

import re

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.global_names import GlobalWalker
from kenning.parse.languages.php.loading import FILE
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs.walked import PHP
from kenning.parse.syntax import field_text, operands, source, unspaced
from kenning.parse.walking import reach, skip

NAMES = ("name", "qualified_name", "relative_name")
CLASS, FUNCTION, CONSTANT = "", chains.tagged("", "function"), chains.tagged("", "const")
"""End the symbols of the three sorts of name, which PHP keeps apart."""

_METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression")
_PROPERTIES = ("member_access_expression", "nullsafe_member_access_expression", "scoped_property_access_expression")
_OTHERS = ("function_call_expression", "object_creation_expression", "class_constant_access_expression")
_INCLUDES = ("include_expression", "include_once_expression", "require_expression", "require_once_expression")
_INCLUDED = re.compile(r"""\w+\(?(?:(?:__DIR__|dirname\(__FILE__\))\.['"]/|['"](?!/))([^'"$]+)['"]\)?""")
_LITERALS = ("string", "encapsed_string", "heredoc", "nowdoc", "integer", "float", "boolean")


class PhpExpressions(GlobalWalker):
    """The half of the walk that makes no blocks."""

    family = PHP.family

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.namespace_name = ""
        """The namespace in force, with its last backslash."""
        self.aliases: dict[str, str] = {}
        """The full name that `use` gives each alias, by its symbol in lower case."""
        self.cls: LexicalScope | None = None
        self.parent: Chain = chains.FOREIGN
        self.visitors |= {
            **dict.fromkeys((*NAMES, *_METHOD_CALLS, *_PROPERTIES, *_OTHERS), self.use),
            **dict.fromkeys(("anonymous_function", "arrow_function"), self._closure),
            **dict.fromkeys(("variable_name", "named_label_statement", "goto_statement"), skip),
            **dict.fromkeys(_INCLUDES, self._include),
            "argument": lambda node, scope: self.visit(operands(node)[-1:], scope),
            "named_type": lambda node, scope: self.record(self.class_named(operands(node)[0], scope), node, scope),
            "attribute": self._attribute,
            "binary_expression": self._binary,
            "assignment_expression": self._assignment,
            "foreach_statement": self._foreach,
            "catch_clause": self._catch,
        }

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        kind, parts = node.type, operands(node)
        if kind == "variable_name":
            return self.itself() + chains.INSTANCE if source(node) == "$this" else self._variable(source(node), scope)
        if kind in NAMES:
            return self.full(source(node), CONSTANT)
        if kind in (*_METHOD_CALLS, *_PROPERTIES, "class_constant_access_expression"):
            return self._member(node, parts, scope)
        if kind == "function_call_expression":
            function = self.full(source(parts[0]), FUNCTION) if parts[0].type in NAMES else self.chain(parts[0], scope)
            return function + self._called(parts[-1], scope)
        if kind == "object_creation_expression" and parts:
            self.visit(parts[1:], scope)
            return self.class_named(parts[0], scope) + chains.CALL
        if kind == "subscript_expression":
            self.visit(parts[1:], scope)
            return self.chain(parts[0], scope) + chains.ELEMENT
        if kind in ("parenthesized_expression", "clone_expression") and parts:
            return self.chain(parts[0], scope)
        self.visit([node], scope)
        return chains.FOREIGN if kind in _LITERALS else chains.UNKNOWN

    def itself(self) -> Chain:
        """The class that is being read."""
        return self.cls.itself if self.cls else chains.UNKNOWN

    def full(self, name: str, sort: str) -> Chain:
        """What a name of some sort stands for here. A bare function or constant falls back on the global one."""
        first, separator, rest = name.partition("\\")
        if not first:
            return chains.module(rest + sort)
        if separator and first.lower() == "namespace":
            return chains.module(self.namespace_name + rest + sort)
        if imported := self.aliases.get(first.lower() + (CLASS if separator else sort)):
            return chains.module(imported + separator + rest + sort)
        fallback = f" {name}{sort}" if sort and not separator and self.namespace_name else ""
        return chains.module(self.namespace_name + name + sort + fallback)

    def class_named(self, node: Node, scope: LexicalScope) -> Chain:
        """The class that stands before `::` or after `new`."""
        if node.type not in (*NAMES, "relative_scope"):
            self.visit([node], scope)
            return chains.UNKNOWN
        return self.class_spelt(source(node))

    def class_spelt(self, name: str) -> Chain:
        """The class that a name stands for here."""
        if name.lower() in ("self", "static"):
            return self.itself()
        return self.parent if name.lower() == "parent" else self.full(name, CLASS)

    def typed(self, node: Node | None, scope: LexicalScope) -> list[Chain]:
        """Record a type, and return a chain for each value that it allows but null."""
        if not node or source(node).lower() in ("mixed", "object", "callable", "array", "iterable"):
            return [chains.UNKNOWN]
        if node.type == "named_type":
            self.visit([node], scope)
            return [self.class_spelt(source(node)) + chains.INSTANCE]
        if node.type == "primitive_type":
            return [] if source(node).lower() == "null" else [chains.FOREIGN]
        return [chain for part in operands(node) for chain in self.typed(part, scope)]

    def bind_parameters(self, function: Node, scope: LexicalScope) -> None:
        """Bind a function's parameters, and the properties that a constructor promotes them to."""
        for parameter in operands(function.child_by_field_name("parameters")):
            name, values = (
                field_text(parameter, "name").lstrip("&"),
                self.typed(parameter.child_by_field_name("type"), scope),
            )
            self.visit(map(parameter.child_by_field_name, ("default_value", "attributes")), scope)
            for value in values:
                chain = value + chains.MANY if parameter.type == "variadic_parameter" else value
                scope.bind(name, Binding(chain, scope, parameter.start_byte))
                if self.cls and parameter.type == "property_promotion_parameter":
                    self.cls.bind(name, Binding(chain, scope, declared=True))

    def _variable(self, name: str, scope: LexicalScope) -> Chain:
        each: LexicalScope | None = scope
        while each and each.prefix is None:
            if name in each.bindings:
                return name
            each = each.parent
        return chains.UNKNOWN

    def _called(self, arguments: Node, scope: LexicalScope) -> Chain:
        self.visit([arguments], scope)
        return "" if any(part.type == "variadic_placeholder" for part in arguments.children) else chains.CALL

    def _member(self, node: Node, parts: list[Node], scope: LexicalScope) -> Chain:
        is_static = node.type.startswith(("scoped", "class"))
        holder = self.class_named(parts[0], scope) if is_static else self.chain(parts[0], scope)
        name = node.child_by_field_name("name") or parts[-1]
        step = self._called(parts[-1], scope) if node.type in _METHOD_CALLS else ""
        if node.type == "scoped_property_access_expression":
            return chains.member(holder, source(name))
        if name.type != "name" or (is_static and source(name) == "class"):
            self.record(holder, node, scope)
            self.visit([name] if name.type != "name" else [], scope)
            return chains.UNKNOWN
        sigil = "$" if node.type in _PROPERTIES else ""
        return chains.member(holder, sigil + source(name)) + step

    def _binary(self, node: Node, scope: LexicalScope) -> None:
        operand: Node | None = node
        while operand and operand.type == "binary_expression":  # A loop, since concatenations run long.
            right = operand.child_by_field_name("right")
            if right and field_text(operand, "operator") == "instanceof":
                self.record(self.class_named(right, scope), right, scope)
            else:
                self.visit([right], scope)
            operand = operand.child_by_field_name("left")
        self.visit([operand], scope)

    def _attribute(self, node: Node, scope: LexicalScope) -> None:
        name, *arguments = operands(node)
        self.record(self.class_named(name, scope), node, scope)
        self.visit(arguments, scope)

    def _assignment(self, node: Node, scope: LexicalScope) -> None:
        target, *_, value = operands(node) * 2
        chain = None if value.type == "null" else self.use(value, scope)
        self._assign(target, chain, scope, node.end_byte, reach(node.parent or node))

    def _assign(self, target: Node, chain: Chain | None, scope: LexicalScope, at: int, until: int) -> None:
        if target.type == "variable_name":
            scope.bind(source(target), Binding(chain, scope, at, until))
        elif target.type in ("list_literal", "pair", "by_ref"):
            for part in operands(target):
                self._assign(part, chains.UNKNOWN, scope, at, until)
        else:
            self.visit([target], scope)
            if self.cls and target.type == "member_access_expression" and field_text(target, "object") == "$this":
                self.cls.bind("$" + field_text(target, "name"), Binding(chain, scope, at))

    def _foreach(self, node: Node, scope: LexicalScope) -> None:
        collection, target, *body = operands(node)
        element = self.use(collection, scope) + chains.ELEMENT
        *keys, value = operands(target) if target.type == "pair" else [target]
        for each, chain in (*((key, chains.UNKNOWN) for key in keys), (value, element)):
            self._assign(each, chain, scope, target.end_byte, node.end_byte)
        self.visit(body, scope)

    def _catch(self, node: Node, scope: LexicalScope) -> None:
        for number, chain in enumerate(self.typed(node.child_by_field_name("type"), scope)):
            scope.bind(field_text(node, "name"), Binding(chain, scope, node.start_byte, 0 if number else node.end_byte))
        self.visit([node.child_by_field_name("body")], scope)

    def _closure(self, node: Node, scope: LexicalScope) -> None:
        inner = LexicalScope(scope, scope.owner)
        self.bind_parameters(node, inner)
        self.visit(map(node.child_by_field_name, ("return_type", "body")), inner)

    def _include(self, node: Node, scope: LexicalScope) -> None:
        if found := _INCLUDED.fullmatch(unspaced(node)):
            self.record(chains.module(FILE + found[1]), node, scope, "imports")
        self.visit(node.named_children, scope)
