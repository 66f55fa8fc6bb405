"""`status`: what the graph holds, and what it leaves out."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kenning.graph.indexed import indexed
from kenning.graph.snapshot import Snapshot
from kenning.model.results import bounded
from kenning.model.scope import PATH_ONLY, Omission
from kenning.store.index.rows import File
from kenning.store.journal.file import has_journal

if TYPE_CHECKING:
    from kenning.store.journal.upkeep.verify import Audit


@dataclass(frozen=True)
class Gap:
    """A file that is not fully in the graph. `state` is `unparsed`, `left out` or `path only`."""

    path: str
    state: str
    reason: str


@dataclass(frozen=True)
class Status:
    """The graph's sizes, and its gaps with the most surprising first."""

    root: str
    store: str
    files: int
    blocks: int
    edges: int
    certain_edges: int
    reasons: dict[str, int]
    """How many gaps there are for each reason."""
    items: tuple[Gap, ...]
    more: int
    journal: "Audit | None" = None
    """What `verify` found."""
    ok: bool = True


def status(snapshot: Snapshot, limit: int | None) -> Status:
    """The state of the graph."""
    location, sizes = snapshot.location, indexed(snapshot)
    order = [None, *Omission]
    files = sorted(snapshot.files(), key=lambda file: order.index(file.omission))
    gaps = {_gap(snapshot, file): file.omission for file in files if file.omission or file.problem}
    reasons = dict(Counter(gap.reason if omission else gap.state for gap, omission in gaps.items()))
    shown = bounded(list(gaps), limit, lambda gap: gap)
    edges, certain = snapshot.edge_totals()
    return Status(
        location.root, location.store, sizes.files, sizes.blocks, edges, certain, reasons, shown.items, shown.more
    )


def with_audit(status: Status, journal: str) -> Status:
    """A status, with a check of the store's own journal, even if reads have had to use a private cache."""
    from kenning.store.journal.upkeep.verify import verify

    audit = verify(journal if is_own(journal) else os.path.join(status.store, os.path.basename(journal)))
    return replace(status, journal=audit, ok=not audit.faults)


def is_own(journal: str) -> bool:
    """Whether a store has a journal, and reaches it through no link, which could lead to another repository's."""
    return has_journal(journal) and os.path.realpath(journal) == journal


def _gap(snapshot: Snapshot, file: File) -> Gap:
    if file.omission is None:
        return Gap(file.path, "unparsed", file.problem or "")
    path = file.path
    if file.omission is Omission.ENVIRONMENT:
        path = next(filter(path.startswith, snapshot.scope.environments), path)
    return Gap(path, "path only" if file.omission in PATH_ONLY else "left out", file.omission.value)
