"""The notes that govern the code that an agent edits."""

from collections.abc import Callable, Iterator, Mapping

from kenning.features.notes import ROOT, Governor, Library, Verdicts
from kenning.features.setup.hook.edits import ToolEdit
from kenning.graph.change import FileChange
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import folders
from kenning.model.notes import PROPOSED, Freshness
from kenning.model.offers import offer
from kenning.model.scope import Omission
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.body import below_front_matter
from kenning.text.secrets import without_tokens
from kenning.text.tokens import estimate

_MAX_NOTES = 12
_TEXT_TOKENS = 800
"""Notes are shown whole up to this many tokens in all, and then by title."""


def notes_on(snapshot: Snapshot, edits: Mapping[str, ToolEdit], is_done: bool, is_news: Callable[[str], bool]) -> str:
    """The notes on some edits that are news, as text. Each that `is_news` is asked about counts as told."""
    verdicts, told, left_out = Verdicts(Library(snapshot)), dict[str, tuple[str, Governor]](), set[str]()
    for path, edit in edits.items():
        for each in _governing(verdicts, path, edit, is_done):
            if len(told) == _MAX_NOTES:
                left_out.add(each.note.id)
            elif each.note.id not in told and is_news(each.note.id):
                told[each.note.id] = path, each
    if not told:
        return ""
    paths = dict.fromkeys(path for path, _ in told.values())
    lines = [f"Notes that govern {', '.join(paths)}:", *_lines(verdicts, [each for _, each in told.values()])]
    if more := len(left_out - told.keys()):
        lines.append(f"\n{more} more; `kenning note list --for PATH` lists them")
    return "\n".join(lines)


def _lines(verdicts: Verdicts, notes: list[Governor]) -> Iterator[str]:
    snapshot, left = verdicts.library.snapshot, _TEXT_TOKENS
    for note, anchor in notes:
        verdict, text = verdicts.of(note), snapshot.text(snapshot.known(note.id))
        proposed, tokens = " proposed," if note.status == PROPOSED else "", estimate(text)
        yield f"\n{note.id}{proposed} {verdict.freshness}: {verdict.why}; governs {anchor}"
        if tokens <= left:
            left -= tokens
            yield from filter(str.strip, below_front_matter(without_tokens(text)))
        else:
            yield f"{note.title} ({tokens} tokens: {offer('read', note.id)})"


def _governing(verdicts: Verdicts, path: str, edit: ToolEdit, is_done: bool) -> list[Governor]:
    """The live notes on what is edited, or above it. The client has read its own instructions already."""
    library = verdicts.library
    blocks, omission = library.snapshot.blocks_in(path), library.snapshot.scope.omits(path)
    if omission in (Omission.DENIED, Omission.SECRET) or (omission and not blocks):
        return []
    if blocks and (edited := library.note_at(blocks[0])):
        places = [edited.id]
    else:
        places = [*(_reached(library.snapshot, path, edit, is_done) if blocks else ()), path, *folders(path), ROOT]
    found = [each for each in library.governors_of(places) if place_of(each.note.path) is not Place.RULES]
    if (inner := library.inner.holding(path)) and inner.is_set_up:  # The hook asks that repository too.
        found = [each for each in found if not each.note.path.startswith(inner.folder)]
    verdicts.prepare(each.note for each in found)
    return [each for each in found if verdicts.own(each.note).freshness is not Freshness.INVALID]


def _reached(snapshot: Snapshot, path: str, edit: ToolEdit, is_done: bool) -> Iterator[str]:
    """The ids of the blocks that differ on the two sides of an edit, and of those around them."""
    present = snapshot.parsed_file(path)
    other = edit.other_side(present.plain, is_done)
    if other is None:
        yield from present.by_id
        return
    change = FileChange(present, present.with_text(other))
    for side in (change.old, change.new):
        for name in filter(change.differs, side.by_id):
            inside: str | None = name
            while inside:
                yield inside
                inside = side.by_id[inside].parent
