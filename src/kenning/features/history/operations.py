"""The `journal` commands, as `Workspace.journal`."""

import os
from collections.abc import Iterable, Iterator

from kenning.features.history.forgetting import Forgotten, forget
from kenning.features.history.transfer import dump_journal, load_journal
from kenning.graph.source import Source
from kenning.store.journal.upkeep.collect import Collected, collect
from kenning.store.journal.upkeep.load import Loaded
from kenning.sync.store import Store
from kenning.sync.upkeep import drop_unused_folders


class Upkeep:
    """The journal of one workspace."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def dump(self) -> Iterator[str]:
        """All that the journal holds, line by line, or all that can be read of a damaged one."""
        return dump_journal(self._source.present())

    def load(self, file: str | os.PathLike[str] | Iterable[str]) -> Loaded:
        """Add what a dump has and the journal lacks. `file` is the dump's path, or its lines."""
        return load_journal(self._source.present().location, file)

    def forget(self, id: str | None = None, *, text: str | None = None, dry_run: bool = False) -> Forgotten:
        """Erase every version of a file, block, document or capture, or every text that holds `text`."""
        return self._source.maintain(lambda store, snapshot: forget(store, snapshot, id, text, dry_run))

    def gc(self, *, days: float = 30, dry_run: bool = False) -> Collected:
        """Thin the file versions, and drop the packets, that are older than `days`."""
        return self._source.maintain(lambda store, _: _gc(store, days, dry_run))


def _gc(store: Store, days: float, dry_run: bool) -> Collected:
    collected = collect(store.journal, days, dry_run)
    if not dry_run:
        drop_unused_folders(store.location)
        store.parses.erase(lambda _: True)  # It may have parts of the texts that have gone.
    return collected
