"""Notes, and the records that are committed beside them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

TYPES = (
    *("service", "module", "store", "decision", "gotcha", "flow", "concept", "requirement", "task", "constraint"),
    *("pattern", "plan_step", "anchor", "tension", "intent"),
)
"""The known types. Any other word is a type too."""
RULINGS = frozenset({"decision", "gotcha", "constraint"})
"""The types that a packet must hold when they are anchored on its targets."""
WITHDRAWN = frozenset({"rejected", "deprecated", "superseded"})
PROPOSED = "proposed"
UNCLEAR = "unclear"
"""The status of a decision record that states one which Kenning does not understand."""
ABSENT = "absent"
"""Stands for the fingerprint of what does not exist."""
PRESENT = "present"
"""Stands for the fingerprint of a file whose text is left out."""


class Freshness(StrEnum):
    """Whether knowledge can still be relied on."""

    VALID = "valid"
    UNVERIFIED = "unverified"
    STALE = "stale"
    INVALID = "invalid"


class Confirmer(StrEnum):
    """Who gave a confirmation."""

    PERSON = "person"
    MODEL = "model"


class Link(NamedTuple):
    """A relation as someone declared it, with the file and line that do so."""

    src: str
    rel: str
    dst: str
    path: str
    line: int
    tentative: bool = False
    """Whether the line might be prose. Then it is a link only while `dst` exists."""

    @property
    def name(self) -> str:
        """How confirmations refer to it."""
        return f"{self.src} {self.rel} {self.dst}"


class Claim(NamedTuple):
    """What a note says, as sorted word stems."""

    words: tuple[str, ...] = ()
    absolute: tuple[str, ...] = ()
    """Those of its sentences with "always", "only" or "never"."""
    denied: tuple[str, ...] = ()
    """Those that follow a negation."""
    spellings: tuple[str, ...] = ()
    """For each of `words`, the word of the note that it comes from."""


@dataclass(frozen=True, slots=True)
class Note:
    """What a note's text declares."""

    id: str
    path: str
    type: str
    title: str
    status: str = ""
    origin: str = "file"
    anchors: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """The ids of the notes that were merged into it."""
    keywords: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    names: tuple[str, ...] = ()
    """What its prose spells as code."""
    prose: tuple[int, ...] = ()
    """Its lines, less front matter and relations."""
    typos: tuple[tuple[int, str], ...] = ()
    """Each line with a word that seems misspelt, and what to say of it."""
    claim: Claim = field(default_factory=Claim)
    quotes: tuple[str, ...] = ()
    """The statements that it watches, in place of all of the anchor that has them."""
    forbidden: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    """Patterns that no line of its anchors may match, and that some line of each must."""
    exceptions: tuple[str, ...] = ()
    """The blocks, files and folders in which its patterns are not checked."""
    place: str = ""
    """The `Place` that it was read as: a note of Kenning's own, a decision record or a file of rules."""
    globs: tuple[str, ...] = ()
    """For a file of rules without anchors, the `.gitignore` patterns of the files that it governs."""
    imports: tuple[str, ...] = ()
    paths: tuple[tuple[int, str], ...] = ()
    """For a file of rules, the files that it imports, and the paths that it names with their lines."""

    @property
    def is_tentative(self) -> bool:
        """Whether its status keeps it from binding, though it has not been withdrawn."""
        return self.status in (PROPOSED, UNCLEAR)

    @property
    def is_accepted(self) -> bool:
        """Whether it can withdraw another note."""
        return self.status not in WITHDRAWN and not self.is_tentative

    def to_json(self) -> dict[str, Any]:
        """The fields that say something."""
        return {name: getattr(self, name) for name in self.__slots__ if getattr(self, name)}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Note":
        """The inverse of `to_json`."""
        typed: dict[str, Any] = {name: tuple(value) if type(value) is list else value for name, value in fields.items()}
        typed["links"] = tuple(Link(*link) for link in fields.get("links", ()))
        typed["typos"] = tuple(map(tuple, fields.get("typos", ())))
        typed["paths"] = tuple(map(tuple, fields.get("paths", ())))
        typed["claim"] = Claim(*map(tuple, fields.get("claim", ())))
        return Note(**typed)


TABLES = ("watched", "surroundings", "contents", "quoted", "sketches")
"""The fields of a confirmation that have a value for each of some watched ids."""


@dataclass(frozen=True)
class Confirmation:
    """Someone's word that a note or link held while the blocks that it watches had these fingerprints."""

    subject: str
    by: str
    watched: dict[str, str]
    surroundings: dict[str, str] = field(default_factory=dict)
    """For the watched code, a hash of what else decides its meaning. A confirmation without it vouches for any."""
    contents: dict[str, str] = field(default_factory=dict)
    """For a file, the fingerprint of all its code. `watched` has only that of its signatures."""
    quoted: dict[str, str] = field(default_factory=dict)
    """A hash of the statements that the note quotes."""
    sketches: dict[str, str] = field(default_factory=dict)
    """What the claim's words say of the code, by which a later change is judged."""
    claim: str = ""
    """A hash of the claim and the quotes for which `quoted` and `sketches` were made."""
    why: str = ""
    path: str = ""

    def with_targets(self, change: Callable[[str], str | None]) -> "Confirmation":
        """The same, with each watched id changed, and without those for which that gives `None`."""
        targets = {target: change(target) for target in self.watched}
        tables: dict[str, Any] = {
            name: {targets[target]: value for target, value in getattr(self, name).items() if targets.get(target)}
            for name in TABLES
        }
        return replace(self, **tables)
