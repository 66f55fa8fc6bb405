"""pytest's fixtures: which functions are fixtures, and which one a test's parameter asks for."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.specs.walked import PYTHON
from kenning.parse.syntax import field_text, source, syntax_tree

REQUEST = "!"
"""Starts the specifier of a fixture that a file does not define. Alone, it names the nearest `conftest.py`."""

_FIXTURE = re.compile(r"@\s*(?:\w+\.)*(?:yield_)?fixture\b")
_ALIAS = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")
_PARAMETRIZED = re.compile(r"""parametrize\(\s*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|\([^)]*\)|\[[^]]*\])""")
_USED = re.compile(r"usefixtures\(([^)]*)\)")
_BUILT_IN = frozenset(
    ("cache", "capfd", "capfdbinary", "caplog", "capsys", "capsysbinary", "monkeypatch", "pytestconfig", "recwarn")
) | {"record_property", "request", "tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory"}


class Fixture(NamedTuple):
    """What a fixture's decorator says."""

    name: str
    autouse: bool


class _Provider(NamedTuple):
    """What a `conftest.py` or a plugin offers: its fixtures' functions by name, and the modules that it takes in."""

    functions: dict[str, str]
    modules: list[str]


def declared(function: str, decorators: Iterable[str]) -> Fixture | None:
    """The fixture that a function with these decorators is, if it is one."""
    for text in filter(_FIXTURE.match, decorators):
        alias = _ALIAS.search(text)
        return Fixture(alias[1] if alias else function, bool(_AUTOUSE.search(text)))
    return None


def parametrized(decorators: Iterable[str]) -> set[str]:
    """The parameters that get their values from `parametrize`, and so name no fixture."""
    direct = (text for text in decorators if "indirect" not in text)
    return {name for text in direct for names in _PARAMETRIZED.findall(text) for name in re.findall(r"\w+", names)}


def used(marks: Iterable[str]) -> list[str]:
    """The fixtures that `usefixtures` marks name."""
    return [name for text in marks for names in _USED.findall(text) for name in re.findall(r"""["'](\w+)""", names)]


def locate(name: str, path: str, repository: Repository, find: Callable[[str, str], str | None]) -> Chain:
    """The function of the fixture that `path` asks for. `find` gives the file of a module that a file names."""
    conftests = (each for folder in (*folders(path), "") if (each := folder + "conftest.py") != path)
    for conftest in filter(repository.exists, conftests):
        if not name:
            return chains.file(conftest)
        for provider, functions in _providers(conftest, repository, find):
            if name in functions:
                return chains.member(chains.file(provider), functions[name])
    return chains.FOREIGN if not name or name in _BUILT_IN else chains.UNKNOWN


def _providers(
    conftest: str, repository: Repository, find: Callable[[str, str], str | None]
) -> Iterator[tuple[str, dict[str, str]]]:
    paths = [conftest]
    for path in paths:
        if provider := repository.manifest(path, _provider):
            yield path, provider.functions
            paths += [found for module in provider.modules if (found := find(module, path)) and found not in paths]


def _provider(text: str) -> _Provider:
    found = _Provider({}, [])
    for node in syntax_tree(text, PYTHON.grammars[0]).named_children:
        if definition := node.child_by_field_name("definition"):
            function = field_text(definition, "name")
            if fixture := declared(function, map(source, node.named_children[:-1])):
                found.functions[fixture.name] = function
        elif node.type == "import_from_statement":
            found.modules.append(field_text(node, "module_name"))
        elif source(node).startswith("pytest_plugins"):
            found.modules.extend(re.findall(r"""["']([\w.]+)["']""", source(node)))
    return found
