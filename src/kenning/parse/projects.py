"""What manifests and build files say of a project as a whole: what it is, what starts it, and its commands."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kenning.model.tables import strings, values
from kenning.text.lines import split_lines

Exists = Callable[[str], bool]
"""Whether a file of some name lies in a manifest's folder, or above it."""


class Executable(NamedTuple):
    """What a manifest installs or exports. `target` is a path from its folder, or `module:function`."""

    label: str
    target: str


class Recipe(NamedTuple):
    """A command that a project defines, as a runner's word and its own name, and the first thing that it runs."""

    runner: str
    name: str
    runs: str = ""


class Project(NamedTuple):
    """What one file says."""

    description: str = ""
    programs: tuple[Executable, ...] = ()
    recipes: tuple[Recipe, ...] = ()
    usual: tuple[str, ...] = ()
    """The commands that its tool has for any project."""


def read_project(name: str, text: str, is_near: Exists) -> Project:
    """`name` is one of `PROJECT_FILES`. A broken file says nothing."""
    if name in _USUAL:
        return Project(usual=_USUAL[name])
    try:
        return _READERS[name](text, is_near)
    except (ValueError, RecursionError):
        return Project()


def commands_that_test(workflow: str) -> list[str]:
    """The lines with which a CI workflow runs tests."""
    lines = (re.sub(r"^\s*(?:- )?(?:(?:run|script): )?", "", line).strip() for line in split_lines(workflow))
    return list(dict.fromkeys(line for line in lines if re.match(_RUNS_TESTS, line)))


def documented_commands(markdown: str) -> list[str]:
    """The lines of a guide's shell examples that run tests, and then those that build."""
    fences = re.findall(r"(?ms)^ *```(\w*)[^\n]*\n(.*?)(?:^ *```|\Z)", markdown)
    examples = (text for language, text in fences if language in _SHELLS)
    lines = [line.partition(" #")[0].strip().removeprefix("$ ") for text in examples for line in split_lines(text)]
    return list(dict.fromkeys(line for pattern in (_RUNS_TESTS, _BUILDS) for line in lines if re.match(pattern, line)))


def _pyproject(text: str, is_near: Exists) -> Project:
    table = tomllib.loads(text)
    scripts = _named(table, "project.scripts", "project.gui-scripts", "tool.poetry.scripts")
    programs = tuple(Executable(f"command {name}", target) for name, target in scripts)
    usual = [tool for tool in ("pytest", "tox") if any(values(table, ("tool", tool)))]
    return Project(_first(table, "project.description", "tool.poetry.description"), programs, usual=tuple(usual))


def _package_json(text: str, is_near: Exists) -> Project:
    table = json.loads(text)
    programs = [Executable(f"command {name}", target) for name, target in _named(table, "bin")]
    programs += (Executable("command", target) for target in strings(table, "bin"))
    programs += (Executable("main module", target) for target in strings(table, "source", "module", "main", "exports"))
    declared = _first(table, "packageManager").partition("@")[0]
    manager = declared or next((name for lock, name in _MANAGERS.items() if is_near(lock)), "npm")
    recipes = (Recipe(f"{manager} run", name, runs) for name, runs in _named(table, "scripts"))
    return Project(_first(table, "description"), tuple(programs), tuple(recipes))


def _cargo(text: str, is_near: Exists) -> Project:
    table = tomllib.loads(text)
    bins = (each for each in values(table, ["bin"]) if _first(each, "path"))
    programs = tuple(Executable(f"command {_first(each, 'name')}", _first(each, "path")) for each in bins)
    return Project(_first(table, "package.description"), programs, usual=("cargo build", "cargo test"))


def _composer(text: str, is_near: Exists) -> Project:
    table = json.loads(text)
    programs = tuple(Executable("command", target) for target in strings(table, "bin"))
    recipes = tuple(Recipe("composer", name, runs) for name, runs in _named(table, "scripts"))
    return Project(_first(table, "description"), programs, recipes)


def _targets(runner: str) -> Callable[[str, Exists], Project]:
    """Reads a file of targets, each a name and a colon above its indented recipe."""

    def read(text: str, is_near: Exists) -> Project:
        found = re.findall(r"(?m)^([A-Za-z][-\w]*)(?: [^:=\n]*)?:(?![:=]).*(?:\n[ \t]+[-@]?(.*))?", text)
        return Project(recipes=tuple(Recipe(runner, name, runs.strip()) for name, runs in dict(found).items()))

    return read


def _dockerfile(text: str, is_near: Exists) -> Project:
    last_stage = re.split(r"(?mi)^FROM ", text)[-1]
    starts = dict(re.findall(r"(?m)^(ENTRYPOINT|CMD) +(.*)", last_stage))
    words = re.findall(r'[^][\s",]+', " ".join(starts.get(each, "") for each in ("ENTRYPOINT", "CMD")))
    return Project(recipes=(Recipe("docker", "run", " ".join(words)),) if words else ())


def _first(table: object, *dotted_keys: str) -> str:
    return next(iter(strings(table, *dotted_keys)), "")


def _named(table: object, *dotted_keys: str) -> Iterator[tuple[str, str]]:
    """The entries of some tables whose values are strings."""
    for keys in dotted_keys:
        for found in values(table, keys.split(".")):
            entries = found.items() if isinstance(found, dict) else ()
            yield from ((name, value) for name, value in entries if isinstance(value, str))


_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_RUNS_TESTS = (
    r"(?:[\w./-]+ ){0,4}(?:pytest|tox|nox|rspec|ctest|jest|vitest|[\w./]*phpunit|[\w./]*runtests\S*)(?: |$)"
    r"|(?!(?:if|echo|cd|mkdir|rm|cp)\b)[a-z./][\w./-]*(?: [-\w./]+){0,2} (?:test|nextest)(?: |$)"
    r"|(?:\./)?(?:scripts?|bin)/test(?:\.\w+)?(?: |$)"
)
_BUILDS = r"[a-z./][\w./-]*(?: run)? (?:--)?build(?: |$)|(?:\./)?(?:scripts?|bin)/build(?:\.\w+)?(?: |$)"
_SHELLS = ("", "sh", "bash", "shell", "console")
_READERS = {
    "Makefile": _targets("make"),
    "justfile": _targets("just"),
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "Cargo.toml": _cargo,
    "composer.json": _composer,
    "Dockerfile": _dockerfile,
}
_USUAL = {
    "go.mod": ("go build ./...", "go test ./..."),
    "pytest.ini": ("pytest",),
    "tox.ini": ("tox",),
    "pom.xml": ("mvn package", "mvn test"),
    "gradlew": ("./gradlew build", "./gradlew test"),
    "CMakeLists.txt": ("cmake -B build", "cmake --build build", "ctest --test-dir build"),
    "meson.build": ("meson setup build", "meson test -C build"),
    "Directory.Build.props": ("dotnet build", "dotnet test"),
    ".rspec": ("bundle exec rspec",),
    "Rakefile": ("bundle exec rake",),
    "mix.exs": ("mix compile", "mix test"),
    "Package.swift": ("swift build", "swift test"),
    "build.sbt": ("sbt compile", "sbt test"),
    "build.zig": ("zig build",),
    "pubspec.yaml": ("dart test",),
    "stack.yaml": ("stack build", "stack test"),
    "cabal.project": ("cabal build", "cabal test"),
}
PROJECT_FILES = (*_READERS, *_USUAL)
"""The names of the files that `read_project` reads, the most telling first."""
