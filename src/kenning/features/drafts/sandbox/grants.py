"""Grants: what the user, and never the repository, lets through a sandbox's walls."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from kenning.model.errors import BadRequest
from kenning.worktree.files import is_in

_PORTS = range(1, 2**16)


@dataclass(frozen=True)
class Grants:
    """What a run may reach beyond the workspace's open files and the machine's tools."""

    allow: tuple[str, ...] = ()
    """Absolute paths: files, folders and sockets of this machine, and hidden files of the workspace."""
    port: tuple[int, ...] = ()
    """TCP ports of this machine's loopback."""
    env: tuple[str, ...] = ()
    """Variables, each as `NAME=VALUE` or as a name to pass on."""

    @staticmethod
    def typed(root: str, allow: Iterable[str], port: Iterable[int], env: Iterable[str]) -> "Grants":
        """What some flags name. A path starts at the current folder or, if it is not there, at the workspace's root."""
        return Grants(tuple(_absolute(root, path) for path in allow), tuple(port), tuple(env))

    def __or__(self, later: "Grants") -> "Grants":
        allow, port = dict.fromkeys(self.allow + later.allow), dict.fromkeys(self.port + later.port)
        env = {name_of_variable(each): each for each in self.env + later.env}
        return Grants(tuple(allow), tuple(port), tuple(env.values()))

    def checked(self, root: str) -> "Grants":
        """Refuses what cannot be granted in a workspace."""
        for path in self.allow:
            if not os.path.exists(path):
                raise BadRequest(f"--allow names {path}, which does not exist")
            real = os.path.realpath(path)
            if (is_in(real, "/dev") or is_in(real, "/proc")) and not is_in(real, root):
                raise BadRequest(f"--allow names {path}, but a sandbox has its own /dev and /proc; copy it elsewhere")
        for port in self.port:
            if port not in _PORTS:
                raise BadRequest(f"--port takes a number from 1 to {_PORTS[-1]}, not {port!r}")
        for each in self.env:
            if not name_of_variable(each) or "\0" in each or not has_value(each):
                raise BadRequest(f"--env takes NAME=VALUE, or the NAME of a variable that is set, not {each!r}")
        return self

    @property
    def variables(self) -> dict[str, str]:
        """The value of each variable."""
        parts = (each.partition("=") for each in self.env)
        return {name: value if equals else os.environ[name] for name, equals, value in parts}


def name_of_variable(given: str) -> str:
    """The `NAME` of `NAME=VALUE`."""
    return given.partition("=")[0]


def has_value(given: str) -> bool:
    """Whether a variable comes with a value, or is set."""
    return "=" in given or given in os.environ


def _absolute(root: str, path: str) -> str:
    """A workspace may be reached through a link, which its own paths do not have."""
    folder, name = os.path.split(os.path.abspath(path if os.path.lexists(path) else os.path.join(root, path)))
    real = os.path.realpath(folder)
    return os.path.join(real if is_in(real, root) else folder, name)
