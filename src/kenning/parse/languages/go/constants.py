"""A constant that has no value repeats the last one above it in its group, and `iota` counts the lines."""

from functools import lru_cache

from tree_sitter import Node

from kenning.parse.syntax import operands


def place_and_giver(spec: Node) -> tuple[int, Node]:
    """A constant's place in its group, and the constant whose type and value it has."""
    return _group(spec.parent).get(spec, (0, spec))


@lru_cache(maxsize=1)
def _group(declaration: Node | None) -> dict[Node, tuple[int, Node]]:
    found, giver = {}, None
    for place, spec in enumerate(operands(declaration)):
        giver = spec if spec.child_by_field_name("value") else giver
        found[spec] = place, giver or spec
    return found
