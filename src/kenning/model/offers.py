"""The commands that answers and errors offer, spelt so that a shell takes each argument as it is."""

import shlex


def command_line(command: str, *arguments: str) -> str:
    """`command`, which may end in a flag, with its arguments quoted. None of them can be taken for a flag."""
    words = shlex.join(arguments)
    if not words.lstrip("'").startswith("-"):
        return f"kenning {command} {words}"
    return f"kenning {command}={words}" if command.endswith("--for") else f"kenning {command} -- {words}"


def offer(command: str, *arguments: str) -> str:
    """A command line as a code span, which no backtick in an argument can end."""
    line, fence = command_line(command, *arguments), "`"
    while fence in line:
        fence += "`"
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"
