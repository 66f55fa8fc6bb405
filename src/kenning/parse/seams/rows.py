"""The sorts of row in which `frameworks` describes a framework. Patterns are regular expressions."""

from dataclasses import dataclass

from kenning.model.seams import Seam
from kenning.parse.seams.calls import Selector

Selectors = tuple[Selector, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class FrameworkRow:
    """Where a row holds."""

    within: str = ""
    """The families of languages, with spaces between. None means any file."""
    files: str = ""
    """Matches the paths."""
    needs: tuple[str, ...] = ()
    """A file has one of these, if any are given. Searching for them is far quicker than matching a pattern."""
    unless: tuple[str, ...] = ()
    """A file has none of these."""


@dataclass(frozen=True, eq=False)
class Spelt(FrameworkRow):
    """A key that a pattern finds in the text, outside comments. Its first group that matched is the key."""

    seam: Seam
    pattern: str
    offers: bool = False
    """Whether the block there offers the key. Otherwise it asks for it."""
    target: str = ""
    """Where an offer leads, if not to that block, or what an ask falls back on. `{key}`, `{folder}` and the
    pattern's named groups are filled in."""
    inside: str = ""
    """Matches the stretches of text to which the pattern is confined. Its named groups can be filled in too."""
    key: str = "{key}"
    methods: str = ""


@dataclass(frozen=True, eq=False)
class Located(FrameworkRow):
    """A file that offers something by where it lies. The first group of `files` is the key."""

    seam: Seam
    block: str = ""
    """The name of the block to which the offer leads, if the file has it."""
    by_key: bool = False
    """Whether each of its keys or variables offers its own name instead."""


@dataclass(frozen=True, eq=False)
class CallRow(FrameworkRow):
    """A call or annotation with one of some names. Of the rows that have a name, the first that fits is taken."""

    names: str
    on: str = ""
    """Matches the end of the receiver's text, which is empty if there is none."""
    is_annotation: bool = False


@dataclass(frozen=True, eq=False)
class Registers(CallRow):
    """Declares a route. An annotation's handler is what it stands on, and on a class it gives a prefix."""

    path: Selectors = (0,)
    handler: Selectors = (-1,)
    methods: Selectors = ()
    """Where they are given, if its name is not a method's."""
    default_methods: str = ""
    name: Selectors = ()
    is_regex: bool = False
    needs_router: bool = False
    """Whether a request looks the same, so that the receiver must look like a router or be made as one."""


@dataclass(frozen=True, eq=False)
class Groups(CallRow):
    """Makes a router. It holds for what is called on its result, and for all that is among its arguments."""

    prefix: Selectors = ()
    name: Selectors = ()
    name_ends: str = ""
    controller: Selectors = ()
    is_part: bool = False
    is_regex: bool = False


@dataclass(frozen=True, eq=False)
class Mounts(CallRow):
    """Puts a router that is declared elsewhere under its receiver."""

    router: Selectors = (-1,)
    prefix: Selectors = ()
    name: Selectors = ()
    replaces: bool = False


@dataclass(frozen=True, eq=False)
class Resources(CallRow):
    """Declares the usual routes of a controller."""

    actions: tuple[tuple[str, str, str, str], ...] = ()
    """The method, path, action and name of each."""
    name: Selectors = ()


@dataclass(frozen=True, eq=False)
class Requests(CallRow):
    """Asks for a path."""

    path: Selectors = (0, "url", "path")
    methods: Selectors = ("method", "type")
    default_methods: str = ""
    is_based: bool = False


@dataclass(frozen=True, eq=False)
class Keyed(CallRow):
    """Offers or asks for a key that an argument holds, or that the receiver is if no argument is named."""

    seam: Seam = Seam.EVENT
    key: Selectors = (0,)
    offers: bool = False
    handler: Selectors = (-1,)
    is_typed: bool = False
    """Whether the key is the name of a class or a signal. An annotation takes it from its function's parameter."""


@dataclass(frozen=True, eq=False)
class CallsBack(CallRow):
    """Names methods of its own class by symbols."""

    by_position: bool = True
    options: tuple[str, ...] = ("if", "unless", "with")


@dataclass(frozen=True, eq=False)
class Starts(CallRow):
    """Starts the program that its arguments name."""

    interpreter: str = ""
    """What it puts before them."""
