"""`log`: a block's versions, or the journal's cuts."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

from kenning.features.history.arrivals import with_arrivals
from kenning.features.history.lineage import Difference, Succession
from kenning.features.history.moments import Occasion, Past, occasion_of
from kenning.features.history.old_ids import Tombstone, places
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.ids import typed_id
from kenning.model.results import Listing, bounded
from kenning.model.stored import is_stored
from kenning.store.journal.journal import LAST, Cut, Erased
from kenning.store.journal.timeline import kind_of
from kenning.text.tokens import estimate

_MAX_COUNTED = 50
"""Each version costs a parse, so no more than this many are counted past the limit."""
_MAX_PATHS = 5


@dataclass(frozen=True)
class Version(Occasion):
    """A block as one change left it. A deleted or erased one has no `version`, kind or lines."""

    id: str
    path: str
    change: Difference
    kind: Kind | None = None
    tokens: int = 0
    start: int | None = None
    end: int | None = None
    version: str | None = None
    was: str | None = None
    """Its id before a move or a rename."""
    certain: bool = True
    """False if it is only like the block that it `was`."""
    erased: str | None = None
    """How its text was erased."""


@dataclass(frozen=True)
class LogEntry(Occasion):
    """A cut, with the first few `paths` that it changed, and how many records it has of each kind."""

    paths: tuple[str, ...]
    records: dict[str, int]


@dataclass(frozen=True)
class Log(Listing[Version | LogEntry]):
    """Newest first. Unless it is `counted`, there may be more than `more` says."""

    counted: bool = True
    gaps: tuple[str, ...] = ()
    """What this clone lacks of the past."""


def log(snapshot: Snapshot, name: str | None, limit: int | None) -> Log:
    """The versions of a block, present or deleted. With no name, the cuts."""
    past = Past(snapshot)
    if name is None:
        cuts = bounded(past.timeline.cuts(snapshot.cut or LAST), limit, lambda made: _entry(past, made))
        return Log(cuts.items, cuts.more)
    path, block_id = place_named(snapshot, name)
    most = None if limit is None else max(limit, 0) + _MAX_COUNTED
    found = list(islice(with_arrivals(past, path, block_id), most))
    versions = []
    for step in found:
        named = step.new or step.old
        path, block_id = (named.block.path, named.block.id) if named else (path, block_id)
        versions.append(_version(step, path, block_id))
        path, block_id = (step.old.block.path, step.old.block.id) if step.old else (path, block_id)
    shown = bounded(versions, limit, lambda version: version)
    return Log(shown.items, shown.more, len(found) != most, tuple(step.lacking for step in found if step.lacking))


def place_named(snapshot: Snapshot, name: str) -> tuple[str, str]:
    """The path and id of a block that exists, has been deleted, or has been erased."""
    try:
        block = look_up(snapshot, name)
    except Tombstone as tombstone:
        return tombstone.path, tombstone.id
    except Erased:
        if snapshot.cut is not None:
            raise
        return next(places(Past(snapshot), typed_id(name)))
    return block.path, block.path if is_stored(block.path) else block.id  # A document's history is of the whole.


def _version(step: Succession, path: str, block_id: str) -> Version:
    occasion = replace(step.at.occasion, cut=step.seen.name) if step.seen else step.at.occasion
    version = Version(**vars(occasion), id=block_id, path=path, change=step.change, certain=step.certain)
    if step.new is None:
        return replace(version, erased=step.erased.how if step.erased else None)
    block, was = step.new.block, step.old.block.id if step.old and step.old.block.id != block_id else None
    lines = replace(version, kind=block.kind, start=block.start, end=block.end)
    return replace(lines, tokens=estimate(step.new.text), version=step.new.version, was=was)


def _entry(past: Past, made: Cut) -> LogEntry:
    records = past.timeline.records_at(made.cut)
    paths = (each.subject for each in records if each.kind == kind_of(each.subject) and past.admits(each.subject))
    kinds = Counter(record.kind for record in records)
    return LogEntry(**vars(occasion_of(made)), paths=tuple(islice(paths, _MAX_PATHS)), records=dict(kinds))
