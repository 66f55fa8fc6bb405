"""Chains: what a parser says about an expression, in a form that every language shares.

A parser sees one file, so it cannot say what `order.total()` calls. It says how to find out: a root and then steps,
such as `Order`, *an instance*, *its member* `total`, *called*. The linker follows the chain through other files.
A chain is one string, so that it is cheap to hash and store. Build it with the functions and steps below.
"""

import re
from collections.abc import Iterable

Chain = str

SEPARATOR = "\t"

# Roots. Any other root is the qualified name of a symbol, as the file that holds the chain would look it up.
UNKNOWN = "?"
"""A value that could be anything in the repository."""
FOREIGN = "-"
"""A value that is surely not defined in the repository, such as a string."""
OWN, MODULE, FILE, SPACE, BLOCK, BY_NAME = "=", "@", "/", "&", "#", "%"

# Steps, to be appended to a chain.
CALL = SEPARATOR + "()"
"""A call whose arguments are not counted. See also `call`."""
INSTANCE = SEPARATOR + "!"
"""From a type to a value of that type."""
SUPER = SEPARATOR + "^"
"""From a class to what it inherits."""
MANY = SEPARATOR + "*"
"""From a value to a collection of such values, or to a function that returns one."""
ELEMENT = SEPARATOR + "[]"
"""From a collection to one of its values."""
MAYBE = SEPARATOR + "~"
"""The same value, no longer certain."""
MEMBER = SEPARATOR + "."
RESULT = SEPARATOR + "<"
"""With a number `n` after it: from a function `f` to a further result of its call, which is the symbol `f.n`."""
ANY_CALL = SEPARATOR + "("
"""What every call starts with."""

WILDCARD = "*"
"""The symbol whose values are the modules and spaces in which a file's other names are looked up, in order."""
ELEMENTS = "[]"
"""The member of a class that holds what its instances are collections of."""
DELEGATE = "->"
"""The member of a class that holds the value which supplies the members that it lacks, as with Rust's `Deref`."""
REQUIRED = "{}"
"""The member of an interface that holds its methods, if having those is enough to implement it. See `requirement`."""

_TAG = "`"
_TAGS = re.compile(_TAG + "[^.]*")


def parts(chain: Chain) -> list[str]:
    """The root, and then each step."""
    return chain.replace(SEPARATOR, "\0" + SEPARATOR).split("\0")


def call(count: int, types: Iterable[str] = ()) -> Chain:
    """The step of a call that chooses among overloads. `types` has none, or a name or `UNKNOWN` for each argument."""
    return f"{ANY_CALL}{','.join((str(count), *types))})"


def arguments(step: str) -> tuple[int | None, list[str]]:
    """The count and the types that `call` was given."""
    count, *types = step[len(ANY_CALL) : -1].split(",")
    return int(count) if count else None, types


def requirement(method: str, types: Iterable[str]) -> str:
    """The key under which an interface that has `REQUIRED` is exported, once for each of its methods."""
    return f"{REQUIRED}{method}({','.join(types)})"


def tagged(name: str, tag: str) -> str:
    """`name` kept apart from its other meanings, as a method is from a field in Java. A tag has no dot."""
    return name + _TAG + tag


def extension(name: str) -> str:
    """The symbol whose values are the parts that add a member of this name to some type."""
    return tagged(name, "extension")


def untagged(qualified: str) -> str:
    """A name as people write it."""
    return _TAGS.sub("", qualified) if _TAG in qualified else qualified


def member(chain: Chain, name: str) -> Chain:
    """`name` inside a module, space, class or instance."""
    return chain + MEMBER + name


def own(name: str) -> Chain:
    """A definition of this file that the code does not spell out, such as the class of `self`. It draws no edge."""
    return OWN + name


def module(specifier: str) -> Chain:
    """What an import names. `Language.locate` turns it into one of the roots below."""
    return MODULE + specifier


def file(path: str) -> Chain:
    """The module that is this file. A path that ends in `/` is a folder, which has only submodules."""
    return FILE + path


def space(key: str) -> Chain:
    """What any file exports under `key`. Its member `name` is what is exported under `key.name`."""
    return SPACE + key


def by_name(root: Chain) -> Chain:
    """The same root, where only a shared name says that it is meant."""
    return BY_NAME + root


def unknown_in(family: str) -> Chain:
    """`UNKNOWN`, for a value that comes from code of another family than the file's."""
    return UNKNOWN + family


def block(block_id: str) -> Chain:
    """A block by its id. The edge shows whenever such a block exists."""
    return BLOCK + block_id
