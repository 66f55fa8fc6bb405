"""Notes, and the records that are committed beside them."""

from dataclasses import dataclass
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

    @property
    def is_accepted(self) -> bool:
        """Whether it can withdraw another note."""
        return self.status not in WITHDRAWN and self.status != PROPOSED

    def to_json(self) -> dict[str, Any]:
        """The fields that say something."""
        return {name: value for name in self.__slots__ if (value := getattr(self, name))}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Note":
        """The inverse of `to_json`."""
        fields["links"] = [Link(*link) for link in fields.get("links", ())]
        fields["typos"] = [tuple(slip) for slip in fields.get("typos", ())]
        typed: dict[str, Any] = {name: tuple(value) if type(value) is list else value for name, value in fields.items()}
        return Note(**typed)


class Confirmation(NamedTuple):
    """Someone's word that a note or link held while the blocks that it watches had these fingerprints."""

    subject: str
    by: str
    watched: dict[str, str]
    surroundings: dict[str, str]
    """For the watched code, a hash of what else decides its meaning. A confirmation without it vouches for any."""
    path: str
