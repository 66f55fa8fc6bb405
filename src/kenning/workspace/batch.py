"""`batch`: many reads on one snapshot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar, cast

from kenning.model.errors import KenningError
from kenning.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    """What one request of a batch gave: its `result`, or else its `error`."""

    result: object = None
    error: KenningError | None = None


def answer(request: Callable[[], object]) -> Answer:
    """Run one request. Its failure is its own."""
    try:
        result = request()
        return Answer(tuple(result) if isinstance(result, Iterator) else result)
    except KenningError as error:
        return Answer(error=error)


def at_once(workspace: Workspace, reads: Callable[[Workspace], T]) -> T:
    """Run some reads on one snapshot, so that they agree and catch up only once."""
    [answered] = workspace.batch([reads]).items
    if answered.error:
        raise answered.error
    return cast(T, answered.result)
