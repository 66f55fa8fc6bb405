"""What a language's query says of the nodes of one tree.

Each pattern gives one node a role, by a capture of that name. Its other captures are that node's parts, or flags if
they start with `is.`. The first pattern that gives a node a role decides it, and later ones may add parts.

A pattern may `#set!` how its name is spelt: `joint` stands between the nodes of a name that has several, `pick` is a
regular expression whose group is the name, and `as` is a template for it, such as `var.{}`. A `tag` keeps the name
apart from its other meanings.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files

from tree_sitter import Node, QueryCursor

from kenning.parse.specs import Spec
from kenning.parse.syntax import compiled


class Role(StrEnum):
    """What a node is. Most take a `@name`, and a definition's signature ends where its `@body` starts."""

    # Definitions. Inside a function they are local names. One that `@is.private` is hidden from other files, one that
    # `@is.global` is the file's wherever it lies, and one that `@is.field` cannot be named without a receiver.
    # One that `@is.secondary` yields its id to the others, and other files may guess at one that `@is.exported`.
    CLASS = auto()
    """If it `@is.open` it runs on to the next class, and it may `#set!` another `kind` of block."""
    NAMESPACE = auto()
    """A class whose functions are no methods."""
    EXTENSION = auto()
    """It adds members and bases to the type `@receiver`, and is no block."""
    AMENDMENT = auto()
    """A block that alters the class of its name."""
    FUNCTION = auto()
    """It returns `@declared` or `@value`, and may belong to a table `@owner`, or extend a `@receiver`."""
    VARIABLE = auto()
    """It has the type `@declared`, or is `@value`, or is `@each` element of something."""
    TYPE = auto()
    ALIAS = auto()
    """Another name for `@value`, which is no block."""
    SUITE = auto()
    CASE = auto()
    """These two are tests that are named by a title. One may `#set!` the text of the node `until` which it runs."""
    BASE = auto()
    """The class around it inherits `@value`, or else what it names."""
    PARAMETER = auto()
    LOCAL = auto()
    SCOPE = auto()
    """Its local names end with it. A lambda's parameter is `@value`, or `@each` element of something."""

    # Other files
    PACKAGE = auto()
    """If it `@is.whole`, it is all that the file sees, and not only what the file defines."""
    IMPORT = auto()
    """It takes `@path`, or its member `@name`, perhaps `@as` another name, or if it `@is.wildcard` all but that."""
    EXPORT = auto()
    """An entry in the list of the names that other files see."""
    LOAD = auto()
    """It gives the file `@path`, and takes all its names if it `@is.wildcard`."""

    # Expressions. The operand of each is `@value`.
    REFERENCE = auto()
    MODULE = auto()
    """A name that is spelt from the root of all packages."""
    ADDRESS = auto()
    """A name of several parts in the file's package, and perhaps its `@field`, `through` a member that is set."""
    MEMBER = auto()
    CALL = auto()
    """It has `@arguments`, and one more if it `@is.trailed`."""
    SAME = auto()
    """With no operand, it only keeps a node from the role that a later pattern would give it."""
    INSTANCE = auto()
    MANY = auto()
    ELEMENT = auto()
    SELF = auto()
    SUPER = auto()
    LITERAL = auto()

    # The rest
    LABEL = auto()
    """What tells overloads apart, in a parameter or an argument."""
    COMMENT = auto()
    """It is about the definition below it, or if it `@is.inner` about the one around it."""
    PREAMBLE = auto()
    """Code that belongs to the definition below it, and perhaps `@is.signature`."""
    SKIP = auto()


_ROLES = {role.value: role for role in Role}


@dataclass(eq=False, slots=True)
class Marked:
    """A node in its role."""

    role: Role
    node: Node
    pattern: int
    parts: dict[str, list[Node]]
    settings: dict[str, str | None]
    """What its patterns `#set!`."""
    siblings: list["Marked"] = field(default_factory=list)
    """The further names that the same node defines."""

    def part(self, name: str) -> Node | None:
        """The first node of a part."""
        return next(iter(self.parts.get(name, ())), None)

    def has(self, flag: str) -> bool:
        """Whether `@is.flag` was captured."""
        return f"is.{flag}" in self.parts


def marks_in(root: Node, spec: Spec) -> dict[int, Marked]:
    """By the id of each node that has a role."""
    query = compiled(spec.grammars[0], _query_text(spec.name))
    marks: dict[int, Marked] = {}
    for pattern, parts in sorted(QueryCursor(query).matches(root), key=lambda match: match[0]):
        for name in parts.keys() & _ROLES.keys():
            for node in parts[name]:
                mark = Marked(_ROLES[name], node, pattern, dict(parts), dict(query.pattern_settings(pattern)))
                if (first := marks.setdefault(node.id, mark)) is not mark and first.role is mark.role:
                    _merge(first, mark)
    return marks


def _merge(first: Marked, mark: Marked) -> None:
    if mark.pattern == first.pattern and "joint" in mark.settings:  # Each match has one more node of the name.
        for part in mark.parts.keys() & {"name", "path"}:
            first.parts[part] = sorted({*first.parts[part], *mark.parts[part]}, key=lambda node: node.start_byte)
        return
    name = mark.parts.get("name")
    same = [each for each in (first, *first.siblings) if not name or each.parts.get("name", name) == name]
    for each in same:
        each.parts, each.settings = mark.parts | each.parts, mark.settings | each.settings
    if not same and mark.pattern == first.pattern:
        first.siblings.append(mark)


@cache
def _query_text(name: str) -> str:
    return files(__package__).joinpath("queries", f"{name}.scm").read_text("utf-8")
