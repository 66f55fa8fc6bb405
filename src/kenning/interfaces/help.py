"""The lists of commands that the help gives."""

from collections.abc import Iterator, Sequence

from kenning.interfaces.command import DAILY, Command, Commands

_USAGE = "usage: kenning [-C DIR] [--json] COMMAND ..."
_WAY = "Find with context, grep or search; then read only the ids that you need, all in one call."
_MORE = "`kenning COMMAND --help` gives its arguments. An argument of - is read from standard input."


def daily_help(commands: Commands) -> str:
    """The few commands of daily use, in groups."""
    daily = [command for command in commands.values() if command.daily]
    lines = [_USAGE]
    for heading in DAILY:
        lines += ["", heading, *_rows([command for command in daily if command.daily == heading], daily)]
    return "\n".join([*lines, "", _WAY, f"`kenning help --all` lists all {len(commands)} commands.", _MORE])


def full_help(commands: Commands, prefix: str) -> str:
    """Every command whose name starts so."""
    listed = [command for name, command in commands.items() if name.startswith(prefix)]
    return "\n".join([_USAGE, "", *_rows(listed, listed), "", _MORE])


def _rows(commands: Sequence[Command], aligned_with: Sequence[Command]) -> Iterator[str]:
    width = max(len(command.name) for command in aligned_with)
    return (f"  {command.name:{width}}  {command.summary}" for command in commands)
