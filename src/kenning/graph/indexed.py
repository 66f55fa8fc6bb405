"""`index`: catching up, from a saved index or to one, and what that took."""

import os
from contextlib import closing
from dataclasses import dataclass

from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.blocks import Kind
from kenning.sync.store import Store, usable

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class Indexed:
    """What a catch-up found: the sizes of the graph, and the files that it parsed and linked to get there."""

    files: int
    blocks: int
    parsed: int
    linked: int


def index(source: Source, save: FileName | None, from_: FileName | None) -> Indexed:
    """Catch up, after starting from one file and before saving to another."""
    if save is None and from_ is None:
        return source.read(indexed)
    from kenning.sync import saved

    policy = None
    if from_ is not None:
        with closing(Store(usable(source.present().location))) as store:
            policy = saved.start_from(store, os.fspath(from_))

    def finish(store: Store, present: Snapshot) -> Indexed:
        done = indexed(present)
        if save is not None:
            saved.save(store, os.fspath(save))
        if policy not in (None, present.state.policy):  # It may have had files that are denied here.
            store.index.database.end()
            store.index.database.compact()
        return done

    return source.maintain(finish)


def indexed(snapshot: Snapshot) -> Indexed:
    """What it took to get this snapshot."""
    totals, work = snapshot.totals(), snapshot.caught_up
    return Indexed(totals.get(Kind.FILE, 0), sum(totals.values()), work.parsed, work.linked)
