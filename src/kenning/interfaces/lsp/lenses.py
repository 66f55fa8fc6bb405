"""The lens above a definition: its notes, the sections that refer to it, its tests, and who last changed it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from lsprotocol.types import CodeLens, Command, Location, Range

from kenning.graph.tested import Tested
from kenning.interfaces.lsp.credits import Credits, changes, lately_credited
from kenning.interfaces.lsp.scene import Scene
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Edge, Effect, effect_of
from kenning.model.errors import UnknownId
from kenning.model.notes import Freshness
from kenning.model.offers import command_line
from kenning.model.stored import is_stored

OPEN = "kenning.open"
_MAX_ENTRIES = 30
_MAX_VERSIONS = 10


class Part(StrEnum):
    """One of the things that a lens says."""

    NOTES = "notes"
    DOCS = "docs"
    TESTS = "tests"
    HISTORY = "history"


@dataclass(frozen=True)
class Entry:
    """A line of a part's list."""

    label: str
    location: Location


class Lenses:
    """The lenses of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._snapshot, self._library = scene, scene.snapshot, scene.library
        self._tested = Tested(scene.snapshot)

    def of(self, path: str, credits: Credits) -> Iterator[CodeLens]:
        """A lens for each part. History takes a search, so its title waits until the editor asks to `resolve` it."""
        scene = self._scene
        uri, text = scene.addresses.uri(path), scene.text(path)
        credited, known = lately_credited(scene.present, path), credits.known(scene.present, path)
        for block in self._snapshot.blocks_in(path):
            if block.kind not in DEFINITIONS and block.kind is not Kind.KEY:
                continue
            titles = {part: self._title(part, found) for part, found in self._parts(block).items() if found}
            if titles or block.id in credited:
                start = text.position(text.lines(block.start).begin)
                for part, title in titles.items():
                    yield CodeLens(Range(start, start), Command(title, OPEN, arguments=[block.id, part.value]))
                history = history_command(known[block.id], block.id) if block.id in known else None
                yield CodeLens(Range(start, start), history, [uri, block.id])

    def entries(self, block_id: str, part: Part) -> list[Entry]:
        """What a part lists. The last line says how to get the rest, if it is cut."""
        scene, block = self._scene, self._snapshot.block(block_id)
        if not block:
            raise UnknownId(block_id, reason="it has gone since its lens was drawn")
        if part is Part.HISTORY:
            labels = list(islice(changes(scene.present, block_id), _MAX_VERSIONS + 1))
            labels[_MAX_VERSIONS:] = [f"more: {command_line('log', block_id)}" for _ in labels[_MAX_VERSIONS:]]
            return [Entry(label, scene.declaration(block)) for label in labels]
        listed = self._parts(block)[part]
        shown = [(self._snapshot.known(name), certain) for name, certain in islice(listed.items(), _MAX_ENTRIES)]
        entries = [Entry(self._label(each, certain), scene.declaration(each)) for each, certain in shown]
        rest = Entry(
            f"{len(listed) - len(entries)} more: {command_line('refs --all', block_id)}", scene.declaration(block)
        )
        return [*entries, rest] if len(listed) > len(entries) else entries

    def _parts(self, block: Block) -> dict[Part, dict[str, bool]]:
        """The ids in each part, with whether the edge to each is certain."""
        edges, verdicts = self._snapshot.edges_to(block.id), self._scene.verdicts
        bound = (link.dst for link in self._library.links_from(block.id, Effect.BINDS))
        anchored = (each.note.id for each in self._library.governors_of([block.id]))
        tests = [*self._tested.called(edges), *self._tested.observed_to(block.id)]
        notes, docs = dict.fromkeys(anchored, True), dict[str, bool]()
        pointing = [(edge.src, edge.certain) for edge in edges if effect_of(edge.rel) is not Effect.CODE]
        for name, certain in [*pointing, *((name, True) for name in bound if self._snapshot.block(name))]:
            other = self._snapshot.known(name)
            if other.test:
                tests.append(Edge(name, "tests", block.id, "declared", certain))
            elif not is_stored(other.path) and other.kind not in DEFINITIONS:
                found = notes if name in self._library.notes else docs
                found[name] = found.get(name, False) or certain
        live = (name for name in notes if verdicts.own(self._library.notes[name]).freshness is not Freshness.INVALID)
        return {
            Part.NOTES: {name: notes[name] for name in live},
            Part.DOCS: docs,
            Part.TESTS: {edge.src: edge.certain for edge in tests},
        }

    def _title(self, part: Part, found: dict[str, bool]) -> str:
        guessed = list(found.values()).count(False)
        remarks = [f"{guessed} by name"] if guessed else []
        if part is Part.NOTES:
            notes = [self._library.notes[name] for name in found]
            counts = Counter(note.type.replace("_", " ") for note in notes)
            states = Counter(self._scene.verdicts.of(note).freshness for note in notes)
            remarks += (f"{states[each]} {each}" for each in (Freshness.STALE, Freshness.UNVERIFIED) if states[each])
        else:
            counts = Counter({"section" if part is Part.DOCS else "test": len(found)})
        title = ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items())
        return f"{title} ({', '.join(remarks)})" if remarks else title

    def _label(self, block: Block, certain: bool) -> str:
        note = self._library.notes.get(block.id)
        label = f"{note.id} {self._scene.verdicts.of(note).freshness}: {note.title}" if note else block.id
        return label if certain else f"{label} (by name)"


def history_command(title: str, block_id: str) -> Command:
    """The history part of a lens."""
    return Command(title, OPEN, arguments=[block_id, Part.HISTORY.value])
