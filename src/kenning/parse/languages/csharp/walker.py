"""Reads C#'s namespaces, usings, types and members."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.facts import Nature, Parameters
from kenning.parse.global_names import CONSTRUCTOR, enclosing, space_of
from kenning.parse.languages.csharp import types
from kenning.parse.languages.csharp.branches import later_branches
from kenning.parse.languages.csharp.expressions import BASE, THIS, CSharpExpressions
from kenning.parse.languages.csharp.types import NAMES, identifier, named, spelling, type_symbol, value_of
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, operands, source, unspaced
from kenning.parse.walking import seen_by

PARTS, DERIVED = "parts of ", "derived parts of "
"""Start the keys under which the parts of a partial type are exported: all of them, and those that name a base."""

EXTENDS = "extends"
"""Starts the tag of a part that holds extension methods."""

_GLOBAL_USINGS = "usings under "
_CLASSES = ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
_METHODS = (
    *("method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration"),
    *("conversion_operator_declaration", "property_declaration", "indexer_declaration", "event_declaration"),
)
_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer", ";")
_TESTS = re.compile(r"(\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)(Attribute)?")


class CSharpWalker(CSharpExpressions):
    """The half of the walk that makes blocks."""

    attributes = frozenset({"attribute_list", "comment"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._partial: set[str | None] = set()
        self._extensions: dict[str, LexicalScope] = {}
        self._top_level = LexicalScope(self.names.file, self.outline.file)
        self.visitors |= {
            **dict.fromkeys((*_CLASSES, "enum_declaration", "delegate_declaration"), self._type),
            **dict.fromkeys(_METHODS, self._method),
            **dict.fromkeys(("field_declaration", "event_field_declaration"), self._fields),
            **dict.fromkeys(("namespace_declaration", "file_scoped_namespace_declaration"), self._namespace),
            "enum_member_declaration": self._enum_member,
            "using_directive": self._using,
            "global_statement": self._statement,
            "preproc_else": self._branches,
        }

    def walk(self, root: Node) -> None:
        scope = self.names.file
        self.look_in(scope, self.space(scope))
        super().walk(root)
        for folder in (*folders(self.outline.path), ""):
            self.look_in(scope, chains.space(_GLOBAL_USINGS + folder))

    def _statement(self, node: Node, scope: LexicalScope) -> None:
        self.visit(node.named_children, scope if scope.prefix is None else self._top_level)

    def _branches(self, node: Node, scope: LexicalScope) -> None:
        inner = LexicalScope(scope, scope.owner) if scope.prefix is None else scope
        with self.outline.secondary():
            self.visit(later_branches(node, has_members=scope.owner is not self.outline.file), inner)

    def _namespace(self, node: Node, scope: LexicalScope) -> None:
        name = node.child_by_field_name("name")
        inner = self.namespace(scope, unspaced(name).split("."))
        self.visit((part for part in node.named_children if part != name), inner)

    def _using(self, node: Node, scope: LexicalScope) -> None:
        words, target, alias = {part.type for part in node.children}, operands(node)[-1], field_text(node, "name")
        if target.type not in NAMES:
            return
        if alias:
            self._alias(alias, node, target, scope)
            return
        # What a using names is found by its full name, or the search would need its own result.
        sources = (
            [chains.member(self.space(self.names.file), named(target))]
            if "static" in words
            else self._spaces_named(target, scope)
        )
        for chain in sources:
            self.look_in(scope, chain)
            if "global" in words:  # It holds for its project, which is taken to be its file's folder.
                folder = next(folders(self.outline.path), "").removesuffix("Properties/")
                self.export(_GLOBAL_USINGS + folder, chain)

    def _spaces_named(self, target: Node, scope: LexicalScope) -> list[chains.Chain]:
        relative = unspaced(target).removeprefix("global::") + "."
        return [chains.space(space_of(self.family, f"{each.prefix}{relative}")) for each in enclosing(scope)]

    def _alias(self, alias: str, node: Node, target: Node, scope: LexicalScope) -> None:
        self.names.imported(alias, line_of(node))
        for symbol, is_type in ((alias, False), (type_symbol(alias), True)):
            chain = named(target, is_type)
            rooted = chain if chain.startswith(chains.SPACE) else chains.member(self.space(self.names.file), chain)
            self.declare(scope, symbol, None, value=rooted)

    def _type(self, node: Node, scope: LexicalScope) -> None:
        name, body = identifier(node.child_by_field_name("name")), node.child_by_field_name("body")
        parts = {part.type: part for part in node.children}
        entry = self.add(Kind.CLASS if node.type in _CLASSES else Kind.TYPE, name, node, scope, body)
        arity = len(operands(parts.get("type_parameter_list")))
        symbol, outer = type_symbol(name, arity), self.generic(node, seen_by(entry, scope))
        inner = self.members(outer, symbol, entry)
        self.declare(scope, symbol, entry, Nature.CLASS)
        if not arity:
            self.declare(scope, name, None, Nature.ALIAS, f"{scope.prefix}{symbol}")
        self.declare(inner, THIS, None, value=inner.itself + chains.INSTANCE)
        self.declare(inner, BASE, None, value=inner.itself + chains.SUPER)
        self._publish_type(node, entry, symbol, scope, inner)
        self._bases(parts.get("base_list"), entry, outer)
        self._primary_constructor(parts.get("parameter_list"), entry, inner)
        self.mention(node.child_by_field_name("type"), outer)
        self.visit((part for part in node.children if part.type == "attribute_list"), outer)
        self.visit([body], inner)

    def _publish_type(
        self, node: Node, entry: OutlineEntry, symbol: str, scope: LexicalScope, inner: LexicalScope
    ) -> None:
        key, chain = self.key(scope, symbol), f"{scope.prefix}{symbol}"
        if "partial" in _modifiers(node):
            self._partial.add(inner.prefix)
            self.names.gives(entry, Binding(self.space(inner), scope))
            self.export(PARTS + key, chain)
            if any(part.type == "base_list" for part in node.children):
                self.export(DERIVED + key, chain)
            chain = chains.module(key)
        self.export(key, chain)
        if symbol == type_symbol(entry.name):
            self.export(self.key(scope, entry.name), chain)

    def _bases(self, listed: Node | None, entry: OutlineEntry, outer: LexicalScope) -> None:
        for part in operands(listed):
            base, *arguments = operands(part) if part.type == "primary_constructor_base_type" else [part]
            if base.type in NAMES:
                self.names.inherits(entry, Binding(named(base), outer, base.start_byte), line_of(base))
                for argument in operands(base.children[-1]) if base.type == "generic_name" else ():
                    self.mention(argument, outer)
            self.visit([base] if base.type == "argument_list" else arguments, outer)

    def _primary_constructor(self, listed: Node | None, entry: OutlineEntry, inner: LexicalScope) -> None:
        for parameter in types.parameters(listed):
            self.mention(parameter.type, inner)
            self.declare(inner, identifier(parameter.name), None, value=value_of(parameter.type))
        if listed and entry.kind is Kind.CLASS:
            # It has no block, but a call that it takes must not be given to a base's constructor.
            hidden = OutlineEntry(Kind.METHOD, entry.name, 0, 0, takes=_takes(listed, set(), virtual=False))
            self.declare(inner, CONSTRUCTOR, hidden, Nature.FUNCTION)

    def _method(self, node: Node, scope: LexicalScope) -> None:
        body = next((part for part in node.children if part.type in _BODIES), None)
        name, listed = _name(node), node.child_by_field_name("parameters")
        entry = self.add(Kind.METHOD, name, node, scope, body)
        inner = self.generic(node, seen_by(entry, scope))
        result = node.child_by_field_name("returns") or node.child_by_field_name("type")
        self.mention(result, inner)
        self.bind_parameters(listed, inner)
        self.names.gives(entry, Binding(value_of(result), inner))
        entry.test = any(_TESTS.fullmatch(attribute) for attribute in _attributes(node))
        is_constructor, modifiers = node.type == "constructor_declaration", _modifiers(node)
        if listed:
            entry.parameters = ",".join(source(parameter.type) for parameter in types.parameters(listed))
            variables = {symbol for each in (inner, scope.parent) if each for symbol in each.bindings}
            entry.takes = _takes(listed, variables, not is_constructor and not modifiers & {"static", "private", "new"})
        else:
            self.local(inner, "value", value_of(result), node)
        if not (is_constructor and "static" in modifiers):
            self._member(
                scope, CONSTRUCTOR if is_constructor else name, entry, Nature.FUNCTION if listed else Nature.PROPERTY
            )
        self._method_body(node, result, inner)
        first = next(types.parameters(listed), None)
        if first and first.type and "this" in _modifiers(first.name.parent or node):
            self._extend(first.type, entry, scope, inner)

    def _extend(self, type_: Node, entry: OutlineEntry, scope: LexicalScope, inner: LexicalScope) -> None:
        """Add an extension method to the part that its class has for that type. Every file is taken to see it."""
        symbol = chains.tagged("", f"{EXTENDS} {spelling(type_)}")
        if (key := f"{scope.prefix}{symbol}") not in self._extensions:
            extended = [Binding(named(type_), inner)] if type_.type in NAMES else []
            self._extensions[key] = self.names.unlisted(scope, symbol, Nature.PART, extended)
        self.declare(self._extensions[key], entry.name, entry, Nature.FUNCTION)
        self.export(self.key(self.names.file, chains.extension(entry.name)), self._extensions[key].itself)

    def _method_body(self, node: Node, result: Node | None, inner: LexicalScope) -> None:
        value = node.child_by_field_name("value")
        for part in node.named_children:
            if part.type == "constructor_initializer":
                receiver = BASE if any(each.type == BASE for each in part.children) else THIS
                self.record(chains.member(receiver, CONSTRUCTOR) + self.called(part.children[-1], inner), part, inner)
            elif part.type in (*_BODIES, "attribute_list"):
                self.visit([part], inner)
            elif part == value:
                self.assigned(value, result, inner)

    def _fields(self, node: Node, scope: LexicalScope) -> None:
        for declaration in (part for part in node.children if part.type == "variable_declaration"):
            type_ = declaration.child_by_field_name("type")
            for variable in (part for part in operands(declaration) if part.type == "variable_declarator"):
                name, *value = operands(variable)
                entry = self.add(Kind.VARIABLE, identifier(name), node, scope)
                seen = seen_by(entry, scope)
                self.mention(type_, seen)
                self.visit((part for part in node.children if part.type == "attribute_list"), seen)
                chain = self.assigned(value[-1] if value else None, type_, LexicalScope(seen, entry))
                self._member(scope, entry.name, entry, Nature.VALUE, chain)

    def _enum_member(self, node: Node, scope: LexicalScope) -> None:
        self.declare(scope, field_text(node, "name"), None, value=chains.FOREIGN)
        self.visit([node.child_by_field_name("value")], scope)

    def _member(
        self, scope: LexicalScope, symbol: str, entry: OutlineEntry, nature: Nature, value: chains.Chain | None = None
    ) -> None:
        self.declare(scope, symbol, entry, nature, value)
        if scope.prefix in self._partial:
            self.publish(scope, symbol)


def _name(node: Node) -> str:
    """A member's name. One that implements an interface explicitly can be reached by no other."""
    if node.type == "indexer_declaration":
        return "this[]"
    if node.type.endswith("operator_declaration"):
        return "operator" + (field_text(node, "operator") or "_" + spelling(node.child_by_field_name("type")))
    interface = next((source(part) for part in node.children if part.type == "explicit_interface_specifier"), "")
    prefix = "~" if node.type == "destructor_declaration" else re.sub(r"<.*>|\s", "", interface)
    return prefix + identifier(node.child_by_field_name("name"))


def _takes(listed: Node, variables: set[str], virtual: bool) -> Parameters:
    """`variables` has the symbols of the type parameters in force."""
    parameters = list(types.parameters(listed))
    spellings = [spelling(parameter.type) for parameter in parameters]
    names = [
        chains.UNKNOWN if parameter.is_variadic or variables & set(map(type_symbol, re.findall(r"\w+", name))) else name
        for parameter, name in zip(parameters, spellings, strict=True)
    ]
    least = sum(not parameter.default and not parameter.is_variadic for parameter in parameters)
    most = None if any(parameter.is_variadic for parameter in parameters) else len(parameters)
    return Parameters(least, most, names, virtual)


def _modifiers(node: Node) -> set[str]:
    return {source(part) for part in node.children if part.type == "modifier"}


def _attributes(node: Node) -> list[str]:
    lists = (part for part in node.children if part.type == "attribute_list")
    return [field_text(attribute, "name").rpartition(".")[2] for listed in lists for attribute in operands(listed)]
