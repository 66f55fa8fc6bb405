"""What a file that a query describes takes from other files, and gives them."""

import posixpath

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.queried.expressions import QueriedExpressions
from kenning.parse.languages.queried.roles import Marked, Role
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs import Spec
from kenning.parse.syntax import line_of, lines_of

_ITS_FILE = "/"
"""After the key of a module, that of the file which declares it."""


def folder_key(space: str, folder: str) -> str:
    """The key of the package that a folder is. It has no dot, so no member's key can be the same."""
    return f"{space}{folder.replace('.', '/')}/"


def guess_key(space: str, symbol: str) -> str:
    """The key of all that a name may mean."""
    return f"{space}?{symbol}"


class QueriedImports(QueriedExpressions):
    """The part of the walk that reads packages, imports and exports."""

    def __init__(self, path: str, text: str, spec: Spec) -> None:
        super().__init__(path, text, spec)
        self.handlers |= {Role.PACKAGE: self._package, Role.IMPORT: self._import, Role.EXPORT: self._export}
        self._segments: list[str] = []
        self._lists_exports = False
        if self.rules.package_is_folder:
            self.package = folder_key(self.rules.space, posixpath.dirname(path))

    def walk(self, root: Node) -> None:
        super().walk(root)
        roles = {mark.role for mark in self.marks.values()}
        self._lists_exports = Role.EXPORT in roles
        if self.rules.has_packages and Role.PACKAGE not in roles:
            self._see(chains.space(self.package))

    def publish(self, symbol: str, chain: Chain, is_listed: bool = False) -> None:
        """Export a top-level name. A list of exports decides, but not for what a type in it may stand for."""
        is_shared = (self.rules.has_packages or self._segments) and not self.outline.path.endswith(self.rules.scripts)
        if is_shared and not (self._lists_exports and is_listed):
            self.names.export(f"{self.package}.{symbol}", Binding(chain, self.names.file))
        self.suggest(symbol, chain)

    def suggest(self, symbol: str, chain: Chain) -> None:
        """Let any file guess that a name means this."""
        if self.rules.guesses:
            self.names.export(guess_key(self.rules.space, symbol), Binding(chain, self.names.file))

    def _see(self, chain: Chain) -> None:
        self.names.file.bind(chains.WILDCARD, Binding(chain, self.names.file))

    def _package(self, mark: Marked, scope: LexicalScope) -> None:
        """A second clause names a package inside the first."""
        self._segments = [*(self._segments if self.rules.has_packages else ()), *self.words(mark)]
        self.package = self.key(self._segments)
        if self.rules.has_modules:
            key = self.package if mark.has("whole") else self.package + _ITS_FILE
            self.names.export(key, Binding(chains.file(self.outline.path), self.names.file))
        if self.rules.has_packages:
            seen = Binding(chains.space(self.package), self.names.file)
            self.names.file.bindings.setdefault(chains.WILDCARD, []).insert(0, seen)
        self.visit_rest(mark, scope)

    def _export(self, mark: Marked, scope: LexicalScope) -> None:
        symbol = self.symbol(self.name(mark))
        self.publish(symbol, symbol)

    def _import(self, mark: Marked, scope: LexicalScope) -> None:
        segments = self.words(mark, "path") if "path" in mark.parts else []
        holder = self.use(mark.part("value"), scope) if "value" in mark.parts else None
        written = self.word(name) if (name := mark.part("name")) else ""
        renamed = self.word(alias) if (alias := mark.part("as")) else ""
        if self.rules.has_modules and (renamed or mark.has("short")) and (not written or mark.has("short")):
            full = [*self.aliases.get(segments[0], segments[:1]), *segments[1:], *filter(None, written.split("."))]
            self.aliases[renamed or full[-1]] = segments = full
            self._note(mark, renamed or full[-1], chains.space(self.key(full)), scope)
            written = ""
        elif self.rules.has_modules:
            self._note(mark, "", self.absolute(segments), scope)
        if self.rules.has_modules:
            self._note(mark, "", chains.space(self.key(segments) + _ITS_FILE), scope)
        if mark.has("wildcard"):
            self._see(holder or self.absolute(segments))
            self._note(mark, "", holder or self.absolute(segments), scope)
            if written:
                scope.bind(self.symbol(written), Binding(chains.UNKNOWN, scope))
        elif written:
            for each in written.split():
                self._take(mark, holder or self.absolute(segments), each, renamed or each, scope)
        elif segments and not self.rules.has_modules:
            self._take(mark, self.absolute(segments[:-1]), segments[-1], renamed or segments[-1], scope)

    def _take(self, mark: Marked, holder: Chain, name: str, known_as: str, scope: LexicalScope) -> None:
        """Import every meaning of a name."""
        meanings = {self.symbol(known_as, each): self.symbol(name, each) for each in (False, True)}
        for ours, theirs in meanings.items():
            scope.bind(ours, Binding(chains.member(holder, theirs), scope, nature=Nature.ALIAS))
            self._note(mark, known_as, chains.member(holder, theirs), scope)
        if self.rules.has_extensions:
            ours, theirs = (chains.extension(self.symbol(each, is_called=True)) for each in (known_as, name))
            self.names.file.bind(ours, Binding(chains.member(holder, theirs), scope, nature=Nature.ALIAS))

    def _note(self, mark: Marked, name: str, chain: Chain, scope: LexicalScope) -> None:
        self.names.refer(scope, chain, line_of(mark.node), mark.node.start_byte, "imports", self.outline.file)
        if name:
            self.names.imported(name, *lines_of(mark.node))
