"""Finds the decision records that code cites by number, as in `# See ADR-0007.`"""

import re
from collections.abc import Iterable
from functools import cache

from kenning.graph.lookup import block_at
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import folders, split_id
from kenning.model.notes import Note
from kenning.parse.knowledge.record_names import number_of
from kenning.parse.specs import is_prose
from kenning.text.lines import split_lines

_CITATION = re.compile(r"\bADR[-_ #]{0,2}(\d{1,5})\b", re.IGNORECASE)


class Citations:
    """The citations of one snapshot. A file is read only when it is asked about."""

    def __init__(self, snapshot: Snapshot, records: Iterable[Note]) -> None:
        self._snapshot = snapshot
        self._records: dict[int, list[Note]] = {}
        for record in records:
            self._records.setdefault(number_of(record.path), []).append(record)
        self._in_file = cache(self._read)

    def by(self, block_id: str) -> list[str]:
        """The ids of the records that a block cites in its own lines."""
        return self._in_file(split_id(block_id)[0]).get(block_id, []) if self._records else []

    def _read(self, path: str) -> dict[str, list[str]]:
        text = self._snapshot.file_text(path) if self._snapshot.has_text(path) and not is_prose(path) else ""
        found: dict[str, list[str]] = {}
        for at, line in enumerate(split_lines(text) if _CITATION.search(text) else (), 1):
            for number in _CITATION.findall(line):
                record, block = self._nearest(int(number), path), block_at(self._snapshot, path, at)
                if record and block:
                    found.setdefault(block.id, []).append(record.id)
        return found

    def _nearest(self, number: int, path: str) -> Note | None:
        """Each project of a repository may have a record of this number. A tie means none."""
        records = self._records.get(number, [])
        shared = [len({*folders(record.path)} & {*folders(path)}) for record in records]
        nearest = [record for record, depth in zip(records, shared, strict=True) if depth == max(shared)]
        if len(nearest) > 1:  # Outside every inner project, the repository's own records are meant.
            shallowest = min(record.path.count("/") for record in nearest)
            nearest = [record for record in nearest if record.path.count("/") == shallowest]
        return nearest[0] if len(nearest) == 1 else None
