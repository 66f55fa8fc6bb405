"""The table of toolchains: all that is known of test runners and interpreters, by family of languages."""

from collections.abc import Callable, Iterable
from functools import cache

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains import (
    go,
    installations as installations,
    java,
    javascript,
    python,
    rust,
    scheme,
)
from kenning.features.impact.toolchains.toolchain import Invocation, Runner, Toolchain, loaders
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest
from kenning.parse.specs import SPECS, spec_of

TOOLCHAINS = {
    "python": python.TOOLCHAIN,
    "go": go.TOOLCHAIN,
    "rust": rust.TOOLCHAIN,
    "javascript": javascript.TOOLCHAIN,
    "java": java.TOOLCHAIN,
    "csharp": Toolchain("C#", (Runner("dotnet"),), loaders("Process", "Activator")),
    "php": Toolchain("PHP", (Runner("phpunit"),), loaders("shell_exec", "proc_open", "Process")),
    "ruby": Toolchain("Ruby", (Runner("ruby"),), loaders("Open3", "const_get", "constantize")),
    "c": Toolchain("C", (Runner("c"),), loaders("dlsym", "popen")),
    "scheme": scheme.TOOLCHAIN,
}
# Of the other families only the name is known, by which the config can give a command for their tests.
TOOLCHAINS |= {
    spec.family: Toolchain(spec.family, (Runner(spec.family),))
    for spec in SPECS
    if spec.family and spec.family not in TOOLCHAINS
}

_NONE = Toolchain("", ())


def toolchain_of(path: str) -> Toolchain:
    """A file's. That of prose and data has no runner."""
    return TOOLCHAINS.get(spec_of(path).family, _NONE)


def runner_named(name: str) -> tuple[Toolchain, Runner]:
    """The runner that a person means."""
    runners = {runner.name: (each, runner) for each in TOOLCHAINS.values() for runner in each.runners}
    if found := runners.get(name.strip().lower()):
        return found
    raise BadRequest(f"there is no runner {name!r}; use one of {', '.join(runners)}")


def collection(snapshot: Snapshot) -> Callable[[Block], bool]:
    """What tells whether a runner collects a block."""
    as_parsed = Structure(snapshot)
    collectors = cache(lambda collector: collector(as_parsed))

    def collects(block: Block) -> bool:
        collector = toolchain_of(block.path).collector
        return collectors(collector)(block) if collector else block.test

    return collects


def invocations(runner: Runner, structure: Structure, tests: Iterable[Block]) -> list[Invocation]:
    """What runs some tests, in their order. Those of another project, or that need other flags, take another start."""
    assert runner.select
    groups: dict[tuple[str, tuple[str, ...]], list[Block]] = {}
    needs = cache(lambda path: (runner.project(structure, path), runner.flags(structure, path)))
    for test in tests:
        groups.setdefault(needs(test.path), []).append(test)
    return [
        Invocation((*flags, *dict.fromkeys(runner.select(structure, group, folder))), tuple(group), folder)
        for (folder, flags), group in groups.items()
    ]
