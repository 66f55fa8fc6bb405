"""What one request sees: the present, with the editor's unsaved texts laid over it."""

import codecs
from collections.abc import Mapping
from functools import cache, cached_property

from kenning.features.editor.spans import Cursor, Extent, SourceText, Span
from kenning.features.notes import Library, Verdicts
from kenning.graph.snapshot import Overlay, Snapshot
from kenning.model.blocks import Block
from kenning.model.notes import Freshness, Note
from kenning.parse.sniff import sniff
from kenning.text.lines import differ


class Overlays:
    """Keeps the last overlay's index, since making one copies the whole of the present's."""

    def __init__(self) -> None:
        self._key: object = None
        self._overlay: Overlay | None = None

    def over(self, present: Snapshot, texts: Mapping[str, str]) -> Snapshot:
        """The present, with other texts in some files."""
        files = {path: _content(text) for path, text in texts.items()}
        if (present.state, files) != self._key:
            if self._overlay:
                self._overlay.database.close()
            self._key = self._overlay = None
            self._overlay, self._key = present.with_files(files, transient=True).overlay, (present.state, files)
        return present.with_overlay(self._overlay) if self._overlay else present


class Scene:
    """One state of the workspace and the editor. Each part is worked out when it is first needed."""

    def __init__(self, present: Snapshot, buffers: Mapping[str, str], overlays: Overlays) -> None:
        self.present = present
        self.buffers = {path: text for path, text in buffers.items() if is_readable(present, path, text)}
        """The open files. One that is out of scope, ignored, never saved or not source text is not looked at."""
        self._unread = buffers.keys() - self.buffers.keys()
        self._overlays = overlays
        self.text = cache(lambda path: SourceText(self.snapshot.file_text(path)))

    @cached_property
    def unsaved(self) -> dict[str, str]:
        """The open files that differ from the disk by more than their line ends."""
        return {path: text for path, text in self.buffers.items() if differ(text, self.present.file_text(path))}

    @cached_property
    def snapshot(self) -> Snapshot:
        """The graph as it would be if all were saved."""
        return self._overlays.over(self.present, self.unsaved)

    @cached_property
    def library(self) -> Library:
        """The knowledge of `snapshot`."""
        return Library(self.snapshot)

    @cached_property
    def verdicts(self) -> Verdicts:
        """The verdicts of `snapshot`."""
        return Verdicts(self.library)

    def shows(self, path: str) -> bool:
        """Whether the graph has a file as the editor has it, so that positions in it mean the same to both."""
        return self.present.has_text(path) and path not in self._unread

    def offset(self, path: str, cursor: Cursor) -> int:
        """Where a cursor is in a file."""
        return cursor(self.text(path).text)

    def is_withdrawn(self, note: Note) -> bool:
        """Whether a note is no longer in force."""
        return self.verdicts.own(note).freshness is Freshness.INVALID

    def block_at(self, path: str, offset: int) -> Block:
        """The innermost block at a cursor."""
        blocks = self.snapshot.blocks_in(path)
        return next((each for each in reversed(blocks) if each.begin <= offset < each.stop), blocks[0])

    def extent(self, path: str, span: Span) -> Extent:
        """A span of a file, for the editor."""
        return Extent(path, self.text(path).text, span)

    def declaration(self, block: Block) -> Extent:
        """Where a block is declared."""
        return self.extent(block.path, self.text(block.path).name_of(block))


def _content(text: str) -> bytes:
    """The mark keeps a coding comment from being applied to what the editor has decoded already."""
    return codecs.BOM_UTF8 + text.encode("utf-8", "replace")


def is_readable(present: Snapshot, path: str, text: str) -> bool:
    """Whether a file is in the graph, and would stay there if it were saved with this text."""
    size = len(_content(text)) - len(codecs.BOM_UTF8)
    return present.has_text(path) and size <= present.scope.max_file_bytes and not sniff(path, text)
