"""A block's syntax tree, less its comments and all that Prettier may change."""

import html
import re

from tree_sitter import Node

from kenning.parse.languages.javascript.nodes import field
from kenning.parse.syntax import field_text, operands, source, terms, unspaced

_DROPPED = frozenset({";", "(", ")", "comment", "html_comment", "empty_statement"})
# Whether these are there depends only on parentheses, as in `x => x` and `new Cart`.
_TRANSPARENT = frozenset({"parenthesized_expression", "parenthesized_type", "formal_parameters", "arguments"})
_RUNS = frozenset({"union_type", "intersection_type", "sequence_expression"})
_CLAUSES = ("initializer", "condition", "increment", "body")
_LOGICAL = frozenset({"&&", "||", "??"})
_EMBEDDED = re.compile(r"(css|keyframes|createGlobalStyle|styled|gql|graphql|html|markdown|md)\b|.*\.each$")
"""The tags of the templates whose text Prettier lays out."""
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
_DECIMAL = re.compile(r"([\d_]*+)\.?([\d_]*+)(?:e\+?(-?)0*+(\d*+))?")
_JSX_SPACE = " \t\n"


def expand(node: Node) -> list[Node | str]:
    """The tokens and further nodes that stand for `node`."""
    kind = node.type
    if kind in _DROPPED or kind == ",":
        return []
    if kind == "string":
        return _string(node)
    if kind == "number":
        return [_number(source(node))]
    if kind == "regex_flags":
        return ["".join(sorted(source(node)))]
    if kind == "template_string" and _is_embedded(node):
        return [
            "`",
            *(part if part.named_child_count else unspaced(part) for part in operands(node)),
            "`",
        ]
    if not node.child_count:
        return [source(node)]
    if kind in _TRANSPARENT or (kind == "required_parameter" and node.child_count == 1):
        return [*operands(node)]
    if operator := _operator(node):
        run = _run(node, operator)
        return [f"<{operator}", *run, ">"] if len(run) > 1 else run
    if kind == "jsx_element":
        return ["<jsx", *_jsx_children(node), ">"]
    if kind == "for_statement":  # Only here does a semicolon say something: which clause is which.
        return ["<for", *(field(node, name) or "<none>" for name in _CLAUSES), ">"]
    if kind in ("array", "array_pattern"):
        return ["<" + kind, *_elements(node), ">"]
    return ["<" + kind, *node.children, ">"]


def unescaped(text: str) -> str:
    """The value of what is between a string's quotes."""
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 2:
        number = int(code[1:], 16)
        return escape[0].lower() if 0xD800 <= number <= 0xDFFF else chr(number)
    return _CONTROLS.get(code, escape[0] if code in "0123456789u" else code)


def _string(node: Node) -> list[Node | str]:
    text, parent = source(node)[1:-1], node.parent or node
    if parent.type == "jsx_attribute":
        return ["<string", html.unescape(text), ">"]
    # A quoted name is the same name, and Prettier adds or drops such quotes.
    is_key = (
        node in (field(parent, "key"), field(parent, "name"), field(parent, "property")) or parent.type == "enum_body"
    )
    return [unescaped(text)] if is_key else ["<string", unescaped(text), ">"]


def _number(text: str) -> str:
    found = _DECIMAL.fullmatch(text.lower())
    if not found:
        return text.lower()
    whole, fraction, sign, exponent = found.groups("")
    fraction = fraction.rstrip("0")
    return (whole or "0") + (f".{fraction}" if fraction else "") + (f"e{sign}{exponent}" if exponent else "")


def _is_embedded(template: Node) -> bool:
    call = template.parent
    return bool(call and call.type == "call_expression" and _EMBEDDED.match(field_text(call, "function")))


def _operator(node: Node) -> str | None:
    """The operator of an expression whose grouping makes no difference."""
    if node.type == "binary_expression":
        operator = field_text(node, "operator")
        return operator if operator in _LOGICAL else None
    return node.type if node.type in _RUNS else None


def _run(node: Node, operator: str) -> list[Node | str]:
    return [*terms(node, lambda part: part.type.startswith("parenthesized") or _operator(part) == operator)]


def _elements(node: Node) -> list[Node | str]:
    """An array's elements, with a token for each hole, as in `[, second]`."""
    found: list[Node | str] = []
    previous = ""
    for child in node.children:
        if not child.is_extra:
            found.append("<hole>" if child.type == "," and previous in ("[", ",") else child)
            previous = child.type
    return found


def _jsx_children(node: Node) -> list[Node | str]:
    """An element's children, with its text as words. Prettier wraps text, and writes `{" "}` where it must."""
    found: list[Node | str] = []
    for child in operands(node):
        if child.type == "jsx_text":
            found += re.split(f"[{_JSX_SPACE}]+", source(child))
        elif child.type != "jsx_expression" or any(source(part).strip("'\" ") for part in operands(child)):
            found.append(child)
    return [part for part in found if part != ""]
