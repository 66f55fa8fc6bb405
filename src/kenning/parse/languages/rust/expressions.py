"""Reads Rust's expressions."""

from functools import reduce

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.rust import library, names
from kenning.parse.languages.rust.macros import Arguments
from kenning.parse.languages.rust.names import name_of, segments
from kenning.parse.languages.rust.patterns import RustPatterns
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands
from kenning.parse.walking import inside_out, local, skip

_STRINGS = ("string_literal", "raw_string_literal")
_CONSTANTS = frozenset((*_STRINGS, "integer_literal", "float_literal", "char_literal", "boolean_literal"))
_PASSING = ("reference_expression", "parenthesized_expression", "unary_expression", "await_expression", "unsafe_block")
_CHAINED = (
    *("identifier", "scoped_identifier", "field_expression", "call_expression", "struct_expression"),
    *("macro_invocation", "block", "if_expression", "match_expression", "closure_expression"),
)
_QUOTING = frozenset(("quote", "quote_spanned", "parse_quote", "stringify", "cfg", "env", "include_str", "concat"))
"""The macros whose arguments are not run."""
_MACRO_VALUES = {"format": chains.FOREIGN, "vec": chains.UNKNOWN + chains.MANY}
_COPYING = ("clone", "to_owned")


class RustExpressions(RustPatterns):
    """The part of the walk that reads function bodies."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.arguments = Arguments(text)
        self.visitors |= {
            **dict.fromkeys(_CHAINED, self.use),
            **dict.fromkeys((*_STRINGS, "token_tree", "line_comment", "block_comment"), skip),
            **dict.fromkeys(("let_declaration", "let_condition"), self._let),
            "while_expression": self.visit_block,
            "for_expression": self._loop,
        }

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        root, *steps = inside_out(node, _operand)
        return reduce(lambda chain, step: self._step(chain, step, scope), steps, self._root(root, scope))

    def block(self, node: Node | None, inner: LexicalScope) -> Chain:
        """Read the statements of a block, and return the chain of its value."""
        statements = operands(node)
        last = statements[-1] if statements and statements[-1].type != "empty_statement" else None
        if last and last.type == "expression_statement":
            last = last.children[0] if last.child_count == 1 else None
        self.visit(statements[:-1] if last else statements, inner)
        return self.use(last, inner)

    def _root(self, node: Node, scope: LexicalScope) -> Chain:
        part = node.child_by_field_name
        match node.type:
            case "identifier" | "self":
                return name_of(node) or chains.UNKNOWN
            case "scoped_identifier":
                return self.named(node, scope)
            case "call_expression":
                return self._call(node, scope)
            case "struct_expression":
                return self._structure_made(node, scope)
            case "type_cast_expression":
                self.visit([part("value")], scope)
                return self.type_of(part("type"), scope) + chains.INSTANCE
            case "macro_invocation":
                return self._macro(node, scope)
            case "closure_expression":
                return self._closure(node, scope)
            case "block" | "if_expression" | "match_expression":
                return self._carried(self._branches(node, scope), scope)
        self.visit(node.named_children if node.type in _CHAINED else [node], scope)
        return chains.FOREIGN if node.type in _CONSTANTS else chains.UNKNOWN

    def _structure_made(self, node: Node, scope: LexicalScope) -> Chain:
        made = self.type_of(node.child_by_field_name("name"), scope) + chains.INSTANCE
        for given in operands(node.child_by_field_name("body")):
            self.visit([given], scope)
            name = given.child_by_field_name("field") or given
            if given.type != "base_field_initializer" and name_of(name).isidentifier():
                self.record(chains.member(made, names.field(name_of(name))), given, scope)
        return made

    def _step(self, chain: Chain, node: Node, scope: LexicalScope) -> Chain:
        part = node.child_by_field_name
        match node.type:
            case "field_expression":
                return chains.member(chain, names.field(name_of(part("field"))))
            case "call_expression":
                return self._method_call(chain, node, scope)
            case "index_expression":
                index = operands(node)[1:]
                self.visit(index, scope)
                return chain if index and index[0].type == "range_expression" else chain + chains.ELEMENT
            case "generic_function":
                self.visit([part("type_arguments")], scope)
        return chain + chains.ELEMENT if node.type == "try_expression" else chain

    def _method_call(self, receiver: Chain, node: Node, scope: LexicalScope) -> Chain:
        function = node.child_by_field_name("function") or node
        self.visit([function.child_by_field_name("type_arguments")], scope)
        name = name_of(_callee(node).child_by_field_name("field"))
        for argument in operands(node.child_by_field_name("arguments")):
            if argument.type == "closure_expression" and name in library.ELEMENT_CALLBACKS:
                self._closure(argument, scope, receiver + chains.ELEMENT)
            else:
                self.visit([argument], scope)
        if name not in _COPYING:
            return chains.member(receiver, name) + chains.CALL
        # It may be the pointer that is copied, and a derived method has no block to give the type.
        self.record(chains.member(receiver + chains.MAYBE, name) + chains.CALL, node, scope)
        return receiver

    def _call(self, node: Node, scope: LexicalScope) -> Chain:
        callee = _callee(node)
        function = self.chain(node.child_by_field_name("function") or callee, scope)
        given = [self.use(each, scope) for each in operands(node.child_by_field_name("arguments"))]
        *holder, name = segments(callee) if callee.type in ("identifier", "scoped_identifier") else [""]
        if len(given) == 1 and not holder and name in ("Some", "Ok"):
            return given[0] + chains.MANY
        wraps = len(given) == 1 and holder and name in ("new", "clone", "pin") and self.is_standard(holder)
        if wraps and holder[-1] in library.POINTERS | library.COLLECTIONS:
            return given[0] + chains.MANY if holder[-1] in library.COLLECTIONS else given[0]
        if name == "default" and holder and chains.MEMBER in function:
            self.record(function + chains.CALL, node, scope)
            return function.rpartition(chains.MEMBER)[0] + chains.INSTANCE
        return function + chains.CALL

    def _macro(self, node: Node, scope: LexicalScope) -> Chain:
        name, tokens = segments(node.child_by_field_name("macro"))[-1], node.named_children[-1]
        if name not in _QUOTING and any(part.type != "string_literal" for part in tokens.named_children):
            self.visit(self.arguments.as_expression(tokens).named_children, local(scope))
        self.record(names.macro(name) + chains.CALL, node, scope)
        return _MACRO_VALUES.get(name, chains.UNKNOWN)

    def _closure(self, node: Node, scope: LexicalScope, last: Chain = chains.UNKNOWN) -> Chain:
        inner, part = local(scope), node.child_by_field_name
        self.parameters(operands(part("parameters")), inner, node.start_byte + 1, last)
        self.visit([part("return_type")], inner)
        body = part("body")
        return self._carried([(self.use(body, inner), inner, body)], scope) + chains.MANY if body else chains.UNKNOWN

    def _branches(self, node: Node, scope: LexicalScope) -> list[tuple[Chain, LexicalScope, Node]]:
        """The value of a block, or of each branch of an `if` or a `match`, with the scope in which it is written."""
        found = []
        while node.type == "if_expression":
            inner, part = local(scope), node.child_by_field_name
            self.visit([part("condition")], inner)
            found.append((self.block(part("consequence"), inner), inner, part("consequence") or node))
            if not (alternative := operands(part("alternative"))):
                return found
            node = alternative[0]
        if node.type != "match_expression" or not (matched := node.child_by_field_name("value")):
            inner = local(scope)
            return [*found, (self.block(node, inner), inner, node)]
        value = self.use(matched, scope)
        for arm in operands(node.child_by_field_name("body")):
            inner, pattern, result = local(scope), arm.child_by_field_name("pattern"), arm.child_by_field_name("value")
            guard = pattern.child_by_field_name("condition") if pattern else None
            for each in operands(pattern):
                if each != guard:
                    self.bind(each, value, inner, arm.start_byte)
            self.visit([guard], inner)
            found += [(self.use(result, inner), inner, result)] if result else []
        return found

    def _carried(self, values: list[tuple[Chain, LexicalScope, Node]], scope: LexicalScope) -> Chain:
        """The first known of some values of one type, under a name by which `scope` can see it."""
        for chain, inner, node in values:
            if (
                chain[0] != chains.UNKNOWN
                and chain != "None"
                and not chain.startswith("Err" + chains.CALL)
                and scope.ordered
            ):
                name = chains.tagged("", f"value {node.end_byte}")
                scope.bind(name, Binding(chain, local(inner), node.end_byte))
                return name
        return chains.UNKNOWN

    def _let(self, node: Node, scope: LexicalScope) -> None:
        part = node.child_by_field_name
        value = self.use(part("value"), scope)
        if kind := part("type"):
            value = self.type_of(kind, scope) + chains.INSTANCE
        self.visit([part("alternative")], scope)
        self.bind(part("pattern"), value, scope, node.end_byte + 1 if node.type == "let_condition" else node.end_byte)

    def _loop(self, node: Node, scope: LexicalScope) -> None:
        inner, part = local(scope), node.child_by_field_name
        if collection := part("value"):
            self.bind(part("pattern"), self.use(collection, scope) + chains.ELEMENT, inner, collection.end_byte + 1)
        self.block(part("body"), inner)


def _callee(call: Node) -> Node:
    function = call.child_by_field_name("function") or call
    return function.child_by_field_name("function") or function if function.type == "generic_function" else function


def _operand(node: Node) -> Node | None:
    """The expression that `node` takes one step from."""
    kind = node.type
    if kind == "call_expression":
        callee = _callee(node)
        return callee.child_by_field_name("value") if callee.type == "field_expression" else None
    if kind in ("field_expression", "index_expression", "try_expression", "generic_function"):
        return next(iter(operands(node)), None)
    return next(reversed(operands(node)), None) if kind in _PASSING else None
