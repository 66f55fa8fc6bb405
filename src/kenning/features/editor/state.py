"""One editor's state: its open files, its saves, and the renames that it has made."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from threading import Event
from typing import TypeVar

from kenning.features.editor.buffers import Buffers
from kenning.features.editor.findings import BROKEN_LINK, LEFTOVER, Diagnostic, Finding, Findings
from kenning.features.editor.renames import Rename, record_edits, record_files, renamed_blocks
from kenning.features.editor.scene import Overlays, Scene
from kenning.features.events import changes_in
from kenning.features.setup import is_project
from kenning.graph.change import Change
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.blocks import Block
from kenning.model.errors import BadWorkspace
from kenning.model.ids import all_folders
from kenning.model.notes import Confirmer
from kenning.model.progress import Progress
from kenning.model.scope import CONFIG, KNOWLEDGE
from kenning.model.stored import is_stored
from kenning.worktree.location import Location
from kenning.worktree.monitor import monitored

T = TypeVar("T")

_MAX_CLOSED_FILES = 100
"""Leftovers are reported in so many files that are not open."""
_PLACES_SHOWN = 10


@dataclass(frozen=True)
class News:
    """What the editor has yet to hear."""

    diagnostics: dict[str, list[Diagnostic]]
    """By path, for every file that was judged."""
    messages: list[str]
    saved: bool
    """Whether anything has changed on disk, so that any lens may be out of date."""


class EditorState:
    """A workspace, as one editor has it."""

    def __init__(self, location: Location, progress: Progress) -> None:
        self.location = location
        self.buffers = Buffers()
        self._source, self._overlays = Source(location, progress), Overlays()
        self._folders: set[str] = set()
        self._renames: list[Rename] = []
        self._untold: list[Rename] = []
        self._judged: object = None
        self._removed: tuple[object, list[Block]] = (None, [])

    def rename(self, moves: Mapping[str, str]) -> None:
        """Record that files or folders have new paths."""
        with self._earlier() as earlier:
            self._remember(record_files(earlier, moves, self.buffers.unsaved()))

    def wakeups(self, stop: Event, complain: Callable[[str], None]) -> Iterator[None]:
        """`Workspace.watch` would catch up at once, before the editor has said that what it saved is a rename."""
        with monitored(self.location):
            yield from changes_in(self.location, lambda: self._folders, stop, complain)

    def read(self, operation: Callable[[Scene], T]) -> T:
        """Answer a request, after catching up."""
        self._require_project()
        self.record_saves()
        return self._source.read(lambda present: operation(self._scene(present)))

    def write(self, operation: Callable[[Scene], T], reason: str) -> T:
        """Change the knowledge, as the person at the editor."""
        self._require_project()
        self.record_saves()
        return self._source.write(lambda present: operation(self._scene(present)), Confirmer.PERSON, reason)

    def news(self) -> News | None:
        """Judge the open files again, unless nothing has changed."""
        return self.read(self._news)

    def record_saves(self) -> None:
        """Record the renames in what has been saved."""
        if edits := self.buffers.take_edits():
            with self._earlier() as earlier:
                if rename := record_edits(earlier, edits):
                    self._remember(rename)

    def _require_project(self) -> None:
        if not is_project(self.location):
            root = self.location.root
            raise BadWorkspace(f"{root} is not in git and has no {KNOWLEDGE}; run `kenning init` there to index it")

    def _scene(self, present: Snapshot) -> Scene:
        return Scene(present, self.buffers.texts, self._overlays)

    @contextmanager
    def _earlier(self) -> Iterator[Snapshot]:
        """The index as it is, without the catch-up that would record a rename before its notes have followed."""
        self._require_project()
        with self._source.as_indexed() as earlier:
            yield earlier

    def _remember(self, rename: Rename) -> None:
        self._renames.append(rename)
        self._untold.append(rename)

    def _news(self, scene: Scene) -> News | None:
        disk = scene.present.state, scene.present.commit()
        judged = disk, scene.buffers, len(self._renames)
        if judged == self._judged:
            return None
        is_saved = disk != self._removed[0]
        if is_saved:
            self._removed = disk, Change.since(scene.present, "HEAD").removed if disk[1] else []
            self._folders = all_folders([*scene.present.paths(), CONFIG])
        self.buffers.match_disk(scene.buffers.keys() - scene.unsaved.keys())
        found = self._findings(scene)
        diagnostics = {path: [each.diagnostic(scene) for each in found[path]] for path in found}
        messages = [_left_behind(scene, rename, found) for rename in self._untold]
        self._judged, self._untold = judged, []
        return News(diagnostics, messages, is_saved)

    def _findings(self, scene: Scene) -> dict[str, list[Finding]]:
        findings, left = Findings(scene), dict[str, list[Finding]]()
        for each in findings.leftovers(self._gone(scene)):
            left.setdefault(each.path, []).append(each)
        pages = sorted({*left, *(page for rename in self._renames for page in rename.pages)} - scene.buffers.keys())
        closed = islice(
            (page for page in pages if scene.snapshot.has_text(page) and not is_stored(page)), _MAX_CLOSED_FILES
        )
        found = {}
        for path in (*scene.buffers, *closed):
            named = {each.span.stop for each in left.get(path, ())}
            others = (each for each in findings.of(path) if each.code != BROKEN_LINK or each.span.stop not in named)
            found[path] = sorted([*left.get(path, ()), *others], key=lambda each: each.span)
        return found

    def _gone(self, scene: Scene) -> dict[Block, str | None]:
        """The blocks that have lately gone, with the new id of each that was renamed. The surest word comes first."""
        # Half-typed code does not parse, and has lost nothing.
        typed = {path: text for path, text in scene.unsaved.items() if not _is_broken(scene.snapshot, path)}
        matches = renamed_blocks({path: scene.present.file_text(path) for path in typed}, typed, self.buffers.respelt)
        gone: dict[Block, str | None] = {each.old.block: each.new.block.id for each in matches}
        for rename in reversed(self._renames):
            gone = {**rename.blocks, **gone}
        for block in (*Change.between(scene.present, scene.snapshot, typed).removed, *self._removed[1]):
            gone.setdefault(block, None)
        return gone


def _is_broken(snapshot: Snapshot, path: str) -> bool:
    file = snapshot.file(path)
    return bool(file and file.problem)


def _left_behind(scene: Scene, rename: Rename, found: Mapping[str, list[Finding]]) -> str:
    olds = {block.id for block in rename.blocks}
    places = list(
        dict.fromkeys(
            f"{path}:{scene.text(path).line_of(each.span.begin)}"
            for path in sorted(found)
            for each in found[path]
            if (each.code == LEFTOVER and each.lost in olds) or (each.code == BROKEN_LINK and path in rename.pages)
        )
    )
    if not places:
        return f"Kenning: {rename.reason}. No prose is left behind."
    rest = f", and {len(places) - _PLACES_SHOWN} more among the diagnostics" if len(places) > _PLACES_SHOWN else ""
    return f"Kenning: {rename.reason}. Prose left behind: {', '.join(places[:_PLACES_SHOWN])}{rest}"
