"""`read`: blocks or ranges of lines, with their text and what is known of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kenning.graph.lookup import look_up, look_up_all
from kenning.graph.ownership import ownership
from kenning.graph.roles import FileRole
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Lines
from kenning.model.errors import BadRequest, KenningError, StoreError, gravest
from kenning.model.notes import Freshness
from kenning.model.provenance import Provenance
from kenning.model.results import Item, Listing, check_positive
from kenning.model.stored import Trust, is_stored
from kenning.parse.knowledge import place_of
from kenning.parse.specs import is_prose
from kenning.text.lines import lines_with_ends, split_lines
from kenning.text.tokens import estimate

_RANGE = r"(?s)(.+):(\d{1,9})-(\d{1,9})"
_SUGGESTED = 5
"""So many unknown names get the nearest ids. A script may pipe in a thousand."""


@dataclass(frozen=True)
class Reading(Item):
    """A block with its text. A note has a `freshness` and its reason, and a document has `topics`."""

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
    origin: str
    freshness: Freshness | None
    why: str | None
    topics: tuple[str, ...]
    trust: Trust = Trust.WORKSPACE
    provenance: Provenance | None = None
    partial: bool = False
    """Whether only the lines from `start` to `end` were asked for, of the innermost block that holds them all."""


class _Wanted(NamedTuple):
    """A block, or only some of its lines."""

    block: Block
    lines: Lines | None = None


def read(snapshot: Snapshot, names: Sequence[str], numbered: bool, limit: int | None) -> Listing[Reading]:
    """Read up to `limit` lines of each. If only some names fail, their error carries the answer for the others."""
    if not names:
        raise BadRequest("give at least one id to read; `kenning search` finds ids")
    check_positive("limit", limit)
    wanted: list[_Wanted] = []
    failures: list[KenningError] = []
    for name in dict.fromkeys(names):
        try:
            wanted += _wanted(snapshot, name, suggests=len(failures) < _SUGGESTED)
        except StoreError:
            raise
        except KenningError as failure:
            failures.append(failure)
    readings: Iterable[Reading] = (_reading(snapshot, each, numbered, limit) for each in dict.fromkeys(wanted))
    if any(is_prose(each.block.path) or place_of(each.block.path) for each in wanted):
        labels = _Labels(snapshot)
        for each in wanted:
            labels.verify(each.block)
        readings = map(labels.added_to, readings)
    answer = Listing(tuple(readings))
    if failures:
        raise gravest(failures, answer if answer.items else None)
    return answer


def _wanted(snapshot: Snapshot, name: str, suggests: bool) -> list[_Wanted]:
    found = re.fullmatch(_RANGE, name.strip())
    if not found or snapshot.block(name):  # A file's name can look like a range.
        return [_Wanted(block) for block in look_up_all(snapshot, name, suggests)]
    first, last = int(found[2]), int(found[3])
    if not 1 <= first <= last:
        raise BadRequest(f"{name} has no lines: they count from 1, and the first comes first")
    enclosing = snapshot.enclosing(look_up(snapshot, f"{found[1]}:{first}"))
    last = min(last, enclosing[-1].end)
    return [_Wanted(next(block for block in enclosing if block.end >= last), (first, last))]


def _reading(snapshot: Snapshot, wanted: _Wanted, numbered: bool, limit: int | None) -> Reading:
    block, file = wanted.block, snapshot.file(wanted.block.path)
    item, lines = snapshot.item(block), lines_with_ends(snapshot.text(block))
    if wanted.lines:
        first, last = wanted.lines
        lines = lines_with_ends(snapshot.file_text(block.path))[first - 1 : last]
        item = replace(item, start=first, end=last, tokens=estimate("".join(lines)))
    shown = lines[:limit]
    if numbered:
        shown = [f"{number}:{line}" for number, line in enumerate(shown, item.start)]
    omission = file.omission if file else None
    return Reading(
        **vars(item),
        **vars(ownership(snapshot, block.path)),
        text="".join(shown),
        version=snapshot.version(block),
        storage="external" if omission else "inline",
        omission=omission,
        more=len(lines) - len(shown),
        origin="file",
        freshness=None,
        why=None,
        topics=(),
        partial=(item.start, item.end) != (block.start, block.end),
    )


class _Labels:
    """What a reading of prose says beyond its text: its freshness, origin, trust and topics."""

    def __init__(self, snapshot: Snapshot) -> None:
        from kenning.features.memory import Catalogue  # These take longer to import than a read of code does.
        from kenning.features.notes import Library, Verdicts

        self._snapshot, self._library = snapshot, Library(snapshot)
        self._verdicts, self._catalogue = Verdicts(self._library), Catalogue(self._library)

    def added_to(self, reading: Reading) -> Reading:
        block = self._snapshot.known(reading.id)
        if note := self._library.note_at(block):
            verdict = self._verdicts.of(note)
            return replace(
                reading, origin=note.origin, freshness=verdict.freshness, why=verdict.why, topics=note.topics
            )
        reading = replace(reading, topics=self._topics(block))
        if not is_stored(block.path):
            return reading
        about = self._catalogue.entries[block.path]
        freshness, why = self._catalogue.freshness(block.path)
        reading = replace(reading, storage=about.storage, origin=about.origin, trust=about.trust, provenance=about)
        return replace(reading, freshness=freshness, why=why)

    def verify(self, block: Block) -> None:
        if is_stored(block.path):
            self._catalogue.verify(block)

    def _topics(self, block: Block) -> tuple[str, ...]:
        """A document's topics: those that its front matter states, or else those of the notes that it mentions."""
        from kenning.parse.knowledge.front_matter import Malformed, read_front_matter

        snapshot = self._snapshot
        if not is_prose(block.path):
            return ()
        try:
            stated = read_front_matter(split_lines(snapshot.file_text(block.path))).several("topics")
        except Malformed:
            stated = ()
        notes = (self._library.notes[each] for each in snapshot.notes_mentioned(snapshot.within(block)))
        return stated or tuple(sorted({topic for note in notes for topic in note.topics or [note.title]}))
