"""What a command is: its arguments, the operation that they go to, and how its answer reads."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from kenning.workspace import Workspace


class Argument(NamedTuple):
    """A positional argument or a flag. Its value goes to the operation's parameter of the same name."""

    name: str
    help: str
    options: Mapping[str, Any] = {}
    """What `argparse` needs to know. There is no default here, so that the operation's own is the only one."""


class Command(NamedTuple):
    """A command. Unless it has its own `run`, it calls the `Workspace` operation that has its name."""

    name: str
    summary: str
    example: str
    arguments: tuple[Argument, ...]
    render: Callable[[Any], Iterable[str]]
    """The lines of the answer as text."""
    bounded: bool = True
    """Whether the operation takes a limit."""
    run: Callable[..., Any] | None = None
    """Called with the workspace and the arguments."""
    viewed: bool = True
    """Whether it takes `--at` and `--writer`."""

    def call(self, workspace: Workspace, arguments: dict[str, Any]) -> Any:
        """Run the operation. An argument named `ids` or `files` is spread over its positional parameters."""
        if self.run:
            return self.run(workspace, **arguments)
        operation: Any = reduce(getattr, self.name.split(), workspace)
        return operation(*arguments.pop("ids", ()), *arguments.pop("files", ()), **arguments)


def flag(name: str, help: str) -> Argument:
    """A switch."""
    return Argument(name, help, {"action": "store_true"})


def value(name: str, metavar: str, help: str, **options: Any) -> Argument:
    """A flag with a value."""
    return Argument(name, help, {"metavar": metavar, **options})


def repeated(name: str, metavar: str, help: str, **options: Any) -> Argument:
    """A flag that can be given several times."""
    return value(name, metavar, f"{help} (repeatable)", action="append", **options)


def positional(name: str, help: str, **options: Any) -> Argument:
    """An argument without a flag."""
    return Argument(name, help, {"metavar": name.upper().removesuffix("S"), **options})
