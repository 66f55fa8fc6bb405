"""The shapes that answers share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest

T = TypeVar("T", covariant=True)
Found = TypeVar("Found")
Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Item:
    """A block in an answer. `tokens` is the cost of reading it."""

    id: str
    kind: Kind
    tokens: int
    path: str
    start: int
    end: int
    signature: str


@dataclass(frozen=True)
class NumberedLine:
    """One line of a file, as an answer quotes it: with secrets masked, and `...` where a long one is cut."""

    line: int
    text: str


@dataclass(frozen=True)
class Listing(Generic[T]):
    """A bounded list. `more` counts what the limit cut."""

    items: tuple[T, ...]
    more: int = 0


def check_positive(name: str, number: int | None) -> None:
    """Refuse a limit or a depth that would allow nothing."""
    if number is not None and number < 1:
        raise BadRequest(f"the {name} must be at least 1, not {number}")


def bounded(found: Sequence[Found], limit: int | None, describe: Callable[[Found], Shown]) -> Listing[Shown]:
    """Describe the first `limit` of `found`, or all of them for `None`."""
    check_positive("limit", limit)
    items = tuple(map(describe, found[:limit]))
    return Listing(items, len(found) - len(items))
