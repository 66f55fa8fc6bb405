"""Finds every place in a journal that holds a text, and erases it from each."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from kenning.store.journal.file import sealed, unsealed
from kenning.store.journal.journal import Erasure, Journal, Record
from kenning.store.journal.upkeep.erase import erase
from kenning.store.journal.upkeep.needs import listed_versions, needed_by
from kenning.text.decoding import text_of

_MARK = "[forgotten]"
_WORDS = (
    ("records", "subject"),
    ("cuts", "writer"),
    ("cuts", "reason"),
    ("announced", "path"),
    ("announced", "writer"),
    ("announced", "reason"),
)
"""The columns, beside `details`, that hold what a user typed."""


@dataclass(frozen=True)
class Unwanted:
    """What to forget: some whole texts, any that holds one of the `passages`, and packets that name a subject."""

    passages: tuple[str, ...]
    versions: frozenset[str] = frozenset()
    subjects: tuple[str, ...] = ()

    def is_in(self, text: str) -> bool:
        """Whether a text holds a passage, with any line ends, or spelt as inside a JSON string."""
        plain = text.replace("\r\n", "\n")
        return any(spelling in plain for passage in self.passages for spelling in _spellings(passage))

    def is_in_content(self, content: bytes) -> bool:
        """Whether a file's content holds a passage, in whichever encoding."""
        return any(each.encode() in content for each in self.passages) or self.is_in(text_of(content))

    def without(self, text: str) -> str:
        """`text` with a mark in place of each passage. A hash that has one by chance must go on naming its text."""
        if re.fullmatch(r"([a-z0-9]+:)?[0-9a-f]{16,64}", text) and text not in self.passages:
            return text
        for spelling in (each for passage in self.passages for each in _spellings(passage)):
            text = text.replace(spelling, _MARK).replace(spelling.replace("\n", "\r\n"), _MARK)
        return text


@dataclass(frozen=True)
class Traces:
    """The texts and packets that must go, and the live records that cannot outlast them."""

    versions: frozenset[str]
    packets: tuple[str, ...]
    records: tuple[Record, ...]


def versions_of(journal: Journal, name: str) -> list[str]:
    """The versions of a subject of any kind, in any work tree, newest first. A text's own hash names it too."""
    sql = "SELECT version FROM records WHERE subject = ? AND version NOT NULL ORDER BY cut DESC"
    found = journal.database.column(sql, name) or journal.database.column(
        "SELECT version FROM texts WHERE version = ?", name
    )
    return list(dict.fromkeys(found))


def traces(journal: Journal, unwanted: Unwanted) -> Traces:
    """Read every text and packet."""
    versions = frozenset(
        version
        for version in journal.database.column("SELECT version FROM texts")
        if version in unwanted.versions or (unwanted.passages and unwanted.is_in_content(journal.content(version)))
    )

    def shows(details: str) -> bool:
        names_it = any(json.dumps(subject)[:-1] in details for subject in unwanted.subjects)
        return names_it or _cleaned(details, unwanted) != details or not versions.isdisjoint(listed_versions(details))

    packets = {digest: details for digest, _, details in unsealed(journal.database, "SELECT * FROM packets")}
    gone = tuple(digest for digest, details in packets.items() if shows(details))
    versions |= _theirs_alone(journal, packets, gone)
    return Traces(versions, gone, tuple(each for each in journal.live() if not versions.isdisjoint(needed_by(each))))


def expunge(journal: Journal, unwanted: Unwanted, found: Traces) -> int:
    """Erase what was found, mask the passages wherever else they stand, and return how many fields had one."""
    erase(journal, found.versions, found.packets, Erasure.FORGOTTEN)
    masked = _rewrite(journal, "records", "details", lambda details: _cleaned(details, unwanted), "kind != 'file'")
    return masked + sum(_rewrite(journal, table, column, unwanted.without) for table, column in _WORDS)


def _theirs_alone(journal: Journal, packets: dict[str, str], gone: Collection[str]) -> set[str]:
    """The texts that only some packets need. One may quote a part of what is to be forgotten."""
    theirs = {version for digest in gone for version in listed_versions(packets[digest])}
    others = {version for digest in packets.keys() - {*gone} for version in listed_versions(packets[digest])}
    rows = journal.database.stream("SELECT kind, subject, version, details FROM records") if theirs else ()
    return theirs - others - {version for row in rows for version in needed_by(Record(*row))}


def _rewrite(journal: Journal, table: str, column: str, change: Callable[[str], str], only: str = "1") -> int:
    database = journal.database
    rows = database.stream(f"SELECT rowid, {column} FROM {table} WHERE {column} NOT NULL AND {only}")
    changed = [(new, row) for row, old in rows if (new := change(old)) != old]
    for new, row in changed:
        for after in database.rows(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ? RETURNING *", new, row):
            if table != "announced":
                database.run(f"UPDATE {table} SET checksum = ? WHERE rowid = ?", sealed(*after[:-1])[-1], row)
    return len(changed)


def _cleaned(details: str, unwanted: Unwanted) -> str:
    """Details with the passages masked. The outermost keys are the format's own, and stay."""

    def clean(value: object) -> object:
        if isinstance(value, dict):
            return {unwanted.without(key): clean(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        return unwanted.without(value) if isinstance(value, str) else value

    fields = json.loads(details)
    cleaned = {key: clean(value) for key, value in fields.items()}
    return details if cleaned == fields else json.dumps(cleaned)


def _spellings(passage: str) -> Iterable[str]:
    return dict.fromkeys((passage, json.dumps(passage)[1:-1], json.dumps(passage, ensure_ascii=False)[1:-1]))
