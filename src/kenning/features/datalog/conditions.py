"""Comparisons and string tests: they hold or fail for known values, and bind nothing."""

import heapq
import operator
from collections.abc import Callable, Collection

from kenning.features.datalog.syntax import Row, Value
from kenning.model.errors import BadRequest
from kenning.model.ids import split_id
from kenning.model.scope import matches

Condition = Callable[[Value, Value], bool]

_LONGEST_PATH = 4096
"""No longer string is a path, and a match cannot be stopped at the deadline."""


def in_order(rows: Collection[Row], first: int | None) -> list[Row]:
    """The first so many of some rows, or all of them, sorted as `<` compares their values."""
    return heapq.nsmallest(len(rows) if first is None else first, rows, key=lambda row: tuple(map(_rank, row)))


def _rank(value: Value) -> tuple[bool, Value]:
    """Numbers come before strings, and strings go by their code points."""
    return isinstance(value, str), value


def _by_rank(compare: Callable[[tuple[bool, Value], tuple[bool, Value]], bool]) -> Condition:
    return lambda left, right: compare(_rank(left), _rank(right))


def _on_strings(test: Callable[[str, str], bool]) -> Condition:
    return lambda left, right: isinstance(left, str) and isinstance(right, str) and test(left, right)


def _matches(block_id: str, glob: str) -> bool:
    path = split_id(block_id)[0]
    try:
        return len(path) <= _LONGEST_PATH and matches((glob,), path)
    except ValueError:
        raise BadRequest(f"{glob[:80]!r} is not a glob; write it as a line of .gitignore") from None


COMPARISONS: dict[str, Condition] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": _by_rank(operator.lt),
    "<=": _by_rank(operator.le),
    ">": _by_rank(operator.gt),
    ">=": _by_rank(operator.ge),
}

STRING_TESTS: dict[str, Condition] = {
    "starts_with": _on_strings(str.startswith),
    "ends_with": _on_strings(str.endswith),
    "includes": _on_strings(operator.contains),
    "matches": _on_strings(_matches),
}
