"""Documents and captures: text that lives in the journal and in no file of the work tree.

The index holds each as if it were a file whose path is its id.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from kenning.model.errors import BadRequest

DOCUMENT, CAPTURE = "doc:", "capture:"
DIGITS = 16


def is_stored(path: str) -> bool:
    """Whether a path is that of a document or capture."""
    return path.startswith((DOCUMENT, CAPTURE)) and bool(re.fullmatch(f"[a-z]+:[0-9a-f]{{{DIGITS}}}", path))


def fenced(text: str) -> str:
    """`text` with a mark before every line, however that line began, so that none can pass for Kenning's own."""
    return "".join(f"| {line}".rstrip() + "\n" for line in text.splitlines())


class Trust(StrEnum):
    """How far a text can be believed, from most to least."""

    BUILTIN = "builtin"
    WORKSPACE = "workspace"
    TOOL = "tool"
    MODEL = "model"
    REMOTE_APPROVED = "remote-approved"
    LOCAL_UNTRUSTED = "local-untrusted"
    REMOTE_UNTRUSTED = "remote-untrusted"

    @staticmethod
    def named(name: str) -> "Trust":
        """The class that a user typed."""
        if (typed := name.strip().lower().replace("_", "-")) not in tuple(Trust):
            raise BadRequest(f"there is no trust class {name!r}; from most to least they are {', '.join(Trust)}")
        return Trust(typed)

    @staticmethod
    def least(*trusts: "Trust") -> "Trust":
        """The least trusted of some classes."""
        return max(trusts, key=lambda trust: trust.rank)

    @property
    def rank(self) -> int:
        """0 for the most trusted."""
        return list(Trust).index(self)


class Watched(NamedTuple):
    """A block that a capture is about or was made from, with its fingerprint at that time."""

    id: str
    fingerprint: str


@dataclass(frozen=True)
class Provenance:
    """Where a document or capture came from, and how it is to be taken."""

    name: str
    origin: str
    """`user`, `file`, `llm`, `tool` or `derivation`."""
    trust: Trust
    storage: str = "inline"
    """`inline`, `external` (known by path and hash only) or `summarized`."""
    path: str | None = None
    """The file that it was read from: relative if in the workspace, and else absolute."""
    source_hash: str | None = None
    address: str | None = None
    author: str | None = None
    task: str | None = None
    run: str | None = None
    commit: str | None = None
    """The git commit that was checked out."""
    with_model: bool = False
    """Whether a model had a hand in it."""
    views: tuple[str, ...] = ()
    anchors: tuple[Watched, ...] = ()
    sources: tuple[Watched, ...] = ()

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Provenance":
        """The inverse of `vars`."""
        typed: dict[str, Any] = {
            name: tuple(Watched(*each) for each in fields[name]) for name in ("anchors", "sources")
        }
        typed |= {"trust": Trust(fields["trust"]), "views": tuple(fields["views"])}
        return Provenance(**fields | typed)
