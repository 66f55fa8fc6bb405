"""The interface between a language's module and the rest of Kenning."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import NamedTuple, Protocol, Self, TypeVar

from kenning.model.blocks import Block
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.specs import TEXT, Spec

T = TypeVar("T")


class Repository(Protocol):
    """The other files, as a language may see them. The linker notes each question, and relinks on a new answer."""

    def exists(self, path: str) -> bool:
        """Whether there is such a file in scope or, for a path that ends in `/`, such a folder."""

    def home(self, path: str) -> str:
        """The folder of the inner repository that has a file or a folder, with its last `/`, or else nothing."""

    def named(self, name: str) -> Sequence[str]:
        """The paths of the files with this base name, sorted."""

    def exported(self, key: str) -> Sequence[tuple[str, str]]:
        """Each file that exports something under `key`, with its chain, sorted."""

    def derived(self, work: Callable[["Repository", str], T], key: str) -> T:
        """`work(self, key)`, done once for all the files that ask. It may depend only on what it asks here."""

    def manifest(self, path: str, read: Callable[[str], T]) -> T | None:
        """`read` of the file's text, or `None` if there is no such file or `read` raises `ValueError`."""


class Rebinding(NamedTuple):
    """A statement that replaces or alters what a name means."""

    line: int
    target: str
    """The dotted name, or nothing if it may be any, as with an import of `*`."""
    tokens: Callable[[], Iterable[str]]


class Language(ABC):
    """The parser of a language. Its module exposes an instance as `LANGUAGE`, and `parse.specs` has the rest."""

    spec = TEXT
    """That of the files which it reads, whatever their paths suggest."""
    constructors: tuple[str, ...] = ()
    """The methods that calling a class runs."""
    call_operator: str | None = None
    """The method that calling an instance runs."""
    inherits_overloads = False
    """Whether a class's methods overload those of its bases, where C++'s would hide them."""
    has_extensions = False
    """Whether a member that a class lacks may be in a part that the calling file sees as `chains.extension`."""
    passes_methods = False
    """Whether `value.name`, with no call, may be a method that is handed on."""
    embeds = False
    """Whether a member comes from the shallowest base that has it, and not from the first."""
    element_methods: frozenset[str] = frozenset()
    """The methods of the standard collections that return an element."""
    collection_methods: frozenset[str] = frozenset()
    """The methods of the standard collections that return a collection of the same elements."""

    def of(self, spec: Spec) -> Self:
        """The same parser for one of the languages that share it."""
        language = copy(self)
        language.spec = spec
        return language

    @abstractmethod
    def parse(self, path: str, text: str) -> Parsed:
        """Find the blocks, symbols and references. `text` is in the form that `parse.canonical` gives."""

    def searchable(self, text: str) -> str:
        """A text as it was saved, at the same length, with only the words by which it is to be found."""
        return text

    def unmended(self, text: str, blocks: Sequence[Block]) -> Sequence[Block]:
        """A file's blocks as its grammar alone finds them. Fingerprints, which users commit, are made of these."""
        return blocks

    def strict_problem(self, text: str) -> str | None:
        """What is wrong with a text that `parse` lets pass."""
        return None

    def joined(self, text: str, seams: Sequence[int], old: str, old_stop: int) -> str:
        """`text` with the separators that it needs at `seams`. They bound what replaced `old` up to `old_stop`."""
        return text

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        """What an import in the file `path` names."""
        return chains.FOREIGN

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        """What `name` means in the module `path`, which has no such symbol."""
        return None

    def traits_lending(self, name: str, repository: Repository) -> Sequence[str]:
        """The names of the traits that lend a method of this name to others' types, in the files that see them."""
        return ()

    def ambient(self, name: str, path: str, repository: Repository) -> Chain | None:
        """What a name means that the file `path` neither binds nor takes from a wildcard."""
        return None

    def accepts(self, parameter: str, argument: str) -> bool:
        """Whether a parameter of one type may take an argument of another, going by their names."""
        return True

    def accepts_all(self, parameters: Sequence[str], arguments: Sequence[str]) -> bool:
        """The same for a whole call. The last parameter takes any further arguments."""
        pairs = ((parameters[min(at, len(parameters) - 1)], argument) for at, argument in enumerate(arguments))
        return all(chains.UNKNOWN in pair or self.accepts(*pair) for pair in pairs)

    def rebindings(self, path: str, text: str) -> Iterable[Rebinding]:
        """The statements of a file that may change a definition from outside."""
        return ()

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        """For each of `blocks`, the tokens that its fingerprint hashes: all but its name and its formatting."""
        return (text[block.begin : block.stop].split() for block in blocks)


def nameless(tokens: Iterable[str], name: str | None) -> list[str]:
    """A block's tokens without its name, even where that recurs, so that a rename keeps the fingerprint."""
    return ["<name>" if token == name else token for token in tokens]
