"""The sorts of row in which `frameworks` describes a framework. Patterns are regular expressions.

Rows never change, but are not frozen: that would add 15 ms to every command that parses a file.
"""

from dataclasses import dataclass

from kenning.model.seams import Seam
from kenning.parse.seams.calls import Selector

Selectors = tuple[Selector, ...]


@dataclass(eq=False, repr=False, kw_only=True)
class FrameworkRow:
    """Where a row holds."""

    within: str = ""
    """The families of languages, with spaces between. None means any file."""
    files: str = ""
    """Matches the paths, by RE2."""
    needs: tuple[str, ...] = ()
    """A file has one of these, if any are given. Searching for them is far quicker than matching a pattern."""
    unless: tuple[str, ...] = ()
    """A file has none of these."""

    @property
    def cues(self) -> tuple[str, ...]:
        """The words without any of which it does not hold."""
        return self.needs


@dataclass(eq=False, repr=False)
class Spelt(FrameworkRow):
    """A key that a pattern finds in the text, outside comments. Its first group that matched is the key."""

    seam: Seam
    pattern: str
    offers: bool = False
    """Whether the block there offers the key. Otherwise it asks for it."""
    target: str = ""
    """Where an offer leads, if not to that block, or what an ask falls back on. The pattern's named groups are
    filled in, here and in `key` and `methods`, and so are the forms of the key that `spelt.py` lists."""
    inside: str = ""
    """Matches the stretches of text to which the pattern is confined. Its named groups can be filled in too."""
    key: str = "{key}"
    methods: str = ""
    unless_said: str = ""
    """Matches nowhere in the file, once it is filled in."""
    near: tuple[str, ...] = ()
    """As `needs`, but each match starts on a line that has one, so no other line is searched."""

    @property
    def cues(self) -> tuple[str, ...]:
        return self.near or self.needs


class Queries(Spelt):
    """Asks for a table. Of many changes to it, only those to a column that is named nearby are meant."""


class Alters(Spelt):
    """Offers a change to a table."""


@dataclass(eq=False, repr=False)
class Located(FrameworkRow):
    """A file that offers something by where it lies. The first group of `files` is the key."""

    seam: Seam
    block: str = ""
    """The name of the block to which the offer leads, if the file has it."""
    by_key: bool = False
    """Whether each of its keys or variables offers its own name instead."""


@dataclass(eq=False, repr=False)
class CallRow(FrameworkRow):
    """A call or annotation with one of some names. Of the rows that have a name, the first that fits is taken."""

    names: str
    on: str = ""
    """Matches the end of the receiver's text, which is empty if there is none."""
    is_annotation: bool = False

    @property
    def cues(self) -> tuple[str, ...]:
        return self.needs or tuple(self.names.split())


@dataclass(eq=False, repr=False)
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
    """Whether a request looks the same, so that the receiver must look like a router, or the handler like one."""
    needs_slash: bool = False
    """Whether other libraries have such methods, so that the path must look like one, or the receiver be a router."""
    takes_subtree: bool = False
    """Whether a path that ends in a slash takes all below it."""


@dataclass(eq=False, repr=False)
class Groups(CallRow):
    """Makes a router. It holds for what is called on its result, and for all that is among its arguments."""

    prefix: Selectors = ()
    name: Selectors = ()
    name_ends: str = ""
    controller: Selectors = ()
    is_part: bool = False
    is_regex: bool = False


@dataclass(eq=False, repr=False)
class Mounts(CallRow):
    """Puts a router that is declared elsewhere under its receiver."""

    router: Selectors = (-1,)
    prefix: Selectors = ()
    name: Selectors = ()
    replaces: bool = False


@dataclass(eq=False, repr=False)
class Resources(CallRow):
    """Declares the usual routes of a controller."""

    actions: tuple[tuple[str, str, str, str], ...] = ()
    """The method, path, action and name of each."""
    name: Selectors = ()
    """Where their name is given, if it is not their path."""


@dataclass(eq=False, repr=False)
class Requests(CallRow):
    """Asks for a path."""

    path: Selectors = (0, "url", "path")
    methods: Selectors = ("method", "type")
    default_methods: str = ""
    is_based: bool = False
    needs_client: bool = False
    """Whether much else has these names, so that the receiver must look like a client, or the argument like a path."""


@dataclass(eq=False, repr=False)
class Keyed(CallRow):
    """Offers or asks for a key that an argument holds, or that the receiver is if no argument is named."""

    seam: Seam = Seam.EVENT
    key: Selectors = (0,)
    offers: bool = False
    handler: Selectors = (-1,)
    title: str = "on {}"
    """The name of the block that an inline handler gets."""
    is_typed: bool = False
    """Whether the key is the name of a class or a signal. An annotation takes it from its function's parameter."""


@dataclass(eq=False, repr=False)
class CallsBack(CallRow):
    """Names methods of its own class by symbols."""

    by_position: bool = True
    options: tuple[str, ...] = ("if", "unless", "with")


@dataclass(eq=False, repr=False)
class Starts(CallRow):
    """Starts the program that its arguments name."""

    interpreter: str = ""
    """What it puts before them."""
