"""Reads Python's expressions and the statements that bind local names, into scopes."""

import re

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.python.annotations import annotated, dotted, quoted_names
from kenning.parse.languages.python.narrowing import Narrowing
from kenning.parse.modules import IN_STRING
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands, source
from kenning.parse.walking import TreeWalker, skip

_DOTTED_STRING = re.compile(rb"""["']([a-z_]\w*(?:\.\w+)*[.:][A-Za-z_]\w*)["']""")
_NAME_PREFIX = re.compile(r"""f?["']([A-Za-z_]\w+)(?:\{|%s|["']\s*\+)""")
_PLAIN_NAME = re.compile(r"""["']([A-Za-z_]\w*)["']""")
_COLLECTION = chains.UNKNOWN + chains.MANY
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
_CONSTANTS = ("integer", "float", "true", "false", "ellipsis")
_LITERALS = {
    **dict.fromkeys((*_CONSTANTS, "string", "concatenated_string", "comparison_operator"), chains.FOREIGN),
    **dict.fromkeys((*_COMPREHENSIONS, "list", "tuple", "set", "dictionary", "expression_list"), _COLLECTION),
}
_UNPACKINGS = frozenset(
    ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "list_splat_pattern", "list_splat")
) | {"dictionary_splat_pattern", "as_pattern_target"}


class PythonExpressions(TreeWalker):
    """The half of the walk that makes no blocks."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.visitors |= {
            **dict.fromkeys(("identifier", "attribute", "call", "subscript"), self.use),
            **dict.fromkeys(_COMPREHENSIONS, self._comprehension),
            **dict.fromkeys(("global_statement", "nonlocal_statement"), skip),
            "string": self._string,
            "keyword_argument": self._keyword_argument,
            "lambda": self._lambda,
            "named_expression": self._walrus,
            "for_statement": self._loop,
            "with_item": self._with_item,
            "as_pattern": self._caught,
            "case_pattern": self._case_pattern,
            "type": self.annotation,
        }
        self.receiver_of: dict[LexicalScope, tuple[str, LexicalScope]] = {}
        """For each scope inside a method, the name of its `self` and the scope of its class."""
        self._narrowing = Narrowing()

    def values(self, node: Node, scope: LexicalScope) -> list[Chain]:
        """Record an expression, and return a chain for each value that it may have but `None`."""
        kind = node.type
        if kind == "none":
            return []
        if kind not in ("conditional_expression", "boolean_operator", "parenthesized_expression"):
            return [self.use(node, scope)]
        parts = operands(node)
        if kind == "conditional_expression" and len(parts) == 3:
            self.visit([parts.pop(1)], scope)
        return [chain for part in parts for chain in self.values(part, scope)]

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of an expression. Its arguments and subscripts are recorded, and it is not."""
        steps = ""
        while (kind := node.type) != "identifier":
            parts = node.named_children
            if kind == "attribute":
                steps = chains.MEMBER + source(parts[-1]) + steps
            elif kind == "call":
                self.visit(parts[1:], scope)
                if special := self._special_call(node, parts, scope):
                    return special + steps
                steps = chains.CALL + steps
            elif kind == "subscript":
                self.visit(parts[1:], scope)
                steps = steps if parts[-1].type == "slice" else chains.ELEMENT + steps
            elif kind not in ("await", "parenthesized_expression") or len(parts) != 1:
                self.visit([node], scope)
                return _LITERALS.get(kind, chains.UNKNOWN) + steps
            node = parts[0]
        if (name := source(node)) in self._narrowing.names:
            return self._narrowing.value(name, node.start_byte) + steps
        return (name or chains.UNKNOWN) + steps

    def annotation(self, node: Node, scope: LexicalScope) -> tuple[Chain, ...]:
        """Record the names in an annotation, and return the chains of the values that it allows."""
        self.visit(node.named_children, scope)
        text = source(node)
        if '"' in text or "'" in text:
            for chain in quoted_names(text):
                self.record(chain, node, scope)
        return annotated(text)

    def assign(
        self, target: Node, values: list[Chain], scope: LexicalScope, at: int, reach: int, declared: bool = False
    ) -> None:
        """Bind the names in `target`, and the fields that it sets on `self`."""
        kind = target.type
        if kind in _UNPACKINGS:
            parts = target.named_children
            whole = kind == "as_pattern_target" and len(parts) == 1
            for part in parts:
                self.assign(part, values if whole else [chains.UNKNOWN], scope, at, reach)
            return
        name, holder = source(target), scope
        if kind != "identifier":
            self.visit([target], scope)
            receiver, holder = self.receiver_of.get(scope, ("", scope))
            owner, _, name = name.partition(".")
            if not receiver or owner != receiver or not name.isidentifier():
                return
        self._narrowing.names.pop(name, None)
        for number, value in enumerate(values or [None]):
            holder.bind(name, Binding(value, scope, at, 0 if number else reach, declared))

    def inner(self, scope: LexicalScope, deferred: bool) -> LexicalScope:
        """A scope for local names inside `scope`."""
        inner = LexicalScope(scope, scope.owner, deferred=deferred)
        if receiver := self.receiver_of.get(scope):
            self.receiver_of[inner] = receiver
        return inner

    def parameters(
        self, node: Node | None, outer: LexicalScope, inner: LexicalScope, first: Chain | None = None
    ) -> list[str]:
        """Bind each parameter, the first to `first` if given, and return their names."""
        names: list[str] = []
        for parameter in node.named_children if node else ():
            name, values, declared = parameter, [chains.UNKNOWN], False
            if parameter.type in ("typed_parameter", "default_parameter", "typed_default_parameter"):
                name = parameter.named_children[0]
                if hint := parameter.child_by_field_name("type"):
                    values, declared = list(self.annotation(hint, outer)), True
                if default := parameter.child_by_field_name("value"):
                    self.visit([default], outer)
            if name.type == "identifier":
                values = [first] if first and not names else values
            elif name.type.endswith("splat_pattern"):
                values = [_COLLECTION]
            else:
                continue
            names.append(source(name).lstrip("*"))
            self._narrowing.names.pop(names[-1], None)
            for value in values or [chains.UNKNOWN]:
                inner.bind(names[-1], Binding(value, outer, parameter.start_byte, 0, declared))
        return names

    def _special_call(self, call: Node, parts: list[Node], scope: LexicalScope) -> Chain | None:
        """The value of `super()`, `type(self)`, `cast(T, x)` or `getattr(x, "name")`. `isinstance` narrows a name."""
        function = parts[0]
        if function.end_byte - function.start_byte > len("typing.cast"):
            return None
        name = source(function)
        if name == "isinstance" and parts[-1].named_child_count == 2:
            subject, kind = parts[-1].named_children
            if subject.type == "identifier" and kind.type in ("identifier", "attribute"):
                self._narrowing.check(call, source(subject), annotated(source(kind))[0])
        if name == "getattr" and parts[-1].named_child_count > 1:
            return self._getattr(parts[-1].named_children, scope)
        if name in ("cast", "t.cast", "typing.cast") and parts[-1].named_child_count == 2:
            types = annotated(source(parts[-1].named_children[0]))
            return types[0] if len(types) == 1 else None
        if name in ("super", "type") and (receiver := self.receiver_of.get(scope)):
            itself = receiver[1].itself
            if name == "super":
                return itself + chains.SUPER
            return itself if source(parts[-1]) == f"({receiver[0]})" else None
        return None

    def _getattr(self, arguments: list[Node], scope: LexicalScope) -> Chain | None:
        owner, name, *_ = arguments
        plain = _PLAIN_NAME.fullmatch(source(name))
        if plain and owner.type == "identifier":
            return chains.member(source(owner) + chains.MAYBE, plain[1])
        if not plain:
            prefix = _NAME_PREFIX.match(source(name))  # As a visitor finds its method: `"visit_" + kind`.
            pattern = f"{prefix[1] if prefix else ''}*"
            self.record(chains.member(chains.UNKNOWN, pattern), name, scope)
        return None

    def _string(self, node: Node, scope: LexicalScope) -> None:
        text = node.text or b""
        if b"{" in text:
            self.visit([part for part in node.children if part.type == "interpolation"], scope)
        elif b"." in text and (name := _DOTTED_STRING.fullmatch(text)):
            callee = node.parent and node.parent.prev_sibling
            if not (callee and (callee.text or b"").endswith(b"getLogger")):  # A logger only has a module's name.
                self.record(chains.module(IN_STRING + name[1].decode()), node, scope)

    def _keyword_argument(self, node: Node, scope: LexicalScope) -> None:
        self.visit(node.named_children[1:], scope)

    def _lambda(self, node: Node, scope: LexicalScope) -> None:
        inner = self.inner(scope, deferred=True)
        self.parameters(node.child_by_field_name("parameters"), scope, inner)
        self.visit(node.named_children[-1:], inner)

    def _comprehension(self, node: Node, scope: LexicalScope) -> None:
        inner = self.inner(scope, deferred=False)
        seen_from = scope
        for part in node.named_children:
            if part.type == "for_in_clause":
                self._iterate(part, seen_from, inner)
                seen_from = inner
            else:
                self.visit([part], inner)

    def _loop(self, node: Node, scope: LexicalScope) -> None:
        self._iterate(node, scope, scope)
        self.visit([part for part in node.named_children if part.type in ("block", "else_clause")], scope)

    def _iterate(self, node: Node, seen_from: LexicalScope, scope: LexicalScope) -> None:
        target, collection = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target and collection:
            elements = [chain + chains.ELEMENT for chain in self.values(collection, seen_from)]
            self.assign(target, elements, scope, collection.end_byte, node.end_byte)

    def _walrus(self, node: Node, scope: LexicalScope) -> None:
        target, *_, value = node.named_children
        self.assign(target, self.values(value, scope), scope, node.end_byte, 0)

    def _with_item(self, node: Node, scope: LexicalScope) -> None:
        value = node.named_children[0]
        parts = value.named_children if value.type == "as_pattern" else [value]
        manager = self.chain(parts[0], scope)
        statement = node.parent and node.parent.parent
        prefix = "__a" if statement and statement.children[0].type == "async" else "__"
        entered, exited = (chains.member(manager, f"{prefix}{name}__") + chains.CALL for name in ("enter", "exit"))
        for chain in (entered, exited):
            self.record(chain, node, scope)
        if len(parts) > 1 and statement:
            self.assign(parts[-1], [entered], scope, node.end_byte, statement.end_byte)

    def _caught(self, node: Node, scope: LexicalScope) -> None:
        caught, *_, target = node.named_children
        error = self.use(caught, scope) + chains.INSTANCE
        self.assign(target, [error], scope, node.end_byte, (node.parent or node).end_byte)

    def _case_pattern(self, node: Node, scope: LexicalScope) -> None:
        for at, part in enumerate(node.named_children):
            name = source(part)
            if part.type not in ("identifier", "dotted_name"):
                self._case_pattern(part, scope)
            elif "." in name or node.type == "class_pattern":
                self.record(dotted("".join(name.split())), part, scope)
            elif at or node.type != "keyword_pattern":
                scope.bind(name, Binding(chains.UNKNOWN, scope, part.end_byte))
