"""Reads Scheme's libraries, definitions and tests."""

from dataclasses import dataclass, field

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parsed
from kenning.parse.global_names import enclosing
from kenning.parse.languages.scheme import libraries
from kenning.parse.languages.scheme.expressions import CLAUSES, PROCEDURES, SchemeExpressions, Step, defined_by
from kenning.parse.languages.scheme.libraries import Import, file_key, import_set, library_key, symbol_of
from kenning.parse.languages.scheme.reader import Form, docstring, read
from kenning.parse.outline import OutlineEntry
from kenning.parse.paths import beside
from kenning.parse.preamble import Preambles
from kenning.parse.scopes import Binding, LexicalScope

_LIBRARIES = ("define-library", "library")
_LOADERS = ("load", "include", "include-ci", "include-library-declarations", "load-from-path", "include-from-path")
_EXPORTERS = ("export", "export!", "export-syntax", "re-export", "replace", "re-export-syntax")
_TESTS = frozenset(
    (
        *("test", "test-assert", "test-equal", "test-eqv", "test-eq", "test-approximate", "test-error", "test-case"),
        *("pass-if", "pass-if-equal", "pass-if-exception"),
    )
)
_TEST_GROUPS = ("test-group", "with-test-prefix", "test-suite")
_INCLUDER = "includer of "


@dataclass
class _Library:
    """A library, or a file that is none."""

    scope: LexicalScope
    key: str = ""
    imports: list[Import] = field(default_factory=list)
    exports: list[tuple[str, str]] = field(default_factory=list)


class SchemeWalker(SchemeExpressions):
    """The half of the walk that makes blocks. Code is read last, since a definition holds for its whole library."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.program, self._error = read(text)
        self.forms: dict[OutlineEntry, Form] = {}
        self._text = text
        self._preambles = Preambles(text, (";",))
        self._libraries = {"": _Library(self.names.file)}
        self._code: list[Step] = []

    def walk(self) -> Parsed:
        """Read the whole file."""
        file = self.names.file
        self._declarations(self.program, self._libraries[""], file)
        # A file that a library includes sees the names of that library.
        file.bind(chains.WILDCARD, Binding(chains.space(_INCLUDER + self.outline.path), file))
        self.visit(self._code)
        for library in self._libraries.values():
            for outer, inner in library.exports if library.key else ():
                key = f"{library.key}.{symbol_of(outer)}"
                self.names.export(key, Binding(self.free(inner, library.scope), library.scope))
        line = None if self._error is None else self.outline.lines.line(self._error)
        return self.names.finish(f"syntax error at line {line}" if line else None)

    def free(self, name: str, scope: LexicalScope) -> Chain:
        """A name's definition in its library, else the import that spells it out, else what the wildcards give."""
        library = self._libraries[enclosing(scope)[0].prefix or ""]
        if symbol_of(name) in library.scope.bindings:
            return symbol_of(name)
        giving = [each for each in library.imports if each.original(name)]
        if explicit := next((each for each in giving if name in each.listed or each.prefix), None):
            return explicit.chain(name)
        if not any(name in each.hidden for each in library.imports):
            return symbol_of(name)
        return giving[0].chain(name) if len(giving) == 1 else chains.FOREIGN

    def _declarations(self, forms: list[Form], library: _Library, scope: LexicalScope) -> None:
        for form in forms:
            head, rest = form.head, form.items[1:]
            if head in _LIBRARIES and rest:
                self._library(form, rest[0])
            elif head == "define-module" and rest:
                self._module(rest, library)
            elif head in ("begin", "eval-when"):
                self._declarations(rest[head != "begin" :], library, scope)
            elif head == "cond-expand":
                self._declarations([each for clause in rest for each in clause.items[1:]], library, scope)
            elif head in ("import", "use-modules"):
                self._import(rest, library)
            elif head in _EXPORTERS:
                library.exports += libraries.exports(rest)
            elif head in _LOADERS:
                self._load(form, library)
            elif scope.prefix is not None and (names := defined_by(form)):
                self._define(form, names, library)
            elif head in _TESTS or head in _TEST_GROUPS:
                self._test(form, library, scope)
            else:
                self._code.append((form, scope))

    def _library(self, form: Form, name: Form) -> None:
        """A library that shares its file keeps its names apart."""
        library = self._libraries[""]
        if len(self.program) > 1:
            scope = self.names.unlisted(self.names.file, library_key(name), Nature.MODULE)
            scope.implicit = True
            library = self._libraries[scope.prefix or ""] = _Library(scope)
        self._name(library, name)
        self._declarations(form.items[2:], library, library.scope)

    def _module(self, arguments: list[Form], library: _Library) -> None:
        self._name(library, arguments[0])
        for keyword, value in libraries.options(arguments):
            if keyword in ("use-module", "autoload"):
                self._import([value], library)
            elif keyword in _EXPORTERS:
                library.exports += libraries.exports(value.items)

    def _name(self, library: _Library, name: Form) -> None:
        library.key = library_key(name)
        self.names.export(file_key(name), Binding(chains.file(self.outline.path), library.scope))

    def _import(self, forms: list[Form], library: _Library) -> None:
        scope = library.scope
        for form in forms:
            imported, line = import_set(form), self.outline.lines.line(form.start)
            library.imports.append(imported)
            self.names.refer(scope, chains.space(file_key(imported.library)), line, form.start, "imports")
            for name in imported.listed:
                self.names.imported(name, line)
            if imported.is_open and not imported.prefix:
                scope.bind(chains.WILDCARD, Binding(chains.space(library_key(imported.library)), scope))

    def _load(self, form: Form, library: _Library) -> None:
        scope, path = library.scope, self.outline.path
        for name in filter(None, (each.string for each in form.items[1:])):
            self.names.refer(scope, chains.module(name), self.outline.lines.line(form.start), form.start, "imports")
            scope.bind(chains.WILDCARD, Binding(chains.module(name), scope))
            if form.head.startswith("include") and not scope.prefix:
                included = beside(path, name)
                self.names.export(_INCLUDER + included, Binding(chains.file(path), scope))

    def _define(self, form: Form, names: list[Form], library: _Library) -> None:
        kind, scope = _kind(form), library.scope
        entry = self._add(kind, names[0].text, form, scope)
        for name in names:
            # Every value may be a procedure, and two definitions of one name must leave a call uncertain.
            scope.bind(symbol_of(name.text), Binding(None, scope, entry=entry, nature=Nature.FUNCTION))
            if form.head.endswith("public"):
                library.exports.append((name.text, name.text))
        if doc := docstring(form):
            first, last = map(self.outline.lines.line, (doc.start, doc.stop - 1))
            before, after = map(self.outline.lines.line, (form.items[1].stop - 1, form.items[3].start))
            entry.doc = (first, last) if before < first and last < after else entry.doc
        self._code.append((form, LexicalScope(scope, entry)))

    def _test(self, form: Form, library: _Library, scope: LexicalScope) -> None:
        title = form.items[1].string if len(form.items) > 2 else ""
        if not title or (form.head == "test" and len(form.items) < 4):
            self._code.append((form, scope))
            return
        is_group = form.head in _TEST_GROUPS
        entry = self._add(Kind.CLASS if is_group else Kind.FUNCTION, title, form, scope)
        inner = LexicalScope(scope, entry)
        for name in (name for each in form.items[2:] for name in defined_by(each)):
            inner.bind(name.text, Binding(chains.FOREIGN, inner))
        count = len(self.forms)
        if is_group:
            self._declarations(form.items[2:], library, inner)
        else:
            self._code += ((each, inner) for each in form.items[2:])
        entry.test = len(self.forms) == count  # A group stands for its checks if they have no names.

    def _add(self, kind: Kind, name: str, form: Form, scope: LexicalScope) -> OutlineEntry:
        line, owner = self.outline.lines.line, scope.owner
        qualified = f"{owner.qualified}.{name}" if owner.qualified else name
        entry = OutlineEntry(kind, name, line(form.start), line(form.stop - 1), owner, qualified)
        entry.signature = self._text[form.start : form.items[1].stop] + " ...)"
        entry.header = entry.start, line(form.items[1].stop - 1)
        self.forms[entry] = form
        return self.outline.add(self._preambles.attach(entry))


def _kind(form: Form) -> Kind:
    if form.head in ("define-record-type", "define-class"):
        return Kind.TYPE
    is_macro = "syntax" in form.head or "macro" in form.head
    is_procedure = (form.items[1].is_list and form.head != "define-values") or form.items[-1].head in (
        *PROCEDURES,
        *CLAUSES,
    )
    return Kind.FUNCTION if is_macro or is_procedure else Kind.VARIABLE
