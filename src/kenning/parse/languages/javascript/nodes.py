"""Small questions about nodes, which the JavaScript and TypeScript grammars answer alike."""

import re

from tree_sitter import Node

from kenning.parse.syntax import field_text, operands, source

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
WRAPPERS = frozenset(
    {"parenthesized_expression", "non_null_expression", "satisfies_expression", "instantiation_expression"}
)
"""Expressions that have the value and the type of their first part."""

_NAMES = frozenset(
    {"identifier", "type_identifier", "property_identifier", "private_property_identifier", "number"}
    | {"shorthand_property_identifier", "shorthand_property_identifier_pattern", "default"}
)
_PLAIN_KEY = re.compile(r"[^\W\d][\w$]*|[^\s.`=\\(~]+( [^\s.`=\\(~]+)*")
_WELL_KNOWN_SYMBOL = re.compile(r"\[\s*Symbol\.(\w+)\s*\]")


def field(node: Node, name: str) -> Node | None:
    """The child in a field."""
    return node.child_by_field_name(name)


def has(node: Node, token: str) -> bool:
    """Whether a keyword such as `static` is among a node's children."""
    return any(child.type == token for child in node.children)


def bare(node: Node) -> Node:
    """An expression without the parentheses and assertions around it."""
    while (node.type in WRAPPERS or node.type == "as_expression") and (inside := operands(node)):
        node = inside[0]
    return node


def literal(node: Node | None) -> str | None:
    """The text of a string, or of a template with nothing put in."""
    if not node or node.type not in ("string", "template_string"):
        return None
    text = source(node)[1:-1]
    return text if text.isprintable() and (node.type == "string" or "${" not in text) else None


def key(node: Node | None) -> str:
    """The name of a definition or member. It is empty if it is computed, or could not be told from a dotted name."""
    if node and node.type in _NAMES:
        return source(node).replace(".", "_")
    if node and node.type == "computed_property_name":
        found = _WELL_KNOWN_SYMBOL.fullmatch(source(node))
        return f"@@{found[1]}" if found else ""
    text = literal(node) or ""
    return text if _PLAIN_KEY.fullmatch(text) else ""


def dotted(node: Node | None) -> list[str]:
    """The names in `a.b.c`, or none for any other expression."""
    names = []
    while node and node.type in ("member_expression", "nested_identifier"):
        names.append(field_text(node, "property"))
        node = field(node, "object")
    return [source(node), *reversed(names)] if node and node.type in ("identifier", "this") else []


def is_reference(node: Node) -> bool:
    """Whether a value only names something else."""
    return node.type == "shorthand_property_identifier" or bool(dotted(node))


def arguments(call: Node) -> list[Node]:
    """The arguments of a call. A tagged template is its own one argument."""
    found = field(call, "arguments")
    return [found] if found and found.type != "arguments" else operands(found)


def parameters(function: Node) -> list[Node]:
    """The parameters of a function, with or without parentheses."""
    only = field(function, "parameter")
    return [only] if only else operands(field(function, "parameters"))


def bound_names(pattern: Node) -> list[str]:
    """The names that a pattern binds."""
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [source(pattern)]
    only = field(pattern, "value") or field(pattern, "left")
    return [name for part in ([only] if only else operands(pattern)) for name in bound_names(part)]


def statement(node: Node) -> Node:
    """A declaration with the `export` or `declare` before it, or an expression with its semicolon."""
    while node.parent and node.parent.type in ("export_statement", "ambient_declaration", "expression_statement"):
        node = node.parent
    return node


def comment_above(node: Node) -> str:
    """The JSDoc comment of the statement or member that `node` is part of."""
    while node.parent and node.parent.type in _DOCUMENTED:
        node = node.parent
    above = node.prev_named_sibling
    return source(above) if above and above.type == "comment" and source(above).startswith("/**") else ""


_DOCUMENTED = frozenset(
    {"variable_declarator", "lexical_declaration", "variable_declaration", "export_statement"}
    | {"assignment_expression", "expression_statement", "pair", "field_definition"}
)
