"""`packet show` and `packet verify`: a recorded packet, as it was given and as it stands."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from kenning.features.context.evidence import COMMIT, FAILURE, MEMORY, OVERVIEW
from kenning.features.context.holdings import Drift, Holding, Holdings, Overtaken, PacketReport
from kenning.features.context.packet import Exclusion, Level, Packet, PacketItem, Role
from kenning.features.context.quotes import FENCE, as_shown, unquote
from kenning.features.context.record import recorded
from kenning.features.impact import withheld
from kenning.features.notes import Library, Verdicts
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import OutOfScope, StoreError
from kenning.model.forms import fields_of
from kenning.model.ids import split_id, version_of
from kenning.model.results import bounded
from kenning.model.stored import is_stored
from kenning.parse.knowledge import place_of
from kenning.sync.stored import is_forbidden
from kenning.text.controls import one_line
from kenning.text.decoding import text_of


def show(snapshot: Snapshot, digest: str) -> Packet:
    """The same bytes, unless some of them may no longer be read."""
    details = recorded(snapshot, digest)
    fields, is_denied = details["packet"], cache(lambda path: _is_denied(snapshot, path))
    *heads, tail = fields["text"]
    named = [
        *(path for item in fields["items"] for path in (item["path"], *item.get("drawn_on", ()))),
        *(details["paths"][each["id"]] for each in fields["excluded"] if one_line(split_id(each["id"])[0]) in tail),
    ]
    if denied := next(filter(is_denied, named), None):
        raise OutOfScope(f"the packet {digest} drew on {denied}, which has since been denied by .knowledge/config.toml")
    sources = _Sources(snapshot)
    items = tuple(sources.item(item) for item in fields["items"])
    if quoting := next((item.id for item in items if _quotes_denied(snapshot, item)), None):
        raise OutOfScope(f"the packet {digest} has {quoting}, which quotes a file that has since been denied")
    text = "".join(head + item.text for head, item in zip(heads, items, strict=True)) + tail
    if version_of(text.encode()) != details["hash"]:
        raise StoreError(f"the packet {digest} no longer matches its hash; `kenning status --verify` checks the store")
    excluded = tuple(Exclusion(**each) for each in fields["excluded"] if not is_denied(details["paths"][each["id"]]))
    return Packet(**fields | {"items": items, "excluded": excluded, "text": text})


def verify(snapshot: Snapshot, digest: str, limit: int | None) -> PacketReport:
    """Compare what a packet rested on with this snapshot."""
    details = recorded(snapshot, digest)
    found = list(_overtaken(snapshot, details))
    listed = bounded(found, limit, lambda each: each)
    return PacketReport(listed.items, listed.more, details["packet"]["digest"], not found)


def _overtaken(snapshot: Snapshot, details: dict[str, Any]) -> Iterator[Overtaken]:
    holdings, sources = Holdings(Verdicts(Library(snapshot))), _Sources(snapshot)
    items = {item["id"]: item for item in details["packet"]["items"]}
    held = [Holding(*each) for each in details["held"]]
    denied = [path for path in dict.fromkeys(each.path for each in held) if _is_denied(snapshot, path)]
    yield from (Overtaken(path, Drift.GONE, "has been denied") for path in denied)
    for each in held:
        if each.path not in denied:
            yield from holdings.overtaken(each, "" if each.hash else sources.item(items[each.id]).text)


class _Sources:
    """The texts that a record quotes, each read once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._shown = cache(
            lambda version, is_fenced: as_shown(text_of(snapshot.content(version)), is_fenced) if version else ""
        )

    def item(self, kept: dict[str, Any]) -> PacketItem:
        """An item, from its record."""
        source = self._shown(kept["source"], kept["fenced"]) + self._shown(kept.get("former"), kept["fenced"])
        typed = {"kind": Kind(kept["kind"]), "role": Role(kept["role"]), "level": Level(kept["level"])}
        fields: dict[str, Any] = kept | typed | {"text": unquote(kept["text"], source)}
        return PacketItem(**{name: fields[name] for name in fields_of(PacketItem)})


def _quotes_denied(snapshot: Snapshot, item: PacketItem) -> bool:
    """A traceback quotes the code at each frame, whether or not the packet had room for that frame's block."""
    if not item.id.startswith(FAILURE):
        return False
    said = "\n".join(line.removeprefix(FENCE) for line in item.text.split("\n"))
    return withheld(snapshot, said) != said


def _is_denied(snapshot: Snapshot, path: str) -> bool:
    """Whether today's scope leaves out a file, or forbids the one that a document or capture was read from."""
    scope = snapshot.scope
    if is_stored(path):
        records = snapshot.timeline.live(str(place_of(path)), path)
        return any(is_forbidden(scope, json.loads(each.details).get("path")) for each in records)
    if path.startswith(FAILURE):  # What a test said is denied with that test's file.
        path = split_id(path.removeprefix(FAILURE))[0]
    return not path.startswith((MEMORY, OVERVIEW, COMMIT)) and scope.omits(path) is not None
