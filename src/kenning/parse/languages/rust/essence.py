"""What rustfmt changes beyond white space and commas."""

from itertools import groupby

from tree_sitter import Node

from kenning.parse.languages.rust.macros import GRAMMAR
from kenning.parse.syntax import field_text, operands, source, syntax_tree, unspaced

_JUMPS = ("return_expression", "break_expression", "continue_expression")
_SORTED = ("use_declaration", "extern_crate_declaration")


def in_order(nodes: list[Node]) -> list[Node]:
    """Items with each run of imports or of `mod` declarations sorted, and each keeping its attributes."""
    items: list[list[Node]] = [[]]
    for node in nodes:
        if not node.is_extra:
            items[-1].append(node)
            items += [] if node.type == "attribute_item" else [[]]
    runs = groupby(filter(None, items), lambda item: _is_sorted(item[-1]))
    ordered = (item for is_sorted, run in runs for item in (sorted(run, key=_sort_key) if is_sorted else run))
    return [node for item in ordered for node in item]


def expand(node: Node) -> list[Node | str] | None:
    """What stands for `node` in a fingerprint, or `None` if it needs no special care."""
    match node.type:
        case "block" | "declaration_list":
            only = _only_expression(node)
            return [only] if only else ["{", *in_order(node.named_children), "}"]
        case "expression_statement" if node.children[0].type in _JUMPS or node.child_count == 1:
            return [node.children[0]]
        case "use_declaration":
            return ["use", *operands(node)[:-1], *sorted(_imports(operands(node)[-1]))]
        case "attribute_item":
            return [*_derived(node)] or None
        case "or_pattern" | "match_pattern" | "trait_bounds" | "match_arm":
            return [*operands(node)]
        case "where_clause" | "type_parameters" | "type_arguments" if not operands(node):
            return []
        case "extern_modifier" if not operands(node):
            return ["extern", '"C"']
        case "extern_modifier" | "visibility_modifier":
            return [
                *source(node).replace("(in ", "(").replace('"', ' "', 1).replace("(", " ").replace(")", " ").split()
            ]
        case "macro_invocation":
            return _invocation(node)
    return None


def _is_sorted(item: Node) -> bool:
    return item.type in _SORTED or (item.type == "mod_item" and not item.child_by_field_name("body"))


def _sort_key(item: list[Node]) -> tuple[str, list[str], list[str]]:
    last = item[-1]
    names = sorted(_imports(operands(last)[-1]))
    return last.type, names, [unspaced(each) for each in (*item[:-1], *operands(last)[:-1])]


def _only_expression(block: Node) -> Node | None:
    """What is in the braces of a match arm or a closure, which come and go with the length of the line."""
    if not block.parent or block.parent.type not in (
        "match_arm",
        "closure_expression",
        "block",
        "expression_statement",
    ):
        return None
    parts = operands(block)
    if len(parts) != 1 or parts[0].type.endswith(("_item", "_declaration")):
        return None
    has_semicolon = parts[0].type == "expression_statement" and parts[0].child_count > 1
    return None if has_semicolon and parts[0].children[0].type not in _JUMPS else parts[0]


def _imports(tree: Node) -> list[str]:
    """The whole paths in a `use`, in no order."""
    paths, pending = [], [("", tree)]
    while pending:
        start, node = pending.pop()
        if node.type == "use_list":
            pending += ((start, each) for each in operands(node))
        elif node.type == "scoped_use_list":
            pending.append((f"{start}{''.join(field_text(node, 'path').split())}::", operands(node)[-1]))
        else:
            paths.append((start + unspaced(node)).removesuffix("::self" if start else ""))
    return paths


def _derived(attribute: Node) -> list[str]:
    """The traits of a `derive`, since neighbouring ones are merged."""
    name, _, listed = unspaced(attribute).partition("(")
    return [f"derive {trait}" for trait in listed.rstrip(")]").split(",") if trait] if name == "#[derive" else []


def _invocation(node: Node) -> list[Node | str] | None:
    """Arguments that read as code are formatted as code, and their brackets may change."""
    name, tokens = operands(node)[0], operands(node)[-1]
    inside = source(tokens)[1:-1]
    for text in (f"[{inside}\n];", f"{{{inside}\n}}"):
        root = syntax_tree(text, GRAMMAR)
        if not root.has_error:
            return [name, "!", root.children[0]]
    return None
