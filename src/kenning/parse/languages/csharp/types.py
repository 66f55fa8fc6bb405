"""Reads C#'s type names and parameter lists off the tree. Nothing here records a reference."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.global_names import space_of
from kenning.parse.specs.walked import CSHARP
from kenning.parse.syntax import field_text, operands, source

NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")
BUILT_IN_VALUE = chains.space("C# built-in") + chains.INSTANCE
"""Unlike `chains.FOREIGN`, it reaches the linker, which may know an extension method for it."""

_WRAPPERS = ("nullable_type", "ref_type", "scoped_type")
# A task counts as a collection of its result, which `await` takes out.
_COLLECTIONS = {
    *("List", "IList", "IReadOnlyList", "IEnumerable", "IAsyncEnumerable", "ICollection", "IReadOnlyCollection"),
    *("HashSet", "ISet", "Queue", "Stack", "Span", "ReadOnlySpan", "ImmutableArray", "Task", "ValueTask"),
}
_NUMBERS = {"sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "char", "float", "double", "decimal"}
_BUILT_IN = {*_NUMBERS, "bool", "string"}


class Parameter(NamedTuple):
    """One parameter of a method, lambda or record."""

    name: Node
    type: Node | None
    default: Node | None
    is_variadic: bool


def type_symbol(name: str, arity: int = 0) -> str:
    """The symbol of a type. A property may have its type's name, and types may differ only in their arity."""
    return chains.tagged(name, str(arity))


def named(node: Node, as_type: bool = True) -> Chain:
    """The chain of a name. What qualifies it is read as in an expression, since it may be a namespace."""
    parts = operands(node)
    if node.type == "qualified_name":
        return chains.member(named(parts[0], as_type=False), named(parts[-1], as_type))
    if node.type == "alias_qualified_name":
        root = chains.space(space_of(CSHARP.family, "")) if source(parts[0]) == "global" else source(parts[0])
        return chains.member(root, named(parts[-1], as_type))
    if node.type == "generic_name":
        return type_symbol(identifier(parts[0]), sum(part.type == "," for part in parts[-1].children) + 1)
    return type_symbol(identifier(node)) if as_type else identifier(node) or chains.UNKNOWN


def identifier(node: Node | None) -> str:
    """A name without its type arguments, or the `@` that lets it be a keyword."""
    return source(node.children[0] if node and node.type == "generic_name" else node).lstrip("@")


def value_of(node: Node | None) -> Chain:
    """The chain of a value that has this type."""
    if not node or node.type == "implicit_type" or source(node) == "dynamic":
        return chains.UNKNOWN
    if node.type in _WRAPPERS:
        return value_of(node.child_by_field_name("type"))
    if node.type == "array_type":
        return value_of(node.child_by_field_name("type")) + chains.MANY
    if node.type == "generic_name" and identifier(node) in _COLLECTIONS and (held := operands(node.children[-1])):
        return value_of(held[0]) + chains.MANY
    return named(node) + chains.INSTANCE if node.type in NAMES else BUILT_IN_VALUE


def spelling(node: Node | None) -> str:
    """A type's name for telling overloads apart: without its namespace, its spaces and its commas."""
    if not node or node.type == "implicit_type":
        return chains.UNKNOWN
    return re.sub(r"\w+\s*(\.|::)|\s", "", source(node)).replace(",", ";")


def accepts(parameter: str, argument: str) -> bool:
    """Only built-in types are known never to convert, since any other may have an implicit operator."""
    pair = {parameter, argument}
    return parameter == argument or not pair <= _BUILT_IN or pair <= _NUMBERS


def parameters(listed: Node | None) -> Iterator[Parameter]:
    """The parameters in a list. The grammar gives `params` no node of its own."""
    if not listed:
        return
    if listed.type == "implicit_parameter":
        yield Parameter(listed, None, None, False)
    for node in (*(each for each in operands(listed) if each.type == "parameter"), listed):
        if field_text(node, "name") and (name := node.child_by_field_name("name")):
            last = operands(node)[-1]
            default = last if node is not listed and last != name else None
            yield Parameter(name, node.child_by_field_name("type"), default, node is listed)
