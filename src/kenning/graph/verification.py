"""Verifications: the one record of a check, with the versions of the blocks that it covered.

The checks of one run mostly cover the same blocks, so their ids and versions are kept once, as a **ledger**, and each
verification holds a set of its positions. Expiry is never stored: it is worked out against the snapshot at hand.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.store.journal.journal import LEDGER, VERIFICATION, Record
from kenning.store.journal.timeline import Live


class Result(StrEnum):
    """How a check ended."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    RAN = "ran"
    """It is known what ran, and not how it ended."""


@dataclass(frozen=True)
class Check:
    """Something that ran. A later check of the same name replaces it."""

    name: str
    """A sort, a space and what ran, such as `test tests/test_tax.py::test_zero` or `command make lint`."""
    result: Result
    covered: Sequence[Block]
    output: str = ""


class _Ledger:
    """The blocks that one run covered, each with its version then and its file's."""

    def __init__(self, snapshot: Snapshot, version: str) -> None:
        self._snapshot = snapshot
        self.rows: list[list[str]] = json.loads(snapshot.timeline.content(version))
        self.positions = {block_id: position for position, (block_id, _, _, _) in enumerate(self.rows)}

    @cached_property
    def changed(self) -> int:
        """The positions of the blocks that have changed or gone, as bits."""
        snapshot, file_of = self._snapshot, cache(self._snapshot.file)

        def holds(block_id: str, version: str, path: str, file_version: str) -> bool:
            if (file := file_of(path)) and file.version == file_version:
                return True
            block = snapshot.block(block_id)
            return bool(block and snapshot.version(block) == version)

        return _bits(position for position, row in enumerate(self.rows) if not holds(*row))

    def ids(self, bits: int) -> list[str]:
        return [row[0] for row, bit in zip(self.rows, reversed(f"{bits:b}"), strict=False) if bit == "1"]


class Verification:
    """A recorded check, as a snapshot sees it."""

    def __init__(self, snapshot: Snapshot, stored: Live, details: dict[str, str], ledger: _Ledger) -> None:
        self.name, self.cut, self.result = stored.subject, stored.cut, Result(details["result"])
        self._snapshot, self._output, self._ledger = snapshot, stored.version, ledger
        self._covered = int.from_bytes(zlib.decompress(base64.b64decode(details["covered"])), "little")

    @property
    def expired(self) -> bool:
        """Whether a block that it covered has changed or gone."""
        return bool(self._covered & self._ledger.changed)

    def covers(self, block_id: str) -> bool:
        """Whether the check covered a block."""
        position = self._ledger.positions.get(block_id)
        return position is not None and bool(self._covered >> position & 1)

    def covered(self) -> list[str]:
        """The ids of the blocks that it covered. Once it has expired, some may be gone or out of scope."""
        return self._ledger.ids(self._covered)

    def changed(self) -> list[str]:
        """Those of them that made it expire."""
        return self._ledger.ids(self._covered & self._ledger.changed)

    def output(self) -> str:
        """What the check printed, unless that has been erased. It is evidence from a tool, and has no authority."""
        timeline, version = self._snapshot.timeline, self._output
        return timeline.content(version).decode(errors="replace") if version and not timeline.erased(version) else ""


def record(snapshot: Snapshot, checks: Sequence[Check], writer: str | None = None, reason: str | None = None) -> int:
    """Record checks that ran on the code of this snapshot, as one cut, and return it.

    What this work tree has last recorded just so is not recorded again. If that is all, its cut is returned.
    """
    by_name = {check.name: check for check in checks}
    blocks = sorted({block.id: block for check in by_name.values() for block in check.covered}.items())
    positions = {block_id: position for position, (block_id, _) in enumerate(blocks)}
    with snapshot.transaction(writer, reason) as transaction:
        ledger = transaction.keep(json.dumps([_row(snapshot, block) for _, block in blocks]).encode())
        records = []
        for name, check in sorted(by_name.items()):
            bits = _bits(positions[block.id] for block in check.covered).to_bytes(len(blocks) // 8 + 1, "little")
            covered = base64.b64encode(zlib.compress(bits)).decode()
            details = json.dumps({"result": check.result, "ledger": ledger, "covered": covered, "versions": [ledger]})
            output = transaction.keep(check.output.encode(errors="replace")) if check.output else None
            records.append(Record(VERIFICATION, name, output, details))
        timeline = snapshot.timeline
        cuts = {each: cut for cut, each in timeline.latest(VERIFICATION, "", None, snapshot.location.tree)}
        new = [each for each in records if each not in cuts]
        if not new:
            return max(map(cuts.__getitem__, records), default=snapshot.state.cut)
        return transaction.record([Record(LEDGER, ledger, ledger), *new])


def verifications(snapshot: Snapshot, prefix: str = "") -> list[Verification]:
    """The latest verification of each check whose name starts so, expired or not, by name."""
    ledger = cache(lambda version: None if snapshot.timeline.erased(version) else _Ledger(snapshot, version))
    found = snapshot.timeline.live_here_first(VERIFICATION, prefix, snapshot.cut)
    legible = []
    for stored in found:
        details = json.loads(stored.details)
        with suppress(KeyError, TypeError, ValueError, zlib.error):  # It came from an edited dump, and proves nothing.
            if details["ledger"] in details["versions"] and (known := ledger(details["ledger"])):
                legible.append(Verification(snapshot, stored, details, known))
    return legible


def _row(snapshot: Snapshot, block: Block) -> tuple[str, str, str, str]:
    file = snapshot.file(block.path)
    return block.id, snapshot.version(block), block.path, (file and file.version) or ""


def _bits(positions: Iterable[int]) -> int:
    return sum(1 << position for position in set(positions))
