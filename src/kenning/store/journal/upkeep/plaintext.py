"""Finds what a journal recorded of files before they were known to be encrypted. It would outlast their locking."""

from typing import NamedTuple

from kenning.model.scope import Scope
from kenning.store.journal.file import unsealed
from kenning.store.journal.journal import FILE, Journal, Record
from kenning.store.journal.upkeep.needs import Denial


class Plaintext(NamedTuple):
    """The texts of encrypted files, and the packets that drew on them."""

    versions: set[str]
    packets: list[str]


def plaintext_in(journal: Journal, tree: str, scope: Scope) -> Plaintext | None:
    """All of it, less what another file, a draft or another work tree's index still needs."""
    database = journal.database
    recorded = database.column("SELECT DISTINCT subject FROM records WHERE kind = 'file' AND version NOT NULL")
    paths = {path for path in recorded if scope.is_encrypted(path) and scope.omits(path)}
    if not paths:
        return None
    denial = Denial(lambda record: record.kind == FILE and record.subject in paths)
    denial.note(Record(*row) for row in database.stream("SELECT kind, subject, version, details FROM records"))
    packets = unsealed(database, "SELECT * FROM packets")
    denied = [digest for digest, _, details in packets if not denial.admits_packet(digest, details)]
    versions = {version for version in database.column("SELECT version FROM texts") if version in denial}
    for other in database.column("SELECT DISTINCT tree FROM cuts WHERE tree != ?", tree):
        versions -= {*journal.files(other).values()}
    return Plaintext(versions, denied) if versions or denied else None
