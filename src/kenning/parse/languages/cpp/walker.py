"""Reads the types, namespaces and variables of C and C++."""

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.global_names import enclosing, space_of
from kenning.parse.languages.cpp.declarators import NAMES, RECORDS, TYPE, declarator, named, segments, value_of, word
from kenning.parse.languages.cpp.directives import read_directives
from kenning.parse.languages.cpp.expressions import THIS
from kenning.parse.languages.cpp.functions import Functions, outermost
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, operands, source
from kenning.parse.walking import seen_by, skip

_SPECIFIERS = (*RECORDS, "enum_specifier")


class CppWalker(Functions):
    """The whole walk."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._text = text
        self._forward: list[tuple[LexicalScope, str]] = []
        self.visitors |= {
            **dict.fromkeys(_SPECIFIERS, self._specifier),
            **dict.fromkeys(("declaration", "field_declaration"), self._declaration),
            **dict.fromkeys(("template_parameter_list", "friend_declaration"), skip),
            "type_definition": self._typedef,
            "alias_declaration": self._alias,
            "namespace_definition": self._namespace,
            "namespace_alias_definition": self._namespace_alias,
            "using_declaration": self._using,
        }

    def walk(self, root: Node) -> None:
        read_directives(self, self._text)
        super().walk(root)
        self.link()
        self.read_whole_macros(self._text)
        for scope, symbol in self._forward:
            if symbol not in scope.bindings:
                self.declare(scope, symbol, None, value=chains.space(self.key(scope, symbol)))

    def _declaration(self, node: Node, scope: LexicalScope) -> None:
        if scope.prefix is None:
            return self.local_declaration(node, scope)
        type_, parts = node.child_by_field_name("type"), node.children_by_field_name("declarator")
        if type_ and (not parts or type_.child_by_field_name("body")):
            self.visit([type_], scope)
        for declared in map(declarator, parts):
            if declared.function and declared.name:
                self.prototype(node, declared, scope)
            elif declared.name and (name := word(segments(declared.name)[-1])):
                entry = self.add(Kind.VARIABLE, name, outermost(node), scope)
                seen = self.generic(node, seen_by(entry, scope))
                self.visit([_mention(type_), node.child_by_field_name("default_value")], seen)
                value = self.variable(type_, declared, seen)
                if declared.name.type == "qualified_identifier":
                    entry.qualified = ".".join(filter(None, map(word, segments(declared.name))))
                    continue
                scope.bind(name, Binding(value, seen, entry=entry))
                self._link_variable(node, name, scope, seen, bool(declared.value))
        return None

    def _link_variable(self, node: Node, name: str, scope: LexicalScope, seen: LexicalScope, has_value: bool) -> None:
        if not has_value and any(source(part) == "extern" for part in node.children):
            self.record(chains.space(self.key(scope, name)), node, seen)
        elif scope.prefix not in self.classes and not self.is_internal(node, scope):
            self.publish(scope, name)

    def _specifier(self, node: Node, scope: LexicalScope) -> None:
        name, parent = node.child_by_field_name("name"), node.parent
        if node.child_by_field_name("body"):
            self._define_type(node, node if not parent or parent.type != "field_declaration" else parent, name, scope)
        elif name and (following := node.next_sibling) and following.type == ";":
            self._declare_ahead(word(name) + TYPE, scope)
        else:
            self.visit([name], scope)

    def _declare_ahead(self, symbol: str, scope: LexicalScope) -> None:
        """Let a name lead to a type that another file defines. A namespace does that anyway."""
        if scope.prefix == "" or scope.prefix in self.classes:
            self._forward.append((scope, symbol))

    def _define_type(self, node: Node, whole: Node, name: Node | None, scope: LexicalScope) -> OutlineEntry | None:
        body = node.child_by_field_name("body")
        is_enum = node.type == "enum_specifier"
        if scope.prefix is None or not name:
            self._define_inline(node, name, scope)
            return None
        *owners, bare = [each for each in map(word, segments(name)) if each] or ["?"]
        entry = self.add(Kind.TYPE if is_enum else Kind.CLASS, bare, outermost(whole), scope, body, owners)
        home = self.home(owners, scope)
        # A specialisation is a class of its own, to which no name leads.
        symbol = bare + (f"<{node.start_byte}>" if source(name).endswith(">") else "") + TYPE
        outer = self.generic(node, seen_by(entry, home))
        inner = self.members(outer, symbol, entry)
        self.classes[inner.prefix or ""] = inner
        self.declare(home, symbol, entry, Nature.CLASS)
        self.declare(inner, THIS, None, value=inner.itself + chains.INSTANCE)
        symbols = [symbol]
        if not is_enum and _is_constructed(node, scope):
            symbols.append(symbol.removesuffix(TYPE))
            self.declare(home, symbols[1], entry, value=inner.itself)
        for each in symbols if not self.is_internal(node, scope) else ():
            self.publish(home, each)
        self._bases(node, entry, outer)
        if is_enum:
            is_scoped = any(part.type in ("class", "struct") for part in node.children)
            self._enumerators(node, entry, [inner] if is_scoped else [inner, home])
        else:
            self.visit([body], inner)
        return entry

    def _define_inline(self, node: Node, name: Node | None, scope: LexicalScope) -> None:
        """Read a type that gets no block: one inside a function, or one with no name."""
        body, parent = node.child_by_field_name("body"), node.parent
        if name:
            for symbol in (word(name), word(name) + TYPE):
                self.local(scope, symbol, chains.UNKNOWN, name)
        if node.type == "enum_specifier":
            self._enumerators(node, None, [scope])
        elif scope.prefix and parent and not parent.child_by_field_name("declarator"):
            self.visit([body], scope)  # The members of an anonymous union are those of the type around it.
        else:
            inner = LexicalScope(scope, scope.owner)
            self.local(inner, THIS, chains.UNKNOWN, node)
            self.visit((part for part in operands(node) if part != name), inner)

    def _bases(self, node: Node, entry: OutlineEntry, outer: LexicalScope) -> None:
        for clause in (part for part in node.children if part.type == "base_class_clause"):
            for base in (part for part in operands(clause) if part.type in NAMES):
                if (chain := self.chain(base, outer)) != entry.name + TYPE:
                    self.names.inherits(entry, Binding(chain, outer, base.start_byte), line_of(base))

    def _enumerators(self, node: Node, enum: OutlineEntry | None, scopes: list[LexicalScope]) -> None:
        """Bind each constant to its enum's block, or to one of its own if the enum has no name."""
        for constant in operands(node.child_by_field_name("body")):
            name, entry = field_text(constant, "name"), enum
            if name and not enum and scopes[0].prefix is not None:
                entry = self.add(Kind.VARIABLE, name, constant, scopes[0])
            self.visit([constant.child_by_field_name("value")], seen_by(entry, scopes[0]))
            for scope in scopes if name else ():
                self.declare(scope, name, entry, value=chains.FOREIGN)
                if scope.prefix and scope.prefix not in self.classes:
                    self.publish(scope, name)

    def _typedef(self, node: Node, scope: LexicalScope) -> None:
        type_ = node.child_by_field_name("type")
        parts = [(part, declarator(part)) for part in node.children_by_field_name("declarator")]
        target = _type_of(type_)
        if type_ and type_.type in _SPECIFIERS and parts:
            tag, (_, first) = type_.child_by_field_name("name"), parts[0]
            if type_.child_by_field_name("body"):
                name = first.name if not first.depth or not tag else tag
                if self._define_type(type_, node, name, scope) and name:
                    target, parts = word(name) + TYPE, [each for each in parts if each[1].name != name]
                    if tag and word(tag) != word(name):
                        self._name_type(word(tag), None, target, scope, scope)
            elif tag:
                self._declare_ahead(word(tag) + TYPE, scope)
                if word(tag) == word(first.name):  # `typedef struct node node;` adds no name of its own here.
                    parts = parts[1:]
        for part, declared in parts:
            if name_text := word(declared.name):
                seen = self._add_alias(name_text, node, target + chains.MANY * declared.depth, scope)
                self.visit([_mention(type_), part.child_by_field_name("parameters")], seen)

    def _alias(self, node: Node, scope: LexicalScope) -> None:
        type_ = node.child_by_field_name("type")
        self.visit([type_], self._add_alias(field_text(node, "name"), node, _type_of(type_), scope))

    def _add_alias(self, name: str, node: Node, target: Chain, scope: LexicalScope) -> LexicalScope:
        entry = self.add(Kind.TYPE, name, outermost(node), scope) if scope.prefix is not None else None
        seen = self.generic(node, seen_by(entry, scope))
        self._name_type(name, entry, target, scope, seen)
        return seen

    def _name_type(
        self, name: str, entry: OutlineEntry | None, target: Chain, scope: LexicalScope, seen: LexicalScope
    ) -> None:
        scope.bind(name + TYPE, Binding(target, seen, entry=entry))
        if scope.prefix is not None and scope.prefix not in self.classes and (scope.prefix or not entry):
            self.publish(scope, name + TYPE)

    def _namespace(self, node: Node, scope: LexicalScope) -> None:
        name = node.child_by_field_name("name")
        if name and scope.prefix is not None and node.children[0].type != "inline":
            scope = self.namespace(scope, (word(each) + TYPE for each in segments(name)))
        self.visit([node.child_by_field_name("body")], scope)

    def _namespace_alias(self, node: Node, scope: LexicalScope) -> None:
        scope.bind(field_text(node, "name") + TYPE, Binding(named(operands(node)[-1], as_type=True), scope))

    def _using(self, node: Node, scope: LexicalScope) -> None:
        name = operands(node)[-1]
        *outer, last = map(word, segments(name))
        if any(part.type == "namespace" for part in node.children):
            relative = "".join(f"{each}{TYPE}." for each in (*outer, last) if each)
            for prefix in (f"{each.prefix}{relative}" for each in enclosing(scope)):
                self.used_namespaces.append(prefix)
                self.look_in(enclosing(scope)[0], chains.space(space_of(self.family, prefix)))
        elif outer and scope.prefix not in self.classes:
            self.names.imported(last, line_of(node))
            scope.bind(last, Binding(named(name, False), scope))
            scope.bind(last + TYPE, Binding(named(name, True), scope))


def _type_of(node: Node | None) -> Chain:
    return value_of(node).replace(chains.INSTANCE, "")


def _mention(type_: Node | None) -> Node | None:
    """The part of a type that refers to something, which is not the body that it may define."""
    return type_.child_by_field_name("name") if type_ and type_.type in _SPECIFIERS else type_


def _is_constructed(node: Node, scope: LexicalScope) -> bool:
    """Whether `Name(...)` may make one. For a plain C struct it would call a function that has the same name."""
    members = operands(node.child_by_field_name("body"))
    has_methods = any(declarator(member.child_by_field_name("declarator")).function for member in members)
    return node.type == "class_specifier" or bool(scope.prefix) or has_methods
