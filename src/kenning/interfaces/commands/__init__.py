"""Every command, by name. Each module here declares those of one feature."""

from kenning.interfaces.commands import (
    context,
    datalog,
    drafts,
    events,
    graph,
    history,
    impact,
    memory,
    missions,
    notes,
    overview,
    review,
    search,
    servers,
    setup,
)

_GROUPS = (
    *(overview, context, search, graph, review, notes, impact, history),
    *(memory, datalog, drafts, missions, setup, events, servers),
)
COMMANDS = {command.name: command for group in _GROUPS for command in group.COMMANDS}
