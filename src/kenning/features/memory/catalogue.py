"""The documents and captures of a snapshot: their provenance, their freshness, and which of them a request allows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from kenning.features import notes
from kenning.features.notes import Library
from kenning.model.blocks import Block
from kenning.model.errors import StoreError
from kenning.model.ids import version_of
from kenning.model.notes import ABSENT, Freshness
from kenning.model.provenance import Provenance
from kenning.model.stored import Trust, is_stored
from kenning.parse.chunks import chunk_spans
from kenning.parse.knowledge import STORED
from kenning.parse.knowledge.relations import relation_name
from kenning.store.database import Damaged
from kenning.text.lines import with_line_feeds


class Mismatch(StoreError):
    """A stored text is not what was stored."""

    code = "mismatch"


class Catalogue:
    """One snapshot's documents and captures."""

    def __init__(self, library: Library) -> None:
        self._library, self._snapshot = library, library.snapshot

    @cached_property
    def entries(self) -> dict[str, Provenance]:
        """The provenance of each, by id."""
        return {path: Provenance.from_json(fields) for path, fields in self._snapshot.details(*STORED)}

    def barred(self, trust: str | None, views: Sequence[str]) -> list[str]:
        """The ids of those that are trusted less than `trust`, or that have none of some `views`."""
        least, wanted = Trust.named(trust or Trust.REMOTE_UNTRUSTED), set(map(relation_name, views))
        entries = self.entries.items()
        return [
            name for name, each in entries if each.trust.rank > least.rank or (wanted and wanted.isdisjoint(each.views))
        ]

    def fingerprint(self, block_id: str) -> str:
        """What a capture remembers of a block, to tell later whether it has changed."""
        if not is_stored(block_id.partition("/")[0]):
            return self._fingerprints.of(block_id)
        block = self._snapshot.block(block_id)
        return self._snapshot.version(block) if block else ABSENT

    def trusts(self, block_ids: Iterable[str]) -> list[Trust]:
        """The trust of each of some blocks that is stored."""
        return [self.entries[whole].trust for whole in self._wholes(block_ids)]

    def freshness(self, path: str) -> tuple[Freshness, str]:
        """Stale once an anchor or a source changes, and otherwise unverified, since no one confirms stored text."""
        seen, pending = {path}, [path]
        for each in pending:
            if why := self._change(self.entries[each]):
                return Freshness.STALE, why if each == path else f"it derives from {each}, which is stale"
            sources = self._wholes(source.id for source in self.entries[each].sources)
            new = [source for source in sources if source not in seen]
            pending += new
            seen.update(new)
        return Freshness.UNVERIFIED, f"{self.entries[path].origin} text, {self.entries[path].trust}"

    def verify(self, block: Block) -> None:
        """Check a block's text against its hash, and its offsets against its text."""
        file = self._snapshot.file(block.path)
        if not file or not file.version or self._snapshot.timeline.intact(file.version) is None:
            raise Mismatch(f"{block.path} no longer matches its hash; ingest or capture it again, which heals it")
        text = self._snapshot.file_text(block.path)
        number = int(block.id.partition("/")[2] or 0)
        spans = [(0, len(text)), *chunk_spans(with_line_feeds(text))]
        if spans[number : number + 1] != [(block.begin, block.stop)] or version_of(text.encode()) != file.version:
            raise Damaged(self._snapshot.location.index, f"the offsets of {block.id} do not match its text")

    def _change(self, about: Provenance) -> str | None:
        for watched in (*about.sources, *about.anchors):
            if (now := self.fingerprint(watched.id)) != watched.fingerprint:
                return f"{watched.id} {'is gone' if now == ABSENT else 'changed'} since it was captured"
        now_there = self._library.versions.get(about.path or "") if about.storage == "external" else None
        return f"{about.path} changed since it was captured" if now_there and now_there != about.source_hash else None

    def _wholes(self, block_ids: Iterable[str]) -> Iterator[str]:
        """The documents and captures that some blocks are, or lie in."""
        return filter(self.entries.__contains__, dict.fromkeys(each.partition("/")[0] for each in block_ids))

    @cached_property
    def _fingerprints(self) -> "notes.Fingerprints":
        return notes.Fingerprints(self._library)
