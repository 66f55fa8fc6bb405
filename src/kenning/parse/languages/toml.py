"""TOML. The standard library reads the values, and a syntax tree says where each key is."""

import re
import tomllib
from collections import Counter
from typing import Any

from tree_sitter import Node

from kenning.parse.keys import DataLanguage, Key, check_nesting
from kenning.parse.specs import TOML
from kenning.parse.syntax import source, syntax_tree
from kenning.text.lines import LineTable

Names = tuple[str, ...]


class _Reader:
    def __init__(self, text: str, data: dict[str, Any]) -> None:
        self._data, self._bytes = data, text.encode()
        self._lines, self._byte_lines = LineTable(text), LineTable(self._bytes)
        self._rows: Counter[int] = Counter()
        """For each array of tables, by its identity, how many of its tables have begun."""

    def keys(self, root: Node) -> list[Key]:
        """The keys at the top. A table lies in the one before it if its name goes on from that one's."""
        top = self._pairs(root, self._data)
        enclosing: list[tuple[Names, Key]] = []
        for node in root.named_children:
            if node.type not in ("table", "table_array_element"):
                continue
            names = _names(node.named_children[0])
            while enclosing and names[:-1][: len(enclosing[-1][0])] != enclosing[-1][0]:
                enclosing.pop()
            value = self._table(names, is_row=node.type != "table")
            last = next(child for child in reversed(node.children) if child.type != "comment")
            key = Key(names[len(enclosing[-1][0]) :] if enclosing else names, *self._span(node, last), value)
            key.children = self._pairs(node, value)
            (enclosing[-1][1].children if enclosing else top).append(key)
            for _, outer in enclosing:
                outer.stop = key.stop
            enclosing.append((names, key))
        return top

    def _table(self, names: Names, is_row: bool) -> Any:
        value: Any = self._data
        for depth, name in enumerate(names, 1):
            if isinstance(value := value[name], list):
                if is_row and depth == len(names):
                    self._rows[id(value)] += 1
                value = value[self._rows[id(value)] - 1]
        return value

    def _pairs(self, node: Node, table: Any) -> list[Key]:
        keys = []
        for pair in (child for child in node.named_children if child.type == "pair"):
            names, written, value = _names(pair.named_children[0]), pair.named_children[1], table
            for name in names:
                value = value[name]
            children = self._pairs(written, value) if written.type == "inline_table" else []
            keys.append(Key(names, *self._span(pair, written), value, children))
        return keys

    def _span(self, first: Node, last: Node) -> tuple[int, int]:
        return self._offset(first.start_byte), self._offset(last.end_byte)

    def _offset(self, byte: int) -> int:
        line = self._byte_lines.line(byte)
        return self._lines.begin(line) + len(self._bytes[self._byte_lines.begin(line) : byte].decode())


def _names(key: Node) -> Names:
    if key.type == "dotted_key":
        return tuple(name for part in key.named_children for name in _names(part))
    return tuple(tomllib.loads(f"{source(key)} = 0")) if key.type == "quoted_key" else (source(key),)


class Toml(DataLanguage):
    """TOML 1.0."""

    def documents(self, text: str) -> list[Key]:
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"\(at line (\d+)", str(error))
            line = found[1] if found else LineTable(text).count
            raise ValueError(f"syntax error at line {line}") from None
        check_nesting(data)
        root = syntax_tree(text, TOML.grammars[0])
        return [Key((), 0, len(text), data, [] if root.has_error else _Reader(text, data).keys(root))]


LANGUAGE = Toml()
