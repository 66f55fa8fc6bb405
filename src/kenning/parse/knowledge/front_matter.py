"""YAML front matter, as people type it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kenning.model.ids import normal

MAX_CHARACTERS = 100_000
"""Over a thousand anchors fit, and PyYAML still reads it in about a second."""
MAX_DEPTH = 20
"""A note's fields nest two deep. PyYAML's cost for each bracket grows with the depth."""

_SYNONYMS = {
    "anchor": "anchors",
    "alias": "aliases",
    "keyword": "keywords",
    "topic": "topics",
    "source": "sources",
    "quotes": "quote",
    "forbids": "forbid",
    "expects": "expect",
    "exceptions": "except",
}
_VERBATIM = frozenset({"title", "quote", "quotes", "forbid", "forbids", "expect", "expects"})
"""The fields in which a backslash is no part of a Windows path."""
_LOOSE = frozenset({"globs", "paths", "applyto", "description"})
"""The fields of agents' rules, whose tools take `globs: *.ts` though YAML does not."""
_BACKSLASH = re.compile(r'(\\"|\\{1,2}x[0-9a-f]{2})|\\{1,2}')  # The group has the escapes of a quote and of an id.
_ITEM = re.compile(r"(?:[^,\n(]|\([^()\n]*+\)|\()++")


class Malformed(ValueError):
    """A file of knowledge cannot be read."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"{reason} at line {line}")
        self.line = line


class Scalar(NamedTuple):
    """One scalar. A quoted item of a list `is_whole`: a comma in it separates nothing."""

    text: str
    is_whole: bool


@dataclass
class Field:
    """One key of the front matter, with its first and last line."""

    name: str
    first: int
    last: int
    values: list[Scalar] = field(default_factory=list)
    is_mapping: bool = False
    """Whether there are keys in its value. No field of a note has any."""


@dataclass(frozen=True)
class FrontMatter:
    """The fields between two `---` lines. A name is in lower case, and has several fields if it is repeated."""

    end: int = 0
    """The line of the closing `---`, or 0 if there is no front matter."""
    fields: dict[str, list[Field]] = field(default_factory=dict)

    def line(self, name: str) -> int:
        """Where a field starts, or else the file does."""
        return self.fields[name][0].first if name in self.fields else 1

    def values(self, name: str) -> list[Scalar]:
        """The scalars of a field."""
        return [value for each in self.fields.get(name, ()) for value in each.values]

    def one(self, name: str) -> str:
        """A field that holds one value."""
        texts = {value.text for value in self.values(name)}
        if len(texts) > 1:
            raise Malformed(self.line(name), f"{name} must be one value")
        return texts.pop() if texts else ""

    def whole(self, name: str) -> tuple[str, ...]:
        """A field that holds one string or a list of them, in which a comma separates nothing."""
        return tuple(dict.fromkeys(value.text for value in self.values(name)))

    def several(self, name: str) -> tuple[str, ...]:
        """A field that holds a list, or one string with commas or line breaks."""
        parts = (part for text, is_whole in self.values(name) for part in ([text] if is_whole else _ITEM.findall(text)))
        return tuple(dict.fromkeys(filter(None, (normal(part.strip()) for part in parts))))


def read_front_matter(lines: Sequence[str]) -> FrontMatter:
    """Read it from the top of a file, below any blank lines."""
    first = next((at for at, line in enumerate(lines, 1) if line.strip()), None)
    if first is None or lines[first - 1].strip() != "---":
        return FrontMatter()
    last = next((at for at, line in enumerate(lines[first:], first + 1) if line.rstrip() in ("---", "...")), None)
    if last is None:
        raise Malformed(first, "front matter that no `---` closes starts")
    if sum(len(line) + 1 for line in lines[first : last - 1]) > MAX_CHARACTERS:
        raise Malformed(first, f"front matter of more than {MAX_CHARACTERS} characters starts")
    fields: dict[str, list[Field]] = {}
    for each in _fields("\n".join(_as_yaml(lines[first : last - 1])), first + 1):
        fields.setdefault(each.name, []).append(each)
    return FrontMatter(last, fields)


def _as_yaml(lines: Sequence[str]) -> Iterator[str]:
    """YAML allows no tabs for indenting, has line ends that no editor has, and reads a Windows path as escapes."""
    key = ""
    for typed in lines:
        line = re.sub("[\r\x85\u2028\u2029]", " ", typed.expandtabs(2))
        if line[:1].isalpha():
            key = line.partition(":")[0].strip().lower()
        if key in _LOOSE:
            yield _quoted(line)
        else:
            yield line if key in _VERBATIM else _BACKSLASH.sub(lambda found: found[1] or "/", line)


def _quoted(line: str) -> str:
    """The same line with its value in quotes, if YAML could not read it without."""
    found = re.fullmatch(r"(\w++\s*+:\s++|\s*+-\s++)(\[?[*!{`].*|[^\"'\[|>#].*: .*)", line)
    return found[1] + "'" + found[2].replace("'", "''") + "'" if found else line


def _fields(text: str, first_line: int) -> list[Field]:
    """Goes by the parser's events and builds no tree, so that no alias is ever expanded."""
    import yaml

    fields: list[Field] = []
    is_key = False
    for event, depth in _events(text, first_line):
        line = first_line + event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            raise Malformed(line, "a value that starts with * must be in quotes; it is an alias")
        if not depth:
            if not isinstance(event, yaml.MappingStartEvent | yaml.MappingEndEvent):
                raise Malformed(line, "front matter is not `key: value` lines")
            continue
        starts_node = depth == 1 and isinstance(event, yaml.NodeEvent)
        if starts_node:
            is_key = not is_key
        if starts_node and is_key:
            name = getattr(event, "value", "").strip().lower()
            fields.append(Field(_SYNONYMS.get(name, name), line, line))
        else:
            _take(fields[-1], event, depth, first_line)
    return fields


def _take(into: Field, event: Any, depth: int, first_line: int) -> None:
    import yaml

    into.is_mapping |= isinstance(event, yaml.MappingStartEvent)
    if isinstance(event, yaml.ScalarEvent) and event.value.strip() and not into.is_mapping:
        into.values.append(Scalar(event.value.strip(), depth > 1 and event.style in ("'", '"')))
    if event.end_mark.index > event.start_mark.index:  # The end of an indented list is empty, and at the next key.
        into.last = first_line + (event.end_mark.line if event.end_mark.column else event.end_mark.line - 1)


def _events(text: str, first_line: int) -> Iterator[tuple[Any, int]]:
    """The events of nodes, each with the number of collections around its node."""
    import yaml

    depth = 0
    event: Any
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
                yield event, depth
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            if depth > MAX_DEPTH:
                raise Malformed(first_line + event.start_mark.line, f"front matter nests more than {MAX_DEPTH} deep")
            if isinstance(event, yaml.ScalarEvent):
                event.value.encode()  # An escape can make a lone surrogate, which nothing can store.
    except Malformed:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        reason = f"front matter is not valid YAML ({getattr(error, 'problem', None) or 'a character is not allowed'})"
        raise Malformed(first_line + (mark.line if mark else 0), reason) from error
