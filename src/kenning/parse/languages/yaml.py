"""YAML. It is read as events, so no tag runs code, and no alias is ever expanded."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from kenning.model.ids import version_of
from kenning.parse.keys import MAX_NESTING, DataLanguage, Key, spelt
from kenning.parse.limits import TOO_DEEP

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# What YAML 1.1 or 1.2 may take for more than a string, where quotes make a difference.
_TYPED = re.compile(r"[-+.]?\d[-+.:\w]*|[-+]?\.(inf|nan)|true|false|yes|no|on|off", re.IGNORECASE)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


def read_documents(text: str) -> list[Key]:
    """The documents in a text. Raises `ValueError` if it is malformed."""
    reader = _Reader(text)
    try:
        return [
            reader.node(next(reader.events), 0) for event in reader.events if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"syntax error at line {mark.line + 1}" if mark else "a character that YAML forbids") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self.events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, str] = {}

    def node(self, event: Any, depth: int) -> Key:
        """The value that starts at an event, as a key without a name."""
        if depth > MAX_NESTING:
            raise ValueError(TOO_DEEP)
        found = Key((), event.start_mark.index, event.end_mark.index, None)
        if isinstance(event, yaml.AliasEvent):
            found.value = {"*": self._anchors.get(event.anchor or "")}  # So a key changes with what it refers to.
            return found
        if isinstance(event, yaml.ScalarEvent):
            found.value = _scalar(event)
            if event.style in ("|", ">"):
                found.stop = found.begin + len(self._text[found.begin : found.stop].rstrip())
        else:
            self._collection(found, event, depth)
        if event.tag:
            found.value = {"!": event.tag, "value": found.value}
        if event.anchor:
            self._anchors[event.anchor] = version_of(spelt(found.value).encode())
        return found

    def _collection(self, found: Key, start: Any, depth: int) -> None:
        items: list[Key] = []
        names: list[str | None] = []
        for event in self.events:
            end: int = event.end_mark.index
            if isinstance(event, yaml.CollectionEndEvent):
                break
            items.append(self.node(event, depth + 1))
            names.append(event.value if isinstance(event, yaml.ScalarEvent) else None)
        # A block ends at its last value, though its end is seen only after the comments that follow.
        found.stop = items[-1].stop if items and not start.flow_style else end
        if isinstance(start, yaml.SequenceStartEvent):
            found.value = [item.value for item in items]
            return
        found.value = table = {}
        for name, key, value in zip(names[::2], items[::2], items[1::2], strict=True):
            table[version_of(spelt(key.value).encode()) if name is None else name] = value.value
            if name is not None and name != "<<":
                found.children.append(Key((name,), key.begin, max(key.stop, value.stop), value.value, value.children))


def _scalar(event: Any) -> object:
    text: str = event.value
    if event.style:
        return text
    return None if text in _NULLS else {"plain": text.lower()} if _TYPED.fullmatch(text) else text


class Yaml(DataLanguage):
    """YAML, with any number of documents in a file."""

    def documents(self, text: str) -> list[Key]:
        return read_documents(text)


LANGUAGE = Yaml()
