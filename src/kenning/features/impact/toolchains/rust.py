"""Rust's toolchain. `cargo test` works in one workspace, and also runs the examples in doc comments."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains.toolchain import HAS_EXAMPLES, LOADS, Runner, Toolchain, Unseen, loaders
from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders, name_of
from kenning.model.names import qualified_name

_MANIFEST = "Cargo.toml"
_FENCE = r"(?m)^[ \t]*(//[/!]|\*)[ \t]*(```|~~~)|doc *= *include_str!"
_DOC_LINE = re.compile(r"(?m)^[ \t]*(?://[/!]|\*).*")


def _workspace(structure: Structure, path: str) -> str:
    """The nearest folder above a file that declares a workspace and does not exclude it, or else its package."""
    manifests = [folder for folder in (*folders(path), "") if structure.snapshot.has_text(folder + _MANIFEST)]
    for folder in manifests:
        workspace = _manifest(structure, folder).get("workspace")
        if isinstance(workspace, dict):
            excluded = tuple(f"{folder}{str(each).strip('./')}/" for each in workspace.get("exclude") or ())
            return manifests[0] if path.startswith(excluded) else folder
    return manifests[0] if manifests else ""


def _manifest(structure: Structure, folder: str) -> dict[str, Any]:
    try:
        return tomllib.loads(structure.text(folder + _MANIFEST))
    except tomllib.TOMLDecodeError:
        return {}


def _select(structure: Structure, tests: Sequence[Block], folder: str) -> Iterator[str]:
    """Each filter matches any test whose name holds it. An example's name starts with the path of its file."""
    yield from ("--workspace", "--")
    for test in tests:
        is_example = test.kind is Kind.FILE
        yield name_of(test.path.removeprefix(folder)) if is_example else qualified_name(test).replace(".", "::")


def _is_source(path: str) -> bool:
    return path.endswith(".rs")


def _examples(structure: Structure) -> dict[str, str]:
    texts = {path: structure.text(path) for path in structure.snapshot.paths() if _is_source(path)}
    return {path: "\n".join(_DOC_LINE.findall(text)) for path, text in texts.items() if re.search(_FENCE, text)}


def _enter(folder: str) -> tuple[str, ...]:
    return ("--manifest-path", folder + _MANIFEST)


TOOLCHAIN = Toolchain(
    "Rust",
    (Runner("cargo", "cargo test --offline", _select, ("--workspace",), project=_workspace, enter=_enter),),
    unseen=(
        Unseen("", _FENCE, HAS_EXAMPLES, _is_source),
        Unseen("Command", r"\bprocess::(\{[^}]*)?\bCommand\b|\bassert_cmd\b", LOADS),
        *loaders("cargo_bin", "trybuild", "trycmd"),
        Unseen("CARGO", "CARGO_BIN_EXE", LOADS),
    ),
    examples=_examples,
)
