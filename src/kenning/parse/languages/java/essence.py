"""What Java's formatters change beyond white space: the order of modifiers and imports, and how strings are broken."""

import textwrap

from tree_sitter import Node

from kenning.parse.syntax import field_text, operands, source

_TEXT_BLOCK = '"""'


def expand(node: Node) -> list[Node | str] | None:
    """What stands for `node` in a fingerprint, or `None` if it needs no special care."""
    match node.type:
        case "import_declaration":
            return []  # A formatter sorts them, and drops those that are not used.
        case "modifiers":
            return [*operands(node), *sorted(child.type for child in node.children if not child.is_named)]
        case "string_literal":
            return [_string(node)]
        case "binary_expression" if _is_sum(node):
            return _sum(node)
    return None


def _string(node: Node) -> str:
    text = source(node)
    if not text.startswith(_TEXT_BLOCK):
        return text
    return _TEXT_BLOCK + textwrap.dedent(text.partition("\n")[2])


def _is_sum(node: Node) -> bool:
    return node.type == "binary_expression" and field_text(node, "operator") == "+"


def _sum(node: Node) -> list[Node | str]:
    """The terms of a sum, with each run of strings joined into one."""
    terms = []
    while _is_sum(node) and len(operands(node)) == 2:
        node, last = operands(node)
        terms.append(last)
    joined: list[Node | str] = []
    for term in (node, *reversed(terms)) if terms else operands(node):
        if term.type != "string_literal" or source(term).startswith(_TEXT_BLOCK):
            joined.append(term)
        elif joined and isinstance(joined[-1], str):
            joined[-1] = joined[-1][:-1] + source(term)[1:]
        else:
            joined.append(source(term))
    return joined if len(joined) == 1 else ["<sum", *joined, ">"]
