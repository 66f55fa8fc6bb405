"""What the journal keeps of a packet: enough to show it again, to verify it, and to leave out what it showed."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from kenning.features.context.contents import Choice, Contents, Seen, excerpt_version
from kenning.features.context.holdings import Holding
from kenning.features.context.packet import Candidate, Exclusion, Level, Packet, PacketItem
from kenning.features.context.quotes import as_shown, quote
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, StoreError
from kenning.model.forms import fields_of, fits
from kenning.model.ids import split_id, version_of
from kenning.store.journal.journal import Erasure
from kenning.text.decoding import text_of


class _Source(NamedTuple):
    """A text that an item quotes, and the version under which the journal has it."""

    version: str | None
    text: str


_NO_SOURCE = _Source(None, "")


def record(snapshot: Snapshot, packet: Packet, contents: Contents, seen: Seen, held: Sequence[Holding]) -> None:
    """Record a packet as its frame, with each excerpt spelt as stretches of a text that the journal has."""
    sources = _Keeper(snapshot)
    items, frame, done = [], [], 0
    for item in packet.items:
        choice = contents.chosen[item.id]
        present, former = sources.of(choice.candidate) if item.text else (_NO_SOURCE, _NO_SOURCE)
        pieces = quote(item.text, as_shown(present.text, choice.is_fenced) + as_shown(former.text, choice.is_fenced))
        origins = {"source": present.version, "former": former.version, "drawn_on": choice.candidate.drawn_on}
        items.append({**vars(item), "text": pieces, **origins, "fenced": choice.is_fenced})
        at = packet.text.index(item.text, done)
        frame.append(packet.text[done:at])
        done = at + len(item.text)
    details = {
        "packet": {**vars(packet), "items": items, "text": [*frame, packet.text[done:]]},
        "paths": {each.id: _path(snapshot, each.id) for each in packet.excluded},
        "hash": version_of(packet.text.encode()),
        "held": held,
        "shown": _shown(snapshot, contents.chosen.values(), seen),
        "versions": sorted(_versions(items)),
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
    # The first release had neither diffs nor overviews, and its records lack the fields for those.
    packets = (
        fields_of(Packet) | {"items": [each], "excluded": [fields_of(Exclusion)], "text": [str]}
        for each in (item | {"former": str | None, "drawn_on": [str]}, item)
    )
    rest = {"paths": dict[str, str], "hash": str, "held": [Holding], "shown": dict[str, tuple[str, Level]]}
    if not any(fits(details, {"packet": packet, "versions": [str], **rest}) for packet in packets):
        return False
    items, excluded, frame = (details["packet"][name] for name in ("items", "excluded", "text"))
    return (
        len(frame) == len(items) + 1
        and {each["id"] for each in excluded} <= details["paths"].keys()
        and {each[0] for each in details["held"]} <= {each["id"] for each in items}
        and _versions(items) <= set(details["versions"])
    )


def _versions(items: Iterable[dict[str, Any]]) -> set[str]:
    return {version for item in items for version in (item["source"], item.get("former")) if version}


class _Keeper:
    """Sees that the journal has what items quote. It has the present's files, and is given any other text."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._file, self._kept = cache(self._of_file), cache(self._keep)

    def of(self, candidate: Candidate) -> tuple[_Source, _Source]:
        """What a candidate quotes of the present, and of the former version of its file."""
        if candidate.text is None:
            former = _NO_SOURCE if candidate.former is None else self._kept(candidate.former)
            return self._file(candidate.block.path), former
        if candidate.former is None:
            return self._kept(candidate.text.encode(errors="replace")), _NO_SOURCE
        return _NO_SOURCE, self._kept(candidate.former)

    def _of_file(self, path: str) -> _Source:
        file = self._snapshot.file(path)
        if not file or not file.version:
            return _NO_SOURCE
        if self._snapshot.overlay:
            return self._kept(self._snapshot.content(file.version))
        return _Source(file.version, self._snapshot.file_text(path))

    def _keep(self, content: bytes) -> _Source:
        # Git may still have a text that was forgotten, and reading it there must not bring it back.
        version = version_of(content)
        if self._snapshot.timeline.erased(version) is not Erasure.FORGOTTEN:
            with self._snapshot.transaction() as transaction:
                transaction.keep(content)
        return _Source(version, text_of(content))


def _path(snapshot: Snapshot, block_id: str) -> str:
    block = snapshot.block(block_id)
    return block.path if block else split_id(block_id)[0]


def _shown(snapshot: Snapshot, choices: Iterable[Choice], seen: Seen) -> Seen:
    """The version and level of each block shown, by this packet or by those that it follows."""
    shown = dict(seen)
    for choice in choices:
        candidate = choice.candidate
        if choice.level is Level.REFERENCE or candidate.is_imports or candidate.text is not None:
            continue
        if choice.level is Level.EXCERPT or candidate.edits:
            _note(shown, candidate.block.id, excerpt_version(snapshot, candidate, choice.lines), Level.EXCERPT)
            continue
        is_whole = choice.level is Level.FULL and candidate.lines is None
        for block in snapshot.within(candidate.block) if is_whole else [candidate.block]:
            _note(shown, block.id, snapshot.version(block), choice.level)
    return shown


def _note(shown: dict[str, tuple[str, Level]], name: str, version: str, level: Level) -> None:
    """Note that a block was shown, unless more of the same version was."""
    if name not in shown or shown[name][0] != version or level.covers(shown[name][1]):
        shown[name] = version, level
