"""Every command, by name. Each module here is one group of them."""

from kenning.interfaces.commands import (
    change,
    compile,
    edit,
    govern,
    history,
    know,
    query,
    read,
    reason,
    remember,
    serve,
    show,
)

_GROUPS = (compile, read, know, reason, query, history, remember, govern, change, serve, edit, show)

COMMANDS = {command.name: command for group in _GROUPS for command in group.COMMANDS}
