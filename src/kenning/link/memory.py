"""What the linker has worked out, each result with the probes of the questions that it rests on.

A result serves every later file, which takes over its probes as if it had asked those questions itself.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

_MAX_DEPTH = 60
"""How deep one question may lead. Python's own stack allows about twice this."""
_MAX_RESULTS = 150_000
"""They take about 100 MB. The method that has most then starts afresh, as few of those serve files far apart."""

_Known = tuple[Any, tuple[int, ...], int]
"""A result, its probes, and how deep working it out led."""
_UNDER_WAY: _Known = (None, (), _MAX_DEPTH + 1)
"""A question that meets itself leads deeper than any limit."""


class Circular(Exception):
    """An answer depends on itself, or lies too deep. It is never remembered, so the order of asking cannot matter."""


class Memo:
    """The results of `remembered` methods."""

    __slots__ = ("asked", "deepest", "depth", "known")

    def __init__(self) -> None:
        self.known: defaultdict[object, dict[tuple[Hashable, ...], _Known]] = defaultdict(dict)
        self.asked: set[int] = set()
        """The probes of the result that is being worked out, or else of the file that is being linked."""
        self.depth = self.deepest = 0

    def start(self) -> set[int]:
        """Begin a file. The set gathers the probes of all that is asked until the next one."""
        while sum(map(len, self.known.values())) > _MAX_RESULTS:
            max(self.known.values(), key=len).clear()
        self.asked = set()
        return self.asked

    def work_out(self, method: Callable[..., Any], owner: object, arguments: tuple[Hashable, ...]) -> _Known:
        """Call a method, and remember what it gave."""
        outer, depth, deepest, known = self.asked, self.depth, self.deepest, self.known[method]
        if depth >= _MAX_DEPTH:
            raise Circular
        known[arguments] = _UNDER_WAY
        self.asked = set()
        self.depth = self.deepest = depth + 1
        try:
            found = known[arguments] = method(owner, *arguments), tuple(self.asked), self.deepest - depth
            return found
        except BaseException:
            del known[arguments]
            outer |= self.asked
            raise
        finally:
            self.asked, self.depth, self.deepest = outer, depth, deepest


class _Remembering(Protocol):
    memory: Memo


def remembered(method: Method) -> Method:
    """Work out each call of a method once, and leave its probes every time."""

    @wraps(method)
    def recall(owner: _Remembering, *arguments: Hashable) -> Any:
        memory = owner.memory
        result, probes, height = memory.known[method].get(arguments) or memory.work_out(method, owner, arguments)
        if probes:
            memory.asked.update(probes)
        if (reached := memory.depth + height) > memory.deepest:
            if reached > _MAX_DEPTH:
                raise Circular
            memory.deepest = reached
        return result

    return cast(Method, recall)
