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
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from kenning.model.errors import Refused
from kenning.processes.pipes import widen

Task = TypeVar("Task")
Result = TypeVar("Result")

_MAX_WORKERS = 8
"""One process writes the results, and it cannot keep up with more."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from kenning.processes.pool import serve; serve()"


def worker_count() -> int:
    """How many workers can run at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS) if sys.executable else 1


def in_parallel(function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """`map`, in order. Each worker gets its own copy of `function`, which can keep what it learns."""
    count = min(worker_count(), len(tasks))
    if count < 2:
        yield from map(function, tasks)
        return
    workers = [_Worker(function) for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> Any:
        worker = idle.get()
        try:
            return worker.call(task)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(threads.submit(run, task))
            if len(running) > 2 * count:  # Results that wait their turn take memory.
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for worker in workers:
            worker.process.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            with suppress(OSError), worker.process:
                pass


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        # -P and the explicit path keep the current folder, which is the user's repository, from being imported.
        # A worker must also spell file names as its parent does.
        command = [sys.executable, "-P", f"-Xutf8={sys.flags.utf8_mode}", "-c", _START, *filter(None, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        widen(self.process.stdout)
        self._unsent = pickle.dumps(function)

    def call(self, task: object) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(self._unsent + pickle.dumps(task))
            self._unsent = b""
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise Refused(f"a worker ended with status {self.process.wait()}; nothing was lost, so retry") from error


def serve() -> None:
    """A worker's life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # What lives on is caches. A function that makes cycles collects them itself.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), open(1, "wb", closefd=False) as output:
        function = pickle.load(sys.stdin.buffer)
        while True:
            pickle.dump(function(pickle.load(sys.stdin.buffer)), output)
            output.flush()
