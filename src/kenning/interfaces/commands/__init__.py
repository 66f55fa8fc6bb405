"""Every command, by name. Each module here is one group of them."""

from importlib import import_module

from kenning.interfaces.command import Command

_GROUPS = ("compile", "read", "know")

COMMANDS: dict[str, Command] = {
    command.name: command for group in _GROUPS for command in import_module(f"{__name__}.{group}").COMMANDS
}
