"""Reads declarations, and hands imports, exports and tests to their readers. The last layer of the walk."""

from itertools import product

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import aliases, spelling
from kenning.parse.languages.javascript.annotations import annotated
from kenning.parse.languages.javascript.commonjs import CommonJs, is_required
from kenning.parse.languages.javascript.definitions import defined
from kenning.parse.languages.javascript.factories import Factories
from kenning.parse.languages.javascript.imports import Imports
from kenning.parse.languages.javascript.nodes import (
    FUNCTIONS,
    arguments,
    bare,
    bound_names,
    dotted,
    field,
    literal,
    statement,
)
from kenning.parse.languages.javascript.suites import Suites
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, operands, source
from kenning.parse.walking import reach, seen_by

_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")


class JavaScriptWalker(Factories):
    """A declaration is a block if its scope has a prefix: at the top level, in a namespace, or in a test suite."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        imports = Imports(self)
        self._commonjs, self._suites = CommonJs(self, imports.exports), Suites(self)
        self._namespaces: list[tuple[LexicalScope, OutlineEntry]] = []
        self._interfaces: list[tuple[LexicalScope, str, LexicalScope]] = []
        self.visitors |= {
            **dict.fromkeys(_FUNCTIONS, self._function),
            **dict.fromkeys(("class_declaration", "abstract_class_declaration"), self._class),
            **dict.fromkeys(("interface_declaration", "type_alias_declaration"), self._type),
            **dict.fromkeys(("internal_module", "module"), self._namespace),
            "class": self._local_type,
            "enum_declaration": self._enum,
            "variable_declarator": self._variable,
            "assignment_expression": self._assignment,
            "import_statement": imports.read_import,
            "import_alias": imports.read_alias,
            "export_statement": imports.read_export,
        }

    def walk(self, root: Node) -> None:
        super().walk(root)
        self._commonjs.finish()
        self._suites.finish()
        self._merge_declarations()
        if found := aliases.aliases_of(self.outline.path, root):
            self.names.export(aliases.KEY, Binding(chains.FOREIGN + found, self.names.file))

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        if node.type == "call_expression" and (self._suites.read(node, scope) or self._unwrap(node, scope)):
            return chains.FOREIGN
        if scope is self.names.file and node.type in ("call_expression", "new_expression"):
            self.registers(node)
        return super().chain(node, scope)

    def _unwrap(self, call: Node, scope: LexicalScope) -> bool:
        """Read a call that only wraps a module: `(function () { ... })()`, with UMD's and AMD's factories."""
        if scope.prefix != "" or scope.owner is not self.outline.file:
            return False
        callee = bare(operands(call)[0])
        if field_text(callee, "property") in ("call", "apply"):
            callee = bare(operands(callee)[0])
        if callee.type not in FUNCTIONS and dotted(callee) != ["define"]:
            return self._commonjs.read_inherits(call, scope)
        for part in map(bare, (callee, *arguments(call))):
            if part.type in FUNCTIONS:
                self.open_function(part, scope, "")
            else:
                self.visit([part], scope)
        return True

    def _assignment(self, node: Node, scope: LexicalScope) -> None:
        if scope.owner is not self.outline.file or not self._commonjs.read_assignment(node, scope):
            self.assignment(node, scope)

    def _function(self, node: Node, scope: LexicalScope) -> None:
        name = field_text(node, "name")
        if scope.prefix is None and field(node, "body") and self.reveals(name, node, node, scope):
            return
        if scope.prefix is None or not name:
            results = [] if field(node, "type_parameters") else annotated(field(node, "return_type"))
            for result in results or [chains.UNKNOWN]:
                scope.bind(name, Binding(result + chains.MANY, scope))
            self.function(node, scope)
        else:
            self.define_function(name, node, statement(node), scope, scope)

    def _class(self, node: Node, scope: LexicalScope) -> None:
        name = field_text(node, "name")
        if scope.prefix is None or not name:
            scope.bind(name, Binding(chains.UNKNOWN, scope))
            scope.bind(name + spelling.TYPE, Binding(chains.UNKNOWN, scope))
            self._local_type(node, scope)
        else:
            self.define_class(name, node, statement(node), scope, scope)

    def _local_type(self, node: Node, scope: LexicalScope) -> None:
        inner, name = LexicalScope(scope, scope.owner), field(node, "name")
        for each in ("this", "super", source(name), source(name) + spelling.TYPE):
            inner.bind(each, Binding(chains.UNKNOWN, inner))
        self.type_parameters(node, inner)
        self.visit([part for part in operands(node) if part != name and part.type != "type_parameters"], inner)

    def _type(self, node: Node, scope: LexicalScope) -> None:
        name = field_text(node, "name")
        spelt = name + spelling.TYPE
        if scope.prefix is None or not name:
            scope.bind(spelt, Binding(chains.UNKNOWN, scope))
            self._local_type(node, scope)
            return
        entry = self.add(Kind.TYPE, name, statement(node), scope, field(node, "body"))
        inner = self.generic(node, scope.prefix + spelt, entry, scope)
        if value := field(node, "value"):
            scope.bind(spelt, Binding(None, scope, entry=entry))
            for chain in self._aliased(value, entry, scope, inner):
                scope.bind(spelt, Binding(chain.removesuffix(chains.INSTANCE), inner))
            return
        scope.bind(spelt, Binding(None, scope, entry=entry, nature=Nature.CLASS))
        for clause in (part for part in operands(node) if part.type == "extends_type_clause"):
            self.extends(entry, operands(clause), inner)
        receiver = self.receiver(scope.prefix + spelt, entry, inner)
        self.class_members(field(node, "body"), receiver, inner)
        self._interfaces.append((scope, name, receiver.members or inner))

    def _aliased(self, value: Node, entry: OutlineEntry, scope: LexicalScope, inner: LexicalScope) -> list[Chain]:
        """What a type alias stands for. `A & { b: B }` is a class with no block, which has the members of both."""
        if value.type not in ("object_type", "intersection_type"):
            return self.annotation(value, inner)
        shape, parts = chains.tagged(entry.name, "shape"), _intersected(value)
        named = (chain for part in parts if part.type != "object_type" for chain in self.annotation(part, inner))
        bases = [Binding(chain.removesuffix(chains.INSTANCE), inner) for chain in named]
        self.names.unlisted(scope, shape, Nature.CLASS, bases=bases)
        for part in (part for part in parts if part.type == "object_type"):
            self.class_members(part, self.receiver(f"{scope.prefix}{shape}", entry, inner), inner)
        return [chains.own(f"{scope.prefix}{shape}")]

    def _enum(self, node: Node, scope: LexicalScope) -> None:
        name, body = field_text(node, "name"), field(node, "body")
        entry = self.add(Kind.TYPE, name, statement(node), scope, body) if scope.prefix is not None and name else None
        for spelt in (name, name + spelling.TYPE):
            scope.bind(spelt, Binding(chains.FOREIGN, scope, entry=entry))
        inner = LexicalScope(scope, entry or scope.owner)
        for member in operands(body):
            inner.bind(source(field(member, "name") or member), Binding(chains.FOREIGN, inner))
        self.visit([body], inner)

    def _namespace(self, node: Node, scope: LexicalScope) -> None:
        title, body = field(node, "name"), field(node, "body")
        name = ".".join(dotted(title)) or literal(title)
        if scope.prefix is None or not name:
            return self.visit([body], scope)
        entry = self.add(Kind.CLASS, name, statement(node), scope, body)
        if dotted(title):
            self._namespaces.append((scope, entry))
        return self.visit(operands(body), self.members(scope, entry, f"{scope.prefix}{name}."))

    def _merge_declarations(self) -> None:
        """A namespace adds to the function or class of its name, and an interface to the class."""
        for scope, entry in self._namespaces:
            if merged := defined(scope, entry.name):
                merged.nature = Nature.CLASS
            else:
                scope.bind(entry.name, Binding(None, scope, entry=entry, nature=Nature.CLASS))
        for scope, name, members in self._interfaces:
            if any(not binding.entry for binding in scope.bindings[name + spelling.TYPE]) and defined(scope, name):
                for binding in scope.bindings[name + spelling.TYPE]:
                    binding.entry = None
                members.prefix = f"{scope.prefix}{name}."

    def _variable(self, node: Node, scope: LexicalScope) -> None:
        pattern, value, declaration = operands(node)[0], field(node, "value"), node.parent or node
        whole = statement(declaration) if len(operands(declaration)) == 1 else node
        holder = self.frame.variables if declaration.type == "variable_declaration" and scope.prefix is None else scope
        like = Binding(None, scope, node.end_byte, reach(declaration))
        if value and is_required(value) and whole.type != "export_statement":
            chain = self.chain(value, scope)
            self.record(chain, value, scope, "imports")
            for name in self.declare(pattern, [chain], holder, like):
                if scope is self.names.file:
                    self.names.imported(name, *range(line_of(whole), whole.end_point[0] + 2))
        elif scope.prefix is None:
            if value and value.type in FUNCTIONS and self.reveals(source(pattern), value, whole, scope):
                return
            self.keeps(source(pattern), value, scope)
            declared, found = self.declared(node, scope), self.values(value, scope)
            like.declared = bool(declared)
            self.declare(pattern, declared or found, holder, like)
        elif pattern.type == "identifier":
            value = self._commonjs.read_aliases(source(pattern), value, scope)
            self.define_value(source(pattern), value, whole, scope, scope)
        else:
            self._destructured(node, whole, scope)

    def _destructured(self, node: Node, whole: Node, scope: LexicalScope) -> None:
        """Each name in `const { a, b } = make()` is a block."""
        pattern, entries = operands(node)[0], []
        for name in bound_names(pattern):
            entries.append(self.add(Kind.VARIABLE, name, whole, scope))
            scope.bind(name, Binding(None, scope, entry=entries[-1]))
        seen = seen_by(entries[0] if entries else None, scope)
        declared, found = self.declared(node, seen), self.values(field(node, "value"), seen)
        for entry, chain in product(entries[1:], found):
            self.names.refer(scope, chain, line_of(node), node.start_byte, src=entry)
        self.declare(pattern, declared or found, scope, Binding(None, seen, node.end_byte))


def _intersected(node: Node) -> list[Node]:
    return (
        [leaf for part in operands(node) for leaf in _intersected(part)] if node.type == "intersection_type" else [node]
    )
