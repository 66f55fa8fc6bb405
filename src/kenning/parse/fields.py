"""Reads the children that a grammar gives names to."""

from tree_sitter import Node

from kenning.parse.syntax import source


def field_text(node: Node, name: str) -> str:
    """The text of the child in a field, or nothing if there is none."""
    return source(node.child_by_field_name(name))
