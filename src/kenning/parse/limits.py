"""How much a parser takes on. A file that is past a limit is kept as text, and reported."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import process_time

from kenning.model.blocks import Block
from kenning.text.lines import LineTable

MAX_BLOCKS_IN_FILE = 50_000
"""Only generated tables come near it, and their names would crowd out all others."""
MAX_SHARED_LINE = 10_000
MAX_SHARERS = 10
"""A block is whole lines, so on a longer line with more blocks, as in minified code, each would be all of the rest."""
MAX_TREE_DEPTH = 4000
"""Each operator of a sum is a level. Tree-sitter recurses on depth, and overflows a stack of 8 MB before 15,000."""
MAX_OPEN_ANGLES = 1000
"""Each `<` may start type arguments. Undoing a run takes memory by its square, in a step that nothing can stop."""
TOO_DEEP = "nested too deeply"
SECONDS_FOR_ANY_FILE = 5
CHARACTERS_A_SECOND = 20_000
"""A file may take the first, and its length over the second, in processor time. Dense code needs about a tenth."""
ALWAYS_QUICK = 20_000
"""No text this short was found to take more than ten seconds, so it is not worth watching."""
_GRACE = 1
"""The seconds in which work that asks `is_late` may end by itself."""
_TICK = 0.1

_deadline = ContextVar("deadline", default=inf)


class PastLimit(Exception):
    """A file is more than a parser takes on. The message says how."""


class TooSlow(PastLimit):
    """The work on a file has had its time."""

    def __str__(self) -> str:
        return "too slow to parse"


@contextmanager
def time_limit(text: str) -> Iterator[None]:
    """Raise `TooSlow` in the work on a text once it has had its time. A signal would reach only the main thread."""
    if len(text) <= ALWAYS_QUICK:
        yield
        return
    import threading

    deadline = process_time() + SECONDS_FOR_ANY_FILE + len(text) / CHARACTERS_A_SECOND
    worker, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        while not done.wait(_TICK):
            # An interrupt that waited for native code to return is raised just now, and `TooSlow` would replace it.
            if process_time() > deadline + _GRACE and not done.wait(_TICK):
                import ctypes

                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker), ctypes.py_object(TooSlow))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    before = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(before)
        done.set()
        watcher.join()


def is_late() -> bool:
    """Whether the enclosing `time_limit` has run out."""
    return process_time() > _deadline.get()


def check_blocks(blocks: Sequence[Block], text: str) -> None:
    """Raise `PastLimit` if a file's blocks are too many, or too many share a long line."""
    if len(blocks) > MAX_BLOCKS_IN_FILE:
        raise PastLimit(f"more than {MAX_BLOCKS_IN_FILE:,} blocks")
    starts = Counter(block.start for block in blocks if block.size > MAX_SHARED_LINE)
    if crowded := [line for line, count in starts.items() if count > MAX_SHARERS]:
        lines = LineTable(text)
        for line in crowded:
            if lines.stop(line) - lines.begin(line) > MAX_SHARED_LINE:
                raise PastLimit(f"more than {MAX_SHARED_LINE:,} characters, with many blocks, at line {line}")
