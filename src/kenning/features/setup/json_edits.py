"""Adds a value to a JSON text, or takes it out, and keeps every comment and all other layout.

A path leads through objects by key and through arrays by position. Malformed text raises `ValueError`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from kenning.features.setup.prose import line_end
from kenning.parse.languages.json import read_json

Path = Sequence[str | int]

_TOKEN = re.compile(r'(?P<comment>//[^\r\n]*|/\*(?s:.*?)\*/)|"(?:[^"\\]|\\.)*"|[\[\]{},]|[^\s\[\]{},:"/]+')


@dataclass
class _Node:
    """A value's place in the text. A member of an object begins at its key."""

    begin: int
    stop: int = 0
    comma: int | None = None
    """Where the comma after it is."""
    members: dict[str | int, "_Node"] = field(default_factory=dict)


def value_at(text: str, path: Sequence[str]) -> Any:
    """The value at a path of keys, or `None`."""
    value = read_json(text)
    for depth, key in enumerate(path):
        if value is None:
            break
        if not isinstance(value, dict):
            raise ValueError(f"its {'.'.join(path[:depth]) or 'value'} is not an object")
        value = value.get(key)
    return value


def with_member(text: str, path: Path, value: object) -> str:
    """`text` with a value at a path that has none. The objects on the way are made as needed."""
    if not (root := _tree(text)):
        return with_member(text + (line_end(text) if text.strip() else "") + "{}" + line_end(text), path, value)
    nodes = _along(root, path)
    key, *missing = path[len(nodes) - 1 :] or [""]
    if len(nodes) > len(path) or text[nodes[-1].stop - 1] != "}":
        raise ValueError(f"its {'.'.join(map(str, path[: len(nodes) - 1])) or 'value'} is null")
    for inner in reversed(missing):
        value = {inner: value}
    return _inserted(text, nodes[-1], json.dumps(key) + ": ", value)


def with_default(text: str, path: Path, value: object) -> str:
    """`text` with a value at a path, unless it has one."""
    root = _tree(text)
    return text if root and len(_along(root, path)) > len(path) else with_member(text, path, value)


def with_string(text: str, path: Path, value: str) -> str:
    """`text` with another string in place of the one at a path."""
    root = _tree(text)
    assert root
    node = _along(root, path)[-1]
    *_, old = _TOKEN.finditer(text, node.begin, node.stop)
    return text[: old.start()] + json.dumps(value) + text[old.end() :]


def with_item(text: str, path: Sequence[str], value: object) -> str:
    """`text` with a value at the end of the array at a path, which is made if need be."""
    if value_at(text, path) is None or not (root := _tree(text)):
        return with_member(text, path, [value])
    return _inserted(text, _along(root, path)[-1], "", value)


def without(text: str, path: Path) -> str:
    """`text` without the value at a path, or the containers that held nothing else, not even a comment."""
    root = _tree(text)
    nodes = _along(root, path) if root else []
    if len(nodes) <= len(path):
        return text
    if not path:
        return text[: nodes[0].begin] + text[nodes[0].stop :]
    parent, node = nodes[-2:]
    others = sorted((each for each in parent.members.values() if each is not node), key=lambda each: each.begin)
    if node.comma is not None:
        edited = _cut(text[: node.comma] + text[node.comma + 1 :], node)
    elif others and (comma := others[-1].comma):
        edited = _cut(text, node)
        edited = edited[:comma] + edited[comma + 1 :]
    else:
        edited = _cut(text, node)
    inside = edited[: parent.stop - 1 - (len(text) - len(edited))].rstrip()
    is_bare = not others and not any(each["comment"] for each in _TOKEN.finditer(inside, parent.begin))
    return without(edited, path[:-1]) if is_bare else edited


def _cut(text: str, node: _Node) -> str:
    """Take out a node with the space before it, unless that would pull what follows into a line comment."""
    before, after = text[: node.begin], text[node.stop :]
    *_, previous = _TOKEN.finditer(before)
    is_risky = previous[0].startswith("//") and not after.startswith(("\r", "\n"))
    return (before if is_risky else before.rstrip()) + after


def _inserted(text: str, container: _Node, label: str, value: object) -> str:
    """Add a last member, laid out like the others."""
    last = max(container.members.values(), key=lambda each: each.begin, default=None)
    at = len(text[: container.stop - 1].rstrip())
    gap = text[at : container.stop - 1]
    if last and "\n" not in text[container.begin : container.stop]:
        added = f" {label}{json.dumps(value)}"
    else:
        end, outer = line_end(text), _indent(text, container.begin)
        indented = re.search(r'\n([ \t]+)"', text)
        step = indented[1] if indented else "  "
        inner = _indent(text, last.begin) if last else outer + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", end + inner)
        gap = gap if last or "\n" in gap else end + outer
    if last and last.comma is not None:
        added += ","
    before = text[: last.stop] + "," + text[last.stop : at] if last and last.comma is None else text[:at]
    return before + added + gap + text[container.stop - 1 :]


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _along(root: _Node, path: Path) -> list[_Node]:
    """The root, and the nodes on a path for as far as it exists."""
    return [root, *_along(root.members[path[0]], path[1:])] if path and path[0] in root.members else [root]


def _tree(text: str) -> _Node | None:
    read_json(text)
    tokens = (token for token in _TOKEN.finditer(text) if not token["comment"])
    first = next(tokens, None)
    return _node(first.start(), first, tokens) if first else None


def _node(begin: int, opening: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    node, member = _Node(begin, opening.end()), None
    for token in tokens if opening[0] in ("{", "[") else ():
        if token[0] in ("}", "]"):
            node.stop = token.end()
            break
        if token[0] == "," and member:
            member.comma = token.start()
        elif opening[0] == "[":
            node.members[len(node.members)] = member = _node(token.start(), token, tokens)
        else:
            if (key := json.loads(token[0])) in node.members:  # The later one counts, but the earlier is still text.
                node.members[-token.start()] = node.members.pop(key)
            node.members[key] = member = _node(token.start(), next(tokens), tokens)
    return node
