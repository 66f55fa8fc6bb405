"""Which texts the journal's records and packets point at."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from kenning.store.journal import FILE, Record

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


def only_denied(records: Iterable[Record], denies: Denies) -> set[str]:
    """The texts that only forbidden records point at."""
    allowed: defaultdict[str, bool] = defaultdict(bool)
    for record in records:
        for version in needed_by(record):
            allowed[version] = allowed[version] or not denies(record)
    return {version for version, is_allowed in allowed.items() if not is_allowed}
