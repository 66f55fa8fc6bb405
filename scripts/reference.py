"""Prints docs/commands.md, from the commands' own definitions. A test fails when that page is out of date."""

from collections.abc import Iterator

from kenning.interfaces.command import Argument, Command
from kenning.interfaces.commands import COMMANDS

_INTRODUCTION = """# Commands

`python scripts/reference.py > docs/commands.md` writes this page.

These flags work before or after any command. [Concepts](concepts.md#answers) has the output forms and exit codes.

| Flag | Effect |
|---|---|
| `-C DIR` | use the workspace that holds this folder |
| `--json` | print one JSON object |
| `--limit N`, `--all` | change or lift the limit of a list |
| `--at CUT\\|REV` | read the state at a cut or a git revision |
| `--writer W` | work on this writer's draft, or read through it |"""


def spelling(argument: Argument) -> str:
    """An argument as it is typed."""
    metavar, count = argument.options.get("metavar", ""), argument.options.get("nargs")
    if argument.name.startswith("-"):
        return f"{argument.name} {metavar}".strip()
    return {"?": f"[{metavar}]", "*": f"[{metavar}...]", "+": f"{metavar}..."}.get(count, metavar)


def section(command: Command) -> Iterator[str]:
    """One command's lines."""
    yield f"\n## {command.name}\n\n{command.summary[0].upper()}{command.summary[1:]}.\n\n```sh\n{command.example}\n```"
    if command.arguments:
        yield "\n| Argument | Meaning |\n|---|---|"
    for argument in command.arguments:
        yield "| " + " | ".join(each.replace("|", "\\|") for each in (f"`{spelling(argument)}`", argument.help)) + " |"


if __name__ == "__main__":
    print(_INTRODUCTION, *(line for command in COMMANDS.values() for line in section(command)), sep="\n")
