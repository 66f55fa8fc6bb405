"""Writes a journal, or what is left of a damaged one, as JSON lines. docs/formats.md gives the format."""

import base64
import hashlib
import json
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kenning.model.errors import KenningWarning
from kenning.model.ids import version_of
from kenning.store.database import Database
from kenning.store.journal.file import FORMAT, inspected, is_misnumbered, pieces_of, unpacked, unsealed
from kenning.store.journal.journal import Cut, Erasure, Record
from kenning.store.journal.upkeep.lines import canonical, is_loadable
from kenning.store.journal.upkeep.needs import Denial, Denies, listed_versions, needed_by
from kenning.store.journal.upkeep.salvage import salvaged
from kenning.store.journal.upkeep.verify import faults

_Fields = dict[str, Any]


def dump(path: str, tree: str, denies: Denies) -> Iterator[str]:
    """The lines of one state of the journal at `path`, less the texts that are denied."""
    is_damaged, count, digest = is_misnumbered(path) or any(faults(path)), 0, hashlib.sha256()
    with salvaged(path) if is_damaged else inspected(path) as database:
        dumping = _Dumping(database, tree)
        for line in dumping.lines(denies):
            count += 1
            digest.update(canonical(line))
            yield json.dumps(line)
    is_damaged |= dumping.has_dropped
    yield json.dumps({"type": "end", "lines": count, "hash": digest.hexdigest(), "damaged": is_damaged})
    if is_damaged:
        warnings.warn(f"{path} is damaged; the dump has all that could be read of it", KenningWarning, 2)
    if dumping.denied:
        left_out = f"the texts and packets that today's scope denies ({len(dumping.denied)})"
        warnings.warn(f"the dump leaves out {left_out}", KenningWarning, 2)


class _Dumping:
    """Gives only lines that `load` takes, since it takes all or none."""

    def __init__(self, database: Database, tree: str) -> None:
        self._database, self._tree = database, tree
        self._written: set[str] = set()
        self.has_dropped = False
        self.denied: set[str] = set()

    def lines(self, denies: Denies) -> Iterator[_Fields]:
        yield {"type": "journal", "format": FORMAT, "tree": self._tree}
        denial, missing = Denial(denies), set[str]()
        for made, records in self._cuts():
            denial.note(records)
            missing.update(version for record in records for version in needed_by(record))
            yield _cut_line(made, records)
        for digest, time, details, _ in self._database.stream("SELECT * FROM packets"):
            line = {"type": "packet", "digest": digest, "time": time, "details": details}
            if not self._keeps(line):
                continue
            if denial.admits_packet(digest, details):
                missing.update(listed_versions(details))
                yield line
            else:
                self.denied.add(f"packet:{digest}")
        for version in self._database.column("SELECT version FROM texts ORDER BY rowid"):
            if version in denial:
                self.denied.add(version)
            elif lines := self._text(version):
                missing.discard(version)
                yield from lines
        erased = dict.fromkeys(missing, Erasure.LOST) | dict(self._database.rows("SELECT * FROM erased"))
        for name, how in sorted((erased | dict.fromkeys(self.denied, Erasure.DENIED)).items()):
            yield from filter(self._keeps, [{"type": "erased", "hash": name, "how": how}])

    def _cuts(self) -> Iterator[tuple[Cut, list[Record]]]:
        """Each cut with its records. Records whose cut cannot be read get one that has only its number."""
        by_cut: defaultdict[int, list[Record]] = defaultdict(list)
        for kind, subject, cut, version, details in unsealed(self._database, "SELECT * FROM records"):
            record = Record(kind, subject, version, details)
            if self._keeps(_cut_line(self._stand_in(cut), [record])):
                by_cut[cut].append(record)
        read = (Cut(*row) for row in unsealed(self._database, "SELECT * FROM cuts"))
        cuts = {made.cut: made for made in read if self._keeps(_cut_line(made, []))}
        for cut in sorted(cuts.keys() | by_cut.keys()):
            yield cuts.get(cut) or self._stand_in(cut), by_cut[cut]

    def _stand_in(self, cut: int) -> Cut:
        return Cut(cut, float(cut), self._tree, None, None, "lost to damage")

    def _text(self, version: str) -> list[_Fields]:
        """A text's line after those of its new pieces, or nothing if it does not have its hash."""
        if (content := unpacked(pieces_of(self._database, version))) is None or version_of(content) != version:
            return []
        pieces = [(version_of(unpacked([data]) or b""), data) for data in pieces_of(self._database, version)]
        new = {name: base64.b64encode(data).decode() for name, data in pieces if name not in self._written}
        self._written.update(new)
        text = {"type": "text", "version": version, "pieces": [name for name, _ in pieces]}
        return [*({"type": "piece", "hash": name, "data": data} for name, data in new.items()), text]

    def _keeps(self, line: _Fields) -> bool:
        if is_loadable(line):
            return True
        self.has_dropped = True
        return False


def _cut_line(made: Cut, records: list[Record]) -> _Fields:
    return {"type": "cut", **made._asdict(), "records": [each._asdict() for each in records]}
