"""Python's toolchain: pytest, and the interpreter."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from posixpath import basename

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains.pytest_collection import SETTINGS, Collector, read_settings
from kenning.features.impact.toolchains.toolchain import (
    COLLECTS,
    HAS_EXAMPLES,
    LOADS,
    Interpreter,
    Runner,
    Toolchain,
    Unseen,
    argument,
    driver,
    loaders,
)
from kenning.model.blocks import Block, Kind
from kenning.model.names import qualified_name
from kenning.parse.specs import is_prose

_GUIDES = "test*.txt"
"""pytest runs the examples in these unasked."""
_NAMING = ("python_files", "python_classes", "python_functions")
_PLUGINS = ("doctest", "xdoctest", "nbval", "nbmake", "markdown-docs")
"""Each starts the flags by which a plugin collects more."""


def _select(structure: Structure, tests: Sequence[Block], folder: str) -> Iterator[str]:
    """Node ids, or just the file where all its tests are wanted or pytest may not know one by its id."""
    collector = Collector(structure)
    wanted: dict[str, set[str | None]] = {}
    for test in tests:
        for path, name in [(test.path, None)] if test.kind is Kind.FILE else collector.places(test):
            wanted.setdefault(path, set()).add(name)
    for path, names in wanted.items():
        own = {qualified_name(block) for block in structure.blocks_in(path) if block.test}
        if None in names or (len(own) > 1 and own <= names):
            yield argument(structure, path)
        else:
            ids = sorted(name.replace(".", "::") for name in names if name)
            yield from (f"{argument(structure, path)}::{each}" for each in ids)


def _examples(structure: Structure) -> dict[str, str]:
    patterns = read_settings(structure).doctests or (_GUIDES,)
    paths = (path for path in structure.snapshot.paths() if any(fnmatchcase(basename(path), each) for each in patterns))
    return {path: _prompted(structure.text(path)) for path in paths if ">>> " in structure.text(path)}


def _prompted(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if line.lstrip().startswith((">>> ", "... ")))


def _interpreters(path: str, text: str) -> list[Interpreter]:
    return [] if path.lower().endswith(".pyi") else [Interpreter(("python3", "python"), ("-c", driver("python.py")))]


def _is_code(path: str) -> bool:
    return path.endswith(".py")


def _may_start_pytest(path: str) -> bool:
    """Its settings do, and so does any script: a Makefile, a workflow, a `noxfile.py`."""
    return not is_prose(path)


def _has_unread_settings(path: str) -> bool:
    return path not in SETTINGS and _may_start_pytest(path)


def _is_scripted(structure: Structure) -> bool:
    """A script gives it a flag that collects more, and its settings do not."""
    given = read_settings(structure).options
    for word in (each for each in _PLUGINS if f"--{each}" not in given):
        paths = structure.paths_with(word)
        scripts = (path for path in paths if not _is_code(path) or basename(path) in ("noxfile.py", "tasks.py"))
        if any(_may_start_pytest(path) and f"--{word}" in structure.text(path) for path in scripts):
            return True
    return False


TOOLCHAIN = Toolchain(
    "Python",
    (Runner("pytest", "python3 -m pytest -q", _select, is_scripted=_is_scripted),),
    unseen=(
        *(Unseen(word, f"--{word}", COLLECTS, _may_start_pytest) for word in _PLUGINS),
        Unseen("doctest_plus", r"\bdoctest_plus\b", COLLECTS, _may_start_pytest),
        *(Unseen(word, rf"\b{word}\b", COLLECTS, _has_unread_settings) for word in _NAMING),
        Unseen("", r"""(-o|--override-ini)[ =,"']*python_""", COLLECTS, SETTINGS.__contains__),
        Unseen("load_tests", r"\bdef load_tests\b", COLLECTS, _is_code),
        Unseen("pytest", r"\bdef pytest_(collect_file|pycollect_make\w+)\b|\bpytest_bdd\b", COLLECTS, _is_code),
        Unseen("test", r"\b__test__\b", COLLECTS, _is_code),
        Unseen("", ">>> ", HAS_EXAMPLES, lambda path: fnmatchcase(basename(path), _GUIDES)),
        Unseen("sybil", r"\b(from|import) sybil\b", HAS_EXAMPLES, _is_code),
        Unseen("doctest", r"\b(from|import) doctest\b", HAS_EXAMPLES, _is_code),
        *loaders("subprocess", "pexpect", "pytester", "testdir", "runpy", "pkgutil", "pydoc", "entry_points"),
        *loaders("import_module", "import_string", "spec_from_file_location", "SourceFileLoader", "importorskip"),
        *loaders("getfixturevalue", "lazy_fixture", "pytest_lazy_fixtures", "create_subprocess_exec"),
        Unseen("os", r"\bos\.(system|popen|exec[lv]p?e?|(posix_)?spawn\w*)\(", LOADS),
        *(Unseen(word, rf"(?<![\w.]){word}\(", LOADS) for word in ("exec", "eval", "globals", "__import__")),
    ),
    inputs=(*SETTINGS, _GUIDES),
    inherited=(*SETTINGS, "conftest.py"),
    collector=lambda structure: Collector(structure).collects,
    examples=_examples,
    module_suffix=".py",
    interpreters=_interpreters,
)
