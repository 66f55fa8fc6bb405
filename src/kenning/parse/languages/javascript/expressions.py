"""Reads expressions and types into chains. The first layer of the walk."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.annotations import COLLECTION, COLLECTIONS, annotated, type_name, with_arguments
from kenning.parse.languages.javascript.nodes import FUNCTIONS, WRAPPERS, arguments, dotted, field, literal
from kenning.parse.scopes import LexicalScope
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import TreeWalker, skip

_NAMES = frozenset({"identifier", "shorthand_property_identifier", "this", "super"})
_STEPS = ("member_expression", "call_expression", "new_expression", "subscript_expression")
_PRIMITIVES = ("string", "template_string", "number", "regex", "true", "false", "unary_expression", "update_expression")
_LITERALS = {**dict.fromkeys(_PRIMITIVES, chains.FOREIGN), "array": COLLECTION}
_CHOICES = frozenset({"&&", "||", "??"})
_BUILT_IN = frozenset({"Date", "Error", "Promise", "RegExp", "TypeError", "URL", "URLSearchParams"})
_LOADERS = frozenset({"require", "import", "jest.requireActual", "vi.importActual"})
_MODULE_NAMERS = _LOADERS | {"require.resolve", "jest.mock", "jest.doMock", "vi.mock", "vi.doMock"}
_LONGEST_CALLEE = max(map(len, _MODULE_NAMERS))
PASS_ELEMENTS = frozenset({"every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "some"})


class JavaScriptExpressions(TreeWalker, ABC):
    """Makes no blocks and binds no names."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.is_typed = spelling.is_typed(path)
        self.visitors |= {
            **dict.fromkeys(("identifier", "shorthand_property_identifier", *_STEPS), self.use),
            **dict.fromkeys(("type_identifier", "nested_type_identifier"), self._type_name),
            **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), self._element),
            **dict.fromkeys(("string", "regex", "jsx_closing_element"), skip),
            "object": self.object_literal,
            "type_predicate": lambda node, scope: self.visit([field(node, "type")], scope),
        }

    @abstractmethod
    def callback(self, node: Node, scope: LexicalScope, passed: Sequence[Chain] = ()) -> None:
        """Read a function that is no block. A parameter without a type has the value in its place in `passed`."""

    def values(self, node: Node | None, scope: LexicalScope) -> list[Chain]:
        """Record an expression, and return a chain for each value that it may have but `null` and `undefined`."""
        found: list[Chain] = []
        pending = [node] if node else []
        while pending:
            node = pending.pop()
            kind = node.type
            if kind == "ternary_expression":
                self.visit(operands(node)[:1], scope)
                pending += operands(node)[:0:-1]
            elif kind == "binary_expression" and (operator := field_text(node, "operator")) in _CHOICES:
                self.visit(operands(node)[:1] if operator == "&&" else (), scope)
                pending += operands(node)[operator == "&&" :][::-1]
            elif kind == "parenthesized_expression":
                pending += operands(node)[:1]
            elif kind == "array":
                held = {chain for part in operands(node) for chain in self.values(part, scope)}
                found.append(held.pop() + chains.MANY if len(held) == 1 else COLLECTION)
            elif kind not in ("null", "undefined"):
                found.append(self.use(node, scope))
        return found

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of an expression. Its arguments and subscripts are recorded, and it is not."""
        outer: list[Node] = []
        while not (chain := self._root(node, scope)):
            outer.append(node)
            node = self._asserted(node, scope) if node.type == "non_null_expression" else operands(node)[0]
        for each in reversed(outer):
            chain = self._step(chain, each, scope)
        return chain

    def annotation(self, node: Node | None, scope: LexicalScope) -> list[Chain]:
        """Record the names in a type, and return the chains of the values that it allows."""
        self.visit([node], scope)
        return annotated(node)

    def object_literal(self, node: Node, scope: LexicalScope) -> Chain:
        """Record what is in an object's braces, and return its chain."""
        self.visit(node.named_children, scope)
        return chains.UNKNOWN

    def _asserted(self, node: Node, scope: LexicalScope) -> Node:
        """The `b` of `a + b!`, which the grammar reads as `(a + b)!`."""
        node = operands(node)[0]
        while node.type in ("unary_expression", "binary_expression"):
            *others, node = operands(node)
            self.visit(others, scope)
        return node

    def _root(self, node: Node, scope: LexicalScope) -> Chain | None:
        """Where a chain starts, unless `node` is a step from its first part."""
        kind = node.type
        if kind in _NAMES:
            name = source(node)
            if name == "exports":
                return spelling.OWN_EXPORTS
            return name if name and spelling.is_name(name) else chains.UNKNOWN
        if kind == "call_expression":
            return self._loaded(node, scope)
        if kind == "object":
            return self.object_literal(node, scope)
        if kind == "new_expression":
            return self._built_in(node, scope)
        if kind == "member_expression" and node.child_count == 3 and node.text == b"module.exports":
            return spelling.OWN_EXPORTS
        if kind in ("as_expression", "type_assertion") and len(operands(node)) == 2:
            inside = operands(node)
            value, hints = (inside[0], inside[1:]) if kind == "as_expression" else (inside[1], operands(inside[0]))
            self.visit([value], scope)
            asserted = [chain for hint in hints for chain in self.annotation(hint, scope)]
            return asserted[0] if len(asserted) == 1 else chains.UNKNOWN
        if (kind in _STEPS or kind in WRAPPERS or kind in ("await_expression", "as_expression")) and operands(node):
            return None
        self.visit([node], scope)
        return _LITERALS.get(kind, chains.UNKNOWN)

    def _step(self, chain: Chain, node: Node, scope: LexicalScope) -> Chain:
        kind = node.type
        if kind == "member_expression":
            name = field_text(node, "property")
            return chain + chains.INSTANCE if name == "prototype" else chains.member(chain, name)
        if kind in ("call_expression", "new_expression"):
            return self._call(chain, node, scope)
        self.visit(operands(node)[1:], scope)
        if kind != "subscript_expression":
            return chain
        name = literal(field(node, "index")) or ""
        return chains.member(chain, name) if name.isidentifier() else chain + chains.ELEMENT

    def _call(self, callee: Chain, node: Node, scope: LexicalScope) -> Chain:
        receiver, _, method = callee.rpartition(chains.MEMBER)
        if receiver and method in ("call", "apply"):
            self.record(receiver + chains.CALL, node, scope)
        self.visit([field(node, "type_arguments")], scope)
        given = arguments(node)
        for position, argument in enumerate(given):
            if argument.type in FUNCTIONS:
                self.callback(argument, scope, self._passed(callee, node, position, scope))
            else:
                self.visit([argument], scope)
        is_counted = self.is_typed and all(argument.type != "spread_element" for argument in given)
        callee = chains.member(callee, "constructor") if callee == "super" else callee
        return callee + (chains.call(len(given)) if is_counted else chains.CALL)

    def _passed(self, callee: Chain, call: Node, position: int, scope: LexicalScope) -> list[Chain]:
        """What the function that is an argument of a call will be given."""
        receiver, _, method = callee.rpartition(chains.MEMBER)
        if receiver and not position and (method in PASS_ELEMENTS or method == "then"):
            return [receiver if method == "then" else receiver + chains.ELEMENT]  # A promise stands for its value.
        if not self.is_typed or not declaring(callee.partition(chains.SEPARATOR)[0], scope):
            return []
        if call.type == "new_expression" or callee == "super":
            callee = chains.member(callee, "constructor")
        slots = (spelling.passed(position, place) for place in range(spelling.MAX_PASSED))
        return [callee + chains.RESULT + slot + chains.ELEMENT for slot in slots]

    def _loaded(self, call: Node, scope: LexicalScope) -> Chain | None:
        """The value of `require("./cart")` and its kin, which draw an `imports` edge."""
        callee = field(call, "function")
        if not callee or callee.end_byte - callee.start_byte > _LONGEST_CALLEE or source(callee) not in _MODULE_NAMERS:
            return None
        given = arguments(call)
        if not given or not (specifier := literal(given[0])):
            self.visit(given, scope)
            return chains.UNKNOWN
        self.visit(given[1:], scope)
        self.record(chains.module(specifier), call, scope, "imports")
        return spelling.whole(specifier) if source(callee) in _LOADERS else chains.FOREIGN

    def _built_in(self, node: Node, scope: LexicalScope) -> Chain | None:
        """The value of `new Map<string, Cart>()` or `new Date()`."""
        name = ".".join(dotted(field(node, "constructor")))
        if (name not in COLLECTIONS and name not in _BUILT_IN) or name in self.names.file.bindings:
            return None
        self.visit(arguments(node), scope)
        hints = [self.annotation(hint, scope) for hint in operands(field(node, "type_arguments"))]
        values = with_arguments(name, hints) or [chains.FOREIGN]
        return values[0] if len(values) == 1 else chains.UNKNOWN

    def _type_name(self, node: Node, scope: LexicalScope) -> None:
        self.record(type_name(node) or chains.UNKNOWN, node, scope)

    def _element(self, node: Node, scope: LexicalScope) -> None:
        """Rendering a component calls it. A tag in lower case is the platform's."""
        tag = field(node, "name")
        if (names := dotted(tag)) and (len(names) > 1 or not names[0][:1].islower()) and all(names):
            self.record(chains.MEMBER.join(names) + chains.CALL, node, scope)
        self.visit(operands(node)[bool(tag) :], scope)


def declaring(name: str, innermost: LexicalScope) -> LexicalScope | None:
    """The scope that has bound a name so far."""
    scope: LexicalScope | None = innermost
    while scope and name not in scope.bindings:
        scope = scope.parent
    return scope
