"""Walks over any tree. They loop and do not recurse, since operators can nest thousands deep."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def preorder(roots: Sequence[T], children: Callable[[T], Sequence[T]]) -> Iterator[T]:
    """Every node in the order of the text, each before those inside it."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def outermost(roots: Sequence[T], is_wanted: Callable[[T], bool], children: Callable[[T], Sequence[T]]) -> Iterator[T]:
    """The wanted nodes that lie in no other wanted one."""
    return filter(is_wanted, preorder(roots, lambda node: () if is_wanted(node) else children(node)))
