"""The tools. Eight are the commonest commands, with typed parameters. The others take any command line that their
hints are true of, so that a new command costs the tool list no more than its name.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kenning.interfaces.batch import checked, words_of
from kenning.interfaces.command import Access, Argument, Command, Commands, value
from kenning.model.errors import BadRequest

Schema = dict[str, Any]

_TYPED: dict[str, tuple[str, dict[str, str]]] = {
    "context": (
        "Start here for a bug report or a how-does-it-work question. Returns the code that answers it and "
        "the notes that govern that code. Read a one-line lead only if you need it.",
        {
            "text": "",
            "for": "ids that it must hold",
            "diff": "a git revision, for the changes since",
            "budget": "tokens",
            "seen": "digests of packets not to repeat",
        },
    ),
    "grep": (
        "Use for a name or text that you can spell. Returns each matching line under its function's or class's "
        "id, source first. `::name` is in the file above it. Flags as in ripgrep.",
        {"pattern": "RE2", "path": "folders or globs", "-i": "", "-l": "", "-A": "", "-B": "", "limit": ""},
    ),
    "search": (
        "Use when you know what the code does but not its name. Returns ranked ids, each with its best line.",
        {"text": "", "path": "folders or globs", "kind": "such as function", "limit": ""},
    ),
    "read": (
        "Use instead of opening files, and give all ids in one call. A name needs no search first: Cart.total, "
        "tax.py::rate, lines as tax.py:40-55, or a traceback's tax.py:42 for its function.",
        {"ids": "", "-n": "number the lines", "limit": "lines of each"},
    ),
    "refs": (
        "Who calls, uses, tests or mentions a block. Unlike grep it resolves names, and marks guesses.",
        {"id": "or a name", "out": "what it uses instead", "depth": "", "limit": ""},
    ),
    "overview": ("Use when new to a project or folder: its parts and entry points.", {"folder": ""}),
    "why": ("Use before changing odd code: the notes and commits that explain it.", {"id": ""}),
    "review": ("Use before you finish: what your change has broken or forgotten.", {"rev": ""}),
}
"""The description and the parameters of each command that is a tool of its own."""
_LIMIT = value("--limit", "N", "", type=int)
_OF_THE_CLIENT = {"wait_for_previous"}
"""Gemini CLI adds this parameter to every tool, and passes it on."""


@dataclass(frozen=True)
class Call:
    """A command line, and the text that stands in for its standard input."""

    words: list[str]
    input: str | None = None


@dataclass(frozen=True)
class CommandTool:
    """One command as a tool of the same name, with some of its arguments as parameters."""

    command: Command
    description: str
    parameters: Mapping[str, str]
    """Each with a hint, where its name and the description leave something to say. A client pays for each word."""
    access = Access.READS

    @property
    def name(self) -> str:
        """Its command's."""
        return self.command.name

    def schema(self) -> Schema:
        """The JSON Schema of its parameters."""
        arguments = self._arguments()
        required = [name for name, each in arguments.items() if name == each.name and each.options.get("nargs") != "?"]
        return _object({name: _property(each, self.parameters[name]) for name, each in arguments.items()}, required)

    def call(self, given: Mapping[str, Any]) -> Call:
        """The command line, whose parser checks the values. None of them can be taken for a flag, or for input."""
        _check_names(self, given)
        flags: list[str] = []
        positionals: list[str] = []
        for name, argument in self._arguments().items():
            values = _values(name, _unquoted(argument, given.get(name)))
            if name == argument.name:
                positionals += values
            elif argument.options.get("action") == "store_true":
                flags += (argument.name for each in values if _is_on(name, each))
            else:
                flags += (f"{argument.name}={each}" for each in values)
        return Call(checked([self.name, *flags, *(["--", *positionals] if positionals else [])]), "-")

    def _arguments(self) -> dict[str, Argument]:
        known = {each.name.removeprefix("--"): each for each in (*self.command.arguments, _LIMIT)}
        known |= {each.short: each for each in self.command.arguments if each.short}
        return {name: known[name] for name in self.parameters}


@dataclass(frozen=True)
class LineTool:
    """A tool that runs the command lines of one access, and those that do less."""

    name: str
    purpose: str
    access: Access
    commands: Commands

    @property
    def description(self) -> str:
        """Its purpose and its commands."""
        names = [name for name, each in self.commands.items() if each.access is self.access and name not in _TYPED]
        raised = [
            f"{name} {each.name}"
            for name, command in self.commands.items()
            for each in command.arguments
            if command.access < each.access is self.access
        ]
        return f"{self.purpose} Commands: {', '.join([*_grouped(names), *raised])}."

    def schema(self) -> Schema:
        """The JSON Schema of its parameters."""
        command = {"type": "string", "description": "shell-quoted; --help gives usage"}
        return _object({"command": command, "input": {"type": "string", "description": "stdin"}}, ["command"])

    def call(self, given: Mapping[str, Any]) -> Call:
        """The command line."""
        _check_names(self, given)
        command, text = given["command"], given.get("input")
        command = json.dumps(command) if isinstance(command, list) else command
        if not isinstance(command, str) or not isinstance(text, str | None):
            raise BadRequest("`command` and `input` are strings")
        return Call(words_of(command), text)


Tool = CommandTool | LineTool


def tools_for(commands: Commands) -> tuple[Tool, ...]:
    """All the tools."""
    return (
        *(CommandTool(commands[name], *typed) for name, typed in _TYPED.items()),
        LineTool(
            "ask",
            "Run any Kenning command that only reads. `outline PATH` for a large file; `impact ID --tests` for the "
            "tests to run. --at REV reads the past, and --writer W a draft.",
            Access.READS,
            commands,
        ),
        LineTool(
            "add",
            "Run a Kenning command that only adds. Record a hard choice or a lost hour: "
            "`note new decision|gotcha NAME --anchor ID --text -`. `confirm ID` once a stale note is true again. "
            "A draft (--writer W) holds edits apart from the work tree until `draft commit`.",
            Access.ADDS,
            commands,
        ),
        LineTool("change", "Run a Kenning command that overwrites or deletes.", Access.DESTROYS, commands),
        LineTool(
            "run", "Run a Kenning command that executes code, in a sandbox with no network.", Access.RUNS, commands
        ),
    )


def _check_names(tool: Tool, given: Mapping[str, Any]) -> None:
    schema = tool.schema()
    if unknown := sorted(given.keys() - schema["properties"].keys() - _OF_THE_CLIENT):
        advice = "; for the command's other flags, use the `ask` tool" if isinstance(tool, CommandTool) else ""
        raise BadRequest(f"{tool.name} has no parameter {unknown[0]!r}, only {', '.join(schema['properties'])}{advice}")
    if missing := [name for name in schema.get("required", ()) if given.get(name) is None]:
        raise BadRequest(f"{tool.name} needs the parameter {missing[0]!r}")


def _unquoted(argument: Argument, given: object) -> object:
    """Some clients send every value as a string. A text stays text, as does a path such as `[id]` or `[2024]`."""
    kind = _property(argument, "")["type"]
    if kind == "string" or not isinstance(given, str):
        return given
    with suppress(ValueError, RecursionError):
        meant = json.loads(given or "null")
        if kind != "array" or not given or (isinstance(meant, list) and all(isinstance(each, str) for each in meant)):
            return meant
    return given


def _values(name: str, given: object) -> list[str]:
    """Models send one value for a list of them, and `2.0` or `"2"` for 2."""
    values = [] if given is None else given if isinstance(given, list) else [given]
    if not all(isinstance(each, str | int | float) for each in values):
        raise BadRequest(f"`{name}` takes plain values, not objects or nested lists")
    return [str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in values]


def _is_on(name: str, switch: str) -> bool:
    if switch.lower() not in ("true", "false"):
        raise BadRequest(f"`{name}` is true or false, not {switch!r}")
    return switch.lower() == "true"


def _object(properties: dict[str, Schema], required: list[str]) -> Schema:
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _property(argument: Argument, hint: str) -> Schema:
    options = argument.options
    kind = "boolean" if options.get("action") == "store_true" else "integer" if options.get("type") is int else "string"
    is_list = options.get("action") == "append" or options.get("nargs") in ("+", "*")
    schema: Schema = {"type": "array", "items": {"type": kind}} if is_list else {"type": kind}
    return schema | ({"description": hint} if hint else {})


def _grouped(names: list[str]) -> list[str]:
    """`note new` and `note edit` as `note new|edit`."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        group, _, verb = name.partition(" ")
        groups[group].append(verb)
    return [f"{group} {'|'.join(verbs)}".rstrip() for group, verbs in groups.items()]
