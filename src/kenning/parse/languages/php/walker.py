"""Reads PHP's namespaces, `use` declarations, classes and functions."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.php.expressions import CLASS, CONSTANT, FUNCTION, NAMES, PhpExpressions
from kenning.parse.languages.php.loading import key_of
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, line_of, lines_of, operands, source
from kenning.parse.walking import seen_by, skip

_CLASSES = ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
_SORTS = {"function": FUNCTION, "const": CONSTANT}
_TEST_MARK = re.compile(r"@test\b|#\[[\w\\]*\bTest\b")
_DOCUMENTED = r"@{}\s+\??([\\\w$]+)(\[\])?(?:\|null)?(?:\s|$)"
_PSEUDO_TYPES = re.compile(r"[a-z]+|[A-Z]|T[A-Z]\w*")


class PhpWalker(PhpExpressions):
    """The half of the walk that makes blocks."""

    attributes = frozenset({"attribute_list"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._text = text
        self.visitors |= {
            **dict.fromkeys(_CLASSES, self._class),
            **dict.fromkeys(("function_definition", "method_declaration"), self._function),
            **dict.fromkeys(("const_declaration", "property_declaration"), self._variables),
            **dict.fromkeys(("use_declaration", "declare_directive"), skip),
            "anonymous_class": self._anonymous_class,
            "enum_case": self._enum_case,
            "namespace_definition": self._namespace,
            "namespace_use_declaration": self._use,
            "expression_statement": self._statement,
        }

    def walk(self, root: Node) -> None:
        self.visit(root.named_children, LexicalScope(self.names.file, self.outline.file))

    def _namespace(self, node: Node, scope: LexicalScope) -> None:
        name = field_text(node, "name")
        self.namespace_name, self.aliases = name + "\\" if name else "", {}
        self.visit([node.child_by_field_name("body")], scope)

    def _use(self, node: Node, scope: LexicalScope) -> None:
        group = node.child_by_field_name("body")
        prefix = source(operands(node)[0]) + "\\" if group else ""
        clauses = [part for part in operands(group or node) if part.type == "namespace_use_clause"]
        for clause in clauses:
            words = (*node.children, *(clause if group else clauses[0]).children)
            sort = next((_SORTS[word.type] for word in words if word.type in _SORTS), CLASS)
            name = (prefix + source(operands(clause)[0])).lstrip("\\")
            alias = field_text(clause, "alias") or name.rpartition("\\")[2]
            self.aliases[alias.lower() + sort] = name
            self.names.imported(alias, *lines_of(node), line_of(clause))
            self.record(chains.module(name + sort), clause, scope, "imports")

    def _define(self, kind: Kind, name: str, sort: str, node: Node, nature: Nature) -> tuple[OutlineEntry, str]:
        """Add what a namespace holds, which is global wherever it is written. Returns its block and its symbol."""
        file, symbol = self.names.file, self.namespace_name + name + sort
        entry = self.add(kind, name, node, file, node.child_by_field_name("body"))
        self.declare(file, symbol, entry, nature, chains.UNKNOWN if nature is Nature.VALUE else None)
        self.publish(file, symbol, key_of(symbol))
        return entry, symbol

    def _class(self, node: Node, scope: LexicalScope) -> None:
        entry, symbol = self._define(Kind.CLASS, field_text(node, "name"), CLASS, node, Nature.CLASS)
        inner = self.members(self.names.file, symbol, entry)
        for base in _bases(node):
            self.names.inherits(entry, Binding(self.full(source(base), CLASS), inner), line_of(base))
        self.visit([node.child_by_field_name("attributes")], inner)
        self._class_body(node, inner)

    def _anonymous_class(self, node: Node, scope: LexicalScope) -> None:
        bases = [self.full(source(base), CLASS) for base in _bases(node)]
        for base in bases:
            self.record(base, node, scope)
        self.visit((part for part in node.children if part.type == "arguments"), scope)
        self._class_body(node, self.names.anonymous(scope, [Binding(base, scope) for base in bases]))

    def _class_body(self, node: Node, inner: LexicalScope) -> None:
        outer = self.cls, self.parent
        parent = next((operands(part)[0] for part in node.children if part.type == "base_clause"), None)
        self.cls, self.parent = inner, self.full(source(parent), CLASS) if parent else chains.UNKNOWN
        body = operands(node.child_by_field_name("body"))
        for rules in (operands(part)[-1] for part in body if part.type == "use_declaration"):
            for rule in (each for each in operands(rules) if each.type == "use_instead_of_clause"):
                trait, _, method = source(operands(rule)[0]).partition("::")
                self.declare(inner, method, None, Nature.ALIAS, chains.member(self.full(trait, CLASS), method))
        self.visit(body, inner)
        self.cls, self.parent = outer

    def _add_member(self, kind: Kind, name: str, node: Node, scope: LexicalScope) -> OutlineEntry | None:
        """The block of a class's member. Those of an anonymous class stay part of the code around it."""
        if not (scope.prefix or "").endswith(scope.owner.name + "."):
            return None
        return self.add(kind, name, node, scope, node.child_by_field_name("body"))

    def _function(self, node: Node, scope: LexicalScope) -> None:
        name = field_text(node, "name")
        if node.type == "function_definition":
            entry: OutlineEntry | None = self._define(Kind.FUNCTION, name, FUNCTION, node, Nature.FUNCTION)[0]
        elif entry := self._add_member(Kind.METHOD, name, node, scope):
            self.declare(scope, name, entry, Nature.FUNCTION)
            is_named = name.startswith("test") and scope.owner.name.endswith(("Test", "TestCase"))
            entry.test = is_named or bool(_TEST_MARK.search(self._doc(entry) + field_text(node, "attributes")))
        else:
            self.declare(scope, name, None, value=chains.FOREIGN)
        inner = LexicalScope(self.names.file, entry or scope.owner)
        self.bind_parameters(node, inner)
        for result in self._declared(node.child_by_field_name("return_type"), entry, "return", inner):
            if entry:
                self.names.gives(entry, Binding(result, inner))
        self.visit(map(node.child_by_field_name, ("attributes", "body")), inner)

    def _variables(self, node: Node, scope: LexicalScope) -> None:
        for element in (part for part in operands(node) if part.type.endswith("_element")):
            name, *value = operands(element)
            if scope.prefix is None:
                entry, _ = self._define(Kind.VARIABLE, source(name), CONSTANT, node, Nature.VALUE)
                self.visit(value, seen_by(entry, scope))
                continue
            member = self._add_member(Kind.VARIABLE, source(name).lstrip("$"), node, scope)
            if member:
                member.qualified = f"{scope.owner.qualified}.{source(name)}"
            seen = LexicalScope(scope, member or scope.owner)
            self.visit([*value, node.child_by_field_name("attributes")], seen)
            self.declare(scope, source(name), member)
            for chain in self._declared(node.child_by_field_name("type"), member, "var", seen):
                if chain != chains.UNKNOWN:
                    scope.bind(source(name), Binding(chain, seen, declared=True))

    def _enum_case(self, node: Node, scope: LexicalScope) -> None:
        self.declare(scope, field_text(node, "name"), None, value=self.itself() + chains.INSTANCE)

    def _declared(self, type_: Node | None, entry: OutlineEntry | None, tag: str, scope: LexicalScope) -> list[Chain]:
        """The values that a declared type allows or, where it says nothing, the class that the doc comment names."""
        values = self.typed(type_, scope)
        found = re.search(_DOCUMENTED.format(tag), self._doc(entry)) if entry and values == [chains.UNKNOWN] else None
        if not found:
            return values
        name = "self" if found[1] in ("$this", "static") else found[1]
        if name != "self" and _PSEUDO_TYPES.fullmatch(name):
            return values
        return [self.class_spelt(name) + chains.INSTANCE + (chains.MANY if found[2] else "")]

    def _doc(self, entry: OutlineEntry) -> str:
        lines = self.outline.lines
        return self._text[lines.begin(entry.doc[0]) : lines.stop(entry.doc[1])] if entry.doc else ""

    def _statement(self, node: Node, scope: LexicalScope) -> None:
        """Pest's `test('...', ...)`, `it` and `describe` become blocks."""
        call = node.children[0]
        while call.type == "member_call_expression":
            call = call.children[0]
        function = field_text(call, "function") if call.type == "function_call_expression" else ""
        arguments = operands(call.child_by_field_name("arguments")) if function in ("test", "it", "describe") else []
        if len(arguments) == 2 and source(arguments[0])[:1] in "'\"" and self.outline.path[:-4].endswith("Test"):
            kind = Kind.CLASS if function == "describe" else Kind.FUNCTION
            entry = self.add(kind, " ".join(source(arguments[0])[1:-1].split()) or function, node, scope)
            entry.test, scope = kind is Kind.FUNCTION, LexicalScope(scope, entry)
        self.visit(node.named_children, scope)


def _bases(node: Node) -> list[Node]:
    """A class's traits, parent and interfaces, in the order in which they lend it members."""
    traits = [part for part in operands(node.child_by_field_name("body")) if part.type == "use_declaration"]
    clauses = [part for part in node.children if part.type in ("base_clause", "class_interface_clause")]
    return [name for holder in traits + clauses for name in operands(holder) if name.type in NAMES]
