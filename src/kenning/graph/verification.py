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
from kenning.store.journal import Record
from kenning.store.pieces import pack
from kenning.store.verifications import KIND, Stored, latest_verifications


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
        self.rows: list[list[str]] = json.loads(snapshot.store.journal.content(version))
        self.positions = {block_id: position for position, (block_id, _, _, _) in enumerate(self.rows)}

    @cached_property
    def changed(self) -> int:
        """The positions of the blocks that have changed or gone, as bits."""
        snapshot, file_of = self._snapshot, cache(self._snapshot.index.file)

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

    def __init__(self, snapshot: Snapshot, stored: Stored, details: dict[str, str], ledger: _Ledger) -> None:
        self.name, self.cut, self.result = stored.check, stored.cut, Result(details["result"])
        self._snapshot, self._output, self._ledger = snapshot, stored.output, ledger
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
        journal = self._snapshot.store.journal
        version = self._output
        return journal.content(version).decode(errors="replace") if version and not journal.erased(version) else ""


def record(snapshot: Snapshot, checks: Sequence[Check], writer: str | None = None, reason: str | None = None) -> int:
    """Record checks that ran on the code of this snapshot, as one cut, and return it."""
    by_name = {check.name: check for check in checks}
    blocks = sorted({block.id: block for check in by_name.values() for block in check.covered}.items())
    positions = {block_id: position for position, (block_id, _) in enumerate(blocks)}
    ledger = pack(json.dumps([_row(snapshot, block) for _, block in blocks]).encode())
    outputs = {name: pack(check.output.encode(errors="replace")) for name, check in by_name.items() if check.output}
    records = [Record("ledger", ledger.version, ledger.version)]
    for name, check in sorted(by_name.items()):
        bits = _bits(positions[block.id] for block in check.covered).to_bytes(len(blocks) // 8 + 1, "little")
        covered = base64.b64encode(zlib.compress(bits)).decode()
        details = json.dumps(
            {"result": check.result, "ledger": ledger.version, "covered": covered, "versions": [ledger.version]}
        )
        records.append(Record(KIND, name, outputs[name].version if name in outputs else None, details))
    snapshot.store.journal.keep([ledger, *outputs.values()])
    return snapshot.store.record(records, writer, reason)


def verifications(snapshot: Snapshot, prefix: str = "") -> list[Verification]:
    """The latest verification of each check whose name starts so, expired or not, by name."""
    journal = snapshot.store.journal
    ledger = cache(lambda version: None if journal.erased(version) else _Ledger(snapshot, version))
    found = latest_verifications(journal, snapshot.store.location.tree, prefix, snapshot.cut)
    legible = []
    for stored in found:
        details = json.loads(stored.details)
        with suppress(KeyError, TypeError, ValueError, zlib.error):  # It came from an edited dump, and proves nothing.
            if details["ledger"] in details["versions"] and (known := ledger(details["ledger"])):
                legible.append(Verification(snapshot, stored, details, known))
    return legible


def _row(snapshot: Snapshot, block: Block) -> tuple[str, str, str, str]:
    file = snapshot.index.file(block.path)
    return block.id, snapshot.version(block), block.path, (file and file.version) or ""


def _bits(positions: Iterable[int]) -> int:
    return sum(1 << position for position in set(positions))
