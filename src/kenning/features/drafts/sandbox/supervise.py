"""Runs one process until it ends or hits a limit, collects what it writes, and leaves none of its children alive."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from kenning.features.drafts.sandbox.limits import Limit, Limits, Meter

_SAMPLE_SECONDS = 0.02
_GRACE_SECONDS = 5
_READ = 65536


class Pipe:
    """A channel from a child. It is closed with the stack that it is made on."""

    def __init__(self, stack: ExitStack, is_output: bool = True) -> None:
        reader, writer = os.pipe()
        self.reader = stack.enter_context(open(reader, "rb", 0))  # noqa: SIM115
        self.writer = stack.enter_context(open(writer, "wb", 0))  # noqa: SIM115
        self.is_output = is_output
        """Whether it counts towards the limit on output."""
        self.data = bytearray()

    @property
    def text(self) -> str:
        """What has come through it."""
        return self.data.decode(errors="replace")


@dataclass(frozen=True)
class Launch:
    """How to start a process."""

    words: Sequence[str]
    folder: str
    environment: Mapping[str, str]
    pipes: Sequence[Pipe]
    """Standard output, standard error, and others that it inherits."""
    is_confined: bool
    inputs: Sequence[int] = ()
    """The descriptors of files that it reads."""
    on_start: Callable[[], None] = lambda: None
    """Called once the process exists. If it raises, the process is ended."""


def supervise(launch: Launch, limits: Limits) -> int | Limit:
    """The exit status, as a shell gives it, or the limit that stopped the process."""
    stdout, stderr, *others = (pipe.writer.fileno() for pipe in launch.pipes)
    process = subprocess.Popen(
        launch.words,
        cwd=launch.folder,
        env=launch.environment,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        pass_fds=[*others, *launch.inputs],
        start_new_session=True,
    )
    meter = Meter(process.pid, launch.is_confined)
    with selectors.DefaultSelector() as selector:
        try:
            for pipe in launch.pipes:
                pipe.writer.close()
                selector.register(pipe.reader, selectors.EVENT_READ, pipe)
            launch.on_start()
            limit = _watch(process, selector, meter, launch.pipes, limits)
        finally:
            _end(process, meter, launch.is_confined)
        while ready := [pipe for pipe in _ready(selector, 0) if not (limit and pipe.is_output)]:
            limit = _collect(selector, ready, launch.pipes, limits) or limit
    return limit or (128 - process.returncode if process.returncode < 0 else process.returncode)


def _watch(
    process: "subprocess.Popen[bytes]",
    selector: selectors.BaseSelector,
    meter: Meter,
    pipes: Sequence[Pipe],
    limits: Limits,
) -> Limit | None:
    sampled = started = time.monotonic()
    while process.poll() is None:
        wait = _SAMPLE_SECONDS if selector.get_map() else _SAMPLE_SECONDS / 10
        if limit := _collect(selector, list(_ready(selector, wait)), pipes, limits):
            return limit
        now = time.monotonic()
        if now - started > limits.timeout:
            return Limit.TIMEOUT
        if now - sampled >= _SAMPLE_SECONDS:
            if limit := meter.exceeded(limits):
                return limit
            sampled = now
    return None


def _ready(selector: selectors.BaseSelector, wait: float) -> Iterator[Pipe]:
    return (key.data for key, _ in selector.select(wait))


def _collect(
    selector: selectors.BaseSelector, ready: list[Pipe], pipes: Sequence[Pipe], limits: Limits
) -> Limit | None:
    for pipe in ready:
        if not (data := os.read(pipe.reader.fileno(), _READ)):
            selector.unregister(pipe.reader)
        used = sum(len(each.data) for each in pipes if each.is_output)
        room = int(min(limits.output - used, _READ)) if pipe.is_output else _READ
        pipe.data += data[:room]
        if len(data) > room:
            return Limit.OUTPUT
    return None


def _end(process: "subprocess.Popen[bytes]", meter: Meter, is_confined: bool) -> None:
    """When a sandbox's first process dies, the kernel kills the rest, and bubblewrap exits once they have gone."""
    deadline = time.monotonic() + (_GRACE_SECONDS if is_confined else 0)
    while process.poll() is None:
        living = list(meter.descendants())
        for pid in living[:1] if is_confined else living:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        if time.monotonic() >= deadline:
            process.kill()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SAMPLE_SECONDS)
    if not is_confined:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
