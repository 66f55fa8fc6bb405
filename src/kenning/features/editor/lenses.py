"""The lens above a definition: its notes, the sections that refer to it, its tests, and who last changed it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from kenning.features.editor.credits import Credits, changes, lately_credited
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Extent, Labelled, Span
from kenning.graph.tested import Tested
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Edge, Effect, effect_of
from kenning.model.errors import UnknownId
from kenning.model.notes import Freshness
from kenning.model.offers import command_line
from kenning.model.stored import is_stored

_MAX_ENTRIES = 30
_MAX_VERSIONS = 10


class LensPart(StrEnum):
    """One of the things that a lens says."""

    NOTES = "notes"
    DOCS = "docs"
    TESTS = "tests"
    HISTORY = "history"


@dataclass(frozen=True)
class Lens:
    """One part of what is said above a block. History takes a search, so it has no `title` until that is asked for."""

    block_id: str
    part: LensPart
    title: str | None
    extent: Extent


class Lenses:
    """The lenses of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._snapshot, self._library = scene, scene.snapshot, scene.library
        self._tested = Tested(scene.snapshot)

    def of(self, path: str, credits: Credits) -> Iterator[Lens]:
        """A lens for each part of each definition in a file."""
        scene = self._scene
        credited, known = lately_credited(scene.present, path), credits.known(scene.present, path)
        for block in self._snapshot.blocks_in(path):
            if block.kind not in DEFINITIONS and block.kind is not Kind.KEY:
                continue
            titles = {part: self._title(part, found) for part, found in self._parts(block).items() if found}
            if titles or block.id in credited:
                begin = scene.text(path).lines(block.start).begin
                start = scene.extent(path, Span(begin, begin))
                yield from (Lens(block.id, part, title, start) for part, title in titles.items())
                yield Lens(block.id, LensPart.HISTORY, known.get(block.id), start)

    def entries(self, block_id: str, part: LensPart) -> list[Labelled]:
        """What a part lists. The last line says how to get the rest, if it is cut."""
        scene, block = self._scene, self._snapshot.block(block_id)
        if not block:
            raise UnknownId(block_id, reason="it has gone since its lens was drawn")
        if part is LensPart.HISTORY:
            labels = list(islice(changes(scene.present, block_id), _MAX_VERSIONS + 1))
            labels[_MAX_VERSIONS:] = [f"more: {command_line('log', block_id)}" for _ in labels[_MAX_VERSIONS:]]
            return [Labelled(label, scene.declaration(block)) for label in labels]
        listed = self._parts(block)[part]
        shown = [(self._snapshot.known(name), certain) for name, certain in islice(listed.items(), _MAX_ENTRIES)]
        entries = [Labelled(self._label(each, certain), scene.declaration(each)) for each, certain in shown]
        rest = Labelled(
            f"{len(listed) - len(entries)} more: {command_line('refs --all', block_id)}", scene.declaration(block)
        )
        return [*entries, rest] if len(listed) > len(entries) else entries

    def _parts(self, block: Block) -> dict[LensPart, dict[str, bool]]:
        """The ids in each part, with whether the edge to each is certain."""
        edges = self._snapshot.edges_to(block.id)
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
        live = (name for name in notes if not self._scene.is_withdrawn(self._library.notes[name]))
        return {
            LensPart.NOTES: {name: notes[name] for name in live},
            LensPart.DOCS: docs,
            LensPart.TESTS: {edge.src: edge.certain for edge in tests},
        }

    def _title(self, part: LensPart, found: dict[str, bool]) -> str:
        guessed = list(found.values()).count(False)
        remarks = [f"{guessed} by name"] if guessed else []
        if part is LensPart.NOTES:
            notes = [self._library.notes[name] for name in found]
            counts = Counter(note.type.replace("_", " ") for note in notes)
            states = Counter(self._scene.verdicts.of(note).freshness for note in notes)
            remarks += (f"{states[each]} {each}" for each in (Freshness.STALE, Freshness.UNVERIFIED) if states[each])
        else:
            counts = Counter({"section" if part is LensPart.DOCS else "test": len(found)})
        title = ", ".join(f"{count} {noun}s" if count > 1 else f"1 {noun}" for noun, count in counts.items())
        return f"{title} ({', '.join(remarks)})" if remarks else title

    def _label(self, block: Block, certain: bool) -> str:
        note = self._library.notes.get(block.id)
        label = f"{note.id} {self._scene.verdicts.of(note).freshness}: {note.title}" if note else block.id
        return label if certain else f"{label} (by name)"
