"""Runs a function over batches on every core.

Workers are plain child processes that talk pickle over pipes. `multiprocessing` would either fork, which is unsafe
in a threaded server, or import the caller's main module again. A worker ends when its parent's pipe closes.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from kenning.model.errors import Refused
from kenning.processes.pipes import widen

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Task = TypeVar("Task")
Result = TypeVar("Result")

_MAX_WORKERS = 8
"""One process writes the results, and it cannot keep up with more."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from kenning.processes.pool import serve; serve()"


def worker_count() -> int:
    """How many workers can run at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS) if sys.executable else 1


class Pool:
    """Workers that start when they are first needed, and serve one function after another until `close`."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._idle: deque[_Worker] = deque()

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """`map`, in order, begun at once. Each worker gets its own copy of `function`, and may keep what it learns."""
        count = min(worker_count(), len(tasks))
        if count < 2:
            return map(function, tasks)
        if not self._workers:
            self._workers = [_Worker() for _ in range(count)]
            self._idle += self._workers
        pickled = pickle.dumps(function)
        submitted = (self._threads.submit(self._run, pickled, task) for task in tasks)
        return _results(deque(islice(submitted, 2 * count)), submitted)  # Results that wait their turn take memory.

    def close(self) -> None:
        """End the workers, whatever they are doing."""
        if not self._workers:
            return
        for worker in self._workers:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError), worker.process:
                pass
        self._workers = []

    @cached_property
    def _threads(self) -> "ThreadPoolExecutor":
        """One for each worker. The import is slow, and most updates need no worker."""
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(len(self._workers))

    def _run(self, function: bytes, task: object) -> Any:
        worker = self._idle.popleft()
        try:
            return worker.call(function, task)
        finally:
            self._idle.append(worker)


def _results(running: "deque[Future[Result]]", later: "Iterator[Future[Result]]") -> Iterator[Result]:
    while running:
        running.extend(islice(later, 1))
        yield running.popleft().result()


class _Worker:
    def __init__(self) -> None:
        # -P and the explicit path keep the current folder, which is the user's repository, from being imported.
        # A worker must also spell file names as its parent does.
        command = [sys.executable, "-P", f"-Xutf8={sys.flags.utf8_mode}", "-c", _START, *filter(None, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        widen(self.process.stdout)
        self._function = b""

    def call(self, function: bytes, task: object) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(pickle.dumps((None if function is self._function else function, task)))
            self._function = function
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise Refused(f"a worker ended with status {self.process.wait()}; nothing was lost, so retry") from error


def serve() -> None:
    """A worker's life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # What lives on is caches. A function that makes cycles collects them itself.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), open(1, "wb", closefd=False) as output:
        while True:
            pickled, task = pickle.load(sys.stdin.buffer)
            if pickled:
                function = pickle.loads(pickled)
            pickle.dump(function(task), output)
            output.flush()
