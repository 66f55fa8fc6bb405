"""How Rust's names are spelt as symbols. A module, a field and a macro may each share its name with a function."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.syntax import operands, source


def module(name: str) -> str:
    """The symbol of a module or crate."""
    return chains.tagged(name, "mod")


def field(name: str) -> str:
    """The symbol of a field."""
    return chains.tagged(name, "field")


def macro(name: str) -> str:
    """The symbol of a macro."""
    return chains.tagged(name, "macro")


def holder(name: str) -> str:
    """The symbol of a name that stands before `::`. By convention, only a type's starts with a capital."""
    return name if is_capitalized(name) else module(name)


def is_capitalized(name: str) -> bool:
    """Whether a name is that of a type, a variant or a constant."""
    return name.lstrip("_")[:1].isupper()


def name_of(node: Node | None) -> str:
    """An identifier, without the prefix that lets it be a keyword."""
    return source(node).removeprefix("r#")


def segments(node: Node | None) -> list[str]:
    """The names in a path, without its type arguments. One that starts with `::` starts with an empty name."""
    found = []
    while node and node.type in ("scoped_identifier", "scoped_type_identifier", *_GENERIC):
        if node.type in _GENERIC:
            node = operands(node)[0]
        else:
            found.append(name_of(node.child_by_field_name("name")))
            node = node.child_by_field_name("path")
    return [name_of(node), *reversed(found)]


_GENERIC = ("generic_type", "generic_type_with_turbofish")
