"""Reads functions, variables, classes and objects into blocks. The third layer of the walk."""

import re
from abc import abstractmethod
from dataclasses import replace

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.annotations import annotated, arity, callback_parameters, parameter_types
from kenning.parse.languages.javascript.bodies import Bodies, Frame, Receiver, for_callers
from kenning.parse.languages.javascript.nodes import (
    CLASSES,
    FUNCTIONS,
    bare,
    field,
    has,
    is_reference,
    key,
    parameters,
)
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import decorations_before, line_of, operands, source
from kenning.parse.walking import seen_by

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"field_definition", "public_field_definition", "property_signature"})
_COMMENT = re.compile(r"(?<![^\s(])(?://.*|/\*(?s:.*?)\*/)")
_DEEPEST_OBJECT = 3


class Definitions(Bodies):
    """A definition is bound in a `holder`, such as its class, and sees the names of a `scope`."""

    decorations = frozenset({"decorator"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.nodes: dict[OutlineEntry, list[Node]] = {}
        """What each block is made of."""
        self._overloads: list[tuple[LexicalScope, str, Binding]] = []

    def walk(self, root: Node) -> None:
        super().walk(root)
        # Calls go to the implementation, and to its overloads only where there is none.
        for holder, name, binding in [each for each in self._overloads if not defined(each[0], each[1])]:
            holder.bind(name, binding)
        for holder, name, binding in self._overloads:
            if binding.entry and len(holder.bindings[name]) == 1:
                binding.entry.takes = None

    def add(self, kind: Kind, name: str, whole: Node, holder: LexicalScope, body: Node | None = None) -> OutlineEntry:
        """Add the block that is `whole`, and bind no name. Its signature ends at `body`, or with its first line."""
        entry = self.add_block(kind, name, whole, holder, body)
        entry.qualified = entry.qualified.removeprefix(spelling.EXPORT)
        # TypeScript's grammar puts a method's decorators beside it.
        self.nodes[entry] = [*decorations_before(whole, "decorator"), whole]
        entry.start = min(entry.start, line_of(self.nodes[entry][0]))
        first = next((child for child in whole.children if child.type not in ("decorator", "comment")), whole)
        text = (whole.text or b"")[first.start_byte - whole.start_byte :]
        head = (text[: body.start_byte - first.start_byte] if body else text.partition(b"\n")[0]).rstrip()
        entry.header = line_of(first), line_of(first) + head.count(b"\n")
        entry.signature = _COMMENT.sub("", head.decode("utf-8", "replace")).rstrip(" \n;,").removesuffix("=>")
        return entry

    def members(self, scope: LexicalScope, owner: OutlineEntry, prefix: str) -> LexicalScope:
        """A scope whose names become symbols that start with `prefix`."""
        members = self.names.members(scope, owner)
        members.prefix = prefix
        return members

    def open_function(self, node: Node, scope: LexicalScope, prefix: str) -> None:
        """Read a function that only wraps definitions, which become blocks as if they were outside it."""
        given, outer_frame = LexicalScope(scope, scope.owner, deferred=True), self.frame
        for parameter in parameters(node):
            self.declare(field(parameter, "pattern") or parameter, [chains.UNKNOWN], given, Binding(None, given))
        self.frame = Frame(self.members(given, scope.owner, prefix))
        body = field(node, "body")
        self.visit(operands(body) if body and body.type == "statement_block" else [body], self.frame.variables)
        self.frame = outer_frame

    def define_function(
        self,
        name: str,
        node: Node,
        whole: Node,
        holder: LexicalScope,
        scope: LexicalScope,
        receiver: Receiver | None = None,
    ) -> OutlineEntry:
        """Add a function, or with a receiver a method."""
        body = field(node, "body")
        kind = Kind.METHOD if receiver and holder.prefix != spelling.EXPORT else Kind.FUNCTION
        entry = self.add(kind, name, whole, holder, body)
        inner = LexicalScope(scope, entry)
        self.visit([each for each in (*self.nodes[entry], *operands(node)) if each.type == "decorator"], inner)
        if node.type in FUNCTIONS and (own_name := field(node, "name")):
            inner.bind(source(own_name), Binding(f"{holder.prefix}{name}", self.names.file))
        is_setter = has(node, "set")
        nature = Nature.PROPERTY if is_setter or has(node, "get") else Nature.FUNCTION
        binding = Binding(None, scope, entry=entry, nature=nature)
        if body or nature is Nature.PROPERTY:
            holder.bind(name + spelling.WRITE if is_setter else name, binding)
        else:
            entry.signature, entry.parameters = _COMMENT.sub("", source(whole)).rstrip(";,"), parameter_types(node)
            entry.header, entry.takes = (line_of(whole), entry.end), arity(node)
            self._overloads.append((holder, name, binding))
        if not receiver and name[:1].isupper() and not self.is_typed and b"this." in (node.text or b""):
            binding.nature, receiver = Nature.CLASS, self.receiver(f"{holder.prefix}{name}", holder.owner, scope)
        inside = self.function(node, inner, entry, None if node.type == "arrow_function" else receiver)
        if given := list(callback_parameters(node)):
            slots = self.members(scope, entry, f"{holder.prefix}{name}.")
            for slot, chain in given:
                slots.bind(slot, Binding(for_callers(chain, inside) + chains.MANY, inside))
        return entry

    def define_value(
        self,
        name: str,
        value: Node | None,
        whole: Node,
        holder: LexicalScope,
        scope: LexicalScope,
        receiver: Receiver | None = None,
    ) -> OutlineEntry:
        """Add a variable, field or property, as the function, class or object that its value is, if it is one."""
        core, typed = bare(value) if value else whole, (value.parent if value else None) or _declarator(whole)
        if value and core.type in FUNCTIONS:
            entry = self.define_function(name, core, whole, holder, scope, receiver)
        elif value and core.type in CLASSES:
            entry = self.define_class(name, core, whole, holder, scope)
        elif value and is_namespace(core, by_name=not field(typed, "type")):
            entry = self.add(Kind.VARIABLE, name, whole, holder)
            holder.bind(name, Binding(None, scope, entry=entry, nature=Nature.CLASS))
            self._implements(entry, annotated(field(typed, "type")), whole, scope)
            own = self.receiver(f"{holder.prefix}{name}", entry, scope)
            is_merged = receiver is not None and receiver.this == chains.UNKNOWN
            self.object_members(core, Receiver(members=own.members) if is_merged else own, seen_by(entry, scope))
        else:
            entry = self.add(Kind.VARIABLE, name, whole, holder)
            seen = seen_by(entry, scope)
            self.hand_over(value, entry)
            declared, found = self.declared(typed, seen), self.values(value, seen)
            holder.bind(name, Binding(None, scope, entry=entry))
            for chain in declared or found:
                holder.bind(name, Binding(chain, seen, whole.end_byte, declared=bool(declared)))
            return entry
        self.visit([field(typed, "type"), *_asserted_types(value, core)], seen_by(entry, scope))
        return entry

    @abstractmethod
    def hand_over(self, value: Node | None, maker: OutlineEntry) -> None:
        """Say, before a value is read, that the objects which it is made from belong to a block."""

    def define_class(
        self, name: str, node: Node, whole: Node, holder: LexicalScope, scope: LexicalScope
    ) -> OutlineEntry:
        """Add a class, whose name is both a value and a type."""
        entry, symbol = self.add(Kind.CLASS, name, whole, holder, field(node, "body")), f"{holder.prefix}{name}"
        holder.bind(name, Binding(None, scope, entry=entry, nature=Nature.CLASS))
        holder.bind(name + spelling.TYPE, spelling.alias(symbol, self.names.file))
        inner = self.generic(node, symbol, entry, scope)
        if node.type == "class" and (own_name := field(node, "name")):
            inner.bind(source(own_name), spelling.alias(symbol, self.names.file))
        self.visit(
            [each for each in dict.fromkeys(operands(whole) + operands(node)) if each.type == "decorator"], inner
        )
        for clause in (part for each in operands(node) if each.type == "class_heritage" for part in operands(each)):
            if clause.type == "implements_clause":
                self.extends(entry, operands(clause), inner)
            else:
                base = field(clause, "value") or clause
                self.visit([field(clause, "type_arguments")] if base != clause else (), inner)
                self.names.inherits(entry, Binding(self.chain(base, inner), inner, base.start_byte), line_of(base))
        self.class_members(field(node, "body"), self.receiver(symbol, entry, inner), inner)
        return entry

    def generic(self, node: Node, symbol: str, entry: OutlineEntry, scope: LexicalScope) -> LexicalScope:
        """The scope inside a class or type, which holds its type parameters. Its members are not in it."""
        inner = self.members(scope, entry, symbol + ".")
        self.type_parameters(node, inner)
        return inner

    def receiver(self, symbol: str, owner: OutlineEntry, scope: LexicalScope) -> Receiver:
        """An instance of the class `symbol`, whose further members lie in the block `owner`."""
        cls = chains.own(symbol)
        return Receiver(cls + chains.INSTANCE, cls + chains.SUPER, self.members(scope, owner, symbol + "."))

    def extends(self, entry: OutlineEntry, types: list[Node], scope: LexicalScope) -> None:
        """Record the types that a class implements or that a type extends."""
        for node in types:
            self.visit(operands(node)[1:] if node.type == "generic_type" else (), scope)
            self._implements(entry, annotated(node), node, scope)

    def class_members(self, body: Node | None, receiver: Receiver, scope: LexicalScope) -> None:
        """Add the methods and fields of a class or interface."""
        holder = receiver.members or scope
        for node in operands(body):
            name = key(field(node, "name") or field(node, "property"))
            is_static = node.type == "class_static_block" or has(node, "static")
            own = replace(receiver, this=receiver.this.removesuffix(chains.INSTANCE)) if is_static else receiver
            inner = LexicalScope(scope, scope.owner, deferred=True)
            own.bind_in(inner)
            hint = next(iter(operands(field(node, "type"))), None)
            if name and node.type in _METHODS:
                self.define_function(name, node, node, holder, scope, own)
            elif name and node.type == "property_signature" and hint and hint.type == "function_type":
                self.define_function(name, hint, node, holder, scope, own)
            elif name and node.type in _FIELDS:
                entry = self.define_value(name, field(node, "value"), node, holder, inner, own)
                holder.bind(name + spelling.WRITE, Binding(None, scope, entry=entry))
                self.visit([part for part in operands(node) if part.type == "decorator"], seen_by(entry, scope))
            elif node.type != "decorator":
                self.visit([node], inner)

    def object_members(self, node: Node, receiver: Receiver, scope: LexicalScope) -> None:
        """Add an object's methods. Its other properties are bound, and are no blocks."""
        holder = receiver.members or scope
        for part in operands(node):
            name, value = key(field(part, "key") or field(part, "name") or part), field(part, "value") or part
            if name and part.type == "method_definition":
                self.define_function(name, part, part, holder, scope, receiver)
            elif name and (bare(value).type in FUNCTIONS or is_namespace(bare(value), by_name=False)):
                self.define_value(name, value, part, holder, scope, receiver)
            elif name:
                for chain in self.values(value, scope):
                    holder.bind(name, spelling.alias(chain, scope) if is_reference(value) else Binding(chain, scope))
            else:
                self.visit([part], scope)

    def _implements(self, entry: OutlineEntry, values: list[Chain], node: Node, scope: LexicalScope) -> None:
        for chain in values:
            if chain.endswith(chains.INSTANCE):
                base = Binding(chain.removesuffix(chains.INSTANCE), scope, node.start_byte)
                self.names.inherits(entry, base, line_of(node))


def defined(holder: LexicalScope, name: str) -> Binding | None:
    """The binding by which a name in a scope is a block."""
    return next((binding for binding in holder.bindings.get(name, ()) if binding.entry), None)


def is_namespace(node: Node, by_name: bool, depth: int = 0) -> bool:
    """Whether a node is an object that gathers functions: written in it or, if `by_name`, perhaps named in it."""
    if node.type != "object" or depth == _DEEPEST_OBJECT:
        return False
    values = (bare(field(part, "value") or part) for part in operands(node))
    return any(
        value.type in FUNCTIONS
        or value.type == "method_definition"
        or (by_name and is_reference(value))
        or is_namespace(value, False, depth + 1)
        for value in values
    )


def _declarator(whole: Node) -> Node:
    """The node that has the type of a variable or field with no value."""
    while whole.type not in _FIELDS and whole.type != "variable_declarator" and (inside := operands(whole)):
        whole = inside[-1]
    return whole


def _asserted_types(value: Node | None, core: Node) -> list[Node]:
    found = []
    while value and value != core:
        value, *types = operands(value)
        found += types
    return found
