"""`batch`: many reads on one snapshot."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from kenning.model.errors import KenningError
from kenning.model.results import Listing

Held = TypeVar("Held")


@dataclass(frozen=True)
class Answer:
    """What one request of a batch gave: its `result`, or else its `error`."""

    result: object = None
    error: KenningError | None = None


def answers(requests: Iterable[Callable[[Held], object]], workspace: Held) -> Listing[Answer]:
    """Run each request on a workspace that is held at one snapshot."""
    return Listing(tuple(_answer(request, workspace) for request in requests))


def _answer(request: Callable[[Held], object], workspace: Held) -> Answer:
    """A request's failure is its own."""
    try:
        result = request(workspace)
        return Answer(tuple(result) if isinstance(result, Iterator) else result)
    except KenningError as error:
        return Answer(error=error)
