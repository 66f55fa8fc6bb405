"""One editor's state: its open files, its saves and renames, and the diagnostics that it has been sent.

One thread at a time may use a session.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from lsprotocol.types import Diagnostic

from kenning.graph.change import Change
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.interfaces.lsp.buffers import Buffers
from kenning.interfaces.lsp.findings import BROKEN_LINK, LEFTOVER, Finding, Findings
from kenning.interfaces.lsp.positions import Addresses
from kenning.interfaces.lsp.renames import Rename, record_edits, record_files, renamed_blocks
from kenning.interfaces.lsp.scene import Overlays, Scene
from kenning.model.blocks import Block
from kenning.model.errors import BadWorkspace
from kenning.model.ids import all_folders
from kenning.model.notes import Confirmer
from kenning.model.progress import Progress
from kenning.model.scope import CONFIG, KNOWLEDGE
from kenning.model.stored import is_stored
from kenning.sync.trees import find_workspace
from kenning.text.lines import LineTable
from kenning.workspace.serving import is_project

T = TypeVar("T")

_MAX_CLOSED_FILES = 100
"""Leftovers are reported in so many files that are not open."""
_PLACES_SHOWN = 10


@dataclass(frozen=True)
class News:
    """What the editor has yet to hear."""

    diagnostics: dict[str, list[Diagnostic]]
    """By URI, for the files in which they have changed."""
    messages: list[str]
    saved: bool
    """Whether anything has changed on disk, so that any lens may be out of date."""


class Session:
    """The workspace that holds `folder`, as one editor has it."""

    def __init__(self, folder: str, encoding: str, progress: Progress) -> None:
        self.location = find_workspace(folder)
        self.addresses = Addresses(self.location.root, folder)
        self.folders: set[str] = set()
        """The folders to watch."""
        self._source, self._encoding, self._overlays = Source(self.location, progress), encoding, Overlays()
        self._buffers = Buffers()
        self._renames: list[Rename] = []
        self._untold: list[Rename] = []
        self._published: dict[str, list[Diagnostic]] = {}
        self._judged: object = None
        self._removed: tuple[object, list[Block]] = (None, [])

    def change(self, uri: str, text: str) -> None:
        """A file has been opened or edited."""
        if path := self.addresses.opened(uri):
            self._buffers.change(path, text)

    def save(self, uri: str) -> None:
        """A file has been saved."""
        if path := self.addresses.path(uri):
            self._buffers.save(path)

    def close(self, uri: str) -> None:
        """A file has been closed, and its unsaved text dropped."""
        if path := self.addresses.path(uri):
            self._buffers.close(path)

    def rename(self, uris: Mapping[str, str]) -> None:
        """Files or folders have been renamed."""
        paths = ((self.addresses.path(old), self.addresses.path(new)) for old, new in uris.items())
        if moves := {old: new for old, new in paths if old and new}:
            with self._earlier() as earlier:
                self._remember(record_files(earlier, moves, self._buffers.unsaved()))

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
        if edits := self._buffers.take_edits():
            with self._earlier() as earlier:
                if rename := record_edits(earlier, edits):
                    self._remember(rename)

    def _require_project(self) -> None:
        if not is_project(self.location.root):
            root = self.location.root
            raise BadWorkspace(f"{root} is not in git and has no {KNOWLEDGE}; run `kenning init` there to index it")

    def _scene(self, present: Snapshot) -> Scene:
        return Scene(present, self._buffers.texts, self._overlays, self.addresses, self._encoding)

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
        if (judged := (disk, scene.buffers, len(self._renames))) == self._judged:
            return None
        if is_saved := disk != self._removed[0]:
            self._removed = disk, Change.since(scene.present, "HEAD").removed if disk[1] else []
            self.folders = all_folders([*scene.present.paths(), CONFIG])
        self._buffers.match_disk(scene.buffers.keys() - scene.unsaved.keys())
        found = self._findings(scene)
        now = {self.addresses.uri(path): [each.diagnostic(scene) for each in found[path]] for path in found}
        changed = {uri: now.get(uri, []) for uri in self._published | now if self._published.get(uri) != now.get(uri)}
        messages = [_left_behind(scene, rename, found) for rename in self._untold]
        self._judged, self._published, self._untold = judged, now, []
        return News(changed, messages, is_saved)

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
        matches = renamed_blocks({path: scene.present.file_text(path) for path in typed}, typed, self._buffers.respelt)
        gone: dict[Block, str | None] = {each.old.block: each.new.block.id for each in matches}
        for rename in reversed(self._renames):
            gone = {**rename.blocks, **gone}
        for block in (*(block for path in typed for block in scene.present.blocks_in(path)), *self._removed[1]):
            gone.setdefault(block, None)
        return gone


def _is_broken(snapshot: Snapshot, path: str) -> bool:
    file = snapshot.file(path)
    return bool(file and file.problem)


def _left_behind(scene: Scene, rename: Rename, found: Mapping[str, list[Finding]]) -> str:
    olds = {block.id for block in rename.blocks}
    places = list(
        dict.fromkeys(
            f"{path}:{LineTable(scene.text(path).text).line(each.span.begin)}"
            for path in sorted(found)
            for each in found[path]
            if (each.code == LEFTOVER and each.lost in olds) or (each.code == BROKEN_LINK and path in rename.pages)
        )
    )
    if not places:
        return f"Kenning: {rename.reason}. No prose is left behind."
    rest = f", and {len(places) - _PLACES_SHOWN} more among the diagnostics" if len(places) > _PLACES_SHOWN else ""
    return f"Kenning: {rename.reason}. Prose left behind: {', '.join(places[:_PLACES_SHOWN])}{rest}"
