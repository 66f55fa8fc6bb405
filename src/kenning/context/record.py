"""What the journal keeps of a packet, so that a later one can leave out what this one showed."""

import json
import re
from collections.abc import Iterable

from kenning.context.packet import Level
from kenning.context.selection import Seen, Selection
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest


def record(snapshot: Snapshot, digest: str, selection: Selection, seen: Seen) -> None:
    """Record the version and level of each block shown, by this packet or by those that it follows."""
    shown = dict(seen)
    for choice in selection.chosen.values():
        if choice.level is not Level.REFERENCE and choice.candidate.why != "imports" and choice.candidate.text is None:
            is_whole = choice.level is Level.FULL and choice.candidate.lines is None
            for block in snapshot.within(choice.candidate.block) if is_whole else [choice.candidate.block]:
                _note(shown, block.id, snapshot.version(block), choice.level)
    snapshot.store.journal.record_packet(digest, json.dumps({"shown": shown}))


def seen_in(snapshot: Snapshot, digests: Iterable[str]) -> Seen:
    """What some earlier packets showed."""
    seen: dict[str, tuple[str, Level]] = {}
    for digest in digests:
        prefix = digest.strip().lower()
        found = snapshot.store.journal.packets(prefix) if re.fullmatch("[0-9a-f]{6,64}", prefix) else []
        if len(found) != 1:
            raise BadRequest(f"{digest!r} does not name one packet of this store; give the digest in its first line")
        for name, (version, level) in json.loads(found[0])["shown"].items():
            _note(seen, name, version, Level(level))
    return seen


def _note(shown: dict[str, tuple[str, Level]], name: str, version: str, level: Level) -> None:
    """Note that a block was shown, unless more of the same version was."""
    if name not in shown or shown[name][0] != version or level.covers(shown[name][1]):
        shown[name] = version, level
