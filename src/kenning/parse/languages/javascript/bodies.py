"""Reads functions' bodies, and all that binds local names. The second layer of the walk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.annotations import COLLECTION, annotated, documented
from kenning.parse.languages.javascript.expressions import JavaScriptExpressions, declaring
from kenning.parse.languages.javascript.nodes import FUNCTIONS, comment_above, dotted, field, has, key, parameters
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import reach

_SIGNATURES = ("function_type", "constructor_type", "method_signature", "call_signature", "construct_signature")
_NAME_PATTERNS = ("identifier", "shorthand_property_identifier_pattern", "this")


@dataclass(frozen=True)
class Receiver:
    """What `this` is in a method."""

    this: Chain = chains.UNKNOWN
    parent: Chain = chains.UNKNOWN
    """What `super` is."""
    members: LexicalScope | None = None
    """Where `this.name = value` binds a field."""

    def bind_in(self, scope: LexicalScope) -> None:
        """Give `this` and `super` their meaning in a scope."""
        scope.bind("this", Binding(self.this, scope))
        scope.bind("super", Binding(self.parent, scope))


@dataclass(frozen=True)
class Frame:
    """The function that is being read."""

    variables: LexicalScope
    """Where `var` binds."""
    receiver: Receiver = Receiver()
    entry: OutlineEntry | None = None
    """The block whose results its `return` gives."""


class Bodies(JavaScriptExpressions):
    """Makes no blocks: what is defined inside a function stays part of that function."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.frame = Frame(self.names.file)
        self._shapes = 0
        self._early_assignments: list[tuple[str, Binding]] = []
        self.visitors |= {
            **dict.fromkeys((*FUNCTIONS, *_SIGNATURES, "method_definition"), self.callback),
            **dict.fromkeys(("statement_block", "switch_body", "for_statement", "conditional_type"), self._block),
            **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), self.assignment),
            **dict.fromkeys(("infer_type", "mapped_type_clause"), self._type_variable),
            "index_signature": self._index_signature,
            **dict.fromkeys(("required_parameter", "optional_parameter"), self._tuple_label),
            "for_in_statement": self._loop,
            "catch_clause": self._catch,
            "if_statement": self._branch,
            "return_statement": lambda node, scope: self.returned(next(iter(operands(node)), None), scope),
        }

    def walk(self, root: Node) -> None:
        super().walk(root)
        for name, binding in self._early_assignments:
            if holder := declaring(name, binding.scope):
                holder.bind(name, binding)

    def callback(self, node: Node, scope: LexicalScope, passed: Sequence[Chain] = ()) -> None:
        inner = LexicalScope(scope, scope.owner)
        if node.type in FUNCTIONS and (name := field(node, "name")):
            inner.bind(source(name), Binding(chains.UNKNOWN, inner))
        self.function(node, inner, passed=passed)

    def function(
        self,
        node: Node,
        scope: LexicalScope,
        entry: OutlineEntry | None = None,
        receiver: Receiver | None = None,
        passed: Sequence[Chain] = (),
    ) -> LexicalScope:
        """Read a function or a signature, whose results are those of `entry`, and return the scope inside it."""
        inner, outer_frame = LexicalScope(scope, scope.owner, deferred=True), self.frame
        if receiver or node.type != "arrow_function":
            receiver = receiver or Receiver()
            receiver.bind_in(inner)
        self.frame = Frame(inner, receiver or outer_frame.receiver, entry)
        self.type_parameters(node, inner)
        comment = {} if self.is_typed else documented(comment_above(node))
        for position, parameter in enumerate(parameters(node)):
            self._parameter(parameter, inner, comment, passed[position : position + 1])
        hint = field(node, "return_type") or field(node, "type")
        for result in self.annotation(hint, inner) or comment.get("", []):
            if entry and result != chains.UNKNOWN:
                self.names.gives(entry, Binding(for_callers(result, inner), inner, node.end_byte, declared=True))
        if (body := field(node, "body")) and body.type != "statement_block":
            self.returned(body, inner)
        else:
            self.visit(operands(body), inner)
        self.frame = outer_frame
        return inner

    def type_parameters(self, node: Node, scope: LexicalScope) -> None:
        """A type parameter stands for its constraint."""
        for parameter in operands(field(node, "type_parameters")):
            self.visit(operands(parameter)[1:], scope)
            for chain in annotated(field(parameter, "constraint")) or [chains.UNKNOWN]:
                scope.bind(field_text(parameter, "name") + spelling.TYPE, Binding(chain, scope))

    def annotation(self, node: Node | None, scope: LexicalScope) -> list[Chain]:
        """A type that is written out in place, as in `({ cart }: { cart: Cart })`, is a class without a block."""
        found, shape = super().annotation(node, scope), next(iter(operands(node)), None)
        if not node or node.type != "type_annotation" or not shape or shape.type != "object_type":
            return found
        self._shapes += 1
        members = self.names.unlisted(scope, chains.tagged("shape", str(self._shapes)), Nature.CLASS)
        for member in operands(shape):
            for chain in annotated(field(member, "type")) or [chains.UNKNOWN]:
                members.bind(key(field(member, "name")), Binding(chain, scope))
        return [members.itself + chains.INSTANCE]

    def declare(self, pattern: Node | None, values: Sequence[Chain], holder: LexicalScope, like: Binding) -> list[str]:
        """Bind each name in a pattern to its part of `values`, as `like` says, and return the names."""
        names = []
        for target, found in self._unpack(pattern, values, like.scope):
            names.append(source(target))
            for number, value in enumerate(found or [None]):
                holder.bind(names[-1], replace(like, chain=value, reach=0 if number else like.reach))
        return names

    def declared(self, node: Node, scope: LexicalScope) -> list[Chain]:
        """The values that the type of a variable or field allows, unless it has none or allows anything."""
        if hint := field(node, "type"):
            found = self.annotation(hint, scope)
        else:
            found = [] if self.is_typed else documented(comment_above(node)).get("", [])
        return [] if found == [chains.UNKNOWN] and not hint else found

    def assignment(self, node: Node, scope: LexicalScope) -> None:
        """Read `target = value`, which gives a variable or a field of `this` one more value."""
        values = self.values(field(node, "right"), scope)
        is_sure = node.type == "assignment_expression" and node.parent and node.parent.type == "expression_statement"
        like = Binding(None, scope, node.end_byte, reach(node.parent) if node.parent and is_sure else 0)
        self.assign(field(node, "left"), values, like)

    def assign(self, pattern: Node | None, values: Sequence[Chain], like: Binding) -> None:
        """Give more values to the variables and fields in a pattern."""
        scope = like.scope
        for target, found in self._unpack(pattern, values, scope):
            if target.type in _NAME_PATTERNS:
                self._reassign(target, found, like)
                continue
            chain = self.chain(target, scope)
            written = chain + spelling.WRITE if target.type == "member_expression" else chain
            self.record(written, target, scope)
            names, members = dotted(target), self.frame.receiver.members
            if members and len(names) == 2 and names[0] == "this" and not self.is_typed:
                declared = self.declared(target.parent or target, scope)
                for value in declared or found:
                    members.bind(names[1], replace(like, chain=value, declared=bool(declared)))

    def _reassign(self, target: Node, values: Sequence[Chain], like: Binding) -> None:
        name, holder = source(target), declaring(source(target), like.scope)
        if holder and holder.prefix is not None:
            self.use(target, like.scope)
        # The statements that hold an assignment say nothing of a variable outside its function.
        is_own = holder and _function_of(holder) is _function_of(like.scope)
        for number, value in enumerate(values):
            binding = replace(like, chain=value, reach=like.reach if is_own and not number else 0)
            if holder:
                holder.bind(name, binding)
            else:
                self._early_assignments.append((name, binding))

    def _unpack(
        self, pattern: Node | None, values: Sequence[Chain], scope: LexicalScope
    ) -> list[tuple[Node, Sequence[Chain]]]:
        """Each target in a pattern, with its part of `values`."""
        if not pattern:
            return []
        inside = operands(pattern)
        match pattern.type:
            case "object_pattern":
                return [found for part in inside for found in self._unpack_member(part, values, scope)]
            case "array_pattern":
                elements = [chain + chains.ELEMENT for chain in values]
                return [found for part in inside for found in self._unpack(part, elements, scope)]
            case "assignment_pattern" | "object_assignment_pattern":
                self.visit(inside[1:], scope)
                return self._unpack(inside[0], values, scope)
            case "rest_pattern":
                return self._unpack(inside[0] if inside else None, [chains.UNKNOWN], scope)
        return [(pattern, values)]

    def _unpack_member(
        self, part: Node, values: Sequence[Chain], scope: LexicalScope
    ) -> list[tuple[Node, Sequence[Chain]]]:
        named = field(part, "key") or field(part, "left") or part
        if named.type == "computed_property_name":
            self.visit([named], scope)
        name = key(named)
        members = [chains.member(chain, name) for chain in values] if name else [chains.UNKNOWN]
        for chain in members:
            rel = "imports" if chain[0] == chains.MODULE else "uses"
            self.record(chain, part, scope, rel)
        return self._unpack(field(part, "value") or part, members, scope)

    def _parameter(
        self, node: Node, inner: LexicalScope, comment: dict[str, list[Chain]], given: Sequence[Chain]
    ) -> None:
        pattern, hint = field(node, "pattern") or node, field(node, "type")
        self.visit([part for part in operands(node) if part.type == "decorator"], inner)
        default = self.values(field(node, "value"), inner)
        name = source(field(pattern, "left") or pattern)
        declared = self.annotation(hint, inner) or comment.get(name)
        values = declared or given or (self.is_typed and default) or [chains.UNKNOWN]
        seen_from = inner.parent if values is given and inner.parent else inner
        like = Binding(None, seen_from, node.start_byte, declared=bool(declared))
        if pattern.type == "rest_pattern":
            pattern, values = next(iter(operands(pattern)), pattern), declared or [COLLECTION]
        self.declare(pattern, values, inner, like)
        is_field = has(node, "accessibility_modifier") or has(node, "readonly")
        if is_field and (members := self.frame.receiver.members):
            self.declare(pattern, values, members, like)

    def returned(self, value: Node | None, scope: LexicalScope) -> None:
        """Read a value that the function gives back."""
        for chain in self.values(value, scope):
            if value and self.frame.entry:
                self.names.gives(self.frame.entry, Binding(chain, scope, value.start_byte))

    def _block(self, node: Node, scope: LexicalScope) -> None:
        self.visit(node.named_children, LexicalScope(scope, scope.owner))

    def _loop(self, node: Node, scope: LexicalScope) -> None:
        inner, left, kind = LexicalScope(scope, scope.owner), field(node, "left"), field_text(node, "kind")
        values = [chain + chains.ELEMENT for chain in self.values(field(node, "right"), scope)]
        if not has(node, "of") or (left and left.type == "array_pattern"):  # A map's entries are not its values.
            values = [chains.UNKNOWN]
        like = Binding(None, inner, left.end_byte if left else 0, node.end_byte)
        if kind:
            self.declare(left, values, inner, like)
        else:
            self.assign(left, values, like)
        self.visit([field(node, "body")], inner)

    def _catch(self, node: Node, scope: LexicalScope) -> None:
        inner = LexicalScope(scope, scope.owner)
        self.declare(field(node, "parameter"), [chains.UNKNOWN], inner, Binding(None, inner))
        self.visit([field(node, "body")], inner)

    def _branch(self, node: Node, scope: LexicalScope) -> None:
        """In the body of `if (shape instanceof Circle)`, `shape` is a circle."""
        branch: Node | None = node
        while branch and branch.type == "if_statement":  # A loop, since `else if` can go on for long.
            inner, test = LexicalScope(scope, scope.owner), next(iter(operands(field(branch, "condition"))), None)
            self.visit([test], scope)
            while test and field_text(test, "operator") == "&&":
                test = field(test, "left")
            if test and field_text(test, "operator") == "instanceof":
                subject, cls = dotted(field(test, "left")), dotted(field(test, "right"))
                if len(subject) == 1 and cls:
                    inner.bind(subject[0], Binding(chains.MEMBER.join(cls) + chains.INSTANCE, scope, test.end_byte))
            self.visit([field(branch, "consequence")], inner)
            branch = next(iter(operands(field(branch, "alternative"))), None)
        self.visit([branch], scope)

    def _type_variable(self, node: Node, scope: LexicalScope) -> None:
        name, *rest = operands(node)
        scope.bind(source(name) + spelling.TYPE, Binding(chains.UNKNOWN, scope))
        self.visit(rest, scope)

    def _index_signature(self, node: Node, scope: LexicalScope) -> None:
        self.visit(operands(node)[bool(field(node, "name")) :], LexicalScope(scope, scope.owner))

    def _tuple_label(self, node: Node, scope: LexicalScope) -> None:
        self.visit([field(node, "type")], scope)


def for_callers(chain: Chain, inside: LexicalScope) -> Chain:
    """Inside a function its type parameter is the constraint, but a caller may have something more special."""
    root = chain.partition(chains.SEPARATOR)[0]
    return chain + chains.MAYBE if root.endswith(spelling.TYPE) and root in inside.bindings else chain


def _function_of(scope: LexicalScope) -> LexicalScope:
    while scope.parent and not scope.deferred:
        scope = scope.parent
    return scope
