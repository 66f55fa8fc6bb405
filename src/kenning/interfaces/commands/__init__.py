"""Every command, by name. Each module here is one group of them."""

from kenning.interfaces.commands import compile, read

COMMANDS = {command.name: command for group in (compile, read) for command in group.COMMANDS}
