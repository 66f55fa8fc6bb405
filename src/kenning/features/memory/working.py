"""`memory`: one task's mutable working state, bounded by tokens. It is never indexed, so no other task sees it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kenning.features.memory.intake import label, storable
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, Refused, UnknownId
from kenning.model.forms import fits
from kenning.model.results import Listing, bounded
from kenning.store.journal.journal import Record
from kenning.text.tokens import estimate
from kenning.text.words import Vocabulary

CAPACITY = 4000
"""The most tokens that one task's entries take together."""
MAX_PINS = 12
"""Each pin is a required line in every packet for its task."""
_KIND = "memory"
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Entry:
    """One thing that a task remembers. A pinned block has its id for a key, and no text."""

    key: str
    text: str
    tokens: int
    pinned: bool


@dataclass(frozen=True)
class Remembered:
    """A task's memory after a change: its size, and the keys that were dropped."""

    task: str
    tokens: int
    capacity: int
    pins: int
    evicted: tuple[str, ...]


class Memory:
    """One task's memory in one snapshot."""

    def __init__(self, snapshot: Snapshot, task: str) -> None:
        self._snapshot = snapshot
        self.task = _name(task, "task")

    def entries(self) -> list[Entry]:
        """The entries, from the one that was set longest ago."""
        return [entry for _, entry in sorted(self._entries(), key=lambda each: each[0])]

    def get(self, key: str) -> Entry:
        """One entry."""
        entries = {entry.key: entry for entry in self.entries()}
        if (entry := entries.get(_name(key, "key"))) is None:
            raise UnknownId(key, reason=f"task {self.task} remembers {', '.join(sorted(entries)[:20]) or 'nothing'}")
        return entry

    def search(self, text: str | None, limit: int | None) -> Listing[Entry]:
        """The entries that share most words with a text, or all of them. The latest come first."""
        entries, vocabulary = self.entries()[::-1], Vocabulary()
        if text is not None:
            wanted = set(vocabulary.terms(text))
            shared = {
                each.key: len(wanted.intersection(vocabulary.terms(f"{each.key} {each.text}"))) for each in entries
            }
            entries = sorted((each for each in entries if shared[each.key]), key=lambda each: -shared[each.key])
        return bounded(entries, limit, lambda each: each)

    def set(self, key: str, text: str) -> Remembered:
        """Remember a text, or forget the key if the text is empty. What was set longest ago makes room."""
        key, text = _name(key, "key"), storable(text)
        with self._snapshot.transaction():
            entries = self.entries()
            others = [each for each in entries if each.key != key]
            if not text.strip():
                return self._write(others, None, [each.key for each in entries if each.key == key], report=False)
            new = _entry(key, text, any(each.key == key and each.pinned for each in entries))
            if (fixed := new.tokens + sum(each.tokens for each in others if each.pinned)) > CAPACITY:
                raise Refused(
                    f"this and the pins take {fixed} tokens of {CAPACITY}; shorten it, unpin, or `kenning capture` it"
                )
            evicted = []
            while new.tokens + sum(each.tokens for each in others) > CAPACITY:
                oldest = next(each for each in others if not each.pinned)
                evicted.append(oldest)
                others.remove(oldest)
            return self._write(others, new, [each.key for each in evicted])

    def pin(self, name: str, pinned: bool) -> Remembered:
        """Pin or unpin an entry, or a block of the graph."""
        with self._snapshot.transaction():
            entries = {each.key: each for each in self.entries()}
            typed = label(name) or ""
            key = typed if typed in entries else look_up(self._snapshot, name).id
            entry = replace(entries.pop(key, Entry(key, "", 0, True)), pinned=pinned)
            if pinned and sum(each.pinned for each in entries.values()) >= MAX_PINS:
                raise Refused(f"a task has at most {MAX_PINS} pins; take one off with `kenning memory pin --remove`")
            if pinned or entry.text:
                return self._write(list(entries.values()), entry, [])
            return self._write(list(entries.values()), None, [key], report=False)

    def end(self) -> Remembered:
        """Drop everything."""
        with self._snapshot.transaction():
            return self._write([], None, [entry.key for entry in self.entries()])

    def _entries(self) -> Iterator[tuple[int, Entry]]:
        snapshot, prefix = self._snapshot, self._subject("")
        is_revision = snapshot.revision is not None and snapshot.cut is None
        for record in () if is_revision else snapshot.timeline.live(_KIND, prefix, snapshot.cut):
            content = snapshot.timeline.intact(record.version) if record.version else b""
            if content is None:
                continue
            details, key = json.loads(record.details), record.subject.removeprefix(prefix)
            if fits(details, {"pinned": bool}):
                yield record.cut, _entry(key, content.decode(errors="replace"), details["pinned"])

    def _write(
        self, kept: Sequence[Entry], new: Entry | None, dropped: Sequence[str], report: bool = True
    ) -> Remembered:
        records = [Record(_KIND, self._subject(key)) for key in dropped]
        with self._snapshot.transaction(reason="memory") as transaction:
            if new:
                version = transaction.keep(new.text.encode()) if new.text else None
                records.append(Record(_KIND, self._subject(new.key), version, json.dumps({"pinned": new.pinned})))
            if records:
                transaction.record(records)
        after = [*kept, *filter(None, [new])]
        tokens, pins = sum(each.tokens for each in after), sum(each.pinned for each in after)
        return Remembered(self.task, tokens, CAPACITY, pins, tuple(dropped) if report else ())

    def _subject(self, key: str) -> str:
        return f"{self.task}\t{key}"


def _entry(key: str, text: str, pinned: bool) -> Entry:
    return Entry(key, text, estimate(f"{key}\n{text}") if text else 0, pinned)


def _name(typed: str, what: str) -> str:
    if not (name := label(typed)) or len(name) > _LONGEST_NAME or not name.isprintable():
        raise BadRequest(f"a {what} is a name of 1 to {_LONGEST_NAME} printable characters")
    return name
