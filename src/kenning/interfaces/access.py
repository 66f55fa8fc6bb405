"""What each command does to a workspace. Batches and MCP go by this one table, and refuse whatever it lacks."""

import os
from enum import IntEnum

from kenning.interfaces.request import Request
from kenning.model.errors import Refused
from kenning.model.scope import KNOWLEDGE
from kenning.sync.location import Location


class Access(IntEnum):
    """The most that a request can do. Each level includes those before it."""

    READS = 0
    ADDS = 1
    """It writes, and loses nothing that was there."""
    DESTROYS = 2
    """It can overwrite or delete."""
    RUNS = 3
    """It executes code."""


_COMMANDS = {
    Access.READS: (
        *("context", "search", "read", "outline", "refs", "index", "status", "export", "batch"),
        *("note list", "note suggest", "note duplicates", "check"),
        *("impact", "path", "query", "rules", "log", "diff", "memory get", "memory list", "memory search"),
        *("draft list", "draft diff", "mission split", "packet show", "packet verify"),
        *("skeleton", "skeleton diff", "skeleton check", "skeleton fold"),
    ),
    Access.ADDS: (
        *("note new", "note distinct", "link", "confirm", "observe", "ingest", "capture", "promote"),
        *("draft write", "draft insert", "draft remove", "draft path"),
    ),
    Access.DESTROYS: (
        *("note edit", "note remove", "note merge", "unlink", "restore", "memory set", "memory pin"),
        *("memory end", "draft discard", "draft rebase", "draft commit", "mission activate", "skeleton adopt"),
    ),
    Access.RUNS: ("run", "eval", "mission verify"),
}
ACCESS = {name: access for access, names in _COMMANDS.items() for name in names}

RAISED = {
    ("check", "fix"): Access.DESTROYS,
    ("ingest", "id"): Access.DESTROYS,
    ("skeleton fold", "record"): Access.ADDS,
    ("draft diff", "check"): Access.RUNS,
}
"""The flags with which a command does more."""


def access_of(request: Request) -> Access:
    """What a request can do. One that only a user may give, at the command line, is refused."""
    name, given = request.command.name, [flag for flag, value in request.arguments.items() if value is not False]
    if name not in ACCESS:
        raise Refused(f"`kenning {name}` is not offered here; the user can run it at the command line")
    if "watch" in given:
        raise Refused("--watch never ends, so it is not offered here; every read is fresh without it")
    return max([ACCESS[name], *(RAISED.get((name, flag), Access.READS) for flag in given)])


def is_project(location: Location) -> bool:
    """Whether a server may index a workspace unasked. Clients also start servers in folders such as a user's home."""
    marks = (os.path.join(location.root, KNOWLEDGE), location.index)
    return bool(location.git_dir) or any(map(os.path.exists, marks))
