"""What gofmt changes beyond white space, and what a constant means by its place in a group."""

from tree_sitter import Node

from kenning.parse.languages.go.constants import place_and_giver
from kenning.parse.syntax import descendants, operands, source


def expand(node: Node) -> list[Node | str]:
    """What stands for `node` in a fingerprint, or nothing if it needs no special care."""
    match node.type:
        case "int_literal" | "float_literal" | "imaginary_literal":
            return [source(node).lower()]
        case "import_spec_list":
            specs = {tuple(map(source, operands(spec))) for spec in operands(node)}
            return ["<imports", *(" ".join(spec) for spec in sorted(specs)), ">"]
        case "parameter_list" if _is_lone_result(node):
            return [*operands(operands(node)[0])]
        case "const_spec":
            return _constant(node)
    return []


def _is_lone_result(node: Node) -> bool:
    results = operands(node)
    is_result = node.parent is not None and node.parent.child_by_field_name("result") == node
    return is_result and len(results) == 1 and not results[0].child_by_field_name("name")


def _constant(spec: Node) -> list[Node | str]:
    place, giver = place_and_giver(spec)
    given = [part for field in ("type", "value") if (part := giver.child_by_field_name(field))]
    names = [name for name in spec.children_by_field_name("name") if name.is_named]
    counts = any(node.type == "iota" for node in descendants(*given))
    return ["<const", *names, *given, *([str(place)] if counts else []), ">"]
