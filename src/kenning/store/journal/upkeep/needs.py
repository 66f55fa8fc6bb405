"""Which texts the journal's records and packets point at."""

import json
import re
from collections.abc import Callable, Iterable

from kenning.store.journal.journal import FILE, Record

Denies = Callable[[Record], bool]
"""Whether today's scope forbids a record's text."""


def listed_versions(details: str | None) -> list[str]:
    """The texts that some details list under `versions`. Raises `ValueError` if they are not a JSON object."""
    if not isinstance(fields := json.loads(details or "{}"), dict):
        raise ValueError("details must be a JSON object")
    versions = fields.get("versions")
    return [each for each in versions if isinstance(each, str)] if isinstance(versions, list) else []


def needed_by(record: Record) -> list[str]:
    """The texts without which a record cannot be read."""
    further = [] if record.kind == FILE else listed_versions(record.details)
    return [record.version, *further] if record.version else further


def hashes_in(details: str | None) -> list[str]:
    """All that some details may mean as a version or as a packet's digest, which is often cut to 12 digits."""
    return re.findall(r"\b[0-9a-f]{12,64}\b", details or "")


class Denial:
    """The texts that only forbidden records and packets point at. It is shown every record, and then every packet."""

    def __init__(self, denies: Denies) -> None:
        self._denies = denies
        self._allowed: set[str] = set()
        self._forbidden: set[str] = set()

    def __contains__(self, version: str) -> bool:
        return version in self._forbidden and version not in self._allowed

    def note(self, records: Iterable[Record]) -> None:
        """Take some records into account."""
        for record in records:
            (self._forbidden if self._denies(record) else self._allowed).update(needed_by(record))

    def admits_packet(self, digest: str, details: str) -> bool:
        """Whether a packet drew on nothing that is denied. One that did may quote it."""
        versions = listed_versions(details)
        is_denied = self._denies(Record("packet", digest, None, details)) or any(each in self for each in versions)
        (self._forbidden if is_denied else self._allowed).update(versions)
        return not is_denied
