"""`note suggest`: notes that the repository's history and comments ask for, and anchors that notes seem to lack."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kenning.features.notes.library import Library
from kenning.features.notes.suggesting.anchoring import is_source
from kenning.features.notes.suggesting.comments import from_comments
from kenning.features.notes.suggesting.commits import from_commits
from kenning.features.notes.suggesting.reasons import Proposal
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.results import Item, Listing, bounded
from kenning.parse.knowledge import Place
from kenning.text.controls import one_line
from kenning.text.secrets import without_tokens

_BUSIEST = 200
_FEWEST_USERS = 2
_REPEAT_COST = 0.5
"""What a proposal loses in worth for each better one in its file."""
_LONGEST_NAME = 50


@dataclass(frozen=True)
class Suggestion(Item):
    """A block that `note` could anchor or, without a `note`, one that deserves a note."""

    note: str | None
    why: str
    """The evidence."""
    text: str | None
    """What a new note would say. It is taken from a commit or a comment, so read it before you accept it."""
    command: str | None
    """What accepts the suggestion."""


class _Suggested(NamedTuple):
    block: Block
    why: str
    note: str | None = None
    text: str | None = None
    command: str | None = None


def suggest(snapshot: Snapshot, limit: int | None) -> Listing[Suggestion]:
    """New notes first, best first. Then anchors, and code by the number of files that use it. It writes nothing."""
    library = Library(snapshot)

    def describe(found: _Suggested) -> Suggestion:
        item = vars(snapshot.item(found.block))
        return Suggestion(**item, note=found.note, why=found.why, text=found.text, command=found.command)

    notes = list(_notes(library))
    proposed = {each.block for each in notes}
    busy = (each for each in _busy_code(library) if each.block not in proposed)
    return bounded([*notes, *_anchors(library), *busy], limit, describe)


def _notes(library: Library) -> Iterator[_Suggested]:
    taken = set(library.notes)
    for block, kind, said, evidence, _ in _best(library):
        stem = "-".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", block.name)).lower()[:_LONGEST_NAME] or "code"
        names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
        name = next(name for name in names if f"{kind}-{name}" not in taken)
        taken.add(f"{kind}-{name}")
        text = one_line(without_tokens(said)).lstrip("- ")
        words = ["kenning", "note", "new", kind, name, "--anchor", block.id, "--origin", "tool", "--text", text]
        yield _Suggested(block, evidence, text=text, command=shlex.join(words))


def _best(library: Library) -> list[Proposal]:
    """One for each block that has no note of its own, and one for each text, spread over the files."""
    found = [*from_commits(library.snapshot), *from_comments(library.snapshot)]
    blocks, texts, in_file, kept = set(library.anchored), set[str](), Counter[str](), []
    for each in sorted(found, key=lambda each: -each.worth):
        if each.block.id not in blocks and each.text not in texts:
            kept.append(each._replace(worth=each.worth - _REPEAT_COST * in_file[each.block.path]))
            in_file[each.block.path] += 1
        blocks.add(each.block.id)
        texts.add(each.text)
    return sorted(kept, key=lambda each: -each.worth)


def _anchors(library: Library) -> Iterator[_Suggested]:
    snapshot = library.snapshot
    for note in library.notes.values():
        anchors = set(library.anchors(note))
        for edge in snapshot.edges_from(note.id) if note.place != Place.RULES else ():
            block = snapshot.known(edge.dst)
            is_code = block.kind in (*DEFINITIONS, Kind.KEY, Kind.FILE) and not library.note_at(block)
            is_anchored = not anchors.isdisjoint(each.id for each in snapshot.enclosing(block))
            if effect_of(edge.rel) is Effect.PROSE and is_code and not is_anchored:
                command = shlex.join(["kenning", "note", "edit", note.id, "--anchor", block.id])
                yield _Suggested(block, f"{note.id} names it at line {edge.line}", note.id, command=command)


def _busy_code(library: Library) -> Iterator[_Suggested]:
    for block_id, users in library.snapshot.most_used(_BUSIEST):
        block = library.snapshot.known(block_id)
        is_noted = any(not anchor.endswith("/") for _, anchor in library.governors(block))
        if users >= _FEWEST_USERS and block.kind in DEFINITIONS and is_source(block.path) and not is_noted:
            yield _Suggested(block, f"{users} files use it, and it has no note")
