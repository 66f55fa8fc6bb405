"""A snapshot: one state of the graph and its texts. Every read works on one, and none knows where it came from."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from kenning.model.blocks import Block, Kind
from kenning.model.edges import Edge, Effect, effect_of
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.store.database import Database
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts
from kenning.sync.store import Store
from kenning.worktree.unchanged import read_unchanged

if TYPE_CHECKING:
    from kenning.model.results import Item
    from kenning.model.scope import Scope
    from kenning.parse.file import ParsedFile
    from kenning.parse.specs import Spec
    from kenning.store.index.commits import CommitCache
    from kenning.store.index.fingerprints import FingerprintCache
    from kenning.store.index.index import State
    from kenning.store.index.rows import File
    from kenning.store.journal.journal import Record
    from kenning.store.journal.pieces import Packed
    from kenning.store.journal.timeline import Timeline
    from kenning.sync.commit import Write
    from kenning.sync.transaction import Transaction
    from kenning.sync.update import PathChange

    Files = Mapping[str, bytes | Omission | PathChange | None]
    """For each path, its content, why it is left out, a document's or capture's change, or `None` for no file."""

FormerName = Callable[["Snapshot", str], Block | None]
"""Finds the block that once had a name. That takes history, which is a feature, so the facade supplies it."""


class Overlay(NamedTuple):
    """How a snapshot differs from the present: a private copy of the index, and the contents that only it has."""

    database: Database
    contents: Mapping[str, Packed]
    revision: str | None = None
    cut: int | None = None


class Snapshot(Reader):
    """The index's answers at one state, with the texts, scope, git and journal that go with them."""

    def __init__(self, store: Store, former_name: FormerName | None = None, overlay: Overlay | None = None) -> None:
        super().__init__(overlay.database if overlay else store.index.database)
        self._store, self._former_name, self.overlay = store, former_name, overlay
        self.location, self.root, self.git = store.location, store.location.root, store.git
        self.caught_up = store.caught_up
        self.revision = overlay.revision if overlay else None
        """For a past state, the git commit that it rests on, which is empty if there was none."""
        self.cut = overlay.cut if overlay else None
        """For a past state, its cut, unless it is a git revision."""
        self.file_text = lru_cache(maxsize=256)(Texts(self, self.content).of_file)
        self._blocks_in = lru_cache(maxsize=256)(super().blocks_in)
        self._families = lru_cache(maxsize=256)(self._by_parent)

    @property
    def scope(self) -> Scope:
        """Today's scope, whatever the state."""
        return self._store.scope

    @cached_property
    def timeline(self) -> Timeline:
        """The journal, as this work tree sees it."""
        return self._store.timeline

    @property
    def state(self) -> State:
        """What the present's index was made from. It differs after each catch-up that found a change."""
        return self._store.index.state()

    def commit(self) -> str | None:
        """The git commit that this state rests on."""
        return self.git.head() if self.revision is None else self.revision or None

    def present(self) -> Snapshot:
        """The work tree's own state, on which this one rests."""
        return self.with_overlay(None) if self.overlay else self

    def with_overlay(self, overlay: Overlay | None) -> Snapshot:
        """Another state of the same workspace."""
        return Snapshot(self._store, self._former_name, overlay)

    def with_files(self, files: Files, transient: bool = False) -> Snapshot:
        """This state with some files replaced, added or removed, by the update that follows the work tree.

        A draft and an unsaved buffer are such files. Their parses are cached unless they are `transient`.
        """
        from kenning.sync.update import PathChange, Update

        if not files:
            return self
        database, contents = Database(":memory:"), dict(self.overlay.contents if self.overlay else {})
        database.copy_from(self._database)
        overlay = Overlay(database, contents, self.revision, self.cut)
        texts = Texts(Reader(database), self.with_overlay(overlay).content)

        def keep(new: list[Packed]) -> None:
            contents.update((each.version, each) for each in new)

        update = Update(database, texts, keep, self.root, self.scope, self._store.parses, is_transient=transient)
        update.apply(
            {path: each if isinstance(each, PathChange) else PathChange(each) for path, each in files.items()},
            scope_changed=False,
        )
        return self.with_overlay(overlay)

    def as_of(self, revision: str | None, cut: int | None) -> Snapshot:
        """This state, known to be that of a commit or a cut."""
        overlay = self.overlay or Overlay(self._database, {})
        return self.with_overlay(overlay._replace(revision=revision or "", cut=cut))

    def transaction(self, writer: str | None = None, reason: str | None = None) -> AbstractContextManager[Transaction]:
        """The one way to write. This snapshot does not see what is written."""
        return self._store.transaction(writer, reason)

    def exclusively(self) -> AbstractContextManager[None]:
        """Keep out every other commit, and every catch-up that finds a change."""
        from kenning.sync.commit import exclusively

        return exclusively(self._store)

    def commit_files(
        self, writes: Sequence[Write], records: Sequence[Record], writer: str, reason: str | None
    ) -> int | None:
        """Make all of some writes or none, inside `exclusively`, as one cut. It is `None` if a file had changed."""
        from kenning.sync.commit import commit_files

        return commit_files(self._store, writes, records, writer, reason)

    def keep_packet(self, digest: str, details: str) -> None:
        """Record a packet. This makes no cut, and waits for no lock if the packet is known."""
        self._store.journal.record_packet(digest, details)

    def fingerprint_cache(self) -> FingerprintCache:
        """The fingerprints that reads of this work tree have worked out."""
        from kenning.store.index.fingerprints import FingerprintCache

        return FingerprintCache(self.location.fingerprints)

    def commit_cache(self) -> CommitCache:
        """What reads of this repository have learnt of its commits."""
        from kenning.store.index.commits import COMMIT_CACHE, CommitCache

        return CommitCache(os.path.join(os.path.dirname(self.location.index), COMMIT_CACHE))

    def formerly_named(self, name: str) -> Block | None:
        """The block that had this name before a rename. Raises an error if that block has been deleted."""
        return self._former_name(self, name) if self._former_name else None

    def content(self, version: str) -> bytes:
        """The bytes that have this version."""
        if self.overlay and (packed := self.overlay.contents.get(version)):
            return b"".join(zlib.decompress(data) for _, data in packed.pieces)
        return self._store.journal.content(version)

    def file_content(self, file: File) -> bytes:
        """A file's bytes, for a pass over many: from the work tree where that still has them, which is faster."""
        if not file.version:
            return b""
        content = self._unchanged(file)
        return self.content(file.version) if content is None else content

    def unindexed_content(self, file: File) -> bytes | None:
        """The bytes of a generated or minified file, which the graph lacks. Only the present's can be had."""
        if file.omission not in (Omission.GENERATED, Omission.MINIFIED) or self.revision is not None:
            return None
        return self._unchanged(file)

    def blocks_in(self, path: str) -> list[Block]:
        return self._blocks_in(path)

    def has_text(self, path: str) -> bool:
        """Whether a file's text is in the graph."""
        file = self.file(path)
        return bool(file and file.version)

    def spec(self, path: str) -> Spec:
        """The language of a file."""
        from kenning.parse.specs.choosing import spec_named

        return spec_named(self.languages.get(path, ""), path)

    def parsed_file(self, path: str) -> ParsedFile:
        """A file with its blocks, for comparing with another version."""
        from kenning.parse.file import ParsedFile

        return ParsedFile.of_text(path, self.file_text(path), self.blocks_in(path))

    def known(self, block_id: str) -> Block:
        """The block that an edge or another block of this snapshot names."""
        block = self.block(block_id)
        assert block, block_id
        return block

    def text(self, block: Block) -> str:
        """A block's text, as its file has it."""
        return self.file_text(block.path)[block.begin : block.stop]

    def version(self, block: Block) -> str:
        """The hash of a block's text."""
        return version_of(self.text(block).encode())

    def item(self, block: Block) -> Item:
        """A block as answers show it."""
        from kenning.model.results import Item
        from kenning.text.secrets import shown_signature
        from kenning.text.tokens import estimate

        text = self.text(block)
        return Item(
            block.id, block.kind, estimate(text), block.path, block.start, block.end, shown_signature(block, text)
        )

    def children(self, block: Block) -> list[Block]:
        """The blocks that lie directly in this one."""
        return list(self._families(block.path).get(block.id, ()))

    def within(self, block: Block) -> list[Block]:
        """This block and all that lie in it, at any depth."""
        families, found, pending = self._families(block.path), [], [block]
        while pending:
            found.append(pending.pop())
            pending += reversed(families.get(found[-1].id, ()))
        return found

    def enclosing(self, block: Block) -> list[Block]:
        """This block and those that it lies in, up to its file."""
        return [block, *self.enclosing(self.known(block.parent))] if block.parent else [block]

    def notes_mentioned(self, blocks: Sequence[Block]) -> set[str]:
        """The ids of the notes that the prose of some blocks links to or names."""
        edges = (edge for block in blocks for edge in self.edges_from(block.id))
        named = {edge.dst for edge in edges if effect_of(edge.rel) is Effect.PROSE}
        return {each for each in named if self.known(each).kind is Kind.NOTE}

    def _unchanged(self, file: File) -> bytes | None:
        return read_unchanged(f"{self.root}/{file.path}", file.stamp) if file.stamp else None

    def _by_parent(self, path: str) -> dict[str | None, list[Block]]:
        families: dict[str | None, list[Block]] = {}
        for block in self.blocks_in(path):
            families.setdefault(block.parent, []).append(block)
        return families


def containment(block: Block) -> Edge | None:
    """The edge from a block's parent, which the index keeps as a field."""
    return Edge(block.parent, "contains", block.id, "syntax", True, block.start) if block.parent else None
