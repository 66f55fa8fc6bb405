"""From the words of a command line to a request."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from kenning import __version__
from kenning.interfaces.command import Command
from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.text import as_json
from kenning.model.errors import BadRequest
from kenning.parse.decoding import decode

_SHARED_WITH_VALUES = ("-C", "--limit", "--at", "--writer")
_WIDTH = 100


class Request(NamedTuple):
    """A command with its arguments, and the shared flags."""

    command: Command
    arguments: dict[str, Any]
    workspace: dict[str, Any]
    """The arguments for `Workspace`."""
    json: bool

    def render(self, answer: object) -> Iterable[str]:
        """The lines of an answer. With `--json`, a stream gives one object a line."""
        if not self.json:
            return self.command.render(answer)
        items = answer if isinstance(answer, Iterator) else [answer]
        return (item if isinstance(item, str) else as_json(item) for item in items)


class Help(Exception):
    """The words ask for this text, and for nothing to be run."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and " -" not in message:
            message += " (put a text of several words in quotes)"
        raise BadRequest(f"{message}; see `{self.prog} --help`")

    def print_help(self, file: object = None) -> NoReturn:
        raise Help(self.format_help().rstrip())


def parse_request(words: Sequence[str], read_input: Callable[[], str | bytes]) -> Request:
    """Shared flags may stand before or after the command. An argument of `-` is replaced by `read_input()`."""
    command, rest = _find_command(list(words))
    parser = parser_for(command)
    # Intermixed parsing lets flags stand between arguments, but is slow, and before Python 3.12 mishandles `--`.
    is_plain = "--" in rest or not any(word.startswith("-") for word in rest)
    arguments = vars(parser.parse_args(rest) if is_plain else parser.parse_intermixed_args(rest))
    workspace: dict[str, Any] = {name: arguments.pop(name) for name in ("path_", "at", "writer") if name in arguments}
    workspace["path"] = workspace.pop("path_", ".")
    wants_json = arguments.pop("json", False)
    if arguments.pop("all", False):
        arguments["limit"] = None
    if not command.bounded:
        arguments.pop("limit", None)
    return Request(
        command, {name: _with_input(name, each, read_input) for name, each in arguments.items()}, workspace, wants_json
    )


def parser_for(command: Command) -> argparse.ArgumentParser:
    """The parser of one command. Building all of them would take longer than some commands do."""
    parser = _Parser(
        prog=f"kenning {command.name}",
        description=command.summary,
        epilog=f"example: {command.example}",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=_WIDTH),
    )
    for argument in command.arguments:
        parser.add_argument(argument.name, help=argument.help, **argument.options)
    bounded = command.bounded
    parser.add_argument("--limit", type=int, metavar="N", help="show at most so many" if bounded else argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="lift the limit" if bounded else argparse.SUPPRESS)
    if command.viewed:
        parser.add_argument(
            "--at", metavar="CUT|REV", help="read the state at a cut, such as @12, or at a git revision"
        )
        parser.add_argument("--writer", metavar="W", help="work on this writer's draft, or read through it")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("-C", dest="path_", metavar="DIR", help="use the workspace that holds this folder")
    return parser


def overview(prefix: str = "") -> str:
    """The list of commands."""
    names = [name for name in COMMANDS if name.startswith(prefix)]
    width = max(map(len, names))
    lines = (f"  {name:{width}}  {COMMANDS[name].summary}" for name in names)
    return "\n".join(
        [
            "usage: kenning [-C DIR] [--json] COMMAND ...\n",
            *lines,
            "\n`kenning COMMAND --help` gives its arguments. An argument of - is read from standard input.",
        ]
    )


def _find_command(words: list[str]) -> tuple[Command, list[str]]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        if words[at] == "--version":
            raise Help(f"kenning {__version__}")
        at += 2 if words[at] in _SHARED_WITH_VALUES else 1
    for length in (2, 1):
        if at + length <= len(words) and (command := COMMANDS.get(" ".join(words[at : at + length]))):
            return command, words[:at] + words[at + length :]
    name = words[at] if at < len(words) else ""
    prefix = name + " " if any(each.startswith(name + " ") for each in COMMANDS) else ""
    if name == "help" or ({"-h", "--help"} & {*words} and (prefix or not name)):
        raise Help(overview(prefix))
    if not name or (prefix and at + 1 == len(words)):
        raise BadRequest(f"give a command\n{overview(prefix)}")
    raise _unknown(" ".join(words[at : at + 1 + bool(prefix)]))


def _unknown(name: str) -> BadRequest:
    from difflib import get_close_matches

    nearest = get_close_matches(name, COMMANDS, 1)
    return BadRequest(
        f"there is no command {name!r}; " + (f"did you mean {nearest[0]!r}?" if nearest else "see `kenning --help`")
    )


def _with_input(name: str, given: Any, read_input: Callable[[], str | bytes]) -> Any:
    """Input is a document's bytes among `files`, one id a line in another list, and else the whole argument."""
    if name == "command" or "-" not in (given if isinstance(given, list) else [given]):
        return given
    content = read_input()
    if name == "files":
        return [
            (content if isinstance(content, bytes) else content.encode()) if each == "-" else each for each in given
        ]
    if isinstance(content, bytes):
        if (decoded := decode(content)) is None:
            raise BadRequest("an argument of - is read from standard input, which holds no text")
        content = decoded.text
    if isinstance(given, list):
        return [
            line.strip() for each in given for line in (content.splitlines() if each == "-" else [each]) if line.strip()
        ]
    return content if name == "text" else content.strip()
