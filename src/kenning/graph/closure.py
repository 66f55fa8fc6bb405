"""All that can be reached from somewhere."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def closure(starts: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The starts and all that they lead to, each once, nearest first. It walks no farther than it is read."""
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    yield from queue
    for near in queue:
        for far in neighbours(near):
            if far not in seen:
                seen.add(far)
                queue.append(far)
                yield far
