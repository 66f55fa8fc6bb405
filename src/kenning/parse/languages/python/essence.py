"""A Python block's syntax tree, less its comments and all that black or ruff may change."""

import re

from tree_sitter import Node

from kenning.parse.syntax import source

_PUNCTUATION = {",", ";", "(", ")", "comment", "line_continuation"}
# Which of these the grammar sees depends only on parentheses, or on whether a type is written in them.
_SAME = {"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"}
_TRANSPARENT = {"parenthesized_expression", "type", "type_parameter", "member_type", "with_clause", "with_item"}
_ESCAPE = re.compile(r"\\(\r?\n|[xuU][0-9a-fA-F]+|N\{[^}]*\}|.)", re.DOTALL)


def expand(node: Node) -> list[Node | str]:
    """The tokens and further nodes that stand for `node`."""
    kind = node.type
    if kind in _PUNCTUATION or _is_docstring(node):
        return []
    if kind in ("string", "concatenated_string"):
        return ["<string", *_string(node), ">"]
    if kind in ("integer", "float"):
        return [_number(source(node))]
    if not node.child_count:
        return [source(node)]
    parts: list[Node | str] = [child for child in node.children if child.type not in _PUNCTUATION]
    has_comma = any(child.type == "," for child in node.children)
    if _adds_nothing(node, has_comma):
        return parts
    if kind == "subscript" and len(parts) == 4 and has_comma:
        parts.append(",")  # `a[0,]` is not `a[0]`.
    return ["<" + _SAME.get(kind, kind), *parts, ">"]


def _adds_nothing(node: Node, has_comma: bool) -> bool:
    """Whether a formatter may add or drop this node, while keeping what is inside it."""
    kind, parent = node.type, node.parent.type if node.parent else ""
    return (
        kind in _TRANSPARENT
        or (kind in ("tuple_pattern", "tuple") and not has_comma and node.child_count > 2)
        or (kind in ("tuple", "expression_list") and parent in ("delete_statement", "with_item"))
        or (kind == "argument_list" and parent == "class_definition")
    )


def _is_docstring(node: Node) -> bool:
    if node.type != "expression_statement" or node.child_count != 1:
        return False
    only = node.children[0]
    return only.type == "string" and all(part.type != "interpolation" for part in only.children)


def _number(text: str) -> str:
    try:
        return repr(int(text, 0)) if len(text) < 1000 else text.lower()
    except ValueError:
        digits = text.lower().rstrip("jl")
        return (repr(float(digits)) if re.fullmatch(r"[\d.]+(e[-+]?\d+)?", digits) else digits) + text[
            len(digits) :
        ].lower()


def _string(node: Node) -> list[Node | str]:
    """A string's value. Adjacent literals are joined, and quotes and the case of escapes make no difference."""
    parts: list[Node | str] = [""]
    literals = [node] if node.type == "string" else [child for child in node.children if child.type == "string"]
    for literal in literals:
        prefix = source(literal.children[0]).lower().rstrip("'\"")
        for part in literal.children[1:-1]:
            if part.type == "interpolation":
                parts += (part, "")
                continue
            text = source(part).replace("\r\n", "\n")
            text = text.replace("\\", "\\\\") if "r" in prefix else _ESCAPE.sub(_unescaped, text)
            parts[-1] = f"{parts[-1]}{text.replace('{{', '{').replace('}}', '}') if 'f' in prefix else text}"
    return ["bytes" if "b" in prefix else "text", *parts]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return code if code in "'\"" else "" if code == "\n" else f"\\{code[0]}{code[1:].lower()}"
