"""`journal gc`: thins old file versions and drops old packets. docs/history.md states the policy."""

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, zip_longest

from kenning.model.errors import BadRequest, StoreError
from kenning.store.journal.file import unsealed
from kenning.store.journal.journal import LEDGER, VERIFICATION, Erasure, Journal
from kenning.store.journal.upkeep.erase import erase
from kenning.store.journal.upkeep.needs import hashes_in

_DAY = 86_400
_WEEK = 7 * _DAY
_MONDAY = 4 * _DAY
"""The first Monday of Unix time."""
_SHORT_DIGEST = 12


@dataclass(frozen=True)
class Collected:
    """What was dropped or, in a dry run, would be. The sizes are the journal's, in bytes."""

    texts: int
    packets: int
    size_before: int
    size_after: int
    dry_run: bool


def collect(journal: Journal, days: float, dry_run: bool) -> Collected:
    """Keep all of the last `days`, and before that each file's last version of each week."""
    if not 0 <= days <= 1e6:
        raise BadRequest(f"the days to keep must be from 0 to a million, not {days}")
    journal.require_own("nothing was collected")
    database, since, before = journal.database, time.time() - days * _DAY, _size(journal)
    with database.writing():
        named = _named_by_records(journal)
        old = _old_packets(journal, since, named)
        for digest, _, details in unsealed(database, "SELECT * FROM packets"):
            named.update(() if digest in old else hashes_in(details))
        kept = named | _file_versions(journal, since) | _other_versions(journal, since)
        texts = set(database.column("SELECT version FROM texts")) - kept
        if not dry_run:
            erase(journal, texts, old, Erasure.COLLECTED)
            database.run("DELETE FROM announced")  # These writes were given up.
    if not dry_run:
        with suppress(StoreError):  # A full disk has no room for the copy, and the freed pages are used again anyway.
            database.compact()
    return Collected(len(texts), len(old), before, _size(journal), dry_run)


def drop_old_packets(journal: Journal, since: float, latest: int) -> None:
    """Drop those that `collect` would, but for the `latest`."""
    sql = "SELECT time FROM packets ORDER BY rowid DESC LIMIT 1 OFFSET ?"
    last_spare = journal.database.value(sql, latest)
    if last_spare is not None:
        with journal.database.writing():
            old = _old_packets(journal, min(since, last_spare), _named_by_records(journal))
            erase(journal, (), old, Erasure.COLLECTED)


def _named_by_records(journal: Journal) -> set[str]:
    """A work tree goes by its own latest verifications, so those of every tree are current."""
    trees = journal.database.column("SELECT DISTINCT tree FROM cuts")
    verifications = (record for tree in trees for _, record in journal.latest(VERIFICATION, tree=tree))
    current = (*(each for each in journal.live() if each.kind != LEDGER), *verifications)
    return {name for record in current for name in (*hashes_in(record.details), *hashes_in(record.version))}


def _old_packets(journal: Journal, since: float, named: set[str]) -> set[str]:
    wanted = {name[:_SHORT_DIGEST] for name in named}
    old = journal.database.column("SELECT digest FROM packets WHERE time <= ?", since)
    return {digest for digest in old if digest[:_SHORT_DIGEST] not in wanted}


def _other_versions(journal: Journal, since: float) -> set[str]:
    """All of what is no file, but for the outputs and ledgers of old runs."""
    sql = "SELECT version FROM records JOIN cuts USING (cut) WHERE kind != 'file' AND (kind NOT IN (?, ?) OR time > ?)"
    return set(journal.database.column(sql, VERIFICATION, LEDGER, since))


def _file_versions(journal: Journal, since: float) -> set[str]:
    sql = """SELECT tree, subject, time, version FROM records JOIN cuts USING (cut)
             WHERE kind = 'file' ORDER BY tree, subject, cut"""
    kept = set()
    for _, rows in groupby(journal.database.stream(sql), lambda row: row[:2]):
        states = [row[2:] for row in rows]
        for (made, version), (replaced, successor) in zip_longest(states, states[1:], fillvalue=(since, None)):
            if version and (successor is None or replaced > since or _week(made) != _week(replaced)):
                kept.add(version)
    return kept


def _week(moment: float) -> float:
    return (moment - _MONDAY) // _WEEK


def _size(journal: Journal) -> int:
    return int(journal.database.value("PRAGMA page_count") * journal.database.value("PRAGMA page_size"))
