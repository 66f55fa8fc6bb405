"""Reads Go's declarations and imports. What is declared inside a function stays part of that function."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.facts import Nature, Parameters
from kenning.parse.languages.go import modules
from kenning.parse.languages.go.constants import place_and_giver
from kenning.parse.languages.go.expressions import GoExpressions
from kenning.parse.languages.go.types import PREDECLARED, RECORDS, declared_names, elements, embedded
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, flatten, line_of, lines_of, operands, source, unspaced
from kenning.parse.walking import local, seen_by

_TEST = re.compile(r"(?!TestMain$)(Test|Benchmark|Fuzz|Example)(?![a-z])")


class GoWalker(GoExpressions):
    """The part of the walk that makes blocks."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._holds_tests = path.lower().endswith("_test.go")
        self._folder = next(folders(path), "")
        self._package = ""
        self._key = modules.package_key(self._folder)
        self._parts: dict[str, LexicalScope] = {}
        self.visitors |= {
            "package_clause": self._package_clause,
            "import_spec": self._import,
            "function_declaration": self._function,
            "method_declaration": self._method,
            **dict.fromkeys(("type_spec", "type_alias"), self._type),
            **dict.fromkeys(("var_spec", "const_spec"), self._variables),
        }

    def _package_clause(self, node: Node, scope: LexicalScope) -> None:
        self._package = source(operands(node)[-1]) if operands(node) else ""
        self._key = modules.package_key(self._folder, self._package)
        scope.bind(chains.WILDCARD, Binding(chains.space(self._key), scope))
        if self._key == modules.package_key(self._folder):
            self.names.export(
                f"{modules.name_key(self._folder)}.{self._package}", Binding(chains.space(self._key), scope)
            )
        clause = OutlineEntry(Kind.FILE, "", *lines_of(node))
        self.take_preamble(clause, node)
        self.outline.file.doc = clause.doc

    def _import(self, node: Node, scope: LexicalScope) -> None:
        path, alias = field_text(node, "path").strip('"`'), field_text(node, "name")
        package = chains.module(path)
        if alias == "_":
            self.record(chains.member(package, "init"), node, scope, "imports")
        elif alias == ".":
            scope.bind(chains.WILDCARD, Binding(package, scope))
        else:
            name = alias or modules.likely_name(path)
            self.imported[name] = path
            scope.bind(name, Binding(package, scope))
            self.names.imported(name, line_of(node), *lines_of(node.parent or node))
            if not alias:
                scope.bind(chains.WILDCARD, Binding(chains.module(modules.NAME_OF + path), scope))

    def _function(self, node: Node, scope: LexicalScope) -> None:
        entry = self._callable(Kind.FUNCTION, node, scope, local(scope))
        self._export(entry.name)

    def _method(self, node: Node, scope: LexicalScope) -> None:
        inner, receivers = local(scope), node.child_by_field_name("receiver")
        kind = next((each.child_by_field_name("type") for each in operands(receivers)), None)
        owner = self.type_name(kind) if kind else ""
        if not kind or not owner.isidentifier():
            return self.visit(node.named_children, inner)
        for variable in re.findall(r"\w+", source(kind).partition("[")[2]):
            inner.bind(variable, Binding(chains.UNKNOWN, inner))
        entry = self._callable(Kind.METHOD, node, self._part(owner), inner)
        entry.takes = self._shape(entry.name, node)
        return None

    def _part(self, owner: str) -> LexicalScope:
        """The scope of the methods that this file gives a type, which any file of the package may declare."""
        if owner not in self._parts:
            name, file = chains.tagged(owner, "methods"), self.names.file
            self._parts[owner] = self.names.unlisted(file, name, Nature.PART, [Binding(owner, file)])
            self.names.export(f"{self._key}.{name}", Binding(chains.own(name), file))
        return self._parts[owner]

    def _callable(self, kind: Kind, node: Node, holder: LexicalScope, inner: LexicalScope) -> OutlineEntry:
        name, body = field_text(node, "name"), node.child_by_field_name("body")
        inner.owner = entry = self.define(kind, name, node, holder, body)
        entry.test = (
            self._holds_tests and bool(body and _TEST.match(name)) and (kind is Kind.FUNCTION or name[0] == "T")
        )
        self.parameters(node.child_by_field_name("receiver"), inner)
        for number, result in enumerate(self.signature(node, inner)):
            given = Binding(result + chains.INSTANCE, inner, node.start_byte)
            if number:
                holder.bind(f"{name}.{number}", given)
            else:
                self.names.gives(entry, given)
        self.visit(operands(body), inner)
        return entry

    def _type(self, spec: Node, scope: LexicalScope) -> None:
        name, kind = field_text(spec, "name"), spec.child_by_field_name("type")
        if not kind or scope is not self.names.file:
            return scope.bind(name, Binding(self.type_of(kind, scope), scope, spec.end_byte))
        is_alias = spec.type == "type_alias"
        is_record = kind.type in RECORDS and not is_alias
        entry = self._specified(Kind.CLASS if is_record else Kind.TYPE, name, spec, None if is_alias else Nature.CLASS)
        seen = local(scope, entry)
        self.type_parameters(spec, seen)
        if is_alias:
            return scope.bind(name, Binding(self.type_of(kind, seen), seen, spec.end_byte))
        self.names.gives(entry, Binding(chains.space(f"{self._key}.{chains.tagged(name, 'methods')}"), scope))
        members = self.names.members(scope, entry)
        if is_record:
            return self._record(kind, members, seen)
        element = self.type_of(kind, seen) + chains.INSTANCE + chains.ELEMENT
        return members.bind(chains.ELEMENTS, Binding(element, seen, spec.end_byte))

    def _record(self, node: Node, members: LexicalScope, seen: LexicalScope) -> None:
        for base in embedded(node):
            if base.type == "type_elem" and len(operands(base)) > 1:
                self.visit([base], seen)
            else:
                self.names.inherits(members.owner, Binding(self.type_name(base), seen, base.end_byte), line_of(base))
        self.fields(node, members, seen, as_blocks=True)
        for method in (each for each in elements(node) if each.type == "method_elem"):
            entry = self._callable(Kind.METHOD, method, members, local(seen))
            entry.takes = self._shape(entry.name, method)
            members.bind(chains.REQUIRED, Binding(chains.own(entry.qualified), seen))
            interface = Binding(members.itself, seen)
            self.names.export(chains.requirement(entry.name, entry.takes.types), interface)

    def _variables(self, spec: Node, scope: LexicalScope) -> None:
        names, is_global = declared_names(spec), scope is self.names.file
        entries = [self._specified(Kind.VARIABLE, name, spec) for name in names if is_global and name != "_"]
        seen = seen_by(entries[0] if entries else None, scope)
        values = self.values(operands(spec.child_by_field_name("value")), len(names), seen)
        giver = place_and_giver(spec)[1] if spec.type == "const_spec" else spec
        if kind := giver.child_by_field_name("type"):
            values = [self.type_of(kind, seen) + chains.INSTANCE] * len(names)
        for name, value in zip(names, values, strict=True):
            if name != "_":
                scope.bind(name, Binding(value, scope, 0 if is_global else spec.end_byte))

    def _specified(self, kind: Kind, name: str, spec: Node, nature: Nature | None = None) -> OutlineEntry:
        """The block of a type, variable or constant. One that is not in a group takes in its keyword."""
        parent = spec.parent or spec
        is_alone = parent.named_child_count == 1 and parent.children[-1] == spec
        entry = self.define(kind, name, parent if is_alone else spec, self.names.file, nature=nature)
        keyword = "" if is_alone else spec.type.partition("_")[0] + " "
        entry.signature = keyword + entry.signature.rstrip().removesuffix("{")
        self._export(name)
        return entry

    def _export(self, name: str) -> None:
        if name and name != "_":
            self.names.export(f"{self._key}.{name}", Binding(name, self.names.file))

    def _shape(self, name: str, method: Node) -> Parameters:
        """What must match for a method to serve an interface, spelt the same from every package."""
        taken, given = (self._spelt(method.child_by_field_name(field)) for field in ("parameters", "result"))
        return Parameters(0, None, [taken, given, "" if name[:1].isupper() else self._folder])

    def _spelt(self, node: Node | None) -> str:
        return "".join(flatten([node] if node else [], self._spelling)).replace("interface{}", "any")

    def _spelling(self, node: Node) -> list[Node | str]:
        match node.type:
            case "parameter_list":
                parts: list[Node | str] = []
                for parameter in operands(node):
                    parts += (parameter, ",") * (len(declared_names(parameter)) or 1)
                return parts[:-1]
            case "parameter_declaration" | "variadic_parameter_declaration":
                return ["..." if node.type.startswith("variadic") else "", *operands(node)[-1:]]
            case "qualified_type":
                package, _, name = unspaced(node).partition(".")
                return [f"{modules.likely_name(self.imported.get(package, package))}.{name}"]
            case "type_identifier" if not PREDECLARED.fullmatch(source(node)):
                return [f"{modules.likely_name(self._folder[:-1]) or self._package}.{source(node)}"]
        return [] if node.is_extra else [*node.children] or [source(node)]
