"""Reads tests as Jest, Vitest, Mocha, Playwright and `node:test` write them: as calls."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import nodes
from kenning.parse.languages.javascript.definitions import Definitions
from kenning.parse.languages.javascript.essence import unescaped
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import operands, source, terms

_TEST_FILE = re.compile(r"(^|/)(__tests__|tests?|specs?|e2e)/|(^|[/._-])(test|spec|cy)(-d)?\.\w+$")
_TESTS = frozenset({"it", "test", "specify", "fit", "xit", "xtest"})
_SUITES = frozenset({"describe", "suite", "context", "fdescribe", "xdescribe"})
_HOOKS = frozenset({"beforeEach", "afterEach", "beforeAll", "afterAll", "before", "after"})
_MODIFIERS = frozenset(
    {"concurrent", "each", "failing", "fails", "fixme", "for", "only", "parallel", "runIf", "sequential", "serial"}
    | {"shuffle", "skip", "skipIf"}
)
_LONGEST_SLUG = 80


@dataclass
class _Suite:
    titles: tuple[str, ...] = ()
    prefix: str = ""
    outer: "_Suite | None" = None
    hooks: list[str] = field(default_factory=list)


class Suites:
    """A suite is a class, and a test is a function whose name is the full title that runners match."""

    def __init__(self, walker: Definitions) -> None:
        self._walker = walker
        self._suite = _Suite()
        self._tests: list[tuple[OutlineEntry, _Suite]] = []
        self._serial = 0
        self._is_looking = bool(_TEST_FILE.search(walker.outline.path))

    def read(self, call: Node, scope: LexicalScope) -> bool:
        """Read a call if it is a suite, a test or a hook."""
        if not self._is_looking or not (verb := _verb(call)):
            return False
        given = nodes.arguments(call)
        callback = next((each for each in given if each.type in nodes.FUNCTIONS), None)
        # A test's function may be made elsewhere, but `test.skip(isSlow, "why")` is no test.
        is_titled = len(given) > 1 and given[0] != callback and bool(callback or "string" in given[0].type)
        if not (is_titled or (verb in _HOOKS and given)):
            return False
        title = verb if verb in _HOOKS else _title(given[0])
        entry = self._add(Kind.CLASS if verb in _SUITES else Kind.FUNCTION, title, call, callback, scope)
        inner = LexicalScope(scope, entry)
        self._walker.visit([operands(call)[0]], inner)
        if verb in _SUITES:
            self._read_suite(entry, title, given, callback, inner)
            return True
        if verb in _HOOKS:
            self._suite.hooks.append(self._unique(verb))
            self._walker.names.file.bind(
                self._suite.hooks[-1], Binding(None, inner, entry=entry, nature=Nature.FUNCTION)
            )
        else:
            entry.name, entry.test = " ".join((*self._suite.titles, title)), True
            self._tests.append((entry, self._suite))
        self._is_looking = False
        self._walker.visit(given, inner)
        self._is_looking = True
        return True

    def finish(self) -> None:
        """Running a test runs the hooks of every suite around it, wherever they are written."""
        names = self._walker.names
        for entry, innermost in self._tests:
            suite: _Suite | None = innermost
            while suite:
                for hook in suite.hooks:
                    names.refer(names.file, hook + chains.CALL, entry.start, 0, src=entry)
                suite = suite.outer

    def _add(self, kind: Kind, title: str, call: Node, callback: Node | None, scope: LexicalScope) -> OutlineEntry:
        slug = re.sub(r"[^\w$]+", "-", title)[:_LONGEST_SLUG].strip("-") or "untitled"
        holder = LexicalScope(None, scope.owner, self._suite.prefix)
        entry = self._walker.add(kind, slug, nodes.statement(call), holder, callback)
        entry.signature += ")" if callback else ""
        return entry

    def _read_suite(
        self, entry: OutlineEntry, title: str, given: list[Node], callback: Node | None, scope: LexicalScope
    ) -> None:
        outer = self._suite
        self._suite = _Suite((*outer.titles, title), f"{outer.prefix}{self._unique(entry.name)}.", outer)
        # Suites are mostly titled after what they test, and that name should go on meaning one thing.
        entry.name = f"describe {title}"
        self._walker.visit([each for each in given if each != callback], scope)
        if callback:
            self._walker.open_function(callback, scope, self._suite.prefix)
        self._suite = outer

    def _unique(self, name: str) -> str:
        self._serial += 1
        return chains.tagged(name, str(self._serial))


def _verb(call: Node) -> str | None:
    """The `it` of `it(...)` or `it.skip.each(table)(...)`, and the `describe` of `test.describe(...)`."""
    callee = operands(call)[0]
    if callee.type == "call_expression":
        callee = operands(callee)[0]
        if source(nodes.field(callee, "property")) not in _MODIFIERS:
            return None
    names = [name for name in nodes.dotted(callee) if name not in _MODIFIERS]
    if len(names) == 2 and names[0] == "test":
        del names[0]
    return names[0] if len(names) == 1 and names[0] in _TESTS | _SUITES | _HOOKS else None


def _title(node: Node) -> str:
    """A title as the runner prints it, with `${...}` for each part that is known only then."""
    pieces = (
        unescaped(source(part)[1:-1]) if part.type in ("string", "template_string") else "${" + source(part) + "}"
        for part in terms(node, lambda each: each.type == "binary_expression" and nodes.has(each, "+"))
    )
    return re.sub(r"[\s\0-\x1f]", " ", "".join(pieces))
