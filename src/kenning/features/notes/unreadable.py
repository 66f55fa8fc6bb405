"""The files of knowledge that cannot be read. What they declare is missing, so `check` must say so."""

from collections.abc import Iterator
from os.path import splitext

from kenning.features.notes.library import Library
from kenning.features.notes.reports import Problem, Severity
from kenning.model.blocks import Kind
from kenning.model.scope import KNOWLEDGE, Omission
from kenning.parse.knowledge import RECORDS, Place, place_of
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out, read_note
from kenning.parse.knowledge.records import read_record

_UNREAD: dict[Omission | None, str] = {
    Omission.BINARY: "it has a NUL byte, so it is not text",
    Omission.LINK: "it is a symbolic link, which Kenning does not follow",
    Omission.OVERSIZED: "it is larger than max_file_bytes",
}


def unreadable_files(library: Library) -> Iterator[Problem]:
    """A problem for each, by path. Decision records and rules only draw a warning, until they have been confirmed."""
    snapshot = library.snapshot
    lost = filter(None, (snapshot.file(f"{name}.md") for name in library.confirmed - library.notes.keys()))
    unread = (file for file in (*snapshot.files(KNOWLEDGE), *lost) if file.omission)
    for path, file in sorted({file.path: file for file in (*snapshot.broken(), *unread)}.items()):
        place = place_of(path)
        if place or (file.omission is Omission.LINK and any(each.folder == path + "/" for each in Place)):
            why = file.problem or _UNREAD.get(file.omission, f"it is left out ({file.omission})")
            line = _line_at_fault(path, snapshot.file_text(path)) if file.version else 1
            is_optional = place in (Place.DECISION_RECORD, Place.RULES) and splitext(path)[0] not in library.confirmed
            severity = Severity.WARNING if is_optional else Severity.ERROR
            yield Problem(path, Kind.FILE, path, line, line, severity, "broken", None, why)
    for path, error in (each for inner in library.inner for each in inner.broken.items()):
        yield Problem(path, Kind.FILE, path, error.line, error.line, Severity.ERROR, "broken", None, str(error))


def _line_at_fault(path: str, text: str) -> int:
    place = place_of(path)
    try:
        if place in RECORDS:
            read_record(place, text)
        else:
            read_note(path, lay_out(text, with_relations=place is Place.NOTE))
    except Malformed as error:
        return error.line
    return 1
