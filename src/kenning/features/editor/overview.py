"""What an editor's side bar lists: the stale notes and the drafts."""

from collections.abc import Iterator
from dataclasses import dataclass

from kenning.features.drafts import changes, read_draft, writers
from kenning.features.editor.scene import Scene
from kenning.model.notes import Freshness


@dataclass(frozen=True)
class StaleNote:
    """A note that is stale, and why."""

    id: str
    title: str
    why: str
    path: str


@dataclass(frozen=True)
class OpenDraft:
    """How many changes a writer's draft has, and whether any is stale."""

    writer: str
    changes: int
    stale: bool


@dataclass(frozen=True)
class Sidebar:
    """All that the side bar lists."""

    stale: tuple[StaleNote, ...]
    drafts: tuple[OpenDraft, ...]


def overview(scene: Scene) -> Sidebar:
    """The stale notes, by the editor's texts, and the drafts."""
    return Sidebar(tuple(_stale(scene)), tuple(_drafts(scene)))


def _stale(scene: Scene) -> Iterator[StaleNote]:
    notes = scene.library.notes.values()
    scene.verdicts.prepare(notes)
    for note in notes:
        verdict = scene.verdicts.of(note)
        if verdict.freshness is Freshness.STALE:
            yield StaleNote(note.id, note.title, verdict.why, note.path)


def _drafts(scene: Scene) -> Iterator[OpenDraft]:
    for writer in writers(scene.present):
        changed = changes(read_draft(scene.present, writer))
        yield OpenDraft(writer, len(changed), any(each.stale for each in changed))
