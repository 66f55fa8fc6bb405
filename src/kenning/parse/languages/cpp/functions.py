"""Reads functions, prototypes and the macros that define tests.

A definition that other files can link to is exported under its full name. A prototype is a block of its own, whose
symbol holds whatever is exported under that name: so a call uses the prototype and calls the definition.
"""

import re
from collections import Counter
from dataclasses import dataclass

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.global_names import CONSTRUCTOR, enclosing, key_of
from kenning.parse.languages.cpp import declarators
from kenning.parse.languages.cpp.declarators import TYPE, Declarator, declarator, named, segments, value_of, word
from kenning.parse.languages.cpp.defining_macros import defining_macros, whole_uses
from kenning.parse.languages.cpp.expressions import THIS, CppExpressions
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import seen_by
from kenning.text.lines import LineTable

_LINKED = chains.tagged("", "linked")
"""Ends the symbol that a definition is exported from. If other files may overload it, it has no other symbol."""
_DECLARED = chains.tagged("", "declared")
"""Ends the symbol and key of a prototype in a namespace. Calls pass it by, so its definition uses it instead."""
_GUESSED = chains.tagged("", "guessed")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".ipp", ".inl")
_MACRO_HEAD = re.compile(r"([A-Z][A-Z0-9_]{2,}|Test)\s*\((.*)\)\s*", re.DOTALL)
_CALL_HEAD = re.compile(r"(?:(?:static|inline)\s+)*(\w+)\s*\((.*)\)\s*", re.DOTALL)
_MACRO_ARGUMENT = re.compile(r'(?<!\\)"((?:\\.|[^"\\])*)"|(\w+)')
_TEST_MACRO = re.compile(r"(^|_)TEST(_|$)|^SCENARIO|^Test$")
_TEST_FILE = re.compile(r"(^|/)(tests?/|test[^/]*$|[^/]*_tests?\.\w+$)")
_TEST_FUNCTION = re.compile(r"test(_|[A-Z])")


@dataclass(frozen=True, slots=True)
class _Function:
    """A definition or a prototype, by the symbol that it has in the scope `home`."""

    node: Node
    declared: Declarator
    home: LexicalScope
    symbol: str

    @property
    def full_name(self) -> str:
        return f"{self.home.prefix}{self.symbol}"

    @property
    def shape(self) -> tuple[str, int]:
        return self.full_name, len(declarators.parameters(self.declared.function))


class Functions(CppExpressions):
    """The part of the walk that makes the blocks of functions."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.classes: dict[str, LexicalScope] = {}
        """The scope of each class that this file defines, by its prefix."""
        self.used_namespaces: list[str] = []
        """The prefixes that `using namespace` has opened."""
        self._is_header = path.endswith(_HEADERS)
        self._views: dict[str, LexicalScope] = {}
        self._data = text.encode()
        self._macros = defining_macros(text)
        self._holds_tests = bool(_TEST_FILE.search(path))
        self._definitions: list[tuple[_Function, OutlineEntry, list[str]]] = []
        self._prototypes: list[_Function] = []
        self.visitors["function_definition"] = self._definition

    def prototype(self, node: Node, declared: Declarator, scope: LexicalScope) -> None:
        """Note a function's declaration. It gets a block only if this file turns out not to define the function."""
        name = word(declared.name)
        symbol = _symbol(name, scope)
        self._mark_virtual(node, declared, scope)
        if field_text(node, "default_value") == "0":  # A pure virtual method has no other definition to wait for.
            self._define(node, declared, scope)
        elif (node.child_by_field_name("type") or not name.isupper() or symbol != name) and "::" not in name:
            self._prototypes.append(_Function(node, declared, scope, symbol))

    def link(self) -> None:
        """Bind and export the functions, now that all of them are known."""
        unmatched = Counter(function.shape for function, _, _ in self._definitions)
        elsewhere = []
        for prototype in self._prototypes:
            unmatched[prototype.shape] -= 1
            if unmatched[prototype.shape] < 0:
                elsewhere.append(prototype)
        declared = Counter(prototype.full_name for prototype in elsewhere)
        self._bind_definitions(set(declared))
        defined = {function.full_name for function, _, _ in self._definitions}
        for prototype in elsewhere:
            self._add_prototype(prototype, declared[prototype.full_name] == 1 and prototype.full_name not in defined)

    def is_internal(self, node: Node, scope: LexicalScope) -> bool:
        """Whether no other file can link to what `node` declares."""
        is_static = any(source(part) == "static" for part in node.children if part.type == "storage_class_specifier")
        above = node.parent
        while above and (above.type != "namespace_definition" or above.child_by_field_name("name")):
            above = above.parent
        is_private = bool(above) or (is_static and scope.prefix not in self.classes)
        # What a header keeps in a namespace is found by key, so its includers need the export.
        return is_private and not (scope.prefix and self._is_header)

    def _bind_definitions(self, overloaded_elsewhere: set[str]) -> None:
        announced = {prototype.full_name for prototype in self._prototypes}
        private = {function.full_name for function, _, keys in self._definitions if not keys}
        for function, entry, keys in self._definitions:
            home, name = function.home, function.full_name
            stands_alone = (
                home.prefix in self.classes or not keys or (self._is_header and entry.qualified == entry.name)
            )
            entry.takes = declarators.takes(function.declared.function, stands_alone and name not in announced)
            is_open = name in overloaded_elsewhere or bool(home.prefix and home.prefix not in self.classes)
            if not is_open or name in private:
                self.declare(home, function.symbol, entry, Nature.FUNCTION)
            if keys:
                self.declare(home, function.symbol + _LINKED, entry, Nature.FUNCTION)
            for key in keys:
                self.publish(home, function.symbol + _LINKED, key)
                if home.prefix and entry.kind is Kind.FUNCTION:
                    self.record(chains.space(key + _DECLARED), function.node, seen_by(entry, home))

    def _add_prototype(self, prototype: _Function, is_sole: bool) -> None:
        node, home = prototype.node, prototype.home
        kind = Kind.METHOD if home.prefix in self.classes else Kind.FUNCTION
        entry = self.add(kind, word(prototype.declared.name), outermost(node), home, node.children[-1])
        self._sign(entry, node, prototype.declared, home)
        definition = chains.space(self.key(home, prototype.symbol))
        if kind is Kind.METHOD:
            self._link_override(prototype, entry, home.itself, home)
        if is_sole:
            self.record(definition, node, seen_by(entry, home))
        if kind is Kind.METHOD or not home.prefix:
            self.declare(home, prototype.symbol, entry if is_sole and prototype.symbol != CONSTRUCTOR else None)
            self.declare(home, prototype.symbol, None, value=definition)
        elif is_sole:
            self.declare(home, prototype.symbol + _DECLARED, entry, value=definition)
            self.publish(home, prototype.symbol + _DECLARED)

    def _definition(self, node: Node, scope: LexicalScope) -> None:
        declared, body = declarator(node.child_by_field_name("declarator")), node.child_by_field_name("body")
        head = self._data[node.start_byte : body.start_byte].decode("utf-8", "replace") if body else ""
        if scope.prefix is None:
            inner = LexicalScope(scope, scope.owner)
            self.bind_parameters(declared.function, scope, inner)
            self.visit([body], inner)
        elif scope.prefix not in self.classes and (macro := _MACRO_HEAD.fullmatch(head)):
            self._macro_definition(node, macro, scope)
        elif (macro := _CALL_HEAD.fullmatch(head)) and macro[1] in self._macros:
            # Where the grammar sees a function that is named like the macro, that block holds the real one.
            if declared.function and word(declared.name):
                scope = seen_by(self._define(node, declared, scope, reads_body=False), scope)
            with self.outline.secondary():
                self._macro_definition(node, macro, scope)
        elif declared.function and word(declared.name):
            self._define(node, declared, scope)
        else:
            self.visit([node.child_by_field_name("type"), body], scope)

    def _define(self, node: Node, declared: Declarator, scope: LexicalScope, reads_body: bool = True) -> OutlineEntry:
        assert declared.name
        *owners, name = map(word, segments(declared.name))
        owners = list(filter(None, owners))
        home = self.home(owners, scope)
        body = node.child_by_field_name("body")
        initializers = next((part for part in node.children if part.type == "field_initializer_list"), None)
        # Only the header knows whether a qualifier is a class or a namespace, so its case has to tell.
        is_method = home.prefix in self.classes or bool(owners and not owners[-1].islower())
        kind = Kind.METHOD if is_method else Kind.FUNCTION
        entry = self.add(kind, name, outermost(node), scope, initializers or body, owners)
        entry.test = self._holds_tests and kind is Kind.FUNCTION and bool(_TEST_FUNCTION.match(name))
        function = _Function(node, declared, home, _symbol(name, home))
        self._definitions.append((function, entry, self._keys(function, scope)))
        inner = self._sign(entry, node, declared, self._view(owners, scope))
        self._mark_virtual(node, declared, home)
        if owners or is_method:
            self._link_override(function, entry, _owner(owners) if owners else home.itself, scope)
        for initializer in operands(initializers):
            target, *_, arguments = operands(initializer) * 2
            self.record(chains.member(named(target, as_type=True), CONSTRUCTOR) + self.called(arguments), target, inner)
            self.visit([arguments], inner)
        handlers = (part for part in node.children if part.type == "try_statement" and part != body)
        self.visit([body, *handlers] if reads_body else (), inner)
        return entry

    def _mark_virtual(self, node: Node, declared: Declarator, home: LexicalScope) -> None:
        kinds = {part.type for part in (*node.children, *operands(declared.function))}
        if kinds & {"virtual", "virtual_specifier"} and home.prefix in self.classes:
            inherited = chains.member(home.itself + chains.SUPER, word(declared.name))
            home.bind(_overridden(declared), Binding(inherited, home, nature=Nature.ALIAS))

    def _link_override(self, function: _Function, entry: OutlineEntry, owner: Chain, scope: LexicalScope) -> None:
        overridden = chains.member(owner, _overridden(function.declared))
        self.record(overridden, function.node, seen_by(entry, scope), "overrides")

    def _view(self, owners: list[str], scope: LexicalScope) -> LexicalScope:
        """The scope from which a qualified definition looks names up: it sees what its class has and inherits."""
        home = self.home(owners, scope)
        if not owners or home.prefix in self.classes:
            return home
        if (prefix := home.prefix or "") not in self._views:
            bases = [Binding(_owner(owners), scope)]
            heir = self.names.unlisted(scope, chains.tagged("_".join(owners), "heir"), Nature.CLASS, bases=bases)
            view = self._views[prefix] = self.members(heir, "view", scope.owner)
            view.bind(THIS, Binding(_owner(owners) + chains.INSTANCE, scope))
            for count in range(len(owners), 0, -1):
                self.look_in(view, _owner(owners[:count]), scope)
        return self._views[prefix]

    def _sign(self, entry: OutlineEntry, node: Node, declared: Declarator, home: LexicalScope) -> LexicalScope:
        """Read a function's result and parameters, and return the scope of its body."""
        outer = self.generic(node, seen_by(entry, home))
        inner = LexicalScope(outer, entry)
        trailing = [part for part in operands(declared.function) if part.type == "trailing_return_type"]
        result = operands(trailing[0])[0] if trailing else node.child_by_field_name("type")
        self.visit([result], outer)
        self.names.gives(entry, Binding(value_of(result) + chains.MANY * declared.depth, outer))
        self.bind_parameters(declared.function, outer, inner)
        entry.parameters = declarators.parameter_types(declared.function)
        return inner

    def home(self, owners: list[str], scope: LexicalScope) -> LexicalScope:
        """The scope of the class or namespace that qualifies a definition, as in `Cart::total`."""
        if not owners:
            return scope
        relative = ".".join(owner + TYPE for owner in owners)
        for outer in enclosing(scope):
            if known := self.classes.get(f"{outer.prefix}{relative}."):
                return known
        home = self.members(scope, relative, scope.owner)
        self.look_in(home, _owner(owners), scope)
        return home

    def _keys(self, function: _Function, scope: LexicalScope) -> list[str]:
        """The full names that a definition may have. `using namespace` lets it leave out where its class is."""
        if self.is_internal(function.node, function.home):
            return []
        prefixes = [function.home.prefix or ""]
        if function.home is not scope and prefixes[0] not in self.classes:
            prefixes += [used + prefixes[0].removeprefix(scope.prefix or "") for used in self.used_namespaces]
        return [key_of(self.family, prefix, function.symbol) for prefix in dict.fromkeys(prefixes)]

    def _macro_definition(self, node: Node, macro: re.Match[str], scope: LexicalScope) -> None:
        """Read `TEST(Suite, Name) {...}` and its like. The first of two names is a suite, or a fixture's class."""
        arguments = _MACRO_ARGUMENT.findall(macro[2])
        titles = [" ".join(title.split()) for title, _ in arguments if title.strip()]
        names = titles[:1] or [name for _, name in arguments[:2] if name] or [macro[1]]
        if macro[1].startswith("BOOST_"):
            names = names[:1]
        entry = self.add(Kind.FUNCTION, names[-1], node, scope)
        entry.qualified, entry.signature, entry.test = ".".join(names), macro[0], bool(_TEST_MACRO.search(macro[1]))
        has_fixture = macro[1].endswith(("TEST_F", "TEST_P", "TYPED_TEST")) and len(names) == 2
        if has_fixture:
            self.record(names[0] + TYPE, node, seen_by(entry, scope))
        self.visit([node.child_by_field_name("body")], LexicalScope(self._view(names[:has_fixture], scope), entry))
        if known := self._macros.get(macro[1]):
            self._bind_spelt(known.function(macro[2]), entry, scope, known.is_static or self.is_internal(node, scope))
        elif len(arguments) == 1 and not titles and not entry.test:
            # The macro is another file's. If a prototype has the name that it is given, this may be that function.
            self.declare(scope, entry.name + _LINKED + _GUESSED, entry, Nature.FUNCTION)
            self.export(self.key(scope, entry.name), f"{scope.prefix}{entry.name}{_LINKED}{_GUESSED}{chains.MAYBE}")

    def read_whole_macros(self, text: str) -> None:
        """Add the functions that are no more than the use of a macro, which the grammar may never have seen."""
        lines, scope = LineTable(self._data), self.names.file
        for macro, use in whole_uses(text, self._macros):
            name, span = macro.function(use[2].decode()), (lines.line(use.start()), lines.line(use.end() - 1))
            entry = OutlineEntry(Kind.FUNCTION, name, *span, None, name, use[0].decode(), span, secondary=True)
            self.outline.add(self.preambles.attach(entry))
            self.names.refer(scope, use[1].decode() + chains.CALL, span[0], use.start(), src=entry)
            self._bind_spelt(name, entry, scope, macro.is_static or use[0].startswith(b"static"))

    def _bind_spelt(self, name: str, entry: OutlineEntry, scope: LexicalScope, is_internal: bool) -> None:
        self.declare(scope, name, entry, Nature.FUNCTION)
        if not is_internal:
            self.publish(scope, name)


def outermost(node: Node) -> Node:
    """A declaration with the `template <...>` before it."""
    while node.parent and node.parent.type == "template_declaration":
        node = node.parent
    return node


def _owner(names: list[str]) -> Chain:
    return chains.MEMBER.join(name + TYPE for name in names)


def _overridden(declared: Declarator) -> str:
    """The member that leads from a virtual method to the one that it overrides, for its definition to follow."""
    name = word(segments(declared.name)[-1]) if declared.name else ""
    return chains.tagged(name, f"overridden by {len(declarators.parameters(declared.function))}")


def _symbol(name: str, home: LexicalScope) -> str:
    return CONSTRUCTOR if f".{home.prefix}".endswith(f".{name}{TYPE}.") else name
