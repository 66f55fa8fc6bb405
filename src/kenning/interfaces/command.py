"""What a command is: its arguments, what it may do, the operation that it calls, and how its answer reads."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

AT, WRITER = "--at", "--writer"
DAILY = ASK, CHANGE, REMEMBER, SET_UP = (
    "Find and read",
    "Before and after a change",
    "Keep notes",
    "Set up and look around",
)


class Access(IntEnum):
    """The most that a request can do. Each level includes those before it."""

    READS = 0
    ADDS = 1
    """It writes, and loses nothing that was there."""
    DESTROYS = 2
    """It can overwrite or delete."""
    RUNS = 3
    """It executes code."""
    USER = 4
    """Only a user may give it, at the command line."""


class Takes(Enum):
    """What an argument's value is, where an interface must treat it in some way."""

    PLAIN = auto()
    ID = auto()
    """An id or a pattern, which is moved to the root when it is typed in a subfolder."""
    PLACE = auto()
    """As `ID`, and a bare word may be a folder."""
    TEXT = auto()
    """Standard input is taken whole."""
    FILE = auto()
    """A file to open, which a model may name only inside the workspace."""
    QUOTED_FILE = auto()
    """As `FILE`, and its whole text can be read afterwards."""
    DOCUMENT = auto()
    """As `QUOTED_FILE`, and standard input is taken as bytes."""
    WORDS = auto()
    """Another program's, among which `-` means nothing."""
    LEEWAY = auto()
    """It loosens the sandbox."""


class Argument(NamedTuple):
    """A positional argument or a flag. Its value goes to the operation's parameter of the same name."""

    name: str
    help: str
    options: Mapping[str, Any] = {}
    """What `argparse` needs to know. There is no default here, so that the operation's own is the only one."""
    takes: Takes = Takes.PLAIN
    access: Access = Access.READS
    """What its command can do when it is given."""
    short: str = ""
    """A flag of one letter that means the same."""

    def also(self, short: str) -> "Argument":
        """This flag, with a short form."""
        return self._replace(short=short)

    @property
    def parameter(self) -> str:
        """The name under which the operation gets it."""
        return str(self.options.get("dest", self.name.lstrip("-").replace("-", "_")))


class Command(NamedTuple):
    """A command. Unless it has its own `run`, it calls the `Workspace` operation that has its name."""

    name: str
    summary: str
    example: str
    arguments: tuple[Argument, ...]
    render: Callable[[Any], Iterable[str]]
    """The lines of the answer as text."""
    access: Access
    bounded: bool = True
    """Whether the operation takes a limit."""
    run: Callable[..., Any] | None = None
    """Called with the workspace and the arguments."""
    viewed: bool = True
    """Whether it accepts `--at` and `--writer`, if only to say why it cannot use them."""
    views: tuple[str, ...] | None = None
    """Which of those two it can use. By default a read uses both, and a write neither."""
    dispatches: bool = False
    """Whether it runs other commands, and so is given them all as `commands`."""
    roams: bool = False
    """Whether its `run` finds workspaces by itself, and so is given the folder that `-C` names in place of one."""
    daily: str = ""
    """The heading under which the short help lists it, if it does."""

    @property
    def usable_views(self) -> tuple[str, ...]:
        """The flags that pick a state and that do something for it."""
        if self.views is not None:
            return self.views
        return (AT, WRITER) if self.viewed and self.access is Access.READS else ()


Commands = Mapping[str, Command]


def flag(name: str, help: str, takes: Takes = Takes.PLAIN, access: Access = Access.READS) -> Argument:
    """A switch."""
    return Argument(name, help, {"action": "store_true"}, takes, access)


def value(
    name: str, metavar: str, help: str, takes: Takes = Takes.PLAIN, access: Access = Access.READS, **options: Any
) -> Argument:
    """A flag with a value."""
    return Argument(name, help, {"metavar": metavar, **options}, takes, access)


def repeated(name: str, metavar: str, help: str, takes: Takes = Takes.PLAIN, **options: Any) -> Argument:
    """A flag that can be given several times."""
    return value(name, metavar, f"{help} (repeatable)", takes, action="append", **options)


def positional(name: str, help: str, takes: Takes = Takes.PLAIN, **options: Any) -> Argument:
    """An argument without a flag."""
    return Argument(name, help, {"metavar": name.upper().removesuffix("S"), **options}, takes)
