"""What the data formats share: a `key` block for each key, whose fingerprint is that of its value."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kenning.model.blocks import Block, Kind
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed
from kenning.parse.language import Language
from kenning.parse.limits import TOO_DEEP
from kenning.parse.outline import OutlineBuilder, OutlineEntry
from kenning.text.secrets import without_tokens

# Settings, schemas and routes stay within these. What does not is bulk data, which chunks serve better.
MAX_DEPTH = 6
MAX_KEYS = 1000
MAX_CHARACTERS = 500_000
MAX_NESTING = 100
"""Of lists and tables. Every version of Python reads this much, so all give the same verdict."""
_LONGEST_LINES = 1000
"""The mean length of a line. A block is whole lines, so each key of a minified file would be all of it."""
_LARGEST_VALUE = 20_000
_LONGEST_NAME = 120
_LONGEST_SIGNATURE = 80


@dataclass
class Key:
    """A key with its value, from character `begin` up to `stop`. A whole document is a key with no names."""

    names: tuple[str, ...]
    """From its parent down to itself: more than one for TOML's `a.b = 1`."""
    begin: int
    stop: int
    value: object
    """Plain data, from which all formatting is gone."""
    children: list["Key"] = field(default_factory=list)


class DataLanguage(Language):
    """A format of nested keys. A list is one value: nothing in it is a block."""

    @abstractmethod
    def documents(self, text: str) -> list[Key]:
        """The documents in a file. Raises `ValueError`, with a message that gives the line, if it is malformed."""

    def parse(self, path: str, text: str) -> Parsed:
        outline = OutlineBuilder(path, text)
        if len(text) > min(MAX_CHARACTERS, _LONGEST_LINES * outline.lines.count):
            return chunked(path, text)
        try:
            documents = self.documents(text)
        except ValueError as error:
            return Parsed([], problem=str(error))
        keys = self._add_keys(outline, documents, text)
        return Parsed(outline.finish()) if keys and not _is_bulk(keys, text) else chunked(path, text)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        outline = OutlineBuilder(blocks[0].path, text)
        try:
            documents = self.documents(text)
        except (ValueError, RecursionError):
            return super().essence(text, blocks)
        keys = self._add_keys(outline, documents, text)
        outline.finish()
        values = {entry.id: key.value for entry, key in keys.items()}
        values[outline.path] = [document.value for document in documents]
        return (
            [spelt(values[block.id])] if block.id in values else text[block.begin : block.stop].split()
            for block in blocks
        )

    def _add_keys(self, outline: OutlineBuilder, documents: list[Key], text: str) -> dict[OutlineEntry, Key]:
        """Add whole levels of keys, from the top, for as long as they fit."""
        added: dict[OutlineEntry, Key] = {}
        level = [(outline.file, key) for document in documents for key in document.children]
        for _ in range(MAX_DEPTH):
            if len(added) + len(level) > MAX_KEYS:
                break
            entries = {outline.add(self._entry(outline, parent, key, text)): key for parent, key in level}
            added |= entries
            level = [(entry, child) for entry, key in entries.items() for child in key.children]
        return added

    def _entry(self, outline: OutlineBuilder, parent: OutlineEntry, key: Key, text: str) -> OutlineEntry:
        lines, names = outline.lines, [_printable(name) for name in key.names]
        first = start = lines.line(key.begin)
        floor = parent.header[1] if parent.header else 0
        lead = text[lines.begin(first) : key.begin]
        mark = self.spec.comments[0]
        # A comment at the key's own indentation is about it. One that is deeper ends the value before.
        while start - 1 > floor and not lead.strip() and text.startswith(lead + mark, lines.begin(start - 1)):
            start -= 1
        qualified = ".".join([parent.qualified, *names] if parent.qualified else names)
        signature = text[key.begin : min(key.stop, lines.stop(first), key.begin + _LONGEST_SIGNATURE)]
        doc = (start, first - 1) if start < first else None
        return OutlineEntry(
            Kind.KEY, names[-1], start, lines.line(key.stop - 1), parent, qualified, signature, (first, first), doc
        )


def check_nesting(value: object) -> None:
    """Raise `ValueError` if plain data is nested too deeply."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [item for holder in holders for item in holder]):
            return
    raise ValueError(TOO_DEEP)


def spelt(value: object) -> str:
    """One text for each value. The order of keys counts, since it often has a meaning."""
    return json.dumps(value, default=str)


def _printable(name: str) -> str:
    name = without_tokens(name)
    is_plain = name and name.isprintable() and name == name.strip()
    return (name if is_plain else json.dumps(name))[:_LONGEST_NAME]


def _is_bulk(keys: dict[OutlineEntry, Key], text: str) -> bool:
    """Whether most of a file is in values too large to read, as in `{"rows": [...]}`."""
    parents = {entry.parent for entry in keys}
    sizes = (key.stop - key.begin for entry, key in keys.items() if entry not in parents)
    return 2 * sum(size for size in sizes if size > _LARGEST_VALUE) > len(text)
