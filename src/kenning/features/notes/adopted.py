"""The notes that no path gives away, so that the index has them as plain pages.

They are the pages that a file of rules imports or is a link to, and the decision records that are in reStructuredText
or in the folder that `.adr-dir` names. Such a note's id is its path.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kenning.graph.snapshot import Snapshot
from kenning.model.notes import Note
from kenning.model.scope import Omission
from kenning.parse.knowledge import Place, is_in_decision_folder, is_numbered, place_of
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.paths import beside
from kenning.parse.specs import MARKDOWN, is_prose, is_test_path, spec_of
from kenning.worktree.symbolic_links import link_destination

_ADR_DIR = ".adr-dir"
_RESTRUCTURED = ".rst"


def with_adopted(snapshot: Snapshot, versions: Mapping[str, str | None], notes: Sequence[Note]) -> list[Note]:
    """Some notes and the adopted ones, by path. An imported file of rules governs what its importer does, too."""
    found = {note.path: note for note in (*notes, *_decision_records(snapshot, versions))}
    pending = [(note, path) for note in notes for path in note.imports]
    pending += _linked_rules(snapshot, versions)
    for importer, path in pending:
        known = found.get(path)
        if known and known.place != Place.RULES:
            continue
        note = known or (_read(snapshot, path, Place.RULES) if versions.get(path) and is_prose(path) else None)
        if note:
            own = note if known else replace(note, anchors=(), globs=())
            anchors, globs = (*own.anchors, *importer.anchors), (*own.globs, *importer.globs)
            found[path] = replace(note, anchors=tuple(dict.fromkeys(anchors)), globs=tuple(dict.fromkeys(globs)))
            if found[path] != known:
                pending += ((found[path], each) for each in note.imports)
    return [found[path] for path in sorted(found)]


def _decision_records(snapshot: Snapshot, versions: Mapping[str, str | None]) -> Iterator[Note]:
    marks = [path for path in versions if path.endswith(_ADR_DIR) and versions[path] and not is_test_path(path)]
    named = tuple(beside(mark, snapshot.file_text(mark).strip().replace("\\", "/")) + "/" for mark in marks)
    for path in versions:
        is_restructured = path.endswith(_RESTRUCTURED)
        is_in_named = path.startswith(named) and (is_restructured or spec_of(path) is MARKDOWN)
        if (is_in_named or (is_restructured and is_in_decision_folder(path))) and is_numbered(path) and versions[path]:
            yield from filter(None, [_read(snapshot, path, Place.DECISION_RECORD)])


def _linked_rules(snapshot: Snapshot, versions: Mapping[str, str | None]) -> Iterator[tuple[Note, str]]:
    """For each file of rules that is a symbolic link, a note that stands for it and the page that it leads to."""
    for path in (path for path in versions if not versions[path] and place_of(path) is Place.RULES):
        file = snapshot.file(path)
        page = link_destination(snapshot.root, path) if file and file.omission is Omission.LINK else None
        note = _read(snapshot, page, Place.RULES, path) if page and versions.get(page) else None
        if page and note:
            yield note, page


def _read(snapshot: Snapshot, path: str, place: Place, link: str | None = None) -> Note | None:
    """A page as a note, or as the note that a link to it would be."""
    from kenning.parse.knowledge.note import lay_out, read_note  # Most workspaces have no such note.
    from kenning.parse.languages.note import lay_out_restructured

    text = snapshot.file_text(path)
    try:
        parts = lay_out_restructured(text) if path.endswith(_RESTRUCTURED) else lay_out(text, with_relations=False)
        return read_note(link or path, parts, place)
    except Malformed:
        return None
