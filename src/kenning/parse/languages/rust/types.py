"""Reads Rust's types. A pointer is taken for what it points to, and a type variable for its bounds."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.rust import library, names
from kenning.parse.languages.rust.names import name_of, segments
from kenning.parse.languages.rust.paths import Paths
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands, source
from kenning.parse.walking import seen_by, skip

PATHS = ("type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier")
GENERICS = ("generic_type", "generic_type_with_turbofish")

_WRAPPERS = ("reference_type", "dynamic_type", "abstract_type", "higher_ranked_trait_bound", "bracketed_type")
_DEFINED = re.compile(r"\b(?:struct|enum|trait)\s+(\w+)")


class RustTypes(Paths):
    """The part of the walk that turns a type into a chain."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._defined = set(_DEFINED.findall(text))
        self.visitors |= {
            **dict.fromkeys(("type_identifier", "scoped_type_identifier", "function_type"), self.type_of),
            **dict.fromkeys(
                ("lifetime", "label", "attribute_item", "inner_attribute_item", "visibility_modifier"), skip
            ),
            "type_binding": lambda node, scope: self.visit([node.child_by_field_name("type")], scope),
        }

    def type_of(self, node: Node | None, scope: LexicalScope) -> Chain:
        """Record the names in a type, and return its chain."""
        if node is None:
            return chains.UNKNOWN
        kind, parts = node.type, operands(node)
        if kind in PATHS:
            return self.record(self.named(node, scope), node, scope)
        if kind in GENERICS:
            return self._generic(parts[0], operands(parts[-1]), scope)
        if kind in _WRAPPERS and parts:
            return self.type_of(parts[-1], scope)
        match kind:
            case "array_type":
                self.visit(parts[1:], scope)
                return self.type_of(parts[0], scope) + chains.MANY
            case "qualified_type":
                return [self.type_of(part, scope) for part in parts][-1]
            case "bounded_type":
                return self.bounded(parts, scope)
            case "tuple_type":
                return self._tuple(parts, scope)
            case "function_type":
                self.visit(operands(node.child_by_field_name("parameters")), scope)
                return self.type_of(node.child_by_field_name("return_type"), scope) + chains.MANY
        self.visit([node], scope)
        return chains.FOREIGN if kind in ("primitive_type", "unit_type", "pointer_type") else chains.UNKNOWN

    def named(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of a path. Only the types inside it are recorded."""
        path, first = segments(node), node
        while inner := first.child_by_field_name("type" if first.type in GENERICS else "path"):
            self.visit([first.child_by_field_name("type_arguments")], scope)
            first = inner
        if first.type == "bracketed_type":
            return chains.MEMBER.join((self.type_of(first, scope), *path[1:]))
        return self.path_chain(path) if path[0].isidentifier() or (not path[0] and len(path) > 1) else chains.UNKNOWN

    def is_standard(self, path: list[str]) -> bool:
        """Whether a type's name can be taken for the standard library's. An alias of `Result` is as good."""
        start = self.modules[-1].imports.get(path[0], path[:1])
        if len(start) + len(path) == 2:
            return path[0] not in self._defined
        return start[0] in library.CRATES or path[-1] == "Result"

    def bounded(self, bounds: list[Node], scope: LexicalScope) -> Chain:
        """The type of a value that has all these traits."""
        kept = [each for each in bounds if each.type not in ("lifetime", "removed_trait_bound")]
        found = [(self.type_of(each, scope), each) for each in kept if source(each) not in library.MARKERS]
        if collections := [chain for chain, _ in found if chain.endswith(chains.MANY)]:
            return collections[0]
        if len(found) < 2:
            return found[0][0] if found else chains.UNKNOWN
        return self.names.anonymous(scope, [Binding(chain, scope, each.start_byte) for chain, each in found]).itself

    def type_parameters(self, node: Node, inner: LexicalScope) -> None:
        """Let each type variable of an item stand for its bounds, from the list and from the `where` clause."""
        declared = operands(node.child_by_field_name("type_parameters"))
        predicates = [each for part in node.named_children if part.type == "where_clause" for each in operands(part)]
        bounds: dict[str, list[Node]] = {}
        for each in (*declared, *predicates):
            subject = each.child_by_field_name("name") or each.child_by_field_name("left")
            bounds.setdefault(source(subject), []).extend(operands(each.child_by_field_name("bounds")))
            self.visit([each.child_by_field_name("default_type")], inner)
        variables = {name_of(each.child_by_field_name("name")) for each in declared}
        for name, listed in bounds.items():
            if name in variables:
                inner.bind(name, Binding(chains.UNKNOWN, inner))  # What its own bounds see.
            chain = self.bounded(listed, inner)
            if name in variables or (name.isidentifier() and name != "Self" and name in self._variables_around(inner)):
                inner.bind(name, Binding(chain, inner, node.start_byte))

    def fields(self, body: Node | None, scope: LexicalScope, holder: LexicalScope | None = None) -> dict[str, Binding]:
        """What each field of a struct or variant holds, by its name or number. A named one is a block in `holder`."""
        if body and body.type == "ordered_field_declaration_list":
            typed = [(str(number), kind) for number, kind in enumerate(body.children_by_field_name("type"))]
        else:
            listed = ((each.child_by_field_name("name"), each.child_by_field_name("type")) for each in operands(body))
            typed = [(name_of(name), kind) for name, kind in listed if name and kind]
        found = {}
        for name, kind in typed:
            entry = None
            if holder and kind.parent and not name.isdigit():
                with self.outline.secondary():
                    entry = self.add_block(Kind.VARIABLE, name, kind.parent, holder)
            held = self.type_of(kind, seen_by(entry, scope)) + chains.INSTANCE
            found[name] = Binding(held, scope, kind.end_byte, entry=entry)
        return found

    def _variables_around(self, innermost: LexicalScope) -> set[str]:
        found: set[str] = set()
        scope: LexicalScope | None = innermost
        while scope:
            found.update(scope.bindings if scope.ordered else ())
            scope = scope.parent
        return found

    def _generic(self, head: Node, arguments: list[Node], scope: LexicalScope) -> Chain:
        own, path = self.type_of(head, scope), segments(head)
        given = [each.child_by_field_name("type") if each.type == "type_binding" else each for each in arguments]
        types = [self.type_of(each, scope) for each in given if each and each.type != "lifetime"]
        if not types or not self.is_standard(path):
            return own
        if path[-1] in library.POINTERS or path[-1] == "Future":
            return types[0]
        if path[-1] in library.COLLECTIONS or path[-1] in library.ITERATORS:
            return types[0] + chains.MANY
        return types[1] + chains.MANY if path[-1] in library.MAPS and len(types) > 1 else own

    def _tuple(self, parts: list[Node], scope: LexicalScope) -> Chain:
        members = self.names.anonymous(scope)
        for number, part in enumerate(parts):
            item = Binding(self.type_of(part, scope) + chains.INSTANCE, scope, part.end_byte)
            members.bind(names.field(str(number)), item)
            members.bind(str(number), item)
        return members.itself
