"""The shapes of `check`'s answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from kenning.model.blocks import Kind
from kenning.model.notes import Freshness
from kenning.text.hunks import Hunk


class Severity(StrEnum):
    """Whether a problem fails the check. A warning does only when it is strict."""

    ERROR = "error"
    WARNING = "warning"


class BlockEdit(NamedTuple):
    """All that has changed in a watched block."""

    id: str
    hunks: tuple[Hunk, ...]


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, at the lines that would mend it."""

    id: str
    kind: Kind
    path: str
    start: int
    end: int
    severity: Severity
    problem: str
    """`stale`, `touched`, `violated`, `lost-anchor`, `lost-quote`, `lost-confirmation`, `inherited`, `reshaped`,
    `unverified`, `withdrawn-premise`, `dangling`, `cycle`, `broken`, `duplicate-id`, `misspelt`, `unknown-status`,
    `missing-path`, `unchecked`, `leftover`, `unaccompanied` or `rule`."""
    freshness: Freshness | None
    why: str
    tokens: int = 0
    diff: str | None = None
    """The change since the latest confirmation."""
    candidates: tuple[str, ...] = ()
    claim: str | None = None
    """What the note says."""
    signals: tuple[str, ...] = ()
    """Why the change is thought to touch the claim."""
    commits: tuple[str, ...] = ()
    """The commits that made the change, newest first, each as its short hash and subject."""
    _edits: tuple[BlockEdit, ...] = field(default=(), repr=False)
    """`diff`, never cut, and with the numbers of its lines."""
    _uncompared: tuple[str, ...] = ()
    """The changed blocks that `diff` lacks, because this clone does not have them as they were confirmed."""


@dataclass(frozen=True)
class Fix:
    """An anchor or an end of a link that `--fix` followed."""

    id: str
    old: str
    new: str


@dataclass(frozen=True)
class Fixed:
    """What `--fix` followed, and the candidates for each lost id that it did not."""

    fixes: tuple[Fix, ...]
    candidates: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Report:
    """The problems, errors first, and inherited staleness under its cause."""

    ok: bool
    notes: dict[str, int]
    """How many notes have each freshness."""
    errors: int
    warnings: int
    items: tuple[Problem, ...]
    more: int
    fixed: tuple[Fix, ...]
    earlier: int = 0
    """With `since`, how many problems are left out because the branch did not cause them."""
