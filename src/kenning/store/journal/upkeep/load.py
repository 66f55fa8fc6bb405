"""Adds a dump to a journal: all of it or none, and nothing that the journal already has."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kenning.model.ids import version_of
from kenning.store.journal.file import LARGEST_TEXT, sealed, unpacked
from kenning.store.journal.journal import FILE, Erasure, Journal, Record, file_record
from kenning.store.journal.pieces import Packed
from kenning.store.journal.upkeep import lines
from kenning.store.journal.upkeep.needs import Denial, Denies, listed_versions, needed_by


@dataclass(frozen=True)
class Loaded:
    """What a load added."""

    cuts: int
    texts: int
    packets: int
    renumbered: bool
    """Whether the journal's own cuts had taken some of the dump's numbers."""


def load(journal: Journal, tree: str, dump: Iterable[str], denies: Denies) -> Loaded:
    """The work tree in which the dump was made becomes `tree`."""
    with journal.database.writing():
        loading = _Loading(journal, tree, denies)
        for line in lines.read_lines(dump):
            loading.add(line)
        return loading.finish()


class _Loading:
    def __init__(self, journal: Journal, tree: str, denies: Denies) -> None:
        self._journal, self._database, self._tree, self._denial = journal, journal.database, tree, Denial(denies)
        self._trees: dict[str, str] = {}
        self._known = {row[1:]: row[0] for row in self._database.rows("SELECT cut, time, git_commit FROM cuts")}
        self._numbers = [(0, 0)]
        """Each cut so far, by its number in the dump and in the journal."""
        self._own = self._latest()
        self._files: defaultdict[str, dict[str, Record]] = defaultdict(dict)
        """The files of each work tree at the dump's last cut so far."""
        self._in_step: set[str] = set()
        """The work trees that the journal has in just that state."""
        self._needed: set[str] = set()
        self._pieces: dict[str, bytes] = {}
        """They wait here for a text that may be stored, so that a forbidden one never reaches the disk."""
        self._cuts = self._texts = self._packets = 0
        self._renumbered = False

    def add(self, line: lines.Line) -> None:
        match line:
            case lines.Header(tree):
                self._trees = {tree: self._tree, self._tree: tree}
            case lines.CutLine():
                self._add_cut(line)
            case lines.PacketLine():
                self._add_packet(line)
            case lines.PieceLine(name, data):
                self._pieces[name] = data
            case lines.TextLine():
                self._add_text(line)
            case lines.ErasedLine(name, how):
                self._mark(name, how)

    def finish(self) -> Loaded:
        kept = set(self._database.column("SELECT version FROM texts UNION SELECT hash FROM erased"))
        if missing := self._needed - kept:
            raise lines.not_a_dump(f"the dump lacks the text {min(missing)}")
        if self._cuts and (corrections := self._corrections()):
            self._journal.append(self._tree, None, corrections, None, "journal load")
        return Loaded(self._cuts, self._texts, self._packets, self._renumbered)

    def _add_cut(self, line: lines.CutLine) -> None:
        made, records = line.made._replace(tree=self._trees.get(line.made.tree, line.made.tree)), line.records
        self._denial.note(records)
        self._files[made.tree] |= {record.subject: record for record in records if record.kind == FILE}
        if known := self._known.get((made.time, made.git_commit)):
            self._numbers.append((made.cut, known))
            self._in_step.discard(made.tree)
            return
        if made.tree not in self._in_step:
            records = [*(each for each in records if each.kind != FILE), *self._bridge(made.tree)]
            self._in_step.add(made.tree)
        is_taken = made.cut <= self._journal.last()
        cut = self._journal.insert(made._replace(cut=0) if is_taken else made, list(map(self._in_our_cuts, records)))
        self._known[made.time, made.git_commit] = cut
        self._numbers.append((made.cut, cut))
        self._needed.update(version for record in records for version in needed_by(record))
        self._cuts += 1
        self._renumbered |= is_taken

    def _in_our_cuts(self, record: Record) -> Record:
        """A draft's details name the cut `since` which its base is known to hold. The dump may lack that cut."""
        details = json.loads(record.details) if record.kind == "draft" and record.details else {}
        if not isinstance(since := details.get("since"), int) or since <= 0:
            return record
        theirs, ours = self._numbers[bisect_right(self._numbers, since, key=lambda each: each[0]) - 1]
        return record if theirs == ours else record._replace(details=json.dumps(details | {"since": ours}))

    def _bridge(self, tree: str) -> list[Record]:
        """The records that take a work tree from its last state in the journal to its state in the dump."""
        ours = {path: file_record(path, entry) for path, entry in self._journal.files(tree).items()}
        wanted = {path: file_record(path, None) for path in ours} | self._files[tree]
        return [record for path, record in sorted(wanted.items()) if record != ours.get(path, file_record(path, None))]

    def _add_packet(self, line: lines.PacketLine) -> None:
        if not self._denial.admits_packet(line.digest, line.details):
            self._mark(f"packet:{line.digest}", Erasure.DENIED)
        elif self._journal.erased(f"packet:{line.digest}") in (None, Erasure.DENIED, Erasure.LOST):
            self._needed.update(listed_versions(line.details))
            sql = "INSERT OR IGNORE INTO packets VALUES (?, ?, ?, ?) RETURNING 1"
            self._packets += len(self._database.rows(sql, *sealed(*line)))
            self._database.run("DELETE FROM erased WHERE hash = ?", f"packet:{line.digest}")

    def _add_text(self, line: lines.TextLine) -> None:
        if line.version in self._denial:
            self._mark(line.version, Erasure.DENIED)
        elif self._journal.erased(line.version) != Erasure.FORGOTTEN and not self._has(line.version):
            distinct = {name: (bytes.fromhex(name), self._piece(name)) for name in dict.fromkeys(line.pieces)}
            pieces = [distinct[name] for name in line.pieces]
            if (content := unpacked(data for _, data in pieces)) is None:
                raise lines.not_a_dump(f"the text {line.version} has over {LARGEST_TEXT >> 20} MiB")
            if version_of(content) != line.version:
                raise lines.not_a_dump(f"the text {line.version} does not have its hash")
            self._journal.keep([Packed(line.version, pieces)])
            self._texts += 1
            for name in line.pieces:
                self._pieces.pop(name, None)

    def _piece(self, name: str) -> bytes:
        sql = "SELECT data FROM pieces WHERE hash = ?"
        data: bytes | None = self._pieces.get(name) or self._database.value(sql, bytes.fromhex(name))
        if data is None:
            raise lines.not_a_dump(f"the dump lacks the piece {name}")
        return data

    def _has(self, version: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM texts WHERE version = ?", version))

    def _mark(self, name: str, how: Erasure) -> None:
        """A dump erases nothing that this journal has."""
        sql = "SELECT 1 FROM packets WHERE digest = substr(?, length('packet:') + 1)"
        if not (self._database.value(sql, name) if name.startswith("packet:") else self._has(name)):
            self._database.run("INSERT OR IGNORE INTO erased VALUES (?, ?)", name, how)

    def _corrections(self) -> list[Record]:
        """Of two journals' records the later one holds, and a record whose text is gone does not."""
        corrections = []
        for subject, (time, record) in self._latest().items():
            own_time, own = self._own.get(subject, (time, record))
            wanted = own if own_time > time else record
            if any(map(self._journal.erased, needed_by(wanted))):
                wanted = Record(*subject)
            corrections += [wanted] if wanted != record else []
        return corrections

    def _latest(self) -> dict[tuple[str, str], tuple[float, Record]]:
        times = dict(self._database.rows("SELECT cut, time FROM cuts"))
        return {record[:2]: (times[cut], record) for cut, record in self._journal.latest()}
