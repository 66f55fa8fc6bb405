"""The command that introduces a project."""

from kenning.interfaces.command import SET_UP, Access, Command, Takes, positional, value

COMMANDS = (
    Command(
        "overview",
        "say what a project or folder is: parts, entry points, commands, what to read first",
        "kenning overview src --budget 800",
        (
            positional("folder", "the whole workspace if left out", Takes.PLACE, nargs="?"),
            value("--budget", "N", "the most tokens that the text may cost (1500)", type=int),
        ),
        lambda overview: [overview.text.removesuffix("\n")],
        Access.READS,
        daily=SET_UP,
        bounded=False,
    ),
)
