"""Go's toolchain. `go test` works in one module, and leaves out the files whose build tags it is not given."""

import re
from collections.abc import Iterator, Sequence

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains.toolchain import LOADS, Runner, Toolchain, Unseen, any_of, loaders
from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders
from kenning.worktree.files import name_on_disk

_CONSTRAINT = r"(?m)^//(?:go:build| \+build) (.*)"
_PLATFORM = (
    "aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
    "|386|amd64|arm|arm64|loong64|mips|mipsle|mips64|mips64le|ppc64|ppc64le|riscv64|s390x|wasm"
)
_SET_BY_GO = re.compile(rf"{_PLATFORM}|unix|cgo|gc|gccgo|race|msan|asan|ignore|go1\.\d+|goexperiment\..*")
_FOR_PLATFORM = re.compile(rf"_({_PLATFORM})_test\.go$")
_NEGATED = re.compile(r"!\s*(\([^()]*\)|[\w.]+)")


def _module(structure: Structure, path: str) -> str:
    return next((folder for folder in folders(path) if structure.snapshot.file(folder + "go.mod")), "")


def _constraint(structure: Structure, path: str) -> str:
    found = re.search(_CONSTRAINT, structure.text(path))
    return found[1] if found else ""


def _tags(structure: Structure, path: str) -> tuple[str, ...]:
    wanted = set(re.findall(r"[\w.]+", _NEGATED.sub("", _constraint(structure, path))))
    tags = sorted(tag for tag in wanted if not _SET_BY_GO.fullmatch(tag))
    return (f"-tags={','.join(tags)}",) if tags else ()


def _select(structure: Structure, tests: Sequence[Block], module: str) -> Iterator[str]:
    """A suite's methods run under another function's name, so with one of those the packages run whole."""
    if all(test.kind is Kind.FUNCTION for test in tests):
        yield f"-run=^{any_of(test.name for test in tests)}$"
    for path in dict.fromkeys(test.path for test in tests):
        inside = name_on_disk(structure.snapshot.root, path).split("/")[module.count("/") : -1]
        package = "/".join((".", *inside))
        # A package may have no file for this machine. That is an error if it is named, and not if a pattern has it.
        may_be_empty = _constraint(structure, path) or _FOR_PLATFORM.search(path)
        yield f"{package}/..." if may_be_empty else package


TOOLCHAIN = Toolchain(
    "Go",
    (Runner("go", "go test", _select, ("./...",), project=_module, enter=lambda folder: ("-C", folder), flags=_tags),),
    unseen=(
        Unseen("build", _CONSTRAINT, "runs only under a build tag", lambda path: path.endswith("_test.go")),
        Unseen("exec", r"\bexec\.Command", LOADS),
        *loaders("testscript", "MethodByName"),
    ),
)
