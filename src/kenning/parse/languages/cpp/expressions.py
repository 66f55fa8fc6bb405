"""Reads the expressions and local declarations of C and C++."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.global_names import CONSTRUCTOR, GlobalWalker
from kenning.parse.languages.cpp import declarators
from kenning.parse.languages.cpp.declarators import NAMES, TYPE, Declarator, declarator, named, segments, value_of, word
from kenning.parse.scopes import LexicalScope
from kenning.parse.specs.walked import CPP
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import skip

THIS = "this"

_EXPRESSIONS = ("call_expression", "field_expression", "new_expression", "compound_literal_expression")
_CASTS = {"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"}
_MAKERS = {"make_unique", "make_shared"}
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")


class CppExpressions(GlobalWalker):
    """The half of the walk that makes no blocks."""

    family = CPP.family

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.visitors |= {
            **dict.fromkeys((*NAMES, *_EXPRESSIONS), self.use),
            **dict.fromkeys(("compound_statement", "for_statement"), self.visit_block),
            **dict.fromkeys(("attribute_specifier", "attribute_declaration", "ms_declspec_modifier"), skip),
            **dict.fromkeys(_PARAMETERS, lambda node, scope: self.visit([node.child_by_field_name("type")], scope)),
            "for_range_loop": self._range_loop,
            "catch_clause": self._catch,
            "lambda_expression": self._lambda,
        }

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        kind, parts = node.type, operands(node)
        if kind in NAMES:
            self.visit((each.child_by_field_name("arguments") for each in segments(node) if each), scope)
            return named(node)
        if kind == THIS:
            return THIS + chains.MANY
        if kind == "call_expression":
            return self._call(parts[0], parts[-1], scope)
        if kind == "field_expression":
            return self._field(node, parts[0], parts[-1], scope)
        if kind in ("new_expression", "compound_literal_expression", "cast_expression"):
            return self._typed(node, scope)
        if kind == "subscript_expression":
            self.visit(parts[1:], scope)
            return self.chain(parts[0], scope) + chains.ELEMENT
        if kind == "pointer_expression":
            return self.chain(parts[0], scope) + (
                chains.MANY if field_text(node, "operator") == "&" else chains.ELEMENT
            )
        if kind == "parenthesized_expression" and len(parts) == 1:
            return self.chain(parts[0], scope)
        self.visit([node], scope)
        return chains.FOREIGN if kind.endswith("_literal") else chains.UNKNOWN

    def called(self, arguments: Node | None) -> Chain:
        """The step that calls with these arguments. A pack may stand for any number of them."""
        given = operands(arguments)
        return (
            chains.CALL if any(each.type == "parameter_pack_expansion" for each in given) else chains.call(len(given))
        )

    def bind_parameters(self, function: Node | None, outer: LexicalScope, inner: LexicalScope) -> None:
        """Record the types and defaults of a function's parameters, and bind their names in `inner`."""
        for parameter in declarators.parameters(function):
            type_ = parameter.child_by_field_name("type")
            self.visit([type_, parameter.child_by_field_name("default_value")], outer)
            declared = declarator(parameter.child_by_field_name("declarator"))
            self._bind(declared.name, value_of(type_) + chains.MANY * declared.depth, inner)

    def variable(self, type_: Node | None, declared: Declarator, scope: LexicalScope) -> Chain:
        """Record how a variable is initialised, and return the chain of its value."""
        chain = value_of(type_)
        if declared.value and chain == chains.UNKNOWN:
            return self.use(declared.value, scope)
        self.visit([declared.value], scope)
        return chain + chains.MANY * declared.depth

    def local_declaration(self, node: Node, scope: LexicalScope) -> None:
        """Read a declaration inside a function."""
        type_ = node.child_by_field_name("type")
        self.visit([type_], scope)
        for part in node.children_by_field_name("declarator"):
            declared = declarator(part)
            value = declared.value or node.child_by_field_name("value")
            chain = self.variable(type_, Declarator(declared.name, declared.depth, None, value), scope)
            # The grammar reads `Cart cart(owner);` as a function whose parameter has the type `owner`.
            for argument in declarators.parameters(declared.function):
                if source(argument).isidentifier():
                    self.record(source(argument), argument, scope)
            if chain.endswith(chains.INSTANCE) and (not value or value.type in ("argument_list", "initializer_list")):
                arguments = declared.function.child_by_field_name("parameters") if declared.function else value
                self.record(chains.member(chain, CONSTRUCTOR) + self.called(arguments), part, scope)
            self._bind(declared.name, chain, scope)

    def generic(self, node: Node, scope: LexicalScope) -> LexicalScope:
        """A scope in which the parameters of the templates around `node` stand for anything."""
        inner = LexicalScope(scope, scope.owner)
        while node.parent and node.parent.type == "template_declaration":
            node = node.parent
            for parameter in operands(node.child_by_field_name("parameters")):
                name = declarator(parameter.child_by_field_name("declarator")).name
                if name := name or next((each for each in operands(parameter) if each.type in NAMES), None):
                    for symbol in (source(name), source(name) + TYPE):
                        self.local(inner, symbol, chains.UNKNOWN, name)
        return inner

    def _bind(self, name: Node | None, chain: Chain, scope: LexicalScope) -> None:
        if name and name.type == "structured_binding_declarator":
            for each in operands(name):
                self.local(scope, source(each), chains.UNKNOWN, each)
        elif name:
            self.local(scope, source(name), chain, name)

    def _call(self, function: Node, arguments: Node, scope: LexicalScope) -> Chain:
        self.visit([arguments], scope)
        chain = self.chain(function, scope)
        if function.type in NAMES and (argument := declarators.first_argument(function)):
            name, value = word(segments(function)[-1]), value_of(argument)
            if name in _CASTS:
                return value
            if name in _MAKERS and value.endswith(chains.INSTANCE):
                return value.removesuffix(chains.INSTANCE) + self.called(arguments) + chains.MANY
        return chain + self.called(arguments)

    def _field(self, node: Node, holder: Node, name: Node, scope: LexicalScope) -> Chain:
        chain = self.chain(holder, scope) + (chains.ELEMENT if field_text(node, "operator") == "->" else "")
        if name.type == "qualified_identifier":  # `this->Base::size()` names its class itself.
            self.record(chain, node, scope)
            return named(name)
        self.visit([name.child_by_field_name("arguments")], scope)
        return chains.member(chain, word(name))

    def _typed(self, node: Node, scope: LexicalScope) -> Chain:
        self.visit(node.named_children, scope)
        type_ = node.child_by_field_name("type")
        chain = value_of(type_)
        if type_ and type_.type in NAMES and chain.endswith(chains.INSTANCE):
            arguments = node.child_by_field_name("arguments") or node.child_by_field_name("value")
            chain = chain.removesuffix(chains.INSTANCE) + self.called(arguments)
        return chain + chains.MANY if node.type == "new_expression" else chain

    def _range_loop(self, node: Node, scope: LexicalScope) -> None:
        inner, type_ = LexicalScope(scope, scope.owner), node.child_by_field_name("type")
        self.visit([node.child_by_field_name("initializer"), type_], inner)
        declared, collection = declarator(node.child_by_field_name("declarator")), node.child_by_field_name("right")
        element = self.use(collection, scope) + chains.ELEMENT if collection else chains.UNKNOWN
        chain = value_of(type_)
        self._bind(declared.name, element if chain == chains.UNKNOWN else chain + chains.MANY * declared.depth, inner)
        self.visit([node.child_by_field_name("body")], inner)

    def _catch(self, node: Node, scope: LexicalScope) -> None:
        inner = LexicalScope(scope, scope.owner)
        self.bind_parameters(node, scope, inner)
        self.visit([node.child_by_field_name("body")], inner)

    def _lambda(self, node: Node, scope: LexicalScope) -> None:
        inner = LexicalScope(scope, scope.owner)
        for capture in operands(node.child_by_field_name("captures")):
            if value := capture.child_by_field_name("right"):
                self.local(inner, field_text(capture, "left"), chains.UNKNOWN, capture)
                self.visit([value], scope)
        self.bind_parameters(node.child_by_field_name("declarator"), scope, inner)
        self.visit([node.child_by_field_name("body")], inner)
