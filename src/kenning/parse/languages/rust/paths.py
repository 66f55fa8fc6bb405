"""Reads Rust's paths and `use` declarations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.rust import library, names
from kenning.parse.languages.rust.names import is_capitalized, name_of, segments
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import line_of, lines_of, operands
from kenning.parse.walking import TreeWalker

_KEYWORDS = ("", "crate", "self", "super")


@dataclass
class Module:
    """The file, or a module inside it."""

    scope: LexicalScope
    chain: Chain
    names: list[str]
    """Those of the modules from the file down to it."""
    imports: dict[str, list[str]] = field(default_factory=dict)
    globs: list[list[str]] = field(default_factory=list)


class Paths(TreeWalker):
    """The part of the walk that knows which module it is in."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.modules = [Module(self.names.file, chains.file(path), [])]
        self.visitors |= {"use_declaration": self._use, "extern_crate_declaration": self._extern_crate}

    def record(self, chain: Chain, node: Node, scope: LexicalScope, rel: str = "uses") -> Chain:
        # It is looked up from its end, where the values of the blocks inside it have been bound.
        self.names.refer(scope, chain, line_of(node), node.end_byte, rel)
        return chain

    def path_chain(self, path: list[str], ends_in_holder: bool = False) -> Chain:
        """The chain of a path that names a value or a type, or else a module."""
        supers = 0
        while path[:1] == ["super"] or path[:2] == ["self", "super"]:
            if path[0] == "super":
                supers += 1
            path = path[1:]
        symbols = [*map(names.holder, path[:-1]), *(map(names.holder, path[-1:]) if ends_in_holder else path[-1:])]
        if supers:
            outside = supers + 1 - len(self.modules)
            symbols.insert(0, chains.module(f"super {outside}") if outside > 0 else self.modules[-1 - supers].chain)
        elif path[0] == "crate":
            symbols[0] = chains.module("crate ")
        elif path[0] == "self" and (len(path) > 1 or ends_in_holder):
            symbols[0] = self.modules[-1].chain
        elif not path[0]:
            symbols[:2] = [chains.module(f"extern {path[1]}") if len(path) > 1 else chains.UNKNOWN]
        elif path[0] in library.CRATES and len(path) > 1:
            return chains.FOREIGN
        return chains.MEMBER.join(symbols)

    def finish_module(self) -> None:
        """Bind the globs of the innermost module. None may be found through a glob, so their roots are spelt out."""
        module = self.modules[-1]
        for path in module.globs:
            path = [*module.imports.get(path[0], path[:1]), *path[1:]]
            is_bound = path[0] in _KEYWORDS or names.holder(path[0]) in module.scope.bindings
            starts = [[]] if is_bound else [[""], *(glob for glob in module.globs if glob in (["super"], ["crate"]))]
            for start in starts:
                module.scope.bind(chains.WILDCARD, Binding(self.path_chain([*start, *path], True), module.scope))
        self.modules.pop()

    def _use(self, node: Node, scope: LexicalScope) -> None:
        for path, name, leaf in _leaves(node.child_by_field_name("argument"), []):
            if name == chains.WILDCARD:
                self.record(self.path_chain(path, True), leaf, scope, "imports")
                self._glob(path, scope, leaf)
                continue
            # Nothing is known yet of a lone name, which would otherwise be taken for the import itself.
            path = ["", name] if path == [name] else path
            meanings = {name: self.path_chain(path)}
            if not is_capitalized(path[-1]) and (path[0] != name or len(path) == 1):
                meanings[names.module(name)] = self.path_chain(path, True)
            for symbol, chain in meanings.items():
                self.record(chain, leaf, scope, "imports")
                scope.bind(symbol, Binding(chain, scope, leaf.start_byte if scope.ordered else 0, nature=Nature.ALIAS))
            if not scope.ordered:
                self.modules[-1].imports[name] = path
                self.names.imported(name, *lines_of(node), line_of(leaf))

    def _glob(self, path: list[str], scope: LexicalScope, leaf: Node) -> None:
        if not scope.ordered:
            self.modules[-1].globs.append(path)
        elif scope.parent:
            source = Binding(self.path_chain(path, True), replace(scope), leaf.end_byte)
            scope.parent = self.names.unlisted(
                scope.parent, chains.tagged("", f"glob {leaf.start_byte}"), Nature.FUNCTION
            )
            scope.parent.implicit = True
            scope.parent.bind(chains.WILDCARD, source)

    def _extern_crate(self, node: Node, scope: LexicalScope) -> None:
        name, alias = name_of(node.child_by_field_name("name")), name_of(node.child_by_field_name("alias"))
        crate = chains.module("crate " if name == "self" else f"extern {name}")
        self.record(crate, node, scope, "imports")
        scope.bind(names.module(alias or name), Binding(crate, scope, nature=Nature.ALIAS))


def _leaves(node: Node | None, start: list[str]) -> Iterator[tuple[list[str], str, Node]]:
    """Each path of a `use` tree, with the name that it binds."""
    if node is None:
        return
    part = node.child_by_field_name
    if node.type == "use_list":
        for each in operands(node):
            yield from _leaves(each, start)
    elif node.type == "scoped_use_list":
        yield from _leaves(part("list"), start + segments(part("path")))
    elif node.type == "use_wildcard":
        yield start + [name for each in operands(node) for name in segments(each)] or ["crate"], chains.WILDCARD, node
    else:
        path = start + segments(part("path") if node.type == "use_as_clause" else node)
        path = path[:-1] if path[-1] == "self" and len(path) > 1 else path
        if name := name_of(part("alias")) or path[-1]:
            yield path, name, node
