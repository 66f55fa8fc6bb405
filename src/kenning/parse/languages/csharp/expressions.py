"""Reads C#'s expressions, and the statements and patterns that declare local names."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.global_names import GlobalWalker
from kenning.parse.languages.csharp import types
from kenning.parse.languages.csharp.types import NAMES, identifier, named, spelling, type_symbol, value_of
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs.walked import CSHARP
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import skip

THIS, BASE = "this", "base"

_EXPRESSIONS = (
    *("identifier", "generic_name", "member_access_expression", "invocation_expression", "as_expression"),
    *("conditional_access_expression", "object_creation_expression", "cast_expression", "element_access_expression"),
)
_SCOPED = ("block", "for_statement", "using_statement", "catch_clause", "switch_expression_arm", "query_expression")
_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "local_function_statement")
_DECLARATIONS = ("declaration_expression", "declaration_pattern", "catch_declaration", "var_pattern")
_CLAUSES = ("from_clause", "let_clause", "join_clause", "join_into_clause", "recursive_pattern", "list_pattern")
_TYPED = ("typeof_expression", "default_expression", "sizeof_expression", "array_creation_expression", "type_pattern")
_LITERAL_TYPES = {
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), "string"),
    "boolean_literal": "bool",
    "character_literal": "char",
}


class CSharpExpressions(GlobalWalker):
    """The half of the walk that makes no blocks."""

    family = CSHARP.family

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._spellings: dict[Binding, str] = {}
        self.visitors |= {
            **dict.fromkeys(_EXPRESSIONS, self.use),
            **dict.fromkeys(_SCOPED, self.visit_block),
            **dict.fromkeys(_FUNCTIONS, self._function),
            **dict.fromkeys((*_DECLARATIONS, *_CLAUSES, *_TYPED), self._declaration),
            **dict.fromkeys(("goto_statement", "type_parameter_list", "member_binding_expression"), skip),
            **dict.fromkeys(("argument", "attribute_argument", "subpattern", "labeled_statement"), self._labelled),
            **dict.fromkeys(("qualified_name", "alias_qualified_name", "type_argument_list"), self.mention),
            **dict.fromkeys(("array_type", "nullable_type", "tuple_type"), self.mention),
            "with_initializer": self._labelled,
            "anonymous_object_creation_expression": self._anonymous,
            "implicit_object_creation_expression": lambda node, scope: self._create(node, chains.UNKNOWN, scope),
            "initializer_expression": lambda node, scope: self._initialize(node, chains.UNKNOWN, scope),
            "variable_declaration": self._variables,
            "foreach_statement": self._foreach,
            "attribute": self._attribute,
        }

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        return self._chain(node, scope, chains.UNKNOWN)

    def mention(self, node: Node | None, scope: LexicalScope) -> None:
        """Record every type that a type is made of."""
        if node and node.type in NAMES:
            self.record(named(node), node, scope)
            self._type_arguments(node, scope)
        elif node and node.type == "array_rank_specifier":
            self.visit(node.named_children, scope)
        elif node:
            for part in operands(node)[: 1 if node.type == "tuple_element" else None]:
                self.mention(part, scope)

    def assigned(self, value: Node | None, type_: Node | None, scope: LexicalScope) -> Chain:
        """Record a value that is given to something of a declared type, which `new(...)` then makes."""
        declared = value_of(type_)
        if value and value.type == "implicit_object_creation_expression" and declared.endswith(chains.INSTANCE):
            self.record(self._create(value, declared.removesuffix(chains.INSTANCE), scope), value, scope)
        elif value and declared == chains.UNKNOWN:
            return self.use(value, scope)
        else:
            self.visit([value], scope)
        return declared

    def called(self, arguments: Node | None, scope: LexicalScope) -> Chain:
        """Record a call's arguments, and return its step."""
        given = operands(arguments)
        self.visit(given, scope)
        is_named = any(each.child_by_field_name("name") for each in given)
        return chains.call(len(given), () if is_named else (self._spelling(each, scope) for each in given))

    def generic(self, node: Node, scope: LexicalScope) -> LexicalScope:
        """A scope in which the type parameters of `node` stand for anything."""
        inner = LexicalScope(scope, scope.owner)
        for listed in (part for part in node.children if part.type == "type_parameter_list"):
            for parameter in operands(listed):
                self.local(inner, type_symbol(field_text(parameter, "name")), chains.UNKNOWN, parameter)
        return inner

    def bind_parameters(self, listed: Node | None, scope: LexicalScope) -> None:
        """Record the types and defaults of some parameters, and bind their names."""
        for parameter in types.parameters(listed):
            self.mention(parameter.type, scope)
            self.visit([parameter.default], scope)
            self._bind(parameter.name, value_of(parameter.type), scope, parameter.type)

    def _chain(self, node: Node, scope: LexicalScope, receiver: Chain) -> Chain:
        """`receiver` is what stands before the `?.` that `node` follows."""
        kind, parts = node.type, operands(node)
        if kind in NAMES:
            self._type_arguments(node, scope)
            is_called = bool(node.parent and node.parent.type == "invocation_expression")
            return identifier(node) if is_called else named(node, as_type=False)
        if kind in (THIS, BASE):
            return kind
        if kind in ("member_access_expression", "member_binding_expression"):
            holder = self._chain(node.children[0], scope, receiver) if kind == "member_access_expression" else receiver
            self._type_arguments(parts[-1], scope)
            is_called = bool(node.parent and node.parent.type == "invocation_expression")
            return chains.member(holder, identifier(parts[-1]) if is_called else named(parts[-1], as_type=False))
        if kind == "conditional_access_expression":
            return self._chain(parts[-1], scope, self._chain(node.children[0], scope, receiver))
        if kind == "invocation_expression":
            return self._chain(node.children[0], scope, receiver) + self.called(parts[-1], scope)
        if kind == "element_access_expression":
            self.visit(parts[-1:], scope)
            return self._chain(node.children[0], scope, receiver) + chains.ELEMENT
        return self._primary(node, parts, scope)

    def _primary(self, node: Node, parts: list[Node], scope: LexicalScope) -> Chain:
        kind = node.type
        if kind == "object_creation_expression" and (type_ := node.child_by_field_name("type")):
            self.mention(type_, scope)
            made = self._create(node, named(type_) if type_.type in NAMES else chains.FOREIGN, scope)
            return made if value_of(type_).endswith(chains.INSTANCE) else value_of(type_)
        if kind in ("cast_expression", "as_expression"):
            type_ = node.child_by_field_name("type" if kind == "cast_expression" else "right")
            self.mention(type_, scope)
            self.visit((part for part in parts if part != type_), scope)
            return value_of(type_)
        if kind in ("parenthesized_expression", "postfix_unary_expression", "await_expression") and parts:
            return self.chain(parts[0], scope) + (chains.ELEMENT if kind == "await_expression" else "")
        self.visit([node], scope)
        return types.BUILT_IN_VALUE if kind.endswith(("_literal", "string_expression", "_type")) else chains.UNKNOWN

    def _type_arguments(self, name: Node, scope: LexicalScope) -> None:
        for part in operands(name):
            (self.mention if part.type == "type_argument_list" else self._type_arguments)(part, scope)

    def _create(self, node: Node, cls: Chain, scope: LexicalScope) -> Chain:
        parts = {part.type: part for part in node.children}
        self._initialize(parts.get("initializer_expression"), cls + chains.INSTANCE, scope)
        return cls + self.called(parts.get("argument_list"), scope)

    def _initialize(self, node: Node | None, made: Chain, scope: LexicalScope) -> None:
        """In `{ Name = value }`, the name is a member of what is being made."""
        for part in operands(node):
            sides = operands(part)
            if part.type == "assignment_expression" and sides[0].type == "identifier":
                self.record(chains.member(made, identifier(sides[0])), sides[0], scope)
                part = sides[-1]
            self.visit([part], scope)

    def _anonymous(self, node: Node, scope: LexicalScope) -> None:
        self.visit((part for part in operands(node) if source(part.next_sibling) != "="), scope)

    def _labelled(self, node: Node, scope: LexicalScope) -> None:
        self.visit(node.children[-1:], scope)

    def _spelling(self, argument: Node, scope: LexicalScope) -> str:
        """The name of an argument's type, where it is plain to see."""
        value = argument.children[-1] if argument.children else argument
        if value.type in ("object_creation_expression", "cast_expression"):
            return spelling(value.child_by_field_name("type"))
        if value.type == "integer_literal" and source(value).isdigit() and len(source(value)) < 10:
            return "int"
        each: LexicalScope | None = scope if value.type == "identifier" else None
        while each and each.prefix is None:
            if bindings := each.bindings.get(identifier(value)):
                return self._spellings.get(bindings[-1], chains.UNKNOWN)
            each = each.parent
        return _LITERAL_TYPES.get(value.type, chains.UNKNOWN)

    def _bind(self, name: Node, chain: Chain, scope: LexicalScope, type_: Node | None = None) -> None:
        if name.named_child_count:  # It takes a tuple apart.
            for part in operands(name):
                self._bind(part, chains.UNKNOWN, scope)
        elif scope.prefix is None:
            self.local(scope, identifier(name), chain, name)
            self._spellings[scope.bindings[identifier(name)][-1]] = spelling(type_)

    def _variables(self, node: Node, scope: LexicalScope) -> None:
        type_ = node.child_by_field_name("type")
        self.mention(type_, scope)
        for variable in (part for part in operands(node) if part.type == "variable_declarator"):
            name, *value = operands(variable)
            self._bind(name, self.assigned(value[-1] if value else None, type_, scope), scope, type_)

    def _declaration(self, node: Node, scope: LexicalScope) -> None:
        """Read any construct that has a type, a name that it declares, or both."""
        type_, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        self.mention(type_, scope)
        if name:
            self._bind(name, value_of(type_), scope, type_)
        for part in (part for part in operands(node) if part not in (type_, name)):
            if part.type.endswith("designation"):
                self._bind(part, chains.UNKNOWN, scope)
            else:
                self.visit([part], scope)

    def _foreach(self, node: Node, scope: LexicalScope) -> None:
        type_, name, collection = map(node.child_by_field_name, ("type", "left", "right"))
        inner, chain = LexicalScope(scope, scope.owner), value_of(type_)
        self.mention(type_, scope)
        element = self.use(collection, scope) + chains.ELEMENT if collection else chains.UNKNOWN
        if name:
            self._bind(name, element if chain == chains.UNKNOWN else chain, inner, type_)
        self.visit([node.child_by_field_name("body")], inner)

    def _function(self, node: Node, scope: LexicalScope) -> None:
        if name := node.child_by_field_name("name"):
            self._bind(name, chains.FOREIGN, scope)
        inner = self.generic(node, scope)
        self.mention(node.child_by_field_name("type"), inner)
        self.bind_parameters(node.child_by_field_name("parameters"), inner)
        self.visit(node.children[-1:], inner)

    def _attribute(self, node: Node, scope: LexicalScope) -> None:
        name, *arguments = operands(node)
        chain = named(name, as_type=False)
        for suffix in ("", "Attribute"):
            self.record(type_symbol(chain + suffix), node, scope)
        self.visit(arguments, scope)
