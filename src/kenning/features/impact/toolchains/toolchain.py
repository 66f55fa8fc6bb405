"""What a row of the table of toolchains holds."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from kenning.features.impact.structure import Structure
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.worktree.files import name_on_disk

COLLECTS = "tells the runner to collect tests by rules of its own"
HAS_EXAMPLES = "has examples in its docs run as tests"
LOADS = "may run it in another process, or load it by name"
HOLE = "\0"
"""Stands in a test's title for what is known only as it runs."""


@dataclass(frozen=True)
class Invocation:
    """One start of a runner."""

    arguments: tuple[str, ...] = ()
    tests: tuple[Block, ...] = ()
    """Those that it is known to run."""
    folder: str = ""
    """Where it starts: the workspace's root, or a folder with its last `/`."""


@dataclass(frozen=True)
class Runner:
    """A test runner."""

    name: str
    command: str = ""
    """What starts it, unless the config says otherwise. Some have no usual command."""
    select: Callable[[Structure, Sequence[Block], str], Iterable[str]] | None = None
    """The arguments that run some tests from a folder. A file among the tests stands for its examples."""
    everything: tuple[str, ...] = ()
    """The arguments that run every test."""
    sign: tuple[str, str] | None = None
    """A file, and a pattern that it has if the project uses this runner and not another of the language."""
    project: Callable[[Structure, str], str] = lambda structure, path: ""
    """The folder from which it runs the tests of a file."""
    enter: Callable[[str], Sequence[str]] = lambda folder: ()
    """The arguments that make it work in a folder."""
    flags: Callable[[Structure, str], tuple[str, ...]] = lambda structure, path: ()
    """The arguments without which it passes over a file."""
    is_scripted: Callable[[Structure], bool] = lambda structure: False
    """Whether the project's scripts make it run tests that `command` would not."""

    def is_used_in(self, snapshot: Snapshot) -> bool:
        """Whether it is the runner of a project that has code of its language."""
        return not self.sign or bool(re.search(self.sign[1], snapshot.file_text(self.sign[0])))


@dataclass(frozen=True)
class Unseen:
    """A way in which tests run code, or come to exist, that leaves no edge."""

    word: str
    """A file that does it has this word, which the search index can find. It may be empty."""
    pattern: str
    doubt: str
    files: Callable[[str], object] | None = None
    """Tells by a path whether the file can do it. Without this, the code that tests may run can."""


@dataclass(frozen=True)
class Interpreter:
    """How `eval` starts a driver, which then takes a path and an expression."""

    programs: tuple[str, ...]
    """The names by which it may be installed."""
    arguments: tuple[str, ...]
    files: Mapping[str, str] = field(default_factory=dict)
    """What it needs in the sandbox's copy of the workspace."""


@dataclass(frozen=True, eq=False)
class Toolchain:
    """How the code of one family of languages is tested and evaluated."""

    language: str
    """As people write it."""
    runners: tuple[Runner, ...]
    unseen: tuple[Unseen, ...] = ()
    inputs: tuple[str, ...] = ()
    """Patterns for the names of other files than code from which its runners take settings or tests."""
    inherited: tuple[str, ...] = ()
    """The names of the files that its runners also look for in the folders above a project."""
    collector: Callable[[Structure], Callable[[Block], bool]] | None = None
    """Makes what tells whether a runner collects a block, where that takes more than a parser sees in one file."""
    examples: Callable[[Structure], Mapping[str, str]] = lambda structure: {}
    """By file, the examples in docs that are run as tests."""
    titles: Callable[[Structure, Block], Iterable[str]] | None = None
    """What a report may call a test, other than by its name."""
    module_suffix: str = ""
    """If reports give each test's module by its dotted name, the suffix that makes that a path."""
    interpreters: Callable[[str, str], Sequence[Interpreter]] | None = None
    """Those that can evaluate among the definitions of a file with some path and text, best first."""


def loaders(*words: str) -> tuple[Unseen, ...]:
    """The names by which code starts a program, or loads what it does not import."""
    return tuple(Unseen(word, rf"\b{word}\b", LOADS) for word in words)


def driver(name: str) -> str:
    """The text of a program that evaluates one expression."""
    return files(__package__).joinpath("drivers", name).read_text("utf-8")


def argument(structure: Structure, path: str) -> str:
    """A file's name as the disk has it, in a form that no runner takes for a flag or a file of arguments."""
    name = name_on_disk(structure.snapshot.root, path)
    return f"./{name}" if name.startswith(("-", "@")) else name


def any_of(patterns: Iterable[str]) -> str:
    """A regular expression that matches what any of these does."""
    return f"({'|'.join(sorted(set(patterns)))})"
