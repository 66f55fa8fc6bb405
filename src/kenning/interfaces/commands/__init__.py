"""Every command, by name. Each module here is one group of them."""

from importlib import import_module
from importlib.util import find_spec

from kenning.interfaces.command import Command

_GROUPS = (
    "compile",
    "read",
    "know",
    "reason",
    "query",
    "history",
    "remember",
    "govern",
    "change",
    "serve",
    "edit",
    "show",
)

COMMANDS: dict[str, Command] = {
    command.name: command
    for group in _GROUPS
    if find_spec(f"{__name__}.{group}")
    for command in import_module(f"{__name__}.{group}").COMMANDS
}
