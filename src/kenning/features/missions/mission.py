"""A mission, as its file states it. docs/missions.md gives the keys."""

from dataclasses import dataclass, replace
from enum import StrEnum

from kenning.features.context import MAX_BUDGET
from kenning.features.missions.regions import Region
from kenning.features.missions.tables import MISSIONS, SKELETONS, Table, existing, is_name, path_in, stem_of
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.scope import KNOWLEDGE
from kenning.parse.knowledge import Place

_KEYS = ("goal", "anchor", "authority", "checks", "skeleton", "overlap", "scope", "budget", "parts")
_TABLES = {"scope": ("read", "write", "deny"), "budget": ("tokens", "files", "lines")}
_PART_KEYS = ("name", "goal", "anchor", "authority", "write", "checks")
_MOST_EFFECTS = 1_000_000
MAX_BYTES = 200_000
"""Of a mission's file. One with a hundred parts of ten anchors each has about 60,000."""


class Overlap(StrEnum):
    """What two parts may both change."""

    FILES = "files"
    """A file, but no block of it."""
    NONE = "none"


@dataclass(frozen=True)
class Budget:
    """The tokens of each packet, and the most that a candidate may change."""

    tokens: int
    files: int
    lines: int


@dataclass(frozen=True)
class Part:
    """One piece of a declared split. Its authority and checks add to the mission's, and `write` narrows it."""

    name: str
    anchor: tuple[str, ...]
    goal: str = ""
    authority: tuple[str, ...] = ()
    write: Region | None = None
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mission:
    """A task, with its authority and its bounds."""

    path: str
    goal: str
    anchor: tuple[str, ...]
    authority: tuple[str, ...]
    read: Region
    write: Region
    deny: Region
    budget: Budget
    checks: tuple[str, ...]
    skeleton: str | None
    overlap: Overlap
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        """Its file's name."""
        return stem_of(self.path)

    @property
    def activation(self) -> str:
        """The path of the file that holds its bindings."""
        return activation_of(self.path)

    @property
    def whole(self) -> Part:
        """The mission as its own only part, which has no name."""
        return Part("", self.anchor)

    def part(self, name: str) -> Part:
        """The declared part with this name."""
        if found := next((part for part in self.parts if part.name == name), None):
            return found
        raise BadRequest(f"{self.path} has no part {name!r}; it has {self.part_names or 'none'}")

    @property
    def part_names(self) -> str:
        """The parts' names, in their order."""
        return ", ".join(part.name for part in self.parts)

    def reads(self, path: str) -> bool:
        """Notes need no mention, so that a narrow scope cannot drop a contract by oversight."""
        is_inner_note = f"/{Place.NOTE.folder}" in path
        is_knowledge = is_inner_note or (path.startswith(KNOWLEDGE) and not path.startswith((MISSIONS, SKELETONS)))
        return (is_knowledge or self.read.holds(path)) and not self.deny.denies(path)


def activation_of(path: str) -> str:
    """Where the bindings of the mission in a file are kept."""
    return path.removesuffix(".toml") + ".activation.toml"


def load(snapshot: Snapshot, name: str) -> Mission:
    """The mission that a snapshot has under a name or path."""
    path = existing(snapshot, MISSIONS, name)
    top = Table.read(snapshot, path, _KEYS, _TABLES, MAX_BYTES)
    scope, budget = top.table("scope", _TABLES["scope"]), top.table("budget", _TABLES["budget"])
    if (overlap := top.text("overlap", Overlap.FILES).lower()) not in tuple(Overlap):
        top.fail(f"has overlap = {overlap!r}; use {' or '.join(Overlap)}")
    parts = tuple(map(_part, top.tables("parts", _PART_KEYS)))
    if len({part.name for part in parts}) < len(parts):
        top.fail("gives two parts one name")
    skeleton = top.text("skeleton", "")
    return Mission(
        path,
        top.text("goal"),
        top.texts("anchor", required=True),
        top.texts("authority", required=True),
        _files(scope, "read", required=True),
        Region.of(scope.texts("write", required=True), scope.where),
        _files(scope, "deny", required=False),
        Budget(
            budget.number("tokens", 1, MAX_BUDGET),
            budget.number("files", 1, _MOST_EFFECTS),
            budget.number("lines", 1, _MOST_EFFECTS),
        ),
        top.texts("checks", required=True),
        path_in(snapshot, SKELETONS, skeleton) if skeleton else None,
        Overlap(overlap),
        parts,
    )


def _files(scope: Table, name: str, required: bool) -> Region:
    region = Region.of(scope.texts(name, required), scope.where)
    if region.ids:
        scope.fail(f"has {region.ids[0]} under {name}, which takes whole files; only write takes blocks")
    return region


def _part(table: Table) -> Part:
    name = table.text("name")
    if not is_name(name):
        table.fail("needs a name of letters, digits, - and _")
    part = Part(name, table.texts("anchor", required=True), table.text("goal", ""), table.texts("authority"))
    write = Region.of(table.texts("write", required=True), table.where) if "write" in table.fields else None
    return replace(part, write=write, checks=table.texts("checks"))
