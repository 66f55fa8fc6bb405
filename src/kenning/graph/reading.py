"""`read`: blocks with their text."""

from collections.abc import Sequence
from dataclasses import dataclass

from kenning.graph.lookup import look_up
from kenning.graph.ownership import ownership
from kenning.graph.roles import FileRole
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest
from kenning.model.results import Item, Listing, check_positive
from kenning.text.lines import with_line_feeds


@dataclass(frozen=True)
class Reading(Item):
    """A block with its text."""

    text: str
    version: str
    storage: str
    """`inline`, or `external` for a file that is known by path only."""
    omission: str | None
    """Why an external file's text is left out."""
    more: int
    """How many lines the limit cut from `text`."""
    role: FileRole
    """What its file is for."""
    role_from: str
    """The file that declares that, or `content` or `path`."""
    owners: tuple[str, ...]
    package: str | None


def read(snapshot: Snapshot, names: Sequence[str], limit: int | None) -> Listing[Reading]:
    """Read each block, up to `limit` lines of it."""
    if not names:
        raise BadRequest("give at least one id to read; `kenning search` finds ids")
    check_positive("limit", limit)
    blocks = dict.fromkeys(look_up(snapshot, name) for name in names)
    return Listing(tuple(_reading(snapshot, block, limit) for block in blocks))


def _reading(snapshot: Snapshot, block: Block, limit: int | None) -> Reading:
    text, file = snapshot.text(block), snapshot.file(block.path)
    more = max(0, block.end - block.start + 1 - limit) if limit else 0
    if limit and more:
        text = text[: len(text) - len(with_line_feeds(text).split("\n", limit)[-1])]
    omission = file.omission if file else None
    storage = "external" if omission else "inline"
    item = vars(snapshot.item(block)) | vars(ownership(snapshot, block.path))
    return Reading(**item, text=text, version=snapshot.version(block), storage=storage, omission=omission, more=more)
