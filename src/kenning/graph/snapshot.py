"""A snapshot: one state of the graph and its texts. Every read works on one, and none knows where it came from."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from kenning.model.blocks import Block
from kenning.model.edges import Edge
from kenning.model.ids import version_of
from kenning.store.database import Database
from kenning.store.reader import Reader
from kenning.sync.catch_up import Store
from kenning.sync.texts import Texts

if TYPE_CHECKING:
    from kenning.model.results import Item


class Snapshot:
    """An index held at one state, with the contents of its files."""

    def __init__(
        self,
        store: Store,
        database: Database,
        content: Callable[[str], bytes],
        revision: str | None = None,
        cut: int | None = None,
    ) -> None:
        self.store = store
        self.revision = revision
        """For a past state, the git commit that it rests on, which is empty if there was none."""
        self.cut = cut
        """For a past state, its cut, unless it is a git revision."""
        self.index = Reader(database)
        self.texts = Texts(self.index, content)
        self.blocks_in = lru_cache(maxsize=256)(self.index.blocks_in)
        self.file_text = lru_cache(maxsize=256)(self.texts.of_file)
        self._families = lru_cache(maxsize=256)(self._by_parent)

    def commit(self) -> str | None:
        """The git commit that this state rests on."""
        return self.store.head() if self.revision is None else self.revision or None

    def block(self, block_id: str) -> Block | None:
        """The block with exactly this id."""
        return self.index.block(block_id)

    def known(self, block_id: str) -> Block:
        """The block that an edge or another block of this snapshot names."""
        block = self.index.block(block_id)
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
        from kenning.model.tokens import estimate
        from kenning.parse.secrets import shown_signature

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

    def edges_from(self, block: Block) -> list[Edge]:
        """The edges that start at a block, but for `contains`."""
        return self.index.edges_from(block.id)

    def edges_to(self, block: Block) -> list[Edge]:
        """The edges that end at a block, but for `contains`."""
        return self.index.edges_to(block.id)

    def _by_parent(self, path: str) -> dict[str | None, list[Block]]:
        families: dict[str | None, list[Block]] = {}
        for block in self.blocks_in(path):
            families.setdefault(block.parent, []).append(block)
        return families


def containment(block: Block) -> Edge | None:
    """The edge from a block's parent, which the index keeps as a field."""
    return Edge(block.parent, "contains", block.id, "syntax", True, block.start) if block.parent else None
