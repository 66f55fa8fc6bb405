"""Where a document or capture came from."""

from dataclasses import astuple, dataclass
from typing import Any

from kenning.model.forms import fields_of, fits
from kenning.model.stored import Trust


@dataclass(frozen=True, order=True)
class Watched:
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

    def to_json(self) -> dict[str, Any]:
        """The journal's form."""
        return vars(self) | {name: list(map(astuple, getattr(self, name))) for name in ("anchors", "sources")}

    @staticmethod
    def is_spelt_by(fields: object) -> bool:
        """Whether `from_json` can take something. A record may be masked by `forget`, or come from an edited dump."""
        return fits(fields, fields_of(Provenance))

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Provenance":
        """The inverse of `to_json`."""
        typed: dict[str, Any] = {
            name: tuple(Watched(*each) for each in fields[name]) for name in ("anchors", "sources")
        }
        typed |= {"trust": Trust(fields["trust"]), "views": tuple(fields["views"])}
        return Provenance(**fields | typed)
