"""Reads Python's definitions and imports. What is defined inside a function stays part of that function."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind, Lines
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.languages.python.annotations import dotted, plain
from kenning.parse.languages.python.expressions import PythonExpressions
from kenning.parse.languages.python.testing import Tests
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, lines_of, source, unspaced
from kenning.parse.walking import reach, seen_by, skip

_ACCESSORS = {"setter", "deleter", "getter"}
_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}


class PythonWalker(PythonExpressions):
    """The half of the walk that makes blocks."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._tests = Tests(path, self.names)
        self._functions: set[LexicalScope] = set()
        self._fixtures: set[OutlineEntry] = set()
        self.visitors |= {
            "decorated_definition": self._definition,
            "function_definition": self._definition,
            "class_definition": self._definition,
            "type_alias_statement": self._type_alias,
            "assignment": self._assignment,
            "return_statement": self._return,
            "yield": self._yield,
            "import_statement": self._import,
            "import_from_statement": self._import_from,
            "future_import_statement": skip,
        }

    def walk(self, root: Node) -> None:
        self.outline.file.doc = _docstring(root)
        super().walk(root)
        self._tests.finish()

    def _definition(self, whole: Node, scope: LexicalScope) -> None:
        node = whole.child_by_field_name("definition") or whole
        name, body = field_text(node, "name"), node.child_by_field_name("body")
        if not name or not body:
            return self.visit(whole.named_children, scope)
        is_class = node.type == "class_definition"
        decorators = [each for each in whole.named_children if each.type == "decorator"] if whole is not node else []
        marks = list(map(source, decorators))
        names = {mark.partition("(")[0].partition("#")[0].strip("@ ").rpartition(".")[2] for mark in marks}
        entry = None
        if scope.prefix is not None:
            kind = Kind.CLASS if is_class else Kind.METHOD if scope.prefix else Kind.FUNCTION
            entry = self._add(kind, name, whole, scope)
            entry.signature, entry.header = _declaration(node)
            entry.doc = _docstring(body, below=entry.header[1])
            if marks:
                self._tests.mark(entry, marks)
            if not is_class and self._tests.define(entry, scope, marks):
                self._fixtures.add(entry)
        outer = seen_by(entry, scope)
        for decorator in decorators:
            self.visit(decorator.named_children, outer)
        inner = self._class(node, entry, outer) if is_class else self._function(node, entry, outer, names)
        if not entry:
            scope.bind(name, Binding(_local_value(node, bool(marks)), scope, whole.end_byte, reach(whole)))
        elif not names & _ACCESSORS and "overload" not in names:
            is_property = any(each.endswith("property") for each in names)
            nature = Nature.CLASS if is_class else Nature.PROPERTY if is_property else Nature.FUNCTION
            scope.bind(name, Binding(None, scope, whole.end_byte, entry=entry, nature=nature))
        return self.visit(body.named_children, inner)

    def _class(self, node: Node, entry: OutlineEntry | None, outer: LexicalScope) -> LexicalScope:
        bases = node.child_by_field_name("superclasses")
        for base in bases.named_children if bases else ():
            if entry and base.type in ("identifier", "attribute", "subscript"):
                chain = self.chain(base, outer).removesuffix(chains.ELEMENT)
                self.names.inherits(entry, Binding(chain, outer, base.start_byte), line_of(base))
            else:
                self.visit([base], outer)
        if entry:
            return self.names.members(outer, entry, hidden=True)
        return LexicalScope(outer, outer.owner, hidden=True)

    def _function(
        self, node: Node, entry: OutlineEntry | None, outer: LexicalScope, decorators: set[str]
    ) -> LexicalScope:
        inner = self.inner(outer, deferred=True)
        first = None
        if entry and entry.kind is Kind.METHOD and entry.parent and "staticmethod" not in decorators:
            on_class = decorators & {"classmethod", "classproperty"} or entry.name in _CLASS_METHODS
            first = chains.own(entry.parent.qualified) + ("" if on_class else chains.INSTANCE)
        parameters = node.child_by_field_name("parameters")
        names = self.parameters(parameters, outer, inner, first)
        if first and names:
            self.receiver_of[inner] = (names[0], outer)
        hint = node.child_by_field_name("return_type")
        results = self.annotation(hint, outer) if hint else ()
        if entry and parameters:
            self._functions.add(inner)
            if entry.test or entry in self._fixtures:
                self._tests.fill(entry, parameters, inner)
            if "overload" in decorators:
                hints = (each.child_by_field_name("type") for each in parameters.named_children)
                entry.parameters = ",".join(plain(source(each)) for each in hints if each)
            # What a generator's annotation says is not what a fixture or a `with` statement gives.
            wrapped = entry in self._fixtures or any(each.endswith("contextmanager") for each in decorators)
            for result in results:
                if result != chains.UNKNOWN and not (wrapped and result.endswith(chains.MANY)):
                    self.names.gives(entry, Binding(result, outer, node.end_byte, declared=True))
        return inner

    def _return(self, node: Node, scope: LexicalScope) -> None:
        for value in node.named_children:
            for chain in self.values(value, scope):
                if scope in self._functions:
                    self.names.gives(scope.owner, Binding(chain, scope, node.start_byte))
                    self._tests.returns(scope.owner)

    def _yield(self, node: Node, scope: LexicalScope) -> None:
        values = [chain for value in node.named_children for chain in self.values(value, scope)]
        if scope in self._functions:
            for chain in values if scope.owner in self._fixtures else [chains.UNKNOWN]:
                self.names.gives(scope.owner, Binding(chain, scope, node.start_byte))

    def _type_alias(self, node: Node, scope: LexicalScope) -> None:
        name = source(node.named_children[0]).partition("[")[0].strip()
        entry = self._add(Kind.TYPE, name, node, scope) if scope.prefix is not None else None
        self.visit(node.named_children[1:], seen_by(entry, scope))
        scope.bind(name, Binding(chains.UNKNOWN, scope, entry=entry))

    def _assignment(self, node: Node, scope: LexicalScope) -> None:
        targets, value = [], node
        hint = node.child_by_field_name("type")
        while value.type == "assignment":
            targets.append(value.named_children[0])
            if not (right := value.child_by_field_name("right")):
                break
            value = right
        entries = []
        for name in _variables(targets) if scope.prefix is not None else ():
            entries.append(self._add(Kind.VARIABLE, name, node, scope))
            scope.bind(name, Binding(None, scope, node.end_byte, entry=entries[-1]))
            if name == "pytestmark":
                self._tests.mark(scope.owner, [source(value)])
        seen = seen_by(entries[0] if entries else None, scope)
        declared = [chain for chain in self.annotation(hint, seen) if chain != chains.UNKNOWN] if hint else []
        values = self.values(value, seen) if value.type != "assignment" else []
        until = reach(node.parent or node)
        for target in targets:
            self.assign(target, declared or values, seen, node.end_byte, until, bool(declared))

    def _import(self, node: Node, scope: LexicalScope) -> None:
        for part in node.children_by_field_name("name"):
            name, alias = _imported(part)
            self.record(chains.module(name), node, scope, "imports")
            top = name.partition(".")[0]
            self._bind_import(alias or top, chains.module(name if alias else top), node, part, scope)

    def _import_from(self, node: Node, scope: LexicalScope) -> None:
        module = unspaced(node.child_by_field_name("module_name"))
        self.record(chains.module(module), node, scope, "imports")
        if node.named_children[-1].type == "wildcard_import":
            scope.bindings.setdefault(chains.WILDCARD, []).insert(0, Binding(chains.module(module), scope))
        for part in node.children_by_field_name("name"):
            name, alias = _imported(part)
            chain = chains.module(f"{module}:{name}")
            self.record(chain, part, scope, "imports")
            self._bind_import(alias or name, chain, node, part, scope)

    def _bind_import(self, name: str, chain: chains.Chain, statement: Node, part: Node, scope: LexicalScope) -> None:
        scope.bind(name, Binding(chain, scope, statement.end_byte, reach(statement)))
        if scope is self.names.file:
            self.names.imported(name, *lines_of(statement), line_of(part))

    def _add(self, kind: Kind, name: str, node: Node, scope: LexicalScope) -> OutlineEntry:
        start, end = lines_of(node)
        entry = OutlineEntry(kind, name, start, end, scope.owner, f"{scope.prefix}{name}", header=(start, start))
        if kind in (Kind.VARIABLE, Kind.TYPE):
            entry.signature = source(node).partition("\n")[0]
        return self.outline.add(entry)


def _local_value(definition: Node, is_decorated: bool) -> chains.Chain:
    """What stands for a definition inside a function, which has no block. A class behaves much as its one base does."""
    bases = field_text(definition, "superclasses")[1:-1].strip()
    if bases and all(part.isidentifier() for part in bases.split(".")):
        return dotted(bases) + chains.MAYBE
    return chains.UNKNOWN if is_decorated or bases else chains.FOREIGN


def _imported(node: Node) -> tuple[str, str]:
    name, alias = node.child_by_field_name("name") or node, node.child_by_field_name("alias")
    return unspaced(name), source(alias)


def _variables(targets: list[Node]) -> list[str]:
    parts = (part for target in targets for part in (target.named_children if "pattern" in target.type else [target]))
    return [source(part) for part in parts if part.type == "identifier"]


def _declaration(node: Node) -> tuple[str, Lines]:
    """A definition's text up to its colon, and the lines of that."""
    colon = next((child for child in node.children if child.type == ":"), node)
    text = (node.text or b"")[: colon.start_byte - node.start_byte].decode("utf-8", "replace")
    return re.sub(r"\s#.*", "", text) if "#" in text else text, (line_of(node), line_of(colon))


def _docstring(body: Node, below: int = 0) -> Lines | None:
    first = body.named_child(0) if body.named_child_count else None
    while first and first.type == "comment":
        first = first.next_named_sibling
    if not first or first.type != "expression_statement" or first.children[0].type != "string":
        return None
    following = first.next_named_sibling
    alone = line_of(first) > below and not (following and line_of(following) == lines_of(first)[1])
    return lines_of(first) if alone and first.child_count == 1 else None
