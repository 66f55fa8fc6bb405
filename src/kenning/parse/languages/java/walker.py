"""Reads Java's declarations and imports. What is declared inside a method stays part of that method."""

import re
from itertools import takewhile

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parameters
from kenning.parse.languages.java import lombok
from kenning.parse.languages.java.expressions import JavaExpressions, parameter_parts
from kenning.parse.languages.java.names import CONSTRUCTOR, method, package_key
from kenning.parse.languages.java.types import dimensions_of, erased, head
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, lines_of, operands, source
from kenning.parse.walking import local, seen_by, skip

_CLASSES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_FIELDS = ("field_declaration", "constant_declaration")
_TEST_ANNOTATIONS = frozenset(("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"))


class JavaWalker(JavaExpressions):
    """The part of the walk that makes blocks."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._package: list[str] = []
        self._uses_lombok = "lombok" in text
        self._listed = {self.names.file}
        """The scopes whose members are blocks."""
        self.visitors |= {
            **dict.fromkeys(_CLASSES, self._class),
            **dict.fromkeys(_FIELDS, self._field),
            **dict.fromkeys(
                (*_CONSTRUCTORS, "method_declaration", "annotation_type_element_declaration"), self._method
            ),
            "enum_constant": self._enum_constant,
            "import_declaration": self._import,
            "package_declaration": skip,
            "module_declaration": skip,
        }

    def walk(self, root: Node) -> None:
        declarations = (node for node in root.named_children if node.type == "package_declaration")
        self._package = next((erased(node).split(".") for node in declarations), [])
        self.names.file.bind(chains.WILDCARD, Binding(chains.space(package_key(self._package)), self.names.file))
        super().walk(root)

    def anonymous_class(self, body: Node, base: Chain, scope: LexicalScope) -> None:
        context, bases = local(scope), [Binding(base, scope, body.start_byte)]
        # The value of a constant has the constant's name, and so its methods can be blocks.
        if scope.owner.kind is Kind.VARIABLE and scope.prefix == f"{scope.owner.qualified.rpartition('.')[0]}.":
            members = self.names.unlisted(context, chains.tagged(scope.owner.name, "body"), Nature.CLASS, bases=bases)
            self._listed.add(members)
        else:
            members = self.names.anonymous(context, bases)
        self.name_type("this", re.split(r"[.=]", base)[-1], members)
        self._body(body, members, context)

    def _import(self, node: Node, scope: LexicalScope) -> None:
        segments = next((erased(part).split(".") for part in operands(node)), [""])
        package = list(takewhile(lambda segment: not segment[:1].isupper(), segments[:-1]))
        holder = chains.MEMBER.join((chains.space(package_key(package)), *segments[len(package) : -1]))
        name, is_standard = segments[-1], segments[0] == "java"
        if any(part.type == "asterisk" for part in node.named_children):
            scope.bind(chains.WILDCARD, Binding(chains.member(holder, name), scope))
            self.names.refer(scope, chains.member(holder, name), line_of(node), 0, "imports")
            self.is_standard |= {chains.WILDCARD: True} if is_standard else {}
            return
        self.is_standard[name] = is_standard
        self.names.imported(name, *lines_of(node))
        for meaning in (name, method(name)) if any(part.type == "static" for part in node.children) else (name,):
            scope.bind(meaning, Binding(chains.member(holder, meaning), scope))
            self.names.refer(scope, chains.member(holder, meaning), line_of(node), 0, "imports")

    def _class(self, node: Node, scope: LexicalScope) -> None:
        name, body = field_text(node, "name"), node.child_by_field_name("body")
        entry = self._declaration(Kind.CLASS, name, name, node, scope)
        context = local(scope, entry)
        self.type_parameters(node, context)
        self.visit((part for part in operands(node) if part.type in ("modifiers", "permits")), context)
        bases = [Binding(head(base), context, base.start_byte) for base in _bases(node)]
        if entry:
            members = self.names.members(context, entry)
            self._listed.add(members)
        else:
            members = self.names.anonymous(context, bases)
            scope.bind(name, Binding(members.itself, scope, node.start_byte))
        for base, binding in zip(_bases(node), bases, strict=True):
            self._base(base, binding, entry, members)
        if scope is self.names.file:
            self.names.export(package_key([*self._package, name]), Binding(name, scope))
        self.name_type("this", name, members)
        self._implied_members(node, members)
        self._body(body, members, context)
        if entry and self._uses_lombok:
            lombok.generate(node, _declarations(body), members, self.names)

    def _base(self, node: Node, base: Binding, entry: OutlineEntry | None, members: LexicalScope) -> None:
        if entry:
            self.names.inherits(entry, base, line_of(node))
        else:
            self.type_of(node, base.scope)
        arguments = operands(operands(node)[-1]) if node.type == "generic_type" else []
        types = [self.type_of(argument, members) for argument in arguments]
        if types and self.is_collection(node):
            members.bind(chains.ELEMENTS, Binding(types[-1] + chains.INSTANCE, base.scope, node.end_byte))

    def _implied_members(self, node: Node, members: LexicalScope) -> None:
        """A record's fields and accessors, and the static methods of an enum."""
        for component in operands(node.child_by_field_name("parameters")):
            self.visit([component], members)
            name = source(parameter_parts(component)[1].child_by_field_name("name"))
            members.bind(method(name), Binding(chains.member(members.itself, name or "?") + chains.MANY, members))
        if node.type == "enum_declaration":
            returning = members.itself + chains.INSTANCE + chains.MANY
            members.bind(method("valueOf"), Binding(returning, members))
            members.bind(method("values"), Binding(returning + chains.MANY, members))

    def _body(self, body: Node | None, members: LexicalScope, context: LexicalScope) -> None:
        members.implicit = True
        context.bind("this", Binding(members.itself + chains.INSTANCE, context))
        context.bind("super", Binding(members.itself + chains.SUPER, context))
        # Fields come first, so that their types are known wherever they are arguments.
        self.visit(sorted(_declarations(body), key=lambda each: each.type not in _FIELDS), members)

    def _field(self, node: Node, members: LexicalScope) -> None:
        """A static field is a block. Any other is part of its class."""
        is_static = node.type == "constant_declaration" or "static" in _modifiers(node)
        for declarator in node.children_by_field_name("declarator"):
            name = declarator.child_by_field_name("name")
            entry = self._declaration(Kind.VARIABLE, source(name), source(name), node, members) if is_static else None
            seen = seen_by(entry, members)
            self.declare_typed(name, node.child_by_field_name("type"), seen, dimensions_of(declarator))
            annotations = (part for part in operands(node) if part.type == "modifiers")
            self.visit([*annotations, declarator.child_by_field_name("value")], seen)

    def _enum_constant(self, node: Node, members: LexicalScope) -> None:
        name, field = field_text(node, "name"), node.child_by_field_name
        seen = seen_by(self._declaration(Kind.VARIABLE, name, name, node, members), members)
        members.bind(name, Binding(members.itself + chains.INSTANCE, members))
        construction = chains.member(members.itself, CONSTRUCTOR) + self.call(field("arguments"), seen)
        self.record(construction, node, seen)
        if body := field("body"):
            self.anonymous_class(body, members.itself, seen)

    def _method(self, node: Node, members: LexicalScope) -> None:
        name, field = field_text(node, "name"), node.child_by_field_name
        symbol = CONSTRUCTOR if node.type in _CONSTRUCTORS else method(name)
        entry = self._declaration(Kind.METHOD, name, symbol, node, members)
        inner = local(members, entry)
        self.type_parameters(node, inner)
        result = Binding(self.type_of(field("type"), inner) + chains.INSTANCE, inner, node.end_byte)
        parameters = [each for each in operands(field("parameters")) if each.type != "receiver_parameter"]
        if entry:
            self.names.gives(entry, result)
            self._describe(entry, node, parameters if field("parameters") else _components(node))
        else:
            self.names.unlisted(members, symbol, Nature.FUNCTION, [result])
            # It has no block of its own, so the block around it stands in.
            overridden = chains.member(members.itself + chains.SUPER + chains.MAYBE, symbol)
            self.names.refer(members, overridden, line_of(node), 0, "overrides")
        if symbol == CONSTRUCTOR and not any(each.type.startswith("explicit") for each in operands(field("body"))[:1]):
            self.record(chains.member("super", CONSTRUCTOR) + chains.call(0), node, inner)
        clauses = (part for part in operands(node) if part.type in ("modifiers", "throws"))
        self.visit([*clauses, *parameters, field("value"), *operands(field("body"))], inner)

    def _describe(self, entry: OutlineEntry, node: Node, parameters: list[Node]) -> None:
        """Say what a method takes, and whether it is a test."""
        written, simple = [], []
        for parameter in parameters:
            kind, _, extra = parameter_parts(parameter)
            suffix = "..." if parameter.type == "spread_parameter" else "[]" * extra
            written.append(erased(kind) + suffix)
            simple.append(self.simple_name(kind, suffix))
        modifiers, is_variadic = _modifiers(node), bool(written) and written[-1].endswith("...")
        is_virtual = node.type not in _CONSTRUCTORS and not modifiers & {"static", "private"}
        entry.parameters = ",".join(written)
        least, most = (len(written) - 1, None) if is_variadic else (len(written), len(written))
        entry.takes = Parameters(least, most, simple, is_virtual)
        is_junit3 = entry.name.startswith("test") and "public" in modifiers and not written and _extends_test_case(node)
        entry.test = is_junit3 or bool(modifiers & _TEST_ANNOTATIONS)

    def _declaration(self, kind: Kind, name: str, symbol: str, node: Node, scope: LexicalScope) -> OutlineEntry | None:
        """The block of a declaration, unless it is local. Its signature leaves out the annotations before it."""
        if scope not in self._listed or not name:
            return None
        body = node.child_by_field_name("body")
        entry = self.add_block(kind, name, node, scope, body)
        nature = {Kind.CLASS: Nature.CLASS, Kind.METHOD: Nature.FUNCTION}.get(kind, Nature.VALUE)
        scope.bind(symbol, Binding(None, scope, entry=entry, nature=nature))
        tokens = (each for part in node.children for each in (part.children if part.type == "modifiers" else [part]))
        first = next((each for each in tokens if not each.type.endswith("annotation") and not each.is_extra), node)
        text = (node.text or b"")[
            first.start_byte - node.start_byte : body.start_byte - node.start_byte if body else None
        ]
        entry.signature = text.decode("utf-8", "replace").rstrip()
        entry.signature = (entry.signature.partition("\n")[0] if kind is Kind.VARIABLE else entry.signature).rstrip(";")
        entry.header = line_of(first), line_of(first) + entry.signature.count("\n")
        return entry


def _declarations(body: Node | None) -> list[Node]:
    groups = (operands(part) if part.type == "enum_body_declarations" else [part] for part in operands(body))
    return [each for group in groups for each in group]


def _bases(node: Node) -> list[Node]:
    clauses = (part for part in operands(node) if part.type in ("superclass", "super_interfaces", "extends_interfaces"))
    listed = (each for clause in clauses for each in operands(clause))
    return [base for each in listed for base in (operands(each) if each.type == "type_list" else [each])]


def _modifiers(node: Node) -> set[str]:
    """The keywords before a declaration, and the simple names of its annotations."""
    listed = (each for part in node.named_children[:1] if part.type == "modifiers" for each in part.children)
    return {field_text(each, "name").rpartition(".")[2] or each.type for each in listed}


def _class_around(member: Node) -> Node:
    return (member.parent and member.parent.parent) or member


def _components(member: Node) -> list[Node]:
    """The parameters of the record that a compact constructor is in."""
    return operands(_class_around(member).child_by_field_name("parameters"))


def _extends_test_case(member: Node) -> bool:
    return "Test" in source(_class_around(member).child_by_field_name("superclass"))
