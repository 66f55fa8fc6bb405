"""The parts of a note that a user can set, and what setting them does to its text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from kenning.features.notes import editing
from kenning.features.notes.excerpts import shortened
from kenning.features.notes.freshness import Verdicts
from kenning.features.notes.spelling import line
from kenning.features.notes.targets import front_matter_ids
from kenning.features.notes.violations import check_patterns
from kenning.model.errors import BadRequest
from kenning.model.notes import Note
from kenning.parse.knowledge.note import lay_out, read_note


@dataclass(frozen=True)
class Wording:
    """The parts of a note that a user can set. `None` leaves a part as it is, and lists are added to."""

    title: str | None = None
    text: str | None = None
    status: str | None = None
    keywords: Sequence[str] = ()
    anchors: Sequence[str] = ()
    quotes: Sequence[str] = ()
    forbidden: Sequence[str] = ()
    expected: Sequence[str] = ()
    exceptions: Sequence[str] = ()
    """In these four, an empty string drops those that the note had."""


def list_fields(
    verdicts: Verdicts, note: Note, wording: Wording, unanchored: Collection[str] = ()
) -> dict[str, tuple[str, ...]]:
    """A note's fields that are lists, with what a wording adds. A new quote replaces those that are lost."""
    library = verdicts.library
    kept = [each for each in note.anchors if library.resolve(each) not in unanchored]
    anchored = set(map(library.resolve, kept))
    lost = verdicts.lost_quotes(note) if wording.quotes else []
    spared = [front_matter_ids(library, [each])[0] if each else "" for each in wording.exceptions]
    fields = {
        "anchors": (kept, [each for each in front_matter_ids(library, wording.anchors) if each not in anchored]),
        "keywords": (note.keywords, list(filter(None, map(line, wording.keywords)))),
        "quote": ([each for each in note.quotes if each not in lost], [each.strip() for each in wording.quotes]),
        "forbid": (note.forbidden, wording.forbidden),
        "expect": (note.expected, wording.expected),
        "except": (note.exceptions, spared),
    }
    return {
        field: tuple(dict.fromkeys(filter(None, given if "" in given else [*had, *given])))
        for field, (had, given) in fields.items()
    }


def reworded(verdicts: Verdicts, path: str, text: str, wording: Wording, unanchored: Collection[str]) -> str:
    """A note's text with a wording applied, and without some anchors."""
    note = read_note(path, lay_out(text))
    had = list_fields(verdicts, note, Wording())
    for field, values in list_fields(verdicts, note, wording, unanchored).items():
        if values != had[field]:
            text = editing.with_field(text, field, values)
    if wording.status is not None:
        text = editing.with_field(text, "status", line(wording.status).lower())
    text = text if wording.title is None else editing.with_title(text, line(wording.title))
    return text if wording.text is None else editing.with_prose(text, wording.text)


def check_rules(verdicts: Verdicts, note: Note, wording: Wording) -> None:
    """Raise `BadRequest` if a quote or pattern that a wording has just given to a note cannot work."""
    if wording.forbidden or wording.expected:
        check_patterns(note, verdicts.library.anchors(note))
    lost = verdicts.lost_quotes(note) if wording.quotes else []
    if lost:
        raise BadRequest(f"no block or file that {note.id} anchors has the code {shortened(lost[0])!r}")
