"""What a run may use, and how much of it a tree of processes is using."""

import os
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kenning.model.errors import BadRequest

_THREADS_PER_PROCESS = 32
_MEGABYTE = 2**20


class Limit(StrEnum):
    """What stopped a run, named as the flag that raises it."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    PROCESSES = "processes"
    OUTPUT = "output"


@dataclass(frozen=True)
class Limits:
    """What all of a run's processes may use together."""

    timeout: float = 120
    """Seconds by the clock."""
    memory: float = 2048
    """Megabytes, which count the files that it writes."""
    processes: float = 256
    output: float = 1_000_000
    """Bytes."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise BadRequest(f"--{name} must be above 0, not {value}")


class _Process(NamedTuple):
    parent: int
    threads: int
    pages: int


class Meter:
    """Samples the descendants of one process, from Linux's /proc. Elsewhere it finds none.

    The kernel's own limits would not do: they bind each process by itself, root is exempt from the one on processes,
    and none says that it was hit. Control groups need a privilege that few users have.
    """

    def __init__(self, top: int, is_confined: bool) -> None:
        self._top = top
        self._is_confined = is_confined
        self._strangers: set[int] = set()

    def descendants(self) -> dict[int, _Process]:
        """The living processes below the top one, each after its parent."""
        listed = {int(name) for name in os.listdir("/proc") if name.isdigit()} if os.path.isdir("/proc") else set()
        self._strangers &= listed
        read = {pid: process for pid in listed - self._strangers if (process := _read(pid))}
        ours = [self._top]
        for pid in ours:
            ours += (child for child, process in read.items() if process.parent == pid)
        mine = set(ours)
        self._strangers |= {pid for pid, each in read.items() if pid not in mine and self._is_stranger(each)}
        return {pid: read[pid] for pid in (ours[1:] if self._is_confined else ours) if pid in read}

    def exceeded(self, limits: Limits) -> Limit | None:
        """The limit on processes or on memory, if the processes are over it now."""
        found = self.descendants()
        running = len(found) - 1 if self._is_confined else len(found)  # A sandbox's first is not the command's.
        if running > limits.processes:
            return Limit.PROCESSES
        if sum(process.threads for process in found.values()) > limits.processes * _THREADS_PER_PROCESS:
            return Limit.PROCESSES
        left = limits.memory * _MEGABYTE - (_written(next(iter(found))) if self._is_confined and len(found) > 1 else 0)
        resident = {pid: process.pages * os.sysconf("SC_PAGE_SIZE") for pid, process in found.items()}
        # Forked processes share most pages. Sharing them out is slower, so it waits until the sum is too high.
        is_over = sum(resident.values()) > left and sum(_share(*each) for each in resident.items()) > left
        return Limit.MEMORY if is_over else None

    def _is_stranger(self, process: _Process) -> bool:
        """Such a process is not read again. One whose parent has just died may be ours, and so is."""
        return process.parent == 0 or process.parent in self._strangers


def _read(pid: int) -> _Process | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        return _Process(int(fields[1]), int(fields[17]), int(fields[21]))
    except (OSError, IndexError):
        return None


def _share(pid: int, resident: int) -> int:
    try:
        with open(f"/proc/{pid}/smaps_rollup", "rb") as file:
            return next((int(line.split()[1]) * 1024 for line in file if line.startswith(b"Pss:")), 0)
    except PermissionError:
        return resident
    except OSError:
        return 0


def _written(first: int) -> int:
    """The bytes in a sandbox's own file systems, which are held in memory."""
    total = 0
    for mount in ("", "dev"):
        with suppress(OSError):
            status = os.statvfs(f"/proc/{first}/root/{mount}")
            total += (status.f_blocks - status.f_bfree) * status.f_frsize
    return total
