"""Reads what pytest and unittest do unasked: they fill a test's parameters with fixtures, and run set-up code."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.python import fixtures
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope, Names
from kenning.parse.syntax import line_of

_TEST_FILE = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$")
_PYTEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$")
_SET_UP = re.compile(
    r"(async)?(setUp|tearDown|SetUp|TearDown)(Class|Module|TestData)?|(setup|teardown)(_(method|class|function|module))?"
)


class Tests:
    """The tests and fixtures of one file."""

    def __init__(self, path: str, names: Names) -> None:
        self._names = names
        self._holds_tests = bool(_TEST_FILE.search(path))
        self._is_pytests = bool(_PYTEST_FILE.search(path))
        self._is_conftest = path.rpartition("/")[2] == "conftest.py"
        self._fixtures: dict[str, OutlineEntry] = {}
        """By the name that asks for each, after its class's prefix."""
        self._marks: dict[OutlineEntry | None, Sequence[str]] = {}
        self._requests: list[tuple[OutlineEntry, str, int, list[Binding]]] = []

    def define(self, entry: OutlineEntry, scope: LexicalScope, decorators: Sequence[str]) -> bool:
        """Take note of a function, and return whether it is a fixture."""
        fixture = fixtures.declared(entry.name, decorators) if decorators else None
        if fixture:
            self._fixtures[f"{scope.prefix}{fixture.name}"] = entry
        entry.test = self._holds_tests and not fixture and entry.name.startswith("test")
        may_set_up = self._holds_tests or entry.name.startswith(("setUp", "tearDown"))
        if fixture.autouse if fixture else may_set_up and _SET_UP.fullmatch(entry.name):
            # The edge is from the class or file. One from each test would bury the callers that the code spells out.
            self._names.refer(scope, entry.qualified, entry.start, 0)
        return bool(fixture)

    def returns(self, entry: OutlineEntry) -> None:
        """Take note that a function returns a value. In a file such as `tests.py`, that shows it to be a predicate."""
        entry.test &= self._is_pytests or entry.kind is Kind.METHOD

    def mark(self, entry: OutlineEntry, marks: Sequence[str]) -> None:
        """Take note of the decorators of a function or class, or of a file's or class's `pytestmark`."""
        self._marks[entry] = [*self._marks.get(entry, ()), *marks]
        self._requests += ((entry, name, entry.start, []) for name in fixtures.used(marks))

    def fill(self, entry: OutlineEntry, parameters: Node, inner: LexicalScope) -> None:
        """Give each plain parameter of a test or fixture the value of the fixture that it names."""
        marks = [*self._marks.get(entry, ()), *self._marks.get(entry.parent, ())]
        given = fixtures.parametrized(marks)
        starts = {each.start_byte for each in parameters.named_children if each.type.endswith("default_parameter")}
        for name, bindings in inner.bindings.items():
            if name not in given and name not in ("self", "cls") and bindings[0].at not in starts:
                untyped = [binding for binding in bindings if binding.chain == chains.UNKNOWN]
                self._requests.append((entry, name, line_of(parameters), untyped))

    def finish(self) -> None:
        """Settle the requests, now that all the file's own fixtures are known."""
        file = self._names.file
        if self._holds_tests or self._is_conftest:
            self._names.refer(file, chains.module(fixtures.REQUEST), 1, 0, "imports")
        for entry, name, line, bindings in self._requests:
            value = self._function(entry, name) + chains.CALL
            self._names.refer(file, value, line, 0, src=entry)
            for binding in bindings:
                binding.chain, binding.scope = value, file

    def _function(self, asker: OutlineEntry, name: str) -> Chain:
        """A fixture that has the name of one further out may ask for that one, so the asker is never the answer."""
        for holder in (asker, asker.parent, self._names.outline.file):
            prefix = f"{holder.qualified}." if holder and holder.qualified else ""
            if (found := self._fixtures.get(prefix + name)) and found is not asker:
                return found.qualified
        bindings = self._names.file.bindings.get(name, ())
        if any(
            (binding.chain or "").startswith(chains.MODULE) and ":" in (binding.chain or "") for binding in bindings
        ):
            return name + chains.MAYBE  # A fixture can be imported, but so can anything else of that name.
        return chains.module(fixtures.REQUEST + name)
