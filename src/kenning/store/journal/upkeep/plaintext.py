"""Finds what a journal recorded of files before they were known to be encrypted. It would outlast their locking."""

from kenning.model.scope import Scope
from kenning.store.journal.journal import Journal


def plaintext_in(journal: Journal, scope: Scope) -> list[str]:
    """The paths of the encrypted files that are out of scope, and of which the journal still has a text."""
    sql = "SELECT DISTINCT subject FROM records JOIN texts USING (version) WHERE kind = 'file' ORDER BY subject"
    return [path for path in journal.database.column(sql) if scope.is_encrypted(path) and scope.omits(path)]
