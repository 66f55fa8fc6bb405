"""A Python block's syntax tree, less its comments and all that black or ruff may change."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.model.blocks import Block, Kind
from kenning.parse.syntax import descendants, flatten, line_of, nodes_within, operands, source

_PUNCTUATION = {",", ";", "(", ")", "comment", "line_continuation"}
# Which of these the grammar sees depends only on parentheses.
_SAME = dict.fromkeys(("expression_list", "pattern_list", "tuple_pattern", "expression_statement"), "tuple")
_TRANSPARENT = {"parenthesized_expression", "parenthesized_list_splat", "with_clause", "with_item", "case_pattern"}
_TAKE_BARE_TUPLES = {"delete_statement", "with_item", "except_clause"}
_STRINGS = ("string", "concatenated_string")
_DEFINITIONS = {"decorated_definition", "function_definition", "class_definition"}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[^}]*\}|.)", re.DOTALL)


def nodes_of(root: Node, block: Block) -> list[Node]:
    """The nodes that make a block. A formatter parts the statements that share a line, so lines are not enough."""
    found = nodes_within(root, block)
    if block.kind is Kind.FILE:
        return found
    return next(([node] for node in descendants(*found or [root]) if _defines(node, block)), found)


def _defines(node: Node, block: Block) -> bool:
    if line_of(node) != block.start:
        return False
    if block.kind is Kind.VARIABLE:
        targets = source(node).removesuffix(source(_assigned(node))) if node.type == "assignment" else ""
        return block.name in re.findall(r"\w+", targets)
    return node.type == "type_alias_statement" if block.kind is Kind.TYPE else node.type in _DEFINITIONS


def _assigned(assignment: Node) -> Node | None:
    value: Node | None = assignment
    while value and value.type == "assignment":
        value = value.child_by_field_name("right")
    return value


def expand(node: Node) -> list[Node | str]:
    """The tokens and further nodes that stand for `node`."""
    kind = node.type
    if kind in _PUNCTUATION or _is_docstring(node):
        return []
    if kind in _STRINGS:
        return [*_string(node), ">"]
    if kind in ("integer", "float"):
        return [_number(source(node))]
    if kind == "type":
        return ["<type", *_annotation(node), ">"]
    if kind == "format_specifier":
        return list(_specifier(node))
    if not node.child_count and kind != "block":
        return [source(node)]
    parts: list[Node | str] = [child for child in node.children if child.type not in _PUNCTUATION]
    has_comma = any(child.type == "," for child in node.children)
    if _adds_nothing(node, has_comma):
        return parts
    if kind == "subscript" and has_comma:
        parts = [*parts[:2], "<tuple", *parts[2:-1], ">", parts[-1]]  # `a[0, 1]` is `a[(0, 1)]`.
    return ["<" + _SAME.get(kind, kind), *parts, ">"]


def _adds_nothing(node: Node, has_comma: bool) -> bool:
    """Whether a formatter may add or drop this node, while keeping what is inside it."""
    kind = node.type
    if kind == "argument_list":
        inside = [child.type for child in operands(node)]
        return inside == ["generator_expression"] or _holder(node) == "class_definition"
    if kind in _SAME or kind == "tuple":
        return _holder(node) in _TAKE_BARE_TUPLES or (not has_comma and node.child_count != 2)
    return kind in _TRANSPARENT


def _holder(node: Node) -> str:
    parent = node.parent
    while parent and parent.type == "parenthesized_expression":
        parent = parent.parent
    return parent.type if parent else ""


def _is_docstring(node: Node) -> bool:
    if node.type != "expression_statement" or node.child_count != 1:
        return False
    only = node.children[0]
    while only.type == "parenthesized_expression":
        only = next(child for child in only.children[1:] if not child.is_extra)
    return only.type in _STRINGS and all(isinstance(part, str) for part in _string(only))


def _annotation(node: Node) -> list[str]:
    """An annotation's tokens without its tree, whose shape changes when it is put in parentheses."""

    def leaves(part: Node) -> list[Node | str]:
        if part.type == ",":
            return [","]
        return [*part.children] if part.child_count and part.type not in _STRINGS else expand(part)

    tokens = list(flatten(node.children, leaves))
    followed = zip(tokens, [*tokens[1:], "]"], strict=False)
    return [token for token, following in followed if token != "," or following not in (",", "]", "}")]


def _number(text: str) -> str:
    spelt = text.lower().replace("_", "")
    try:
        return repr(int(spelt, 0)) if len(spelt) < 1000 else spelt
    except ValueError:
        digits = spelt.rstrip("jl")
        return repr(float(digits)) + spelt[len(digits) :] if re.fullmatch(r"[\d.]+(e[-+]?\d+)?", digits) else spelt


def _string(node: Node) -> list[Node | str]:
    """A string's value. Adjacent literals are joined, and quotes and the case of escapes make no difference."""
    parts: list[Node | str] = ["'"]  # The quote keeps a string apart from a name that is spelt the same.
    prefix = ""
    for literal in [node] if node.type == "string" else [child for child in node.children if child.type == "string"]:
        prefix = source(literal.children[0]).lower().rstrip("'\"")
        for part in literal.children[1:-1]:
            if part.type == "interpolation":
                parts += (part, "'")
                continue
            text = source(part)
            text = text.replace("\\", "\\\\") if "r" in prefix else _ESCAPE.sub(_unescaped, text)
            is_template = "f" in prefix or "t" in prefix
            parts[-1] = f"{parts[-1]}{text.replace('{{', '{').replace('}}', '}') if is_template else text}"
    return ["<bytes" if "b" in prefix else "<template" if "t" in prefix else "<text", *parts]


def _specifier(node: Node) -> Iterator[Node | str]:
    """What follows the colon in `f"{x:>{width}.2f}"`. The grammar has no nodes for its plain text."""
    text, done = node.text or b"", 0
    for field in node.named_children:
        yield from (text[done : field.start_byte - node.start_byte].decode(), field)
        done = field.end_byte - node.start_byte
    yield text[done:].decode()


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return code if code in "'\"" else "" if code == "\n" else f"\\{code[0]}{code[1:].lower()}"
