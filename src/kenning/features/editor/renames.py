"""Renames that the editor makes. Each is announced to the journal, with the notes that follow it, before it is seen.

All of this runs between the save and the next catch-up, so that one cut has the code and the notes together.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from kenning.features.editor.buffers import WORD, Edits
from kenning.features.editor.scene import is_readable
from kenning.features.history import Pairing, displacement, only_in, pair
from kenning.features.notes import Author, ends, move
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Effect, effect_of
from kenning.model.notes import Link, Note
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge import Place, place_of
from kenning.text.lines import differ
from kenning.worktree.files import resolved

WRITER = "editor"
_REASONS_SHOWN = 3


@dataclass(frozen=True)
class Rename:
    """A rename that has reached the disk."""

    reason: str
    blocks: Mapping[Block, str]
    """Each old block, with its new id."""
    pages: frozenset[str]
    """The prose that pointed at any of them."""


def renamed_blocks(
    before: Mapping[str, str], after: Mapping[str, str], respelt: Mapping[str, Mapping[str, str]]
) -> list[Pairing]:
    """The blocks with a new id in the later texts: seen to be respelt, or differing only in names, or in such a one."""
    old, new = ({path: ParsedFile.of_text(path, texts[path]) for path in after} for texts in (before, after))
    gone, came = only_in(old, new), {each.block.id: each for each in only_in(new, old)}
    paired = {each.old.block.id: each for each in pair(gone, came.values())}
    names = {each.old.block.name: each.new.block.name for each in paired.values()}
    found: dict[str, Pairing] = {}
    for each in gone:  # Each parent comes before its members.
        block, match = each.block, paired.get(each.block.id)
        path, separator, name = block.id.partition("::")
        ids = [path + separator + _respelt(name, respelt.get(path, {}))]
        if block.parent and block.parent in found:
            ids.append(found[block.parent].new.block.id + block.id.removeprefix(block.parent))
        if match and (match.certain or not differ(_respelt(each.text, names), match.new.text)):
            ids.append(match.new.block.id)
        if successor := next((came.pop(name) for name in ids if name in came and name != block.id), None):
            found[block.id] = Pairing(each, successor, certain=True)
    return list(found.values())


def record_edits(earlier: Snapshot, edits: Edits) -> Rename | None:
    """Record the renames between two states of the open files. The notes follow those that have been saved."""
    after = {path: text for path, text in edits.after.items() if is_readable(earlier, path, text)}
    unsaved = edits.unsaved
    if not (matches := renamed_blocks(edits.before, after, edits.respelt)):
        return None
    olds = {each.old.block.id for each in matches}
    outermost = [(each.old.block, each.new.block) for each in matches if each.old.block.parent not in olds]
    reason = _reason([f"{displacement(old, new)} {old.id} to {new.id}" for old, new in outermost])
    homes = {block.path for blocks in outermost for block in blocks}
    touched = [path for path, text in after.items() if path in homes or any(new.name in text for _, new in outermost)]
    _announce(earlier, reason, {path: _content(earlier, path, after[path]) for path in touched})
    saved = (each for each in matches if each.old.block.path not in unsaved and each.new.block.path not in unsaved)
    blocks = {each.old.block: each.new.block.id for each in saved}
    moves = {block.id: new for block, new in blocks.items()}
    return _follow(earlier, reason, blocks, moves, unsaved) if blocks else None


def record_files(earlier: Snapshot, moves: Mapping[str, str], unsaved: Collection[str]) -> Rename:
    """Record that files or folders have new paths."""
    known = (path for old in moves for path in earlier.paths(old))
    paths = {path: new for path in known if (new := _moved(path, moves))}
    reason = _reason([f"renamed {old} to {new}" for old, new in moves.items()])
    readable = [new for old, new in paths.items() if earlier.has_text(old) and not earlier.scope.omits(new)]
    _announce(earlier, reason, {**dict.fromkeys(paths), **{path: _content(earlier, path) for path in readable}})
    inside = (block for path in paths for block in earlier.blocks_in(path))
    blocks = {block: new for block in inside if (new := _moved(block.id, moves))}
    return _follow(earlier, reason, blocks, moves, [*unsaved, *paths])


def _follow(
    earlier: Snapshot, reason: str, blocks: Mapping[Block, str], moves: Mapping[str, str], untouched: Collection[str]
) -> Rename:
    author = Author(earlier)
    library = author.library
    records = [link for link in library.links if place_of(link.path) is Place.LINK]
    subjects: list[Note | Link] = [*library.notes.values(), *records]
    for subject in subjects:
        typed = [*subject.anchors, *(link.dst for link in subject.links)] if isinstance(subject, Note) else []
        found = {end: new for end in (*ends(library, subject), *typed) if (new := _moved(library.resolve(end), moves))}
        if found and subject.path not in untouched:
            with earlier.transaction(WRITER, reason):
                move(author, subject, found)
    edges = (edge for block in blocks for edge in earlier.edges_to(block.id) if effect_of(edge.rel) is Effect.PROSE)
    pages = {earlier.known(edge.src).path for edge in edges}
    return Rename(reason, blocks, frozenset(_moved(page, moves) or page for page in pages))


def _respelt(text: str, words: Mapping[str, str]) -> str:
    return WORD.sub(lambda word: words.get(word[0], word[0]), text)


def _moved(name: str, moves: Mapping[str, str]) -> str | None:
    for old, new in moves.items():
        if name == old or name.startswith((old + "/", old + "::", old + "#")):
            return new + name.removeprefix(old)
    return None


def _announce(earlier: Snapshot, reason: str, files: Mapping[str, bytes | None]) -> None:
    with earlier.transaction(WRITER, reason) as transaction:
        transaction.announce(files)


def _content(earlier: Snapshot, path: str, text: str | None = None) -> bytes | None:
    """What a file holds, or will hold when the editor saves `text` in it."""
    file = Path(resolved(earlier.root, path))
    if earlier.scope.omits(path) or not file.is_file():
        return None
    saved = ParsedFile(path, file.read_bytes())
    if text is None or not saved.decoded or not differ(saved.text, text):
        return saved.content
    try:
        return saved.decoded.encode(text)
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def _reason(parts: list[str]) -> str:
    rest = [f"and {len(parts) - _REASONS_SHOWN} more"] if len(parts) > _REASONS_SHOWN else []
    return "; ".join(parts[:_REASONS_SHOWN] + rest)
