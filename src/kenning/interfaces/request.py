"""From the words of a command line to a request."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple, NoReturn

from kenning import __version__
from kenning.interfaces.command import AT, WRITER, Access, Argument, Command, Commands, Takes
from kenning.interfaces.help import daily_help, full_help
from kenning.interfaces.text import as_json
from kenning.model.errors import BadRequest, KenningError, Refused
from kenning.text.decoding import decode
from kenning.workspace import Workspace

_SHARED_WITH_VALUES = ("-C", "--limit", "--at", "--writer")
_VIEWS = (
    (AT, "CUT|REV", "read the state at a cut, such as @12, or at a git revision"),
    (WRITER, "W", "work on this writer's draft, or read through it"),
)
_WIDTH = 100


class Request(NamedTuple):
    """A command with its arguments, and the shared flags."""

    command: Command
    arguments: dict[str, Any]
    workspace: dict[str, Any]
    """The arguments for `Workspace`."""
    json: bool
    commands: Commands
    """All that there are."""

    @property
    def given(self) -> list[Argument]:
        """Those of the command's own arguments that it has."""
        return [each for each in self.command.arguments if self.arguments.get(each.parameter, False) is not False]

    def delegable_access(self) -> Access:
        """What it can do in a batch or for a model. One that only a user may give is refused."""
        if self.command.access is Access.USER:
            raise Refused(f"`kenning {self.command.name}` is not offered here; the user can run it at the command line")
        for each in self.given:
            if each.access is Access.USER:
                raise Refused(
                    f"{each.name} ({each.help}) is not offered here; the user can give it at the command line"
                )
        return max([self.command.access, *(each.access for each in self.given)])

    def call(self, workspace: Workspace) -> Any:
        """Run the operation. An argument named `ids` or `files` is spread over its positional parameters."""
        command, arguments = self.command, self._parameters()
        if command.run:
            return command.run(workspace, **arguments)
        operation: Any = reduce(getattr, command.name.split(), workspace)
        return operation(*arguments.pop("ids", ()), *arguments.pop("files", ()), **arguments)

    def roam(self) -> Any:
        """Run a command that finds workspaces by itself."""
        assert self.command.run
        return self.command.run(self.workspace["path"], **self._parameters())

    def _parameters(self) -> dict[str, Any]:
        return self.arguments | ({"commands": self.commands} if self.command.dispatches else {})

    def render(self, answer: object) -> Iterable[str]:
        """The lines of an answer. With `--json`, a stream gives one object a line."""
        if not self.json:
            return self.command.render(answer)
        items = answer if isinstance(answer, Iterator) else [answer]
        return (item if isinstance(item, str) else as_json(item) for item in items)

    def salvage(self, error: KenningError) -> Iterable[str]:
        """The lines of what was answered in spite of an error. In JSON, the error's own object has them."""
        return self.command.render(error.partial) if error.partial and not self.json else ()


class Help(Exception):
    """The words ask for this text, and for nothing to be run."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadRequest(f"{message}; see `{self.prog} --help`")

    def print_help(self, file: object = None) -> NoReturn:
        raise Help(self.format_help().rstrip())


def parse_request(commands: Commands, words: Sequence[str], read_input: Callable[[], str | bytes]) -> Request:
    """Shared flags may stand before or after the command. An argument of `-` is replaced by `read_input()`."""
    command, rest = _find_command(commands, list(words))
    parser = parser_for(command)
    # Intermixed parsing lets flags stand between arguments, but is slow, and before Python 3.12 mishandles `--`.
    is_plain = "--" in rest or not any(word.startswith("-") for word in rest)
    parsed, unknown = parser.parse_known_args(rest) if is_plain else parser.parse_known_intermixed_args(rest)
    if unknown:
        advice = "" if any(word.startswith("-") for word in unknown) else " (put a text of several words in quotes)"
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
    arguments = vars(parsed)
    workspace: dict[str, Any] = {name: arguments.pop(name) for name in ("path_", "at", "writer") if name in arguments}
    workspace["path"] = workspace.pop("path_", ".")
    if workspace["path"].isdigit() and any(each.short == "-A" for each in command.arguments):  # A habit from grep.
        count = workspace["path"]
        parser.error(f"-C names a folder; write -A {count} -B {count} for the lines around, or ./{count} for a folder")
    wants_json = arguments.pop("json", False)
    if arguments.pop("all", False):
        arguments["limit"] = None
    if not command.bounded:
        arguments.pop("limit", None)
    for each in command.arguments:
        if each.parameter in arguments:
            arguments[each.parameter] = _with_input(each.takes, arguments[each.parameter], read_input)
    return Request(command, arguments, workspace, wants_json, commands)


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
        names = filter(None, (argument.name, argument.short))
        parser.add_argument(*names, help=argument.help, **argument.options)
    bounded = command.bounded
    parser.add_argument("--limit", type=int, metavar="N", help="show at most so many" if bounded else argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="lift the limit" if bounded else argparse.SUPPRESS)
    for name, metavar, help in _VIEWS if command.viewed else ():
        parser.add_argument(name, metavar=metavar, help=help if name in command.usable_views else argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("-C", dest="path_", metavar="DIR", help="use the workspace that holds this folder")
    return parser


def _find_command(commands: Commands, words: list[str]) -> tuple[Command, list[str]]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        if words[at] == "--version":
            raise Help(f"kenning {__version__}")
        at += 2 if words[at] in _SHARED_WITH_VALUES else 1
    for length in (2, 1):
        if at + length <= len(words) and (command := commands.get(" ".join(words[at : at + length]))):
            return command, words[:at] + words[at + length :]
    name = words[at] if at < len(words) else ""
    prefix = name + " " if any(each.startswith(name + " ") for each in commands) else ""
    if name == "help" and words[at + 1 :] and not words[at + 1].startswith("-"):
        return _find_command(commands, [*words[at + 1 :], "--help"])
    if name == "help" or ({"-h", "--help"} & {*words} and (prefix or not name)):
        raise Help(full_help(commands, prefix) if prefix or "--all" in words else daily_help(commands))
    if not name or (prefix and at + 1 == len(words)):
        raise BadRequest(f"give a command\n{full_help(commands, prefix) if prefix else daily_help(commands)}")
    raise _unknown(commands, " ".join(words[at : at + 2]) if prefix else name)


def _unknown(commands: Commands, name: str) -> BadRequest:
    from difflib import get_close_matches

    nearest = get_close_matches(name, commands, 1)
    return BadRequest(
        f"there is no command {name!r}; " + (f"did you mean {nearest[0]!r}?" if nearest else "see `kenning help --all`")
    )


def _with_input(takes: Takes, given: Any, read_input: Callable[[], str | bytes]) -> Any:
    """Input is a document's bytes, one id a line in a list, and else the whole argument."""
    if takes is Takes.WORDS or "-" not in (given if isinstance(given, list) else [given]):
        return given
    content = read_input()
    if takes is Takes.DOCUMENT:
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
    return content if takes is Takes.TEXT else content.strip()
