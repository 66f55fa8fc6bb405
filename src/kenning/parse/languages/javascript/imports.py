"""Reads the `import` and `export` statements of ECMAScript modules."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.definitions import Definitions
from kenning.parse.languages.javascript.nodes import bound_names, dotted, field, has, key, literal
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import line_of, lines_of, operands, source

_BOTH = ("", spelling.TYPE)
_MARKS = {
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), (spelling.TYPE,)),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "enum_declaration", "import_alias"), _BOTH),
}
"""The spellings that a declaration exports, where that is not just the value's."""


class Imports:
    """An imported name may be a value, a type or both, so each is bound in both spellings."""

    def __init__(self, walker: Definitions) -> None:
        self._walker, self._names = walker, walker.names
        self.exports = walker.members(walker.names.file, walker.outline.file, spelling.EXPORT)

    def read_import(self, node: Node, scope: LexicalScope) -> None:
        """Read any `import` statement."""
        clause = operands(node)[0]
        if not (specifier := self._source(clause if clause.type == "import_require_clause" else node, scope)):
            return
        for part in operands(clause) if clause.type.endswith("_clause") else ():
            if part.type == "named_imports":
                for each in operands(part):
                    name, alias = _renaming(each)
                    self._bind(alias, self._imported(specifier, name, each, scope), each, node, scope)
            elif part.type == "namespace_import" or (part.type, clause.type) == ("identifier", "import_require_clause"):
                name = source(operands(part)[0] if operands(part) else part)
                self._bind(name, [spelling.whole(specifier)] * len(_BOTH), part, node, scope)
            elif part.type == "identifier":
                self._bind(source(part), self._imported(specifier, "default", part, scope), part, node, scope)

    def read_alias(self, node: Node, scope: LexicalScope) -> None:
        """Read `import Line = Shop.Line`."""
        if target := chains.MEMBER.join(dotted(operands(node)[-1])):
            self._bind(source(operands(node)[0]), [target + mark for mark in _BOTH], node, node, scope)

    def read_export(self, node: Node, scope: LexicalScope) -> None:
        """Read any `export` statement. In a namespace, every name is taken to be exported."""
        declaration = field(node, "declaration")
        self._walker.visit([declaration], scope)
        if scope is not self._names.file or has(node, "namespace"):
            return
        if declaration:
            self._export_declared(declaration, has(node, "default"))
        elif has(node, "default") or has(node, "="):
            self._export_value(node, spelling.WHOLE if has(node, "=") else spelling.DEFAULT)
        else:
            self._export_list(node, self._source(node, scope))

    def _export_declared(self, declaration: Node, is_default: bool) -> None:
        if declaration.type == "ambient_declaration":
            declaration = operands(declaration)[0]
        if declaration.type in ("lexical_declaration", "variable_declaration"):
            names = [name for each in operands(declaration) for name in bound_names(field(each, "name") or each)]
        else:
            names = [source(field(declaration, "name") or declaration.named_child(0)).partition(".")[0]]
        for name in filter(None, names):
            for mark in _MARKS.get(declaration.type, ("",)):
                self._export(("default" if is_default else name) + mark, name + mark)

    def _export_value(self, node: Node, symbol: str) -> None:
        file, value = self._names.file, operands(node)[-1]
        if not (target := chains.MEMBER.join(dotted(value))):
            target = self._walker.define_value("default", value, node, file, file).name
        for mark in _BOTH:
            file.bind(symbol + mark, spelling.alias(target + mark, file))

    def _export_list(self, node: Node, specifier: str | None) -> None:
        file, clause = self._names.file, next(iter(operands(node)), node)
        if clause.type == "export_clause":
            for each in operands(clause):
                name, alias = _renaming(each)
                found = self._imported(specifier, name, each, file) if specifier else [name + mark for mark in _BOTH]
                for mark, chain in zip(_BOTH, found, strict=True):
                    self._export(alias + mark, chain)
        elif specifier and clause.type == "namespace_export":
            self._export(key(clause.children[-1]), spelling.whole(specifier))
        elif specifier:
            file.bind(chains.WILDCARD, Binding(chains.module(specifier), file))

    def _export(self, name: str, chain: Chain) -> None:
        self.exports.bind(name, spelling.alias(chain, self._names.file))

    def _source(self, node: Node, scope: LexicalScope) -> str | None:
        if specifier := literal(field(node, "source")):
            self._names.refer(scope, chains.module(specifier), line_of(node), node.start_byte, "imports")
        return specifier

    def _imported(self, specifier: str, name: str, node: Node, scope: LexicalScope) -> list[Chain]:
        """Record the import of one name, and return its chains as a value and as a type."""
        found = [spelling.exported(specifier, name + mark) for mark in _BOTH]
        for chain in found if self._walker.is_typed else found[:1]:
            self._names.refer(scope, chain, line_of(node), node.start_byte, "imports")
        return found

    def _bind(self, name: str, found: list[Chain], part: Node, whole: Node, scope: LexicalScope) -> None:
        for mark, chain in zip(_BOTH, found, strict=True):
            scope.bind(name + mark, spelling.alias(chain, scope))
        if scope is self._names.file:
            self._names.imported(name, *lines_of(whole), line_of(part))


def _renaming(specifier: Node) -> tuple[str, str]:
    """The two names in `a as b`, or one name twice."""
    name, alias = field(specifier, "name"), field(specifier, "alias")
    return key(name), key(alias or name)
