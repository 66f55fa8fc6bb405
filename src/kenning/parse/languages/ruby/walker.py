"""Reads Ruby's classes, modules, methods, constants, mixins and `require`s."""

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.global_names import enclosing, key_of
from kenning.parse.languages.ruby.examples import Examples
from kenning.parse.languages.ruby.expressions import CONSTANTS, SINGLETON, Context, heredoc_bodies, method_symbol
from kenning.parse.languages.ruby.loading import CONSTANT, FILLED, PARTS
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, lines_of, operands, source, unspaced
from kenning.parse.walking import seen_by

_ACCESSORS = {"attr_reader": ("",), "attr": ("",), "attr_writer": ("=",), "attr_accessor": ("", "=")}
_MIXINS = ("include", "prepend", "extend")


@dataclass(frozen=True, slots=True)
class _Class:
    """One opening of a class or module."""

    entry: OutlineEntry
    scope: LexicalScope
    singleton: LexicalScope


class RubyWalker(Examples):
    """The whole walk."""

    comment_markers = ("#",)

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._cls: _Class | None = None
        self._macros: dict[str, Callable[[Node, list[Node], LexicalScope], None]] = {
            **dict.fromkeys(("require", "require_relative", "load", "autoload"), self._require),
            **dict.fromkeys(_ACCESSORS, self._accessors),
            "alias_method": self._alias,
        }
        self.visitors |= {
            **dict.fromkeys(("class", "module"), self._class),
            **dict.fromkeys(("method", "singleton_method"), self._method),
            "singleton_class": self._singleton_class,
            "alias": lambda node, scope: self._alias(node, operands(node), scope),
        }

    def walk(self, root: Node) -> None:
        file = self.names.file
        self.look_in(file, self.space(file))
        with self.within(Context(target=file)):
            self.visit(root.named_children, LexicalScope(file, file.owner))

    def call(self, node: Node, scope: LexicalScope) -> Chain:
        if self.example(node, scope):
            return chains.FOREIGN
        if not node.child_by_field_name("receiver") and (macro := self._macros.get(field_text(node, "method"))):
            macro(node, operands(node.child_by_field_name("arguments")), scope)
        return super().call(node, scope)

    def assignment(self, node: Node, scope: LexicalScope) -> Chain:
        target, *_, value = operands(node) * 2
        if target.type != "constant":
            return super().assignment(node, scope)
        home, entry = enclosing(scope)[0], self.add(Kind.VARIABLE, source(target), node, scope)
        seen = seen_by(entry, scope)
        for heredoc in heredoc_bodies(node):
            entry.end = lines_of(heredoc)[1]
        # `Basket = Cart` names the class itself.
        chain = self.use(value, seen).removesuffix(chains.MEMBER + SINGLETON)
        home.bind(entry.name, Binding(chain, seen, node.start_byte, entry=entry))
        self.publish(home, entry.name)
        return chain

    def _class(self, node: Node, scope: LexicalScope) -> None:
        spelt, body = "".join(field_text(node, "name").split()), node.child_by_field_name("body")
        *owners, name = spelt.lstrip(":").split("::")
        outer = self.names.file if spelt.startswith("::") else enclosing(scope)[0]
        entry = self.add(Kind.CLASS, name, node, scope, _after_head(node), owners)
        home = self.members(outer, ".".join(owners), outer.owner) if owners else outer
        self.declare(home, name, entry, Nature.CLASS)
        inner = self.members(home, name, entry)
        self.names.gives(entry, Binding(self.space(inner), inner))
        self._publish_class(node, home, name)
        bases = self._bases(node, entry, inner, self.key(home, name))
        singleton = self.names.unlisted(inner, SINGLETON, Nature.CLASS, self._singleton_space(inner), bases)
        outer_class, self._cls = self._cls, _Class(entry, inner, singleton)
        with self.within(Context(singleton, inner)):
            self.visit([body], LexicalScope(inner, entry))
        self._cls = outer_class

    def _publish_class(self, node: Node, home: LexicalScope, name: str) -> None:
        key = self.key(home, name)
        self.export(key, chains.module(f"{CONSTANT} {key}"))
        self.publish(home, name, PARTS + key)
        nests_only = all(part.type in ("class", "module") for part in operands(node.child_by_field_name("body")))
        if node.child_by_field_name("superclass") or not nests_only:
            self.publish(home, name, FILLED + key)

    def _singleton_space(self, inner: LexicalScope) -> list[Binding]:
        space = self.space(LexicalScope(None, inner.owner, f"{inner.prefix}{SINGLETON}."))
        self.export(self.key(inner, SINGLETON), space)
        return [Binding(space, inner)]

    def _bases(self, node: Node, entry: OutlineEntry, inner: LexicalScope, key: str) -> list[Binding]:
        """Record a class's mixins, last first, and its superclass. Returns the bases of its singleton."""
        itself, singleton = inner.itself, []
        for statement in reversed(operands(node.child_by_field_name("body"))):
            verb = field_text(statement, "method") or (source(statement) if statement.type == "identifier" else "")
            is_mixin = verb in _MIXINS and not statement.child_by_field_name("receiver")
            for argument in operands(statement.child_by_field_name("arguments")) if is_mixin else ():
                chain = itself if argument.type == "self" else self._base(argument, inner, key)
                if verb == "extend":
                    singleton.append(chain)
                else:
                    self.names.inherits(entry, Binding(chain, inner), line_of(argument))
            if verb == "module_function":
                singleton.append(itself)
        for superclass in operands(node.child_by_field_name("superclass")):
            chain = self._base(superclass, inner.parent or inner, key)
            self.names.inherits(entry, Binding(chain, inner), line_of(superclass))
            singleton.append(chains.member(chain, SINGLETON))
        return [Binding(chain, inner) for chain in singleton]

    def _base(self, node: Node, scope: LexicalScope, heir: str) -> Chain:
        """A base, by its full name. Looking it up like any other constant would need the heir's bases first."""
        if node.type not in CONSTANTS:
            self.visit([node] if node.parent and node.parent.type == "superclass" else [], scope)
            return chains.FOREIGN
        spelt = unspaced(node)
        *owners, name = spelt.lstrip(":").split("::")
        prefixes = [""] if spelt.startswith("::") else [each.prefix or "" for each in enclosing(scope)]
        keys = (key_of(self.family, prefix + "".join(f"{owner}." for owner in owners), name) for prefix in prefixes)
        return chains.module(" ".join((CONSTANT, *(key for key in keys if key != heir))))

    def _singleton_class(self, node: Node, scope: LexicalScope) -> None:
        is_own = self._cls and field_text(node, "value") == "self" and not self.context.method
        with self.within(Context(target=self._cls.singleton if self._cls and is_own else None)):
            self.visit([node.child_by_field_name("body")], LexicalScope(scope, scope.owner))

    def _method(self, node: Node, scope: LexicalScope) -> None:
        name, target = field_text(node, "name"), self.context.target
        if node.type == "singleton_method":
            is_own = self._cls and field_text(node, "object") in ("self", self._cls.entry.name)
            target = self._cls.singleton if self._cls and is_own and self.context.home else None
        entry = None if self.context.method else self._add_method(name, node, scope, target)
        home = target if entry and target is not self.names.file else None
        inner = LexicalScope(enclosing(scope)[0], entry or scope.owner, deferred=True)
        with self.within(Context(home, None if home else target, entry or self.context.method)):
            self.bind_parameters(node.child_by_field_name("parameters"), inner)
            result = self.body(node.child_by_field_name("body"), inner)
        if entry:
            self.names.gives(entry, Binding(result, inner, node.end_byte))
            entry.test = self.holds_tests and name.startswith("test_")

    def _add_method(self, name: str, node: Node, scope: LexicalScope, target: LexicalScope | None) -> OutlineEntry:
        kind = Kind.METHOD if scope.owner.kind is Kind.CLASS else Kind.FUNCTION
        entry = self.add(kind, name, node, scope, _after_head(node))
        if target is self.names.file:
            self.declare(target, method_symbol(name), entry, Nature.FUNCTION)
        elif target:
            self.declare(target, name, entry, Nature.FUNCTION)
            self.publish(target, name)
        return entry

    def _accessors(self, node: Node, arguments: list[Node], scope: LexicalScope) -> None:
        target = self.context.target
        if not target or target is self.names.file or self.context.method:
            return
        for name in (source(each)[1:] for each in arguments if each.type == "simple_symbol"):
            entry = self.add(Kind.METHOD, name, node, scope)
            variable = chains.member(target.itself, "@" + name)
            self.names.gives(entry, Binding(variable, scope))
            for suffix in _ACCESSORS[field_text(node, "method")]:
                self.declare(target, name + suffix, entry, Nature.FUNCTION)
                self.publish(target, name + suffix)
                if suffix:
                    self.declare(target, "@" + name, None, value=chains.UNKNOWN)

    def _alias(self, node: Node, arguments: list[Node], scope: LexicalScope) -> None:
        target = self.context.target
        if target and target.prefix and len(arguments) == 2:
            new, old = (source(each).strip(":'\"") for each in arguments)
            method = chains.member(target.itself, "".join(old.split()))
            self.declare(target, new, None, Nature.ALIAS, method)

    def _require(self, node: Node, arguments: list[Node], scope: LexicalScope) -> None:
        parts = operands(arguments[-1]) if arguments and arguments[-1].type == "string" else []
        if len(parts) == 1 and parts[0].type == "string_content":
            verb = "require_relative" if field_text(node, "method") == "require_relative" else "require"
            required = chains.module(f"{verb} {' '.join(source(parts[0]).split())}")
            self.record(required, node, scope, "imports")
            self.look_in(self.names.file, required)


def _after_head(definition: Node) -> Node | None:
    """The first node past a definition's name, parameters and superclass."""
    head = next(filter(None, map(definition.child_by_field_name, ("parameters", "superclass", "name"))), None)
    return head.next_sibling if head else None
