"""What a packet rests on, and `packet verify`: whether a snapshot still bears that out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kenning.features.context.contents import Choice
from kenning.features.notes import Verdicts
from kenning.model.blocks import Block
from kenning.model.ids import version_of
from kenning.model.notes import Freshness
from kenning.model.results import Listing
from kenning.text.lines import split_lines


class Holding(NamedTuple):
    """A block of a packet, as it then was."""

    id: str
    path: str
    hash: str
    """Of its lines, whatever ends them. It is empty for a file of which only some imports were shown."""
    governors: list[str]
    freshness: str | None


class Drift(StrEnum):
    """How a packet has been overtaken."""

    CHANGED = "changed"
    GONE = "gone"
    GOVERNED = "governed"
    FRESHNESS = "freshness"


@dataclass(frozen=True)
class Overtaken:
    """A block of a packet that no longer stands as it was shown."""

    id: str
    drift: Drift
    why: str


@dataclass(frozen=True)
class PacketReport(Listing[Overtaken]):
    """Whether a packet still holds."""

    digest: str = ""
    ok: bool = True


class Holdings:
    """Takes and checks holdings in one snapshot."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts, self._library, self._snapshot = verdicts, verdicts.library, verdicts.library.snapshot

    def of(self, choices: Iterable[Choice]) -> list[Holding]:
        """One for each chosen block of the graph, by id."""
        return sorted(self._holding(each) for each in choices if each.candidate.text is None)

    def overtaken(self, held: Holding, shown: str) -> Iterator[Overtaken]:
        """What has happened to a block, of which a packet showed this text."""
        block = self._snapshot.block(held.id)
        if not block:
            yield Overtaken(held.id, Drift.GONE, "is gone")
            return
        lines = split_lines(self._snapshot.text(block))
        if _hash(lines) != held.hash if held.hash else not {*lines}.issuperset(split_lines(shown)):
            yield Overtaken(held.id, Drift.CHANGED, "has changed" if held.hash else "has other imports")
        for name in self._governors(block) if held.hash else ():
            if name not in held.governors:
                yield Overtaken(held.id, Drift.GOVERNED, f"is now governed by {name}")
        if held.freshness and (note := self._library.note_at(block)):
            now = self._verdicts.of(note)
            if now.freshness != held.freshness and now.freshness is not Freshness.VALID:
                yield Overtaken(held.id, Drift.FRESHNESS, f"was {held.freshness}, and is {now.freshness}: {now.why}")

    def _holding(self, choice: Choice) -> Holding:
        block = choice.candidate.block
        if choice.candidate.is_imports:
            return Holding(block.id, block.path, "", [], None)
        hashed = _hash(split_lines(self._snapshot.text(block)))
        return Holding(block.id, block.path, hashed, self._governors(block), choice.candidate.freshness)

    def _governors(self, block: Block) -> list[str]:
        """The live notes on a block, on what it lies in and on what lies in it."""
        if not self._library.notes:
            return []
        inside = (each.id for each in self._snapshot.within(block))
        notes = (each.note for each in (*self._library.governors(block), *self._library.governors_of(inside)))
        return sorted({note.id for note in notes if self._verdicts.own(note).freshness is not Freshness.INVALID})


def _hash(lines: Iterable[str]) -> str:
    return version_of("\n".join(lines).rstrip().encode())[:20]
