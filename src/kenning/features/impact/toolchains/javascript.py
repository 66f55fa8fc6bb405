"""The toolchain of JavaScript and TypeScript: Vitest, Jest and Node."""

import re
from collections.abc import Iterator, Sequence

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains.toolchain import (
    HOLE,
    LOADS,
    Interpreter,
    Runner,
    Toolchain,
    Unseen,
    any_of,
    argument,
    driver,
    loaders,
)
from kenning.model.blocks import Block

_SETTINGS = re.compile(r"(^|/)(package\.json|\.babelrc[^/]*|(jest|vitest|vite|babel)[.-][^/]*\.(json|[cm]?[jt]s))$")
_ALIASES = r"""\b(moduleNameMapper|modulePaths|moduleDirectories|module-resolver)\b|["'\s{,](alias|resolver)["']?\s*:"""
_COMPUTED = r"""\((?!\s*(['"][^'"]*['"]|`[^`$]*`)\s*[,)])"""
"""Opens arguments of which the first is no plain string."""
_PLACEHOLDER = re.compile(r"%[a-zA-Z#$]|\$\{[^}]*\}|\$[\w.#]+")
_UNSURE = re.compile(rf"(?:{_PLACEHOLDER.pattern}|\W)+", re.ASCII)
"""A test's name may not have kept the signs and line breaks of its title as they were."""
_HOOK = '\n;globalThis[Symbol.for("kenning")] = (source) => eval(source);\n'
"""Only a direct `eval` in a module sees what it does not export, so one is added to the sandbox's copy."""


def _files(structure: Structure, tests: Sequence[Block], folder: str) -> Iterator[str]:
    return (argument(structure, test.path) for test in tests)


def _vitest(structure: Structure, tests: Sequence[Block], folder: str) -> Iterator[str]:
    yield from _files(structure, tests, folder)
    titles = (r"[\s\S]*".join(_UNSURE.split(test.name)) for test in tests)
    yield f"--testNamePattern={any_of(titles)}$"


def _jest(structure: Structure, tests: Sequence[Block], folder: str) -> Iterator[str]:
    yield "--runTestsByPath"
    yield from _vitest(structure, tests, folder)


def _titles(structure: Structure, test: Block) -> list[str]:
    return [_PLACEHOLDER.sub(HOLE, test.name)] if _PLACEHOLDER.search(test.name) else []


def _interpreters(path: str, text: str) -> list[Interpreter]:
    node = Interpreter(
        ("node", "nodejs"), ("--input-type=module", "-e", driver("node.mjs"), "--"), {path: text + _HOOK}
    )
    return [] if path.lower().endswith((".jsx", ".tsx")) else [node]


TOOLCHAIN = Toolchain(
    "JavaScript",
    (
        Runner("vitest", "vitest run", _vitest, sign=("package.json", "vitest")),
        Runner("jest", "jest", _jest, sign=("package.json", "jest")),
        Runner("node", "node --test", _files, sign=("package.json", r'\bnode [^"]{0,200}--test\b')),
    ),
    unseen=(
        Unseen("", _ALIASES, "tells the runner to find modules by rules of its own", _SETTINGS.search),
        *loaders("child_process", "execa", "worker_threads", "requireActual", "importActual", "proxyquire", "rewire"),
        Unseen("vm", r"""["'](node:)?vm["']""", LOADS),
        Unseen("eval", r"(?<![\w.$])eval\(", LOADS),
        Unseen("require", rf"\brequire({_COMPUTED}|\.context\b)", LOADS),
        Unseen("import", rf"\bimport({_COMPUTED}|\.meta\.glob)", LOADS),
    ),
    inputs=("package.json", "jest.config.json", ".babelrc"),
    titles=_titles,
    interpreters=_interpreters,
)
