"""The contract: all that a program written against a release may rely on, one promise a line in contract.txt.

A promise is never taken out of that file or altered. `python tests/test_contract.py` adds the new ones.
"""

import inspect
import re
import sys
from enum import Enum, StrEnum
from pathlib import Path
from typing import get_args

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

import surface

import kenning
from kenning.features.drafts.executing import SandboxOptions
from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.mcp.tools import tools_for
from kenning.interfaces.request import parser_for
from kenning.interfaces.web.pages import PAGES
from kenning.model.edges import RELATIONS

PINNED = Path(__file__).with_name("contract.txt")


def function_promises(name, function):
    yield f"{name} returns {surface.signature(function).rpartition(' -> ')[2]}"
    for place, parameter in enumerate(list(inspect.signature(function).parameters.values())[1:]):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield from (f"{name} takes {option}" for option in SandboxOptions.__annotations__)
            continue
        where = {parameter.POSITIONAL_OR_KEYWORD: f" at {place}", parameter.VAR_POSITIONAL: f"... from {place}"}
        is_needed = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        default = (
            "" if parameter.default is parameter.empty or callable(parameter.default) else f" = {parameter.default!r}"
        )
        yield f"{name} {'needs' if is_needed else 'takes'} {parameter.name}{where.get(parameter.kind, '')}{default}"


def python_promises():
    """A result's fields are those of its JSON too, and an error has the exit code of its command."""
    yield from (f"kenning.{name} exists" for name in kenning.__all__)
    yield from (f"Event includes {each.__name__}" for each in get_args(kenning.Event))
    yield "Workspace.root exists"
    yield from function_promises("Workspace", kenning.Workspace.__init__)
    for name, function in surface.operations():
        yield from function_promises(f"Workspace.{name}", function)
    strings = {cls.__name__ for cls in surface.classes() if issubclass(cls, StrEnum)}
    for cls in surface.classes():
        name = cls.__name__
        yield from (f"{name} is a {base.__name__}" for base in surface.bases(cls))
        yield from (f"{name} has {field.name} {field.type}".rstrip() for field in surface.fields(cls))
        yield from (f"{name} has {field.name} str" for field in surface.fields(cls) if field.type in strings)
        if issubclass(cls, Enum):
            yield from (f"{name}.{member.name} is {member.value!r}" for member in cls)
        elif issubclass(cls, kenning.KenningError):
            yield from (f"{name} is the error {code!r}, with exit code {cls.exit_code}" for code in surface.codes(cls))
        for member_name, member in surface.members(cls):
            whole = f"{name}.{member_name}"
            yield from [f"{whole} exists"] if isinstance(member, property) else function_promises(whole, member)


def command_promises():
    for name, command in COMMANDS.items():
        actions = [action for action in parser_for(command)._actions if action.dest != "help"]
        places = [action for action in actions if not action.option_strings]
        yield f"`{name}` exists"
        for action in actions:
            spelt = action.option_strings[0] if action.option_strings else f"argument {places.index(action)}"
            count = {0: "", None: " with a value", "?": " or none", "*": " or any number", "+": " or more"}
            verb = "needs" if action.required and action.nargs not in ("?", "*") else "takes"
            repeats = ", repeatedly" if type(action).__name__ == "_AppendAction" else ""
            yield f"`{name}` {verb} {spelt}{count.get(action.nargs, ' and the rest')}{repeats}"
            yield from (f"`{name}` takes {spelt} {choice}" for choice in action.choices or ())


def server_promises():
    for tool in tools_for(COMMANDS):
        schema = tool.schema()
        for name, about in schema["properties"].items():
            yield f"MCP tool {tool.name} {'needs' if name in schema.get('required', ()) else 'takes'} {name}: {about['type']}"
    yield from (f"route {route} exists" for route in PAGES)
    server = "".join(file.read_text() for file in (Path(kenning.__file__).parent / "interfaces/lsp").glob("*.py"))
    yield from (f"editor command {name} exists" for name in re.findall(r'"(kenning\.\w+)"', server))


def promises():
    return {
        *python_promises(),
        *command_promises(),
        *server_promises(),
        *(f"relation {each} exists" for each in RELATIONS),
    }


def test_every_promise_is_kept_and_every_public_thing_is_promised():
    pinned, present = set(PINNED.read_text().splitlines()), promises()
    assert sorted(pinned - present) == [], "these would break programs that were written against a release"
    assert sorted(present - pinned) == [], "if these are meant to be public for good, run tests/test_contract.py"


def test_every_class_that_an_operation_gives_is_public():
    spelt = [surface.signature(function).rpartition(" -> ")[2] for _, function in surface.operations()]
    spelt += (field.type for cls in surface.classes() for field in surface.fields(cls))
    spelt += (surface.spelling_of_base(cls) for cls in surface.classes() if surface.bases(cls))
    named = {name for each in spelt for name in re.findall(r"\b[A-Z]\w+", each)}
    assert named - {"Iterator", "Literal", "Mapping", "None"} <= set(kenning.__all__)


def test_a_command_and_its_operation_have_the_same_arguments():
    operations = dict(surface.operations())
    for name, command in COMMANDS.items():
        if not command.run:
            parameters = inspect.signature(operations[name.replace(" ", ".")]).parameters
            taken = {*parameters, *(SandboxOptions.__annotations__ if "options" in parameters else ())}
            given = {action.dest for action in parser_for(command)._actions} - {
                "help",
                "json",
                "path_",
                "at",
                "writer",
                "all",
            }
            assert given - (set() if command.bounded else {"limit"}) == taken - {"self", "options"}, name


if __name__ == "__main__":
    PINNED.write_text("".join(line + "\n" for line in sorted(promises().union(PINNED.read_text().splitlines()))))
