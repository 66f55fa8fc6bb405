"""Reads Rust's items. What is defined inside a function stays part of that function."""

import re
from collections import Counter

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.languages.rust import macros, modules, names
from kenning.parse.languages.rust.expressions import RustExpressions
from kenning.parse.languages.rust.names import name_of, segments
from kenning.parse.languages.rust.paths import Module
from kenning.parse.languages.rust.types import GENERICS, PATHS
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import decorations_before, line_of, lines_of, operands, source
from kenning.parse.walking import local

_TEST = re.compile(r"#\[\s*(\w+::)*(test|bench|rstest|test_case|quickcheck|wasm_bindgen_test)\s*[\](]")
_PATH = re.compile(r'#\[\s*path\s*=\s*"([^"\t\n]*)"')
_IMPLIED_BY_TRAIT = {"Iterator": (chains.ELEMENTS, "Item"), "Deref": (chains.DELEGATE, "Target")}
"""The member that a standard trait gives a type, and the associated type which that holds."""


class RustWalker(RustExpressions):
    """The part of the walk that makes blocks."""

    decorations = frozenset({"attribute_item"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._defining: dict[str, list[macros.Defined]] = {}
        """The functions that each of the file's macros defines."""
        self._traits: dict[str, list[str]] = {}
        """The methods of each."""
        self._lent: set[str] = set()
        """The traits that the file implements for a type which it does not define."""
        self.visitors |= {
            **dict.fromkeys(("function_item", "function_signature_item"), self._function),
            **dict.fromkeys(("struct_item", "union_item", "enum_item", "trait_item"), self._type),
            **dict.fromkeys(("type_item", "associated_type"), self._alias),
            **dict.fromkeys(("const_item", "static_item"), self._constant),
            "impl_item": self._impl,
            "mod_item": self._module,
            "macro_definition": self._macro_definition,
            "macro_invocation": self._invocation,
        }

    def walk(self, root: Node) -> None:
        if comments := [lines_of(node) for node in root.named_children if node.child_by_field_name("inner")]:
            is_unbroken = sum(last - first + 1 for first, last in comments) == comments[-1][1] - comments[0][0] + 1
            self.outline.file.doc = (comments[0][0], comments[-1][1]) if is_unbroken else comments[0]
        super().walk(root)
        # Only a trait is imported and then never named.
        named = Counter(re.findall(r"\b(?:[A-Z]\w*|as _\b)", source(root)))
        is_imported = named["as _"] or any(named[name] == 1 for name in self.modules[-1].imports)
        self.names.keeps_foreign = bool(is_imported or self._lent & self._traits.keys())
        self.finish_module()
        for trait in sorted(self._lent & self._traits.keys()):
            for method in self._traits[trait]:
                self.names.export(modules.LENT, Binding(f"{chains.FOREIGN}{trait}.{method}", self.names.file))

    def is_comment(self, node: Node) -> bool:
        return super().is_comment(node) and not node.child_by_field_name("inner")

    def _module(self, node: Node, scope: LexicalScope) -> None:
        name, body, outer = (
            name_of(node.child_by_field_name("name")),
            node.child_by_field_name("body"),
            self.modules[-1],
        )
        if scope is not outer.scope:
            scope.bind(names.module(name), Binding(chains.FOREIGN, scope))
            return self.visit(operands(body), local(scope))
        if not body:
            return self._declare_file(name, node, outer)
        inner = self.names.unlisted(scope, names.module(name), Nature.MODULE)
        inner.parent, inner.implicit = None, True
        self.modules.append(Module(inner, chains.member(outer.chain, names.module(name)), [*outer.names, name]))
        self.visit(body.named_children, inner)
        return self.finish_module()

    def _declare_file(self, name: str, node: Node, outer: Module) -> None:
        path = next(
            (found[1] for each in decorations_before(node, "attribute_item") if (found := _PATH.match(source(each)))),
            None,
        )
        specifier = ("path " if path else "mod ") + "/".join((*outer.names, path or name))
        declared = chains.module(specifier)
        outer.scope.bind(names.module(name), Binding(declared, outer.scope, declared=True, nature=Nature.ALIAS))
        self.names.refer(outer.scope, declared, line_of(node), 0, "imports")
        for candidate in modules.candidates(specifier, self.outline.path):
            self.names.export(
                modules.declaration_key(candidate), Binding(outer.chain + chains.SEPARATOR + declared, outer.scope)
            )

    def _item(self, kind: Kind, node: Node, scope: LexicalScope, body: Node | None = None) -> OutlineEntry | None:
        """The block of an item, unless it is local or has no name."""
        name = name_of(node.child_by_field_name("name"))
        if scope.ordered or name in ("", "_"):
            return None
        entry = self.define(kind, name, node, scope, body)
        entry.signature = entry.signature.rstrip().removesuffix(";")
        return entry

    def _function(self, node: Node, scope: LexicalScope) -> None:
        part = node.child_by_field_name
        entry = self._item(
            Kind.METHOD if scope.hidden else Kind.FUNCTION, node, scope, part("body") or node.children[-1]
        )
        inner, parameters = local(scope, entry), operands(part("parameters"))
        self.type_parameters(node, inner)
        self.parameters(parameters, inner, node.start_byte + 1)
        result = self.type_of(part("return_type"), inner) + chains.INSTANCE if part("return_type") else chains.FOREIGN
        if entry:
            self.names.gives(entry, Binding(result, inner, node.start_byte + 1))
            entry.parameters = ",".join(
                source(kind) for each in parameters if (kind := each.child_by_field_name("type"))
            )
            entry.test = any(_TEST.match(source(attribute)) for attribute in decorations_before(node, "attribute_item"))
        else:
            scope.bind(name_of(part("name")), Binding(result + chains.MANY, inner))
        self.block(part("body"), inner)

    def _type(self, node: Node, scope: LexicalScope) -> None:
        body = node.child_by_field_name("body")
        has_braces = body is not None and body.type != "ordered_field_declaration_list"
        entry = self._item(Kind.CLASS, node, scope, body if has_braces else None)
        context = local(scope, entry)
        self.type_parameters(node, context)
        members = self.names.members(context, entry) if entry else self.names.anonymous(context)
        if entry:
            members.prefix = f"{scope.prefix}{name_of(node.child_by_field_name('name'))}."
            self.names.gives(entry, Binding(chains.space(_impl_key(entry.name)), scope))
        else:
            scope.bind(name_of(node.child_by_field_name("name")), Binding(members.itself, scope))
        context.bind("Self", Binding(members.itself, context))
        members.hidden = True
        if node.type == "trait_item":
            self._trait(node, entry, members if entry else local(context), context)
        elif node.type == "enum_item":
            self._variants(body, entry, members, context)
        else:
            for name, held in self.fields(body, context, members if entry else None).items():
                members.bind(names.field(name), held)

    def _trait(self, node: Node, entry: OutlineEntry | None, members: LexicalScope, context: LexicalScope) -> None:
        for bound in operands(node.child_by_field_name("bounds")):
            if entry and bound.type in (*PATHS, *GENERICS):
                self.names.inherits(entry, Binding(self.named(bound, context), context, bound.end_byte), line_of(bound))
            else:
                self.visit([bound], context)
        items = operands(node.child_by_field_name("body"))
        methods = (name_of(each.child_by_field_name("name")) for each in items if each.type.startswith("function"))
        self._traits[name_of(node.child_by_field_name("name"))] = list(methods)
        self.visit(items, members)

    def _variants(
        self, body: Node | None, entry: OutlineEntry | None, members: LexicalScope, context: LexicalScope
    ) -> None:
        """A variant is no block, so naming one names its enum."""
        for variant in (each for each in operands(body) if each.type == "enum_variant"):
            name, fields = name_of(variant.child_by_field_name("name")), variant.child_by_field_name("body")
            is_called = fields is not None and fields.type == "ordered_field_declaration_list"
            value = members.itself + chains.INSTANCE
            members.bind(name, Binding(value + chains.MANY if is_called else value, context, entry=entry))
            for field, held in self.fields(fields, context).items():
                members.bind(chains.tagged(name, field), held)
            self.visit([variant.child_by_field_name("value")], context)

    def _impl(self, node: Node, scope: LexicalScope) -> None:
        """An `impl` is no block. Its items are named after its type, which any file of the crate may define."""
        context, part = local(scope), node.child_by_field_name
        written, trait = part("type") or node, part("trait")
        self.type_parameters(node, context)
        target = written
        while target.type in ("reference_type", "dynamic_type") and operands(target):
            target = operands(target)[-1]
        is_named = target.type in (*PATHS, *GENERICS)
        context.bind("Self", Binding(self.type_of(target, context), context, written.end_byte))
        if scope.ordered or not part("body"):
            self.visit([trait], context)
            for item in operands(part("body")):
                self.visit([item], local(context))
            return
        name = segments(target)[-1] if is_named else re.sub(r"[\s.]", "", source(target))
        if name not in self._defined:
            self._lent.add(segments(trait)[-1])
        extended = [Binding(self.named(target, context), context, target.end_byte)] if is_named else []
        bases = [Binding(self.named(trait, context), context, trait.end_byte)] if trait else []
        tag = re.sub(r"[\s.]", "", f"impl{source(trait)}for{'::'.join(segments(target))}")
        members = self.names.unlisted(context, chains.tagged(name, tag), Nature.PART, extended, bases)
        members.hidden = True
        if is_named and name not in context.bindings:
            self.names.export(_impl_key(name), Binding(members.itself, scope))
        if implied := _IMPLIED_BY_TRAIT.get(segments(trait)[-1]):
            members.bind(implied[0], Binding(f"{members.itself}.{implied[1]}{chains.INSTANCE}", scope))
        self.visit(operands(part("body")), members)

    def _alias(self, node: Node, scope: LexicalScope) -> None:
        part = node.child_by_field_name
        context = local(scope, self._item(Kind.TYPE, node, scope))
        self.type_parameters(node, context)
        chain = self.type_of(part("type"), context) if part("type") else self.bounded(operands(part("bounds")), context)
        scope.bind(
            name_of(part("name")), Binding(chain, context, node.end_byte if scope.ordered else node.start_byte + 1)
        )

    def _constant(self, node: Node, scope: LexicalScope) -> None:
        part = node.child_by_field_name
        context = local(scope, self._item(Kind.VARIABLE, node, scope))
        scope.bind(
            name_of(part("name")),
            Binding(self.type_of(part("type"), context) + chains.INSTANCE, context, node.end_byte),
        )
        self.visit([part("value")], context)

    def _macro_definition(self, node: Node, scope: LexicalScope) -> None:
        name = name_of(node.child_by_field_name("name"))
        self._defining[name] = list(macros.functions_of(node))
        if scope is not self.modules[-1].scope:
            return scope.bind(names.macro(name), Binding(chains.FOREIGN, scope))
        entry = self.define(Kind.FUNCTION, names.macro(name), node, scope)
        entry.signature = f"macro_rules! {name}"
        defined = chains.member(self.modules[-1].chain, names.macro(name))
        return self.names.export(modules.macro_key(name), Binding(defined, scope))

    def _invocation(self, node: Node, scope: LexicalScope) -> None:
        """Where items go, a macro whose arguments are items is taken to define them, as `cfg_if!` and its like do."""
        name, tokens = segments(node.child_by_field_name("macro"))[-1], node.named_children[-1]
        branches = [
            each for each in tokens.named_children if each.type == "token_tree" and each.children[0].type == "{"
        ]
        groups = [] if scope.ordered else branches if name == "cfg_if" else [tokens]
        if not (
            parsed := [items for group in groups if group.child_count and (items := self.arguments.as_items(group))]
        ):
            self.use(node, local(scope, None if scope.ordered else self._defined_by(name, node, scope)))
            return
        self.record(names.macro(name) + chains.CALL, node, local(scope))
        for items in parsed:
            self.visit(items.named_children, scope)

    def _defined_by(self, macro: str, node: Node, scope: LexicalScope) -> OutlineEntry | None:
        """Make one block of an invocation that defines functions. It has the first one's name, and stands for all."""
        tokens, entry = node.named_children[-1], None
        for position, attributes in self._defining.get(macro, ()):
            if not (name := macros.given_name(tokens, position)):
                continue
            if entry:
                scope.bind(name, Binding(None, scope, entry=entry, nature=Nature.FUNCTION))
                continue
            with self.outline.secondary():
                entry = self.define(Kind.METHOD if scope.hidden else Kind.FUNCTION, name, node, scope)
            entry.test = bool(_TEST.search(attributes))
            self.names.gives(entry, Binding(chains.UNKNOWN, scope))
        return entry


def _impl_key(name: str) -> str:
    return f"rust:impl {name}"
