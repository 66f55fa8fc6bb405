"""Tries small changes to a text on its parser, and says where that first fails."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import LogType, Node, Parser, Tree

from kenning.parse.limits import TooSlow, is_late
from kenning.parse.specs import Grammar
from kenning.parse.syntax import loaded
from kenning.parse.traversal import outermost, preorder

_EFFORT_OF_A_PARSE = 500
_BYTES_A_STEP = 25
_PIECE = 256
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))
_DEFINITION = "(?<!parameter)_(declarat|definition|item|spec)|^(method|class|module)$"
_PLACE = re.compile(r"row:(\d+), col:(\d+)")


class OutOfTrials(Exception):
    """A file has had its share of the work. That is counted and not timed, so that answers do not vary."""


class Trials:
    """A text, with the changes that have been taken so far."""

    def __init__(self, root: Node, grammars: Sequence[Grammar], effort: int) -> None:
        row, column = root.start_point
        text = (b"\n" * row + b" " * column).rjust(root.start_byte) + (root.text or b"")
        self.data = text.replace(b"\0", b"_")  # To a grammar it is the end of the text.
        self._shown = bytearray(self.data)
        self._left = effort
        trees = {grammar: Parser(loaded(grammar)).parse(self.data) for grammar in grammars}
        grammar = min(trees, key=lambda each: _unlikeness(trees[each].root_node, root))
        self.language, self._tree = loaded(grammar), trees[grammar]
        self._parser = Parser(self.language)

    @cached_property
    def keywords(self) -> frozenset[bytes]:
        """The words that the grammar knows."""
        kinds = (kind for kind in range(self.language.node_kind_count) if not self.language.node_kind_is_named(kind))
        names = (self.language.node_kind_for_id(kind) or "" for kind in kinds)
        return frozenset(name.encode() for name in names if name.isalpha())

    def line(self, at: int) -> int:
        """The line of an offset."""
        return self.data.count(b"\n", 0, at) + 1

    def is_changed(self, begin: int, stop: int) -> bool:
        """Whether anything in a stretch is masked."""
        return self.data[begin:stop] != self._shown[begin:stop]

    def is_unbalanced(self) -> bool:
        """Whether a bracket lacks its fellow, both among the text's signs and among the tokens around its errors."""
        uneven = [(one, other) for one, other in _BRACKETS if self.data.count(ord(one)) != self.data.count(ord(other))]
        nodes = preorder([self._tree.root_node] if uneven else [], lambda node: node.children if node.has_error else [])
        tokens = Counter(node.type[-1:] for node in nodes if not node.is_named and not node.is_missing)
        return any(tokens[one] != tokens[other] for one, other in uneven)

    def is_declared(self, begin: int, stop: int) -> bool:
        """Whether the parser, for all its errors, has taken a word for the name of a definition."""
        node = self._tree.root_node.descendant_for_byte_range(begin, stop)
        if not node or not node.parent or not re.search(_DEFINITION, node.parent.type):
            return False
        return node in map(node.parent.child_by_field_name, ("name", "declarator"))

    def failure(self) -> int | None:
        """The end of the last token that the parser takes, unless it takes them all."""
        self._tree = _unsettled(self._tree, self.data)
        return self._watched_failure(self._tree, self.data) if self._tree.root_node.has_error else None

    def failure_with(self, begin: int, stop: int, new: bytes, within: range) -> int:
        """Where it would fail with other bytes in a stretch. An offset that is not `within` may be inexact."""
        tree, data = self._changed(begin, stop, new)
        error = _first_error(tree.root_node)
        if error is None or error.start_byte >= within.stop:
            return within.stop
        if error.end_byte < within.start:
            return error.end_byte
        found = self._watched_failure(_unsettled(tree, data), data)
        return within.stop if found is None else found

    def apply(self, begin: int, new: bytes) -> None:
        """Take a change that moves nothing."""
        self._tree, self.data = self._changed(begin, begin + len(new), new)
        if new.startswith(b"_") and not re.match(rb"[\w\x80-\xff]", self._shown[begin : begin + 1]):
            self._shown[begin] = new[0]  # A sign must not be read as a name.

    def finish(self) -> Node:
        """The root of the changed text's tree, whose nodes show the text as it was."""
        shown = bytearray(self.data)
        root = self._parser.parse(shown).root_node
        shown[:] = self._shown
        return root

    def _changed(self, begin: int, stop: int, new: bytes) -> tuple[Tree, bytes]:
        self._spend(_EFFORT_OF_A_PARSE + len(self.data) // _BYTES_A_STEP)
        tree, data = self._tree.copy(), self.data[:begin] + new + self.data[stop:]
        end = begin + len(new)
        tree.edit(begin, stop, end, _point(data, begin), _point(self.data, stop), _point(data, end))
        return self._parser.parse(data, tree), data

    def _watched_failure(self, old: Tree, data: bytes) -> int | None:
        """A tree shows only where the parser recovered. Its log says where the last of its branches gave up."""
        places: list[str] = []
        failed: list[str] = []

        def log(sort: LogType, message: str) -> None:
            self._left -= 1
            if not failed and message.startswith("process version"):
                places.append(message)
            elif not failed and message.startswith("resume version"):
                failed.append(message)

        watched = Parser(self.language, logger=log)
        watched.parse(lambda at, _: b"" if failed or self._left < 0 else data[at : at + _PIECE], old)
        self._spend(_EFFORT_OF_A_PARSE)
        if not failed:
            return None
        row, column = max((int(found[1]), int(found[2])) for each in places[-8:] if (found := _PLACE.search(each)))
        return len(data) - len(data.split(b"\n", row)[-1]) + column

    def _spend(self, effort: int) -> None:
        self._left -= effort
        if is_late():
            raise TooSlow
        if self._left < 0:
            raise OutOfTrials


def _unlikeness(one: Node, other: Node) -> tuple[bool, int]:
    """A node does not say which grammar made it."""
    return one.kind_id != other.kind_id, abs(one.descendant_count - other.descendant_count)


def _unsettled(tree: Tree, data: bytes) -> Tree:
    """A tree whose first error counts as edited. Otherwise the next parse would take it over unread."""
    first, marked = _first_error(tree.root_node), tree.copy()
    for node in preorder([first] if first else [], _broken_children):
        if _is_error(node):
            for at in (node.start_byte, node.end_byte):
                begin, stop = max(at - 1, 0), min(at + 1, len(data))
                marked.edit(begin, stop, stop, _point(data, begin), _point(data, stop), _point(data, stop))
    return marked


def _first_error(root: Node) -> Node | None:
    return next(outermost([root], _is_error, _broken_children), None) if root.has_error else None


def _is_error(node: Node) -> bool:
    """A token that is missing may be one that trees do not show."""
    return node.is_error or node.is_missing or not _broken_children(node)


def _broken_children(node: Node) -> list[Node]:
    return [child for child in node.children if child.has_error]


def _point(data: bytes, at: int) -> tuple[int, int]:
    return data.count(b"\n", 0, at), at - data.rfind(b"\n", 0, at) - 1
