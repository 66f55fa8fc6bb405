"""Writes docs/commands.md and docs/api.md from the code. A test fails when either is out of date."""

import inspect
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import get_args

import surface

import kenning
from kenning.features.drafts.executing import SandboxOptions
from kenning.interfaces.command import Argument
from kenning.interfaces.commands import COMMANDS

_COMMANDS = """# Commands

`scripts/reference.py` writes this page. [Concepts](concepts.md#answers) has the output forms and exit codes.

These flags work before or after the command.

| Flag | Effect |
|---|---|
| `-C DIR` | use the workspace that holds this folder |
| `--json` | print one JSON object, whose fields are those of the [Python result](api.md#results) |
| `--limit N`, `--all` | change or lift the limit of a list |
| `--at CUT\\|REV` | read the state at a cut or a git revision |
| `--writer W` | work on this writer's draft, or read through it |"""

_API = f"""# Python API

`scripts/reference.py` writes this page. Only the names in `kenning.__all__` are public.

An operation has its [command](commands.md)'s name and arguments: `note new --anchor ID` is `.note.new(anchor=ID)`, and
a name that Python reserves ends in `_`. `Several` is one string or any number of them. `**options` are the sandbox's
flags: {", ".join(f"`{name}`" for name in SandboxOptions.__annotations__)}.

## Workspace

`Workspace{surface.signature(kenning.Workspace.__init__).removesuffix(" -> None")}`

{inspect.getdoc(kenning.Workspace)}

`root`: {inspect.getdoc(kenning.Workspace.root)}"""

_RESULTS = """
## Results

These are frozen dataclasses. Each has the fields of the class after its colon too. Only their fields are public: not
their methods, their constructors or the fields' order, since a later release may add fields."""

_CHOICES = """
## Choices

These are enums of strings, which compare equal to their values. Their methods are not public."""

_ERRORS = """
## Errors

An error has its `code`, its `exit_code`, and its fields, which `details` gives as a dictionary. With `--json`, it is
its code as `error`, its `message`, and its fields."""


def commands() -> Iterator[str]:
    """The lines of the command reference."""
    yield _COMMANDS
    for command in COMMANDS.values():
        yield f"\n## {command.name}\n\n{command.summary[0].upper()}{command.summary[1:]}: `{command.example}`"
        if command.arguments:
            yield from _table(("Argument", "Meaning"), ((f"`{_typed(each)}`", each.help) for each in command.arguments))


def api() -> Iterator[str]:
    """The lines of the API reference."""
    yield _API
    yield from _table(("Operation", "What it does"), (_method(*each) for each in surface.operations()))
    yield "\n## Watch\n\n" + _doc(kenning.Watch)
    events = _listed(each.__name__ for each in get_args(kenning.Event))
    yield f"\nA `with` block closes it. An `Event` is one of {events}."
    methods = (_method(name, member) for name, member in surface.members(kenning.Watch) if name[0] != "_")
    yield from _table(("Operation", "What it does"), methods)
    classes = [cls for cls in surface.classes() if cls is not kenning.Watch]
    errors = [cls for cls in classes if issubclass(cls, Exception)]
    choices = [cls for cls in classes if issubclass(cls, Enum)]
    yield _RESULTS
    yield from _table(("Class", "Fields", "Meaning"), (_result(cls) for cls in classes if cls not in errors + choices))
    yield _CHOICES
    rows = ((f"`{cls.__name__}`", _listed(cls), _doc(cls)) for cls in choices)
    yield from _table(("Enum", "Values", "Meaning"), rows)
    yield _ERRORS
    yield from _table(("Class", "Code", "Exit", "Fields", "Meaning"), map(_error, errors))


PAGES = {"commands.md": commands, "api.md": api}


def page(name: str) -> str:
    """The text of one page."""
    return "".join(line + "\n" for line in PAGES[name]())


def _typed(argument: Argument) -> str:
    metavar, count = argument.options.get("metavar", ""), argument.options.get("nargs")
    if argument.name.startswith("-"):
        return f"{argument.name} {metavar}".strip()
    return {"?": f"[{metavar}]", "*": f"[{metavar}...]", "+": f"{metavar}..."}.get(count, metavar)


def _method(name: str, member: object) -> tuple[str, str]:
    return f"`{name}{'' if isinstance(member, property) else surface.signature(member)}`", _doc(member)


def _result(cls: type) -> tuple[str, ...]:
    fields = surface.fields(cls)
    notes = (f"`{field.name}`: {field.doc}" for field in fields if field.doc)
    return _named(cls), ", ".join(f"`{each.name}: {each.type}`" for each in fields), " ".join((_doc(cls), *notes))


def _error(cls: type) -> tuple[str, ...]:
    is_error = issubclass(cls, kenning.KenningError)
    codes = (_listed(surface.codes(cls)), str(cls.exit_code)) if is_error else ("", "")
    meaning = _doc(cls).partition(" Its `code` is")[0]
    return _named(cls), *codes, _listed(field.name for field in surface.fields(cls)), meaning


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _named(cls: type) -> str:
    bases = surface.bases(cls)
    return f"`{cls.__name__}`: `{surface.spelling_of_base(cls)}`" if bases else f"`{cls.__name__}`"


def _doc(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split())


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    yield f"\n| {' | '.join(head)} |\n{'|---' * len(head)}|"
    yield from ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)


if __name__ == "__main__":
    for name in PAGES:
        (Path(__file__).parent.parent / "docs" / name).write_text(page(name), encoding="utf-8", newline="\n")
