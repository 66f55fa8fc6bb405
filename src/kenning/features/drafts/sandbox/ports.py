"""Carries connections from some ports of a sandbox's loopback to the same ports of this machine's."""

import asyncio
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

from kenning.features.drafts.sandbox import listener

_MAX_CONNECTIONS = 256
"""At once. Each takes two of this process's descriptors, and further ones wait."""
_READ = 65536


@contextmanager
def relayed(process: int, ports: Sequence[int]) -> Iterator[None]:
    """Relay for the sandbox that holds a process. Raises `ChildProcessError` if its network cannot be entered."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket(fileno=each)) for each in _listeners(process, ports)]
        stop: Future[None] = Future()
        stack.enter_context(ThreadPoolExecutor(1)).submit(asyncio.run, _serve(listeners, stop))
        stack.callback(stop.set_result, None)
        yield


def _listeners(process: int, ports: Sequence[int]) -> list[int]:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        words = [sys.executable, "-IS", listener.__file__, *map(str, (process, theirs.fileno(), *ports))]
        done = subprocess.run(words, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise ChildProcessError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        return socket.recv_fds(ours, 1, len(ports))[1]


async def _serve(listeners: Sequence[socket.socket], stop: "Future[None]") -> None:
    """When this returns, `asyncio.run` cancels all that it has started."""
    room = asyncio.Semaphore(_MAX_CONNECTIONS)
    accepting = asyncio.gather(*(_accept(each, room) for each in listeners), return_exceptions=True)
    await asyncio.wrap_future(stop)
    accepting.cancel()


async def _accept(listening: socket.socket, room: asyncio.Semaphore) -> None:
    listening.setblocking(False)
    async with asyncio.TaskGroup() as connections:
        while True:
            await room.acquire()
            inside, _ = await asyncio.get_running_loop().sock_accept(listening)
            joined = connections.create_task(_join(inside, listening.getsockname()[1]))
            joined.add_done_callback(lambda _: room.release())


async def _join(inside: socket.socket, port: int) -> None:
    """A server may listen on either loopback address, whichever the client has asked for."""
    with inside:
        for family, address in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            with suppress(OSError), socket.socket(family) as outside:
                outside.setblocking(False)
                await asyncio.get_running_loop().sock_connect(outside, (address, port))
                await asyncio.gather(_copy(inside, outside), _copy(outside, inside))
                return


async def _copy(source: socket.socket, sink: socket.socket) -> None:
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := await loop.sock_recv(source, _READ):
            await loop.sock_sendall(sink, data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
