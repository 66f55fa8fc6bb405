"""Reads Go's types, with the fields, methods and parameters that they declare."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import TreeWalker, local, seen_by

PREDECLARED = re.compile(r"any|bool|byte|comparable|error|rune|string|uintptr|u?int\d*|(float|complex)\d+")
RECORDS = ("struct_type", "interface_type")

_WRAPPERS = ("pointer_type", "parenthesized_type", "type_elem", "type_constraint")
_COLLECTIONS = ("slice_type", "array_type", "implicit_length_array_type", "map_type", "channel_type")


class GoTypes(TreeWalker):
    """The part of the walk that turns a type into a chain. A pointer is taken for what it points to."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.imported: dict[str, str] = {}
        """The import path behind each package name."""
        kinds = ("type_identifier", "qualified_type", "function_type", *RECORDS)
        self.visitors |= dict.fromkeys(kinds, self.type_of)

    def type_of(self, node: Node | None, scope: LexicalScope) -> Chain:
        """Record the names in a type, and return its chain."""
        parts = operands(node)
        if node is None:
            return chains.UNKNOWN
        if node.type in ("type_identifier", "qualified_type"):
            return self.record(self.type_name(node), node, scope)
        if node.type in _WRAPPERS and len(parts) == 1:
            return self.type_of(parts[0], scope)
        if node.type in _COLLECTIONS and parts:
            self.visit(parts[:-1], scope)
            return self.type_of(parts[-1], scope) + chains.MANY
        if node.type == "generic_type":
            self.visit(parts[1:], scope)
            return self.type_of(parts[0], scope)
        if node.type == "function_type":
            return self.function_type(node, scope)
        if node.type in RECORDS:
            return self._anonymous(node, scope)
        self.visit(parts, scope)
        return chains.UNKNOWN

    def type_name(self, node: Node) -> Chain:
        """The chain of a named type, less its pointer and its arguments. Nothing is recorded but its import."""
        while node.type in (*_WRAPPERS, "generic_type") and (parts := operands(node)):
            node = parts[0]
        if node.type == "qualified_type":
            return self.qualified(field_text(node, "package"), node.child_by_field_name("name") or node)
        name = source(node)
        return name if node.type == "type_identifier" and name and not PREDECLARED.fullmatch(name) else chains.FOREIGN

    def qualified(self, qualifier: str, name: Node) -> Chain:
        """The chain of `qualifier.name`. A file's `imports` edges lead to the names that it takes from a package."""
        chain = chains.member(qualifier or chains.UNKNOWN, source(name))
        if qualifier in self.imported:
            self.record(chain, name, self.names.file, "imports")
        return chain

    def signature(self, node: Node, inner: LexicalScope) -> list[Chain]:
        """Bind the parameters and named results of a function in `inner`, and return the types of its results."""
        self.type_parameters(node, inner)
        self.parameters(node.child_by_field_name("parameters"), inner)
        result = node.child_by_field_name("result")
        if result and result.type == "parameter_list":
            return self.parameters(result, inner)
        return [self.type_of(result, inner)] if result else []

    def function_type(self, node: Node, scope: LexicalScope) -> Chain:
        """The type of a function that has no block."""
        return [*self.signature(node, local(scope)), chains.FOREIGN][0] + chains.MANY

    def parameters(self, node: Node | None, inner: LexicalScope) -> list[Chain]:
        """Bind the names in a list of parameters, and return the type of each."""
        types = []
        for parameter in operands(node):
            chain = self.type_of(parameter.child_by_field_name("type"), inner)
            chain += chains.MANY if parameter.type == "variadic_parameter_declaration" else ""
            names = declared_names(parameter)
            types += [chain] * (len(names) or 1)
            for name in names:
                inner.bind(
                    name, Binding(chain + chains.INSTANCE, inner, ((node and node.parent) or parameter).start_byte)
                )
        return types

    def type_parameters(self, node: Node, inner: LexicalScope) -> None:
        """Let each type parameter of a declaration stand for its constraint."""
        for parameter in operands(node.child_by_field_name("type_parameters")):
            constraint = self.type_of(parameter.child_by_field_name("type"), inner)
            for name in declared_names(parameter):
                meaning = chains.UNKNOWN if constraint == chains.FOREIGN else constraint
                inner.bind(name, Binding(meaning, inner, node.start_byte - 1))  # Before the parameters.

    def fields(self, record: Node, members: LexicalScope, seen: LexicalScope, as_blocks: bool = False) -> None:
        """Bind the fields of a struct in `members`. An embedded one is never a block."""
        for field in (each for each in elements(record) if each.type == "field_declaration"):
            kind, names = field.child_by_field_name("type"), declared_names(field)
            blocks = {name: self._field(name, field, members) for name in names if as_blocks and name != "_"}
            if kind and not names:
                chain = self.type_name(kind)
                self.visit(operands(kind)[1:] if kind.type == "generic_type" else (), seen)
                names = [chain.rpartition(chains.MEMBER)[2]]
            else:
                chain = self.type_of(kind, seen_by(blocks.get(names[0]) if names else None, seen))
            for name in names:
                members.bind(name, Binding(chain + chains.INSTANCE, seen, field.end_byte, entry=blocks.get(name)))

    def _field(self, name: str, node: Node, members: LexicalScope) -> OutlineEntry:
        with self.outline.secondary():
            return self.add_block(Kind.VARIABLE, name, node, members)

    def _anonymous(self, node: Node, scope: LexicalScope) -> Chain:
        if not elements(node):
            return chains.FOREIGN
        bases = [Binding(self.type_of(base, scope), scope, base.end_byte) for base in embedded(node)]
        members = self.names.anonymous(scope, bases)
        self.fields(node, members, scope)
        for method in (each for each in elements(node) if each.type == "method_elem"):
            returning = self.function_type(method, scope) + chains.INSTANCE
            members.bind(field_text(method, "name"), Binding(returning, scope, method.end_byte))
        return members.itself


def declared_names(node: Node) -> list[str]:
    """The names that a field, parameter or specification declares."""
    return [source(name) for name in node.children_by_field_name("name") if name.is_named]


def elements(record: Node) -> list[Node]:
    """What a struct or an interface lists."""
    parts = operands(record)
    return operands(parts[0]) if record.type == "struct_type" and parts else parts


def embedded(record: Node) -> list[Node]:
    """The types that a struct or an interface embeds, and the unions of a constraint."""
    fields = (each for each in elements(record) if each.type != "method_elem" and not declared_names(each))
    return [each.child_by_field_name("type") or each for each in fields]
