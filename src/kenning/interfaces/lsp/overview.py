"""What an editor's side bar lists: the stale notes and the drafts."""

from collections.abc import Iterator

from kenning.features.drafts import changes, read_draft, writers
from kenning.interfaces.lsp.scene import Scene
from kenning.model.notes import Freshness


def overview(scene: Scene) -> dict[str, object]:
    """As JSON, for the command `kenning.overview`."""
    return {"root": scene.present.root, "stale": list(_stale(scene)), "drafts": list(_drafts(scene))}


def _stale(scene: Scene) -> Iterator[dict[str, str]]:
    scene.verdicts.prepare(notes := scene.library.notes.values())
    for note in notes:
        if (verdict := scene.verdicts.of(note)).freshness is Freshness.STALE:
            yield {"id": note.id, "title": note.title, "why": verdict.why, "uri": scene.addresses.uri(note.path)}


def _drafts(scene: Scene) -> Iterator[dict[str, object]]:
    for writer in writers(scene.present):
        changed = changes(read_draft(scene.present, writer))
        yield {"writer": writer, "changes": len(changed), "stale": any(each.stale for each in changed)}
