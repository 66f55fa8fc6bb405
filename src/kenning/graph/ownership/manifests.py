"""What package managers' manifests say of a package's name, and of which of its files are tests or not its own."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kenning.graph.roles import FileRole
from kenning.model.tables import strings


class Manifest(NamedTuple):
    """A package's name, and patterns relative to the manifest's folder, each with the role that it gives."""

    name: str | None
    roles: list[tuple[FileRole, str]]


def _pyproject(text: str) -> Manifest:
    table = tomllib.loads(text)
    paths = strings(table, "tool.pytest.ini_options.testpaths", "tool.pytest.testpaths")
    packages = strings(table, "project.name", "tool.poetry.name")
    # A project that keeps tests beside its code lists the code's folder, so only a folder named for tests counts.
    tests = [path for each in paths for path in each.split() if re.search("test|spec|check|e2e|integration", path)]
    vendored = strings(table, "tool.vendoring.destination")
    return _manifest(packages, {FileRole.TEST: tests, FileRole.VENDORED: vendored})


def _package_json(text: str) -> Manifest:
    table = json.loads(text)
    return _manifest(strings(table, "name"), {FileRole.TEST: strings(table, "directories.test")})


def _cargo(text: str) -> Manifest:
    table = tomllib.loads(text)
    tests = [*strings(table, "test.path", "bench.path"), "tests", "benches"]
    return _manifest(strings(table, "package.name"), {FileRole.TEST: tests})


def _composer(text: str) -> Manifest:
    table = json.loads(text)
    tests = strings(table, "autoload-dev.psr-4.*", "autoload-dev.classmap")
    vendored = strings(table, "config.vendor-dir")
    return _manifest(strings(table, "name"), {FileRole.TEST: tests, FileRole.VENDORED: vendored})


def _go_mod(text: str) -> Manifest:
    module = re.search(r'^module\s+"?([^\s"]+)', text, re.MULTILINE)
    return Manifest(module[1] if module else None, [(FileRole.TEST, "testdata/")])


def _pom(text: str) -> Manifest:
    own = re.sub(r"<!--.*?(-->|\Z)|<parent>.*?(</parent>|\Z)", "", text, flags=re.DOTALL)
    tests = re.findall(r"<testSourceDirectory>(?:\$\{[\w.]+\}/)?([^<]+)<", own)
    return _manifest(re.findall(r"<artifactId>([^<]+)<", own), {FileRole.TEST: tests})


def _manifest(names: Iterable[str], paths: dict[FileRole, list[str]]) -> Manifest:
    anchored = ((role, "/" + path.removeprefix("./").strip("/")) for role, each in paths.items() for path in each)
    return Manifest(next(iter(names), None), [(role, path) for role, path in anchored if path not in ("/", "/.")])


MANIFESTS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "Cargo.toml": _cargo,
    "composer.json": _composer,
    "go.mod": _go_mod,
    "pom.xml": _pom,
}
