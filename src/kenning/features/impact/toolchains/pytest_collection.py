"""What pytest collects, by the settings at the workspace's root, and by which ids it knows each test.

One id that pytest does not know stops a whole run. So where that is in doubt, a test is known only by its file.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from configparser import ConfigParser, Error
from fnmatch import fnmatchcase
from functools import cache
from posixpath import basename
from typing import Any, NamedTuple

from kenning.features.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.names import qualified_name
from kenning.parse.chains import WILDCARD

SETTINGS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
"""The files, in the order in which pytest tries them, and its section in each."""

_USUAL_FILES = ("test*.py", "*_test.py", "*_tests.py")
"""Other runners find tests in these, and pytest does if it is given one."""
_MAY_HIDE_TESTS = re.compile(
    r"importorskip|allow_module_level|\.__test__|abstractmethod|^(del| {,4}raise) |@(parameterized|ddt)", re.M
)
"""What skips a whole file, takes a test away, or puts others in its place."""
_IS_FIXTURE = re.compile(r"^\s*@[\w.]*fixture\b", re.M)
_MAY_BE_CALLABLE = re.compile(r"[^=]*=\s*(lambda\b|[A-Za-z_][\w.]*(\(|\s*$))")


class _Settings(NamedTuple):
    files: tuple[str, ...]
    classes: tuple[str, ...]
    functions: tuple[str, ...]
    options: str
    doctests: tuple[str, ...]
    """Patterns for the names of the files whose examples it is told to run."""


def read_settings(structure: Structure) -> _Settings:
    """Those of the first file that has any."""
    sections = (_section(name, structure.text(name)) for name in SETTINGS if structure.snapshot.has_text(name))
    section = next((each for each in sections if each is not None), {})

    def words(key: str, default: str = "") -> tuple[str, ...]:
        given = section.get(key, default)
        return tuple(map(str, given)) if isinstance(given, list) else tuple(str(given).split())

    options = " ".join(words("addopts"))
    doctests = re.findall(r"""--doctest-glob[= ]["']?([^\s"']+)""", options)
    if "--doctest-modules" in options:
        doctests = ["*.py", *(doctests or ["test*.txt"])]
    files = words("python_files", "test_*.py *_test.py")
    return _Settings(
        files, words("python_classes", "Test"), words("python_functions", "test"), options, tuple(doctests)
    )


def _section(name: str, text: str) -> Mapping[str, Any] | None:
    """A file that is named after pytest counts even if it is empty."""
    absent: Mapping[str, Any] | None = {} if "pytest" in name else None
    try:
        if name.endswith(".toml"):
            table = tomllib.loads(text)
            for key in SETTINGS[name].split("."):
                table = table[key]
            return dict(table.get("ini_options", table))
        parser = ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser[SETTINGS[name]])
    except (Error, AttributeError, KeyError, TypeError, ValueError):
        return absent


class Collector:
    """Follows pytest's rules, and unittest's for its classes."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._settings = read_settings(structure)
        self._may_hide_tests = cache(lambda path: bool(_MAY_HIDE_TESTS.search(structure.text(path))))
        self._is_case = cache(self._derives_from_test_case)
        self._variables = cache(self._variables_of)
        self._is_test_class = cache(self._is_collected_class)

    def collects(self, block: Block) -> bool:
        """Whether a block is a test anywhere."""
        return any(self.places(block))

    def places(self, block: Block) -> Iterator[tuple[str, str | None]]:
        """Each file in which a block is a test, with its dotted name there if that is sure."""
        if not self._may_be_a_test(block):
            return
        if not (owner := self._structure.owner(block)):
            if block.kind is Kind.VARIABLE or _is_named(block.name, self._settings.functions):
                name = block.name if self._is_plain(block) else None
                yield from self._in_files(block, name, block.test and _is_file(block.path, _USUAL_FILES))
            return
        for cls in self._structure.descendants(owner):
            prefixes = ("test", "runTest") if self._is_case(cls) else self._settings.functions
            if self._is_test_class(cls) and _is_named(block.name, prefixes):
                name = f"{qualified_name(cls)}.{block.name}" if self._is_sure(block, cls) else None
                yield from self._in_files(cls, name, _is_file(cls.path, _USUAL_FILES))
            elif self._structure.has_foreign_base(cls.id) and block.test and self._flag(cls) is not False:
                yield cls.path, None  # The library's class may be a `TestCase`.
            else:
                users = (self._structure.block(edge.src) for edge in self._structure.edges_to(cls.id))
                aliases = (each for each in users if each.kind is Kind.VARIABLE and each.parent == each.path)
                yield from (place for alias in aliases for place in self.places(alias))

    def _may_be_a_test(self, block: Block) -> bool:
        """A module may also make a test or a class of tests, and assign it."""
        names = (*self._settings.functions, "test", "runTest")
        if block.kind is Kind.VARIABLE and _is_named(block.name, (*names, *self._settings.classes)):
            return bool(_MAY_BE_CALLABLE.match(self._structure.snapshot.text(block)))
        if block.kind not in CALLABLES or not _is_named(block.name, names):
            return False
        return block.test or not _IS_FIXTURE.search(self._structure.above(block))

    def _in_files(self, block: Block, name: str | None, is_by_convention: bool) -> Iterator[tuple[str, str | None]]:
        """A function or class is collected where it is defined, and by the test files that import it."""
        structure, files = self._structure, self._settings.files
        is_in_test_file = is_by_convention or _is_file(block.path, files)
        if is_in_test_file and self._flag(structure.block(block.path)) is not False:
            yield block.path, name
        edges = (*structure.edges_to(block.id), *structure.edges_to(block.path))
        for importer in (edge.src for edge in edges if edge.rel == "imports" and _is_file(edge.src, files)):
            if not {block.name, WILDCARD}.isdisjoint(structure.snapshot.symbols(importer)):
                yield importer, None

    def _is_collected_class(self, cls: Block) -> bool:
        structure, flag = self._structure, self._flag(cls)
        outer = structure.owner(cls)
        if flag is False or (outer and not self._is_test_class(outer)):
            return False
        members = {member.name for each in structure.ancestry(cls.id) for member in structure.children(each)}
        is_named = flag or _is_named(cls.name, self._settings.classes)
        return self._is_case(cls) or (is_named and members.isdisjoint(("__init__", "__new__")))

    def _derives_from_test_case(self, cls: Block) -> bool:
        ancestry = map(self._structure.block, self._structure.ancestry(cls.id))
        return any(base.endswith("TestCase") for each in ancestry for base in self._structure.bases(each))

    def _variables_of(self, holder: Block) -> dict[str, Block]:
        """Those of a module, or those that a class has or inherits."""
        bases = reversed(self._structure.ancestry(holder.id))
        members = (each for base in bases for each in self._structure.children(base))
        return {each.name: each for each in members if each.kind is Kind.VARIABLE}

    def _flag(self, holder: Block) -> bool | None:
        """What its `__test__` says."""
        flag = self._variables(holder).get("__test__")
        return not re.search(r"=\s*(False|None|0)\b", self._structure.snapshot.text(flag)) if flag else None

    def _is_sure(self, method: Block, cls: Block) -> bool:
        """`runTest` runs only where there is no other test, and a class may put `None` in the place of a test."""
        is_replaced = method.name in self._variables(cls)
        return method.name != "runTest" and not is_replaced and self._is_plain(method) and self._is_plain(cls)

    def _is_plain(self, block: Block) -> bool:
        """Whether it is a definition that is there whenever its file is collected, and not one under an `if`."""
        structure = self._structure
        owner = structure.owner(block)
        usual = self._indent(structure.children(owner.id)[0]) if owner else 0
        return block.kind is not Kind.VARIABLE and self._indent(block) == usual and not self._may_hide_tests(block.path)

    def _indent(self, block: Block) -> int:
        line = self._structure.lines(block, block.start, block.start)
        return len(line) - len(line.lstrip())


def _is_named(name: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a prefix or a glob."""
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def _is_file(path: str, patterns: Iterable[str]) -> bool:
    return any(
        fnmatchcase(f"/{path}", f"*/{each}") if "/" in each else fnmatchcase(basename(path), each) for each in patterns
    )
