"""What the journal keeps of a packet: enough to show it again, to verify it, and to leave out what it showed."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from kenning.features.context.holdings import Holding
from kenning.features.context.packet import IMPORTS, Exclusion, Level, Packet, PacketItem
from kenning.features.context.quotes import as_shown, quote
from kenning.features.context.selection import Choice, Seen, Selection
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, StoreError
from kenning.model.forms import fields_of, fits
from kenning.model.ids import split_id, version_of
from kenning.text.decoding import text_of


def record(snapshot: Snapshot, packet: Packet, selection: Selection, seen: Seen, held: Sequence[Holding]) -> None:
    """Record a packet as its frame, with each excerpt spelt as stretches of a text that the journal has."""
    source_of = cache(lambda path, literal, is_fenced: _source(snapshot, path, literal, is_fenced))
    items, frame, done = [], [], 0
    for item in packet.items:
        choice = selection.chosen[item.id]
        version, source = source_of(item.path, choice.candidate.text, choice.is_fenced) if item.text else (None, "")
        items.append({**vars(item), "text": quote(item.text, source), "source": version, "fenced": choice.is_fenced})
        at = packet.text.index(item.text, done)
        frame.append(packet.text[done:at])
        done = at + len(item.text)
    details = {
        "packet": {**vars(packet), "items": items, "text": [*frame, packet.text[done:]]},
        "paths": {each.id: _path(snapshot, each.id) for each in packet.excluded},
        "hash": version_of(packet.text.encode()),
        "held": held,
        "shown": _shown(snapshot, selection.chosen.values(), seen),
        "versions": sorted({item["source"] for item in items} - {None}),
    }
    snapshot.keep_packet(packet.digest, json.dumps(details, default=vars))


def recorded(snapshot: Snapshot, digest: str) -> dict[str, Any]:
    """What `record` kept of the one packet whose digest starts so."""
    prefix = digest.strip().lower()
    found = snapshot.timeline.packets(prefix) if re.fullmatch("[0-9a-f]{6,64}", prefix) else []
    if len(found) != 1:
        raise BadRequest(f"{digest!r} does not name one packet of this store; give the digest in its first line")
    details: dict[str, Any] = json.loads(found[0])
    if not _is_whole(details):
        raise StoreError(f"the record of the packet {digest} has been altered, as in an edited dump; compile it again")
    return details


def seen_in(snapshot: Snapshot, digests: Iterable[str]) -> Seen:
    """What some earlier packets showed."""
    seen: dict[str, tuple[str, Level]] = {}
    for digest in digests:
        for name, (version, level) in recorded(snapshot, digest)["shown"].items():
            _note(seen, name, version, Level(level))
    return seen


def _is_whole(details: dict[str, Any]) -> bool:
    """Whether some details have the form that `record` gives them, with all that one part needs of another."""
    item = fields_of(PacketItem) | {"text": [str | tuple[int, int]], "source": str | None, "fenced": bool}
    packet = fields_of(Packet) | {"items": [item], "excluded": [fields_of(Exclusion)], "text": [str]}
    rest = {"paths": dict[str, str], "hash": str, "held": [Holding], "shown": dict[str, tuple[str, Level]]}
    if not fits(details, {"packet": packet, "versions": [str], **rest}):
        return False
    items, excluded, frame = (details["packet"][name] for name in ("items", "excluded", "text"))
    return (
        len(frame) == len(items) + 1
        and {each["id"] for each in excluded} <= details["paths"].keys()
        and {each[0] for each in details["held"]} <= {each["id"] for each in items}
        and {each["source"] for each in items} <= {None, *details["versions"]}
    )


def _source(snapshot: Snapshot, path: str, literal: str | None, is_fenced: bool) -> tuple[str | None, str]:
    """The version and text of what an item quotes. The journal has the present's files, and is given any other."""
    file = snapshot.file(path)
    if literal is not None:
        content = literal.encode(errors="replace")
    elif not file or not file.version:
        return None, ""
    elif not snapshot.overlay:
        return file.version, as_shown(snapshot.file_text(path), is_fenced)
    else:
        content = snapshot.content(file.version)
    # Git may still have a text that was forgotten, and reading it there must not bring it back.
    version = version_of(content)
    if snapshot.timeline.erased(version) != "forgotten":
        with snapshot.transaction() as transaction:
            transaction.keep(content)
    return version, as_shown(text_of(content), is_fenced)


def _path(snapshot: Snapshot, block_id: str) -> str:
    block = snapshot.block(block_id)
    return block.path if block else split_id(block_id)[0]


def _shown(snapshot: Snapshot, choices: Iterable[Choice], seen: Seen) -> Seen:
    """The version and level of each block shown, by this packet or by those that it follows."""
    shown = dict(seen)
    for choice in choices:
        if choice.level is not Level.REFERENCE and choice.candidate.why != IMPORTS and choice.candidate.text is None:
            is_whole = choice.level is Level.FULL and choice.candidate.lines is None
            for block in snapshot.within(choice.candidate.block) if is_whole else [choice.candidate.block]:
                _note(shown, block.id, snapshot.version(block), choice.level)
    return shown


def _note(shown: dict[str, tuple[str, Level]], name: str, version: str, level: Level) -> None:
    """Note that a block was shown, unless more of the same version was."""
    if name not in shown or shown[name][0] != version or level.covers(shown[name][1]):
        shown[name] = version, level
