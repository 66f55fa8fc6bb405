"""The test runners, and the arguments that make each run some tests."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kenning.features.impact.structure import Structure
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.names import qualified_name
from kenning.worktree.files import name_on_disk

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")


class Runner(NamedTuple):
    """A test runner."""

    command: str
    """What starts it, unless the config says otherwise. Some have no usual command."""
    suffixes: tuple[str, ...]
    words: Callable[[Structure, Sequence[Block]], Iterable[str]] | None = None
    """What selects some tests. Without it, the whole suite runs."""
    everything: tuple[str, ...] = ()
    """The arguments that make it run every test."""
    sign: str = ""
    """A pattern that `package.json` has if a project uses it, where its language has several runners."""
    settings: tuple[str, ...] = ()
    """The names of the files that configure it."""
    collects: str = ""
    """Matches a setting by which it finds tests that the conventions do not."""


def runner_named(name: str) -> Runner:
    """The runner that a person means."""
    if runner := RUNNERS.get(name.strip().lower()):
        return runner
    raise BadRequest(f"there is no runner {name!r}; use one of {', '.join(RUNNERS)}")


def is_collected(structure: Structure, test: Block) -> bool:
    """Whether a runner can be told to run a test."""
    return not test.path.endswith(RUNNERS["pytest"].suffixes) or any(_collected(structure, test))


def arguments(runner: Runner, structure: Structure, tests: Iterable[Block]) -> tuple[str, ...]:
    """The words for those of the tests that are in the runner's language, to be run from the workspace's root."""
    ours = sorted((test for test in tests if test.path.endswith(runner.suffixes)), key=lambda test: test.id)
    return tuple(dict.fromkeys(runner.words(structure, ours))) if ours and runner.words else ()


def _pytest(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    """Node ids, or just the file where all its tests are wanted."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for test in tests:
        for path, name in _collected(structure, test):
            wanted[path].add(name)
    for path, names in sorted(wanted.items()):
        own = {qualified_name(block) for block in structure.blocks_in(path) if block.test}
        if len(own) > 1 and own <= names:
            yield _path(structure, path)
        else:
            yield from (f"{_path(structure, path)}::{name.replace('.', '::')}" for name in sorted(names))


def _collected(structure: Structure, test: Block) -> Iterator[tuple[str, str]]:
    """Where pytest finds a test: a method runs in each class that inherits it, and not in a mixin."""
    if not (owner := structure.owner(test)):
        yield test.path, qualified_name(test)
    for cls in structure.descendants(owner) if owner else ():
        names = [structure.block(each).name for each in structure.ancestry(cls.id)]
        is_case = structure.has_foreign_base(cls.id) or any(name.endswith("TestCase") for name in names)
        if cls.name.startswith("Test") or is_case:
            yield cls.path, f"{qualified_name(cls)}.{test.name}"


def _go(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    """A suite's methods run under another function's name, so with one of those the packages run whole."""
    if all(test.kind is Kind.FUNCTION for test in tests):
        yield f"-run=^({_any_of(test.name for test in tests)})$"
    yield from (f"./{_on_disk(structure, test.path)}".rpartition("/")[0] for test in tests)


def _cargo(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    """Each filter matches any test whose path holds it."""
    yield from ("--workspace", "--")
    yield from (qualified_name(test).replace(".", "::") for test in tests)


def _jest(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    yield "--runTestsByPath"
    yield from _vitest(structure, tests)


def _files(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    return (_path(structure, test.path) for test in tests)


def _vitest(structure: Structure, tests: Sequence[Block]) -> Iterator[str]:
    yield from _files(structure, tests)
    yield f"--testNamePattern=({_any_of(_title(test.name) for test in tests)})$"


def _title(name: str) -> str:
    """A pattern for a test's full title, which may have placeholders and may have been cut."""
    return re.sub(r"(%[a-zA-Z#$]|\$\{[^}]*\}|\$[\w.#]+|[^0-9A-Za-z_])+", ".*", name)


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(sorted(set(patterns)))


def _path(structure: Structure, path: str) -> str:
    """A path that no runner takes for a flag or a file of arguments."""
    return "./" * path.startswith(("-", "@")) + _on_disk(structure, path)


def _on_disk(structure: Structure, path: str) -> str:
    return name_on_disk(structure.snapshot.root, path)


RUNNERS = {
    "pytest": Runner(
        "python3 -m pytest -q",
        (".py",),
        _pytest,
        settings=("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"),
        collects=r"\bpython_(files|classes|functions)\b|--x?doctest|\bdoctest_plus\b|--nb(val|make)|--markdown-docs",
    ),
    "go": Runner("go test", (".go",), _go, ("./...",)),
    "cargo": Runner("cargo test --offline", (".rs",), _cargo, ("--workspace",)),
    "vitest": Runner("vitest run", _SCRIPTS, _vitest, sign="vitest"),
    "jest": Runner("jest", _SCRIPTS, _jest, sign="jest"),
    "node": Runner("node --test", _SCRIPTS, _files, sign=r'\bnode [^"]{0,200}--test\b'),
    "junit": Runner("", (".java",)),
    "dotnet": Runner("", (".cs",)),
    "phpunit": Runner("", (".php",)),
    "ruby": Runner("", (".rb",)),
    "c": Runner("", (".c", ".cc", ".cpp", ".cxx")),
    "scheme": Runner("", (".scm", ".ss", ".sls", ".sld", ".sps")),
}
