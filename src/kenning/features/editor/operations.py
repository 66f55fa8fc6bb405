"""All that an editor can tell or ask. A question about a file that is not in the graph is answered with `None`."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from threading import Event
from typing import TypeVar

from kenning.features.editor import actions, completion, hover, navigation
from kenning.features.editor.actions import EditorAction
from kenning.features.editor.credits import Credits
from kenning.features.editor.hover import Tooltip
from kenning.features.editor.lenses import Lens, Lenses, LensPart
from kenning.features.editor.overview import Sidebar, overview
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Cursor, Extent, Labelled
from kenning.features.editor.state import EditorState, News
from kenning.model.progress import Progress
from kenning.sync.trees import find_workspace

T = TypeVar("T")


class EditorSession:
    """One editor on the workspace that holds `folder`. But for `wakeups`, one thread at a time may use it."""

    def __init__(self, folder: str, progress: Progress) -> None:
        self._state, self._credits = EditorState(find_workspace(folder), progress), Credits()
        self.root = self._state.location.root

    def change(self, path: str, text: str) -> None:
        """A file has been opened or edited."""
        self._state.buffers.change(path, text)

    def save(self, path: str) -> None:
        """A file has been saved."""
        self._state.buffers.save(path)

    def close(self, path: str) -> None:
        """A file has been closed, and its unsaved text dropped."""
        self._state.buffers.close(path)

    def rename(self, moves: Mapping[str, str]) -> None:
        """Files or folders have been renamed."""
        self._state.rename(moves)

    def record_saves(self) -> None:
        """Record the renames in what has been saved, without catching up."""
        self._state.record_saves()

    def catch_up(self) -> None:
        """Bring the index up to date."""
        self._state.read(lambda _: None)

    def wakeups(self, stop: Event, complain: Callable[[str], None]) -> Iterator[None]:
        """Yields whenever the work tree may have changed, until it is stopped."""
        return self._state.wakeups(stop, complain)

    def news(self) -> News | None:
        """Judge the open files again, unless nothing has changed."""
        return self._state.news()

    def hover(self, path: str, cursor: Cursor) -> list[Tooltip] | None:
        """The notes that govern what is under a cursor."""
        return self._about(path, lambda scene: hover.hover(scene, path, cursor))

    def definitions(self, path: str, cursor: Cursor) -> list[Extent] | None:
        """Where a name in prose leads."""
        return self._about(path, lambda scene: navigation.definitions(scene, path, cursor))

    def references(self, path: str, cursor: Cursor, with_declaration: bool) -> list[Extent] | None:
        """The prose and notes that point at what is under a cursor."""
        return self._about(path, lambda scene: navigation.references(scene, path, cursor, with_declaration))

    def complete(self, path: str, cursor: Cursor) -> completion.Completions | None:
        """The ids that could end what is being typed."""
        return self._about(path, lambda scene: completion.complete(scene, path, cursor))

    def actions(self, path: str, start: Cursor, end: Cursor) -> list[EditorAction] | None:
        """What can be done at a selection."""
        return self._about(path, lambda scene: actions.actions(scene, path, start, end))

    def lenses(self, path: str) -> list[Lens] | None:
        """What is said above each definition of a file."""
        return self._about(path, lambda scene: list(Lenses(scene).of(path, self._credits)))

    def last_change(self, path: str, block_id: str) -> str | None:
        """The title of a block's history lens."""
        return self._about(path, lambda scene: self._credits.find(scene.present, path, block_id))

    def entries(self, block_id: str, part: LensPart) -> list[Labelled]:
        """What a lens lists."""
        return self._state.read(lambda scene: Lenses(scene).entries(block_id, part))

    def overview(self) -> Sidebar:
        """The stale notes and the drafts."""
        return self._state.read(overview)

    def confirm(self, name: str) -> None:
        """Vouch for a note or link, as a person."""
        self._state.write(partial(actions.confirm, name=name), "confirm")

    def reanchor(self, name: str, old: str, new: str) -> None:
        """Point a note or link at another block."""
        self._state.write(partial(actions.reanchor, name=name, old=old, new=new), "re-anchor")

    def new_note(self, kind: str, anchor: str) -> str:
        """Start a note on a block, and return its path."""
        return self._state.write(partial(actions.new_note, kind=kind, anchor=anchor), "note new")

    def _about(self, path: str, question: Callable[[Scene], T]) -> T | None:
        return self._state.read(lambda scene: question(scene) if scene.shows(path) else None)
