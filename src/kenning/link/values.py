"""What a chain can lead to."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple


class ValueKind(IntEnum):
    """The sorts of value."""

    UNKNOWN = auto()
    FOREIGN = auto()
    MODULE = auto()
    INNER_MODULE = auto()
    DATA = auto()
    """All or part of what an imported file that is not code holds."""
    SPACE = auto()
    CLASS = auto()
    PART = auto()
    INSTANCE = auto()
    SUPER = auto()
    FUNCTION = auto()
    HOLDER = auto()
    """A variable, field or property. What it holds is worked out only if a further step needs it."""


class Value(NamedTuple):
    """A value, by the file and the symbol that define it.

    A space has its key for a name, and for a path the repository from which it is seen. A folder has the path of the
    file that imports it, which gives it a language.
    """

    form: ValueKind
    path: str = ""
    name: str = ""
    depth: int = 0
    """How many collections it is wrapped in. A function that is only known by its result counts as one."""


class Resolution(NamedTuple):
    """Where a chain has led."""

    values: tuple[Value, ...]
    """One for each possibility."""
    named: tuple[str, ...] = ()
    """The blocks that its last step named."""
    certain: bool = True
    """Whether it surely named just those, and surely has one of these values."""
    runs: bool = False
    """Whether naming them calls them, as with a property."""


Target = tuple[str, str, str, bool]
"""An edge's relation, far end, `via` and certainty."""

UNKNOWN, FOREIGN = Value(ValueKind.UNKNOWN), Value(ValueKind.FOREIGN)
ANYTHING, OUTSIDE = Resolution((UNKNOWN,)), Resolution((FOREIGN,))


def either(outcomes: Iterable[Resolution], certain: bool = True) -> Resolution:
    """Several possibilities as one. It stays certain only if they all name the same blocks."""
    distinct = list(dict.fromkeys(outcomes))
    if len(distinct) < 2:
        only = distinct[0] if distinct else ANYTHING
        return only if certain else only._replace(certain=False)
    values = tuple(dict.fromkeys(value for outcome in distinct for value in outcome.values))
    named = tuple(dict.fromkeys(block for outcome in distinct for block in outcome.named))
    agreed = all(outcome.certain and outcome.named == named for outcome in distinct)
    return Resolution(values, named, certain and agreed, any(outcome.runs for outcome in distinct))
