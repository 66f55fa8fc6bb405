"""What an overview holds."""

from dataclasses import dataclass
from typing import NamedTuple

from kenning.model.results import Item


@dataclass(frozen=True)
class Landmark(Item):
    """A block that an overview names. `role` is `entry point`, `read first` or `most used`."""

    role: str
    why: str


@dataclass(frozen=True)
class FolderPart:
    """A folder. `holds` names its heaviest folders and files, less those that are parts themselves."""

    path: str
    files: int
    lines: int
    about: str
    holds: tuple[str, ...]


@dataclass(frozen=True)
class Routine:
    """Commands that build, test or run a project, with the file that gives them."""

    path: str
    commands: tuple[str, ...]
    declared: bool
    """False if the file only shows a tool whose commands these usually are."""


@dataclass(frozen=True)
class Overview:
    """A project or folder at a glance. The lists have what `text` shows."""

    folder: str
    about: str
    parts: tuple[FolderPart, ...]
    items: tuple[Landmark, ...]
    routines: tuple[Routine, ...]
    cut: bool
    """Whether some section has more, which a larger budget would show."""
    paths: tuple[str, ...]
    """The files that `text` quotes or names."""
    tokens: int
    budget: int
    text: str


class Remark(NamedTuple):
    """One line of an overview, what it stands for, and the files that it quotes or names."""

    text: str
    subject: Landmark | FolderPart | Routine | None = None
    paths: tuple[str, ...] = ()
