"""`packet show` and `packet verify`: a recorded packet, as it was given and as it stands."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from kenning.context.holdings import Drift, Holding, Holdings, Overtaken, PacketReport
from kenning.context.packet import Exclusion, Level, Packet, PacketItem, Role
from kenning.context.quotes import as_shown, unquote
from kenning.context.record import recorded
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import OutOfScope, StoreError
from kenning.model.ids import split_id, version_of
from kenning.model.results import bounded
from kenning.model.stored import is_stored
from kenning.parse.knowledge import place_of
from kenning.store.records import live
from kenning.sync.stored import is_forbidden


def show(snapshot: Snapshot, digest: str) -> Packet:
    """The same bytes, unless some of them may no longer be read."""
    details = recorded(snapshot, digest)
    fields, is_denied = details["packet"], cache(lambda path: _is_denied(snapshot, path))
    frame = "".join(fields["text"])
    named = [
        *(item["path"] for item in fields["items"]),
        *(path for name, path in details["paths"].items() if f"\n{name} " in frame),
    ]
    if denied := next(filter(is_denied, named), None):
        raise OutOfScope(f"the packet {digest} drew on {denied}, which has since been denied by .knowledge/config.toml")
    items = tuple(_item(snapshot, **item) for item in fields["items"])
    *heads, tail = fields["text"]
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
    holdings, items = Holdings(snapshot), {item["id"]: item for item in details["packet"]["items"]}
    held = [Holding(*each) for each in details["held"]]
    denied = [path for path in dict.fromkeys(each.path for each in held) if _is_denied(snapshot, path)]
    yield from (Overtaken(path, Drift.GONE, "has been denied") for path in denied)
    for each in held:
        if each.path not in denied:
            yield from holdings.overtaken(each, "" if each.hash else _item(snapshot, **items[each.id]).text)


def _item(snapshot: Snapshot, source: str | None, fenced: bool, **fields: Any) -> PacketItem:
    fields["text"] = unquote(fields["text"], as_shown(snapshot.texts.of_version(source), fenced) if source else "")
    fields |= {"kind": Kind(fields["kind"]), "role": Role(fields["role"]), "level": Level(fields["level"])}
    return PacketItem(**fields)


def _is_denied(snapshot: Snapshot, path: str) -> bool:
    """Whether today's scope leaves out a file, or forbids the one that a document or capture was read from."""
    scope = snapshot.store.scope
    if is_stored(path):
        records = live(snapshot.store.journal, str(place_of(path)), path)
        return any(is_forbidden(scope, json.loads(each.details).get("path")) for each in records)
    if path.startswith("failure:"):  # What a test said is denied with that test's file.
        path = split_id(path.removeprefix("failure:"))[0]
    return not path.startswith("memory:") and scope.omits(path) is not None
