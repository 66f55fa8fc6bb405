"""Chooses the sections of a long file of rules that bear on a task."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders
from kenning.model.notes import Note
from kenning.parse.knowledge import Place
from kenning.parse.knowledge.claims import read_claim
from kenning.parse.mentions import names_in
from kenning.text.lines import split_lines

_LONG_RULES = 2500
"""In characters. A shorter file is given whole, and no more than this is chosen from a longer one."""
_LONGEST_OPENING = 800
_NAMED = 3.0
"""The worth of a section that names the code. A word of the task that only one section has is worth 1."""
_ENOUGH = 2.0


class RuleSections(NamedTuple):
    """The part of a file of rules that a packet should hold."""

    lines: frozenset[int]
    left_out: int
    """How many sections are not among them."""


def bearing_sections(snapshot: Snapshot, note: Note, code: Sequence[Block], task: str = "") -> RuleSections | None:
    """What opens a long file of rules, and its sections on some code or a task. It is `None` for any other note."""
    if note.place != Place.RULES or snapshot.known(note.id).size <= _LONG_RULES:
        return None
    lines = split_lines(snapshot.file_text(note.path))
    starts = [block.start for block in snapshot.blocks_in(note.path) if block.kind is Kind.SECTION]
    starts = sorted({min(note.prose, default=1), *starts})
    spans = [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(lines) + 1], strict=True)]
    texts = {span: "\n".join(lines[span.start - 1 : span.stop - 1]) for span in spans}
    worths = _worths(texts, code, task)
    chosen = [span for span in spans[:1] if len(texts[span]) <= _LONGEST_OPENING]
    room = _LONG_RULES
    for span in sorted(spans, key=lambda span: -worths[span]):
        if worths[span] >= _ENOUGH and len(texts[span]) <= room and span not in chosen:
            chosen.append(span)
            room -= len(texts[span])
    kept = frozenset(note.prose).intersection(at for span in chosen for at in span)
    return RuleSections(kept, len(spans) - len(chosen))


def _worths(texts: dict[range, str], code: Sequence[Block], task: str) -> dict[range, float]:
    places = {place for block in code for place in (block.path, *folders(block.path))}
    names = {*(place.rstrip("/") for place in places), *(block.name for block in code)}
    names |= {block.path.rpartition("/")[2] for block in code}
    wanted = set(read_claim(" ".join([task, *(block.id for block in code)])).words)
    words = {span: wanted.intersection(read_claim(text).words) for span, text in texts.items()}
    spread = Counter(word for found in words.values() for word in found)
    worths = {}
    for span, text in texts.items():
        in_heading = words[span].intersection(read_claim(text.partition("\n")[0]).words)
        worths[span] = sum(1 / spread[word] for word in (*words[span], *in_heading))
        if any(name.rstrip("/") in names for name in names_in(text)):
            worths[span] += _NAMED
    return worths
