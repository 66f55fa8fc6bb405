"""Reads names, types and declarators off the tree. Nothing here records a reference."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parameters
from kenning.parse.global_names import space_of
from kenning.parse.specs.walked import CPP
from kenning.parse.syntax import operands, source

TYPE = chains.tagged("", "")
"""Ends the symbol of a type or namespace, since `struct node *node` may give a value the same name."""
RECORDS = ("class_specifier", "struct_specifier", "union_specifier")
NAMES = ("identifier", "type_identifier", "qualified_identifier", "template_type", "template_function")

_TEMPLATES = ("template_type", "template_function", "template_method")
_TYPE_NAMES = ("type_identifier", "template_type")
_UNKNOWN_TYPES = ("placeholder_type_specifier", "decltype", "dependent_type", "macro_type_specifier")
_HOLDERS = {"unique_ptr", "shared_ptr", "optional", "vector", "array", "deque", "list", "set", "span"}


@dataclass(frozen=True, slots=True)
class Declarator:
    """What one declarator says."""

    name: Node | None
    depth: int
    """How many pointers and arrays wrap the declaration's type."""
    function: Node | None
    """The node with its parameters, if it declares a function."""
    value: Node | None


def declarator(node: Node | None) -> Declarator:
    """Unwrap a declarator down to its name."""
    depth, function, value = 0, None, None
    while node and node.type.endswith("_declarator") and node.type != "structured_binding_declarator":
        if node.type == "init_declarator":
            value = node.child_by_field_name("value")
        elif node.type.endswith("function_declarator"):
            function = node
        elif node.type.endswith(("pointer_declarator", "array_declarator")):
            depth, function = depth + 1, None
        wrapped = [part for part in operands(node) if part.type.endswith(("declarator", "identifier", "_name"))]
        is_bare = node.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator")
        node = node.child_by_field_name("declarator") or (wrapped[0] if wrapped and is_bare else None)
    if node and (last := segments(node)[-1]) and last.type == "operator_cast":
        function = declarator(last.child_by_field_name("declarator")).function
    return Declarator(node, depth, function, value)


def segments(node: Node) -> list[Node | None]:
    """The parts of a name between its `::`. A leading `::` gives `None`."""
    found: list[Node | None] = []
    while node.type == "qualified_identifier" and (rest := operands(node)):
        found.append(node.child_by_field_name("scope"))
        node = rest[-1]
    return [*found, *(operands(node) if node.type == "nested_namespace_specifier" else [node])]


def word(segment: Node | None) -> str:
    """One part of a name, without its template arguments, spelt the same however it is spaced."""
    if segment and segment.type in _TEMPLATES:
        return word(segment.child_by_field_name("name"))
    if segment and segment.type == "dependent_name":
        return word(segment.named_children[-1])
    text = source(segment)
    if segment and segment.type == "operator_cast":
        text = text.partition("(")[0]
    return text if text.isidentifier() else re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.split()))


def named(node: Node, as_type: bool = False) -> Chain:
    """The chain of a name, which may be qualified."""
    *outer, last = segments(node)
    is_type = as_type or bool(last and last.type in _TYPE_NAMES)
    root = chains.space(space_of(CPP.family, ""))
    symbols = [word(each) + TYPE if each else root for each in outer]
    return chains.MEMBER.join([*symbols, word(last) + TYPE if is_type else word(last)]) or chains.UNKNOWN


def first_argument(name: Node) -> Node | None:
    """The first template argument of a name, if it is a type."""
    last = segments(name)[-1]
    arguments = operands(last.child_by_field_name("arguments")) if last else []
    return arguments[0] if arguments and arguments[0].type == "type_descriptor" else None


def value_of(node: Node | None) -> Chain:
    """The chain of a value that has this type. A pointer is a collection, so `->` takes its element."""
    if not node or node.type in _UNKNOWN_TYPES:
        return chains.UNKNOWN
    if node.type == "type_descriptor":
        depth = declarator(node.child_by_field_name("declarator")).depth
        return value_of(node.child_by_field_name("type")) + chains.MANY * depth
    if node.type in (*RECORDS, "enum_specifier"):
        return value_of(node.child_by_field_name("name"))
    if node.type not in NAMES:
        return chains.FOREIGN
    *outer, last = map(word, segments(node))
    if last in _HOLDERS and outer in ([], ["std"]) and (held := first_argument(node)):
        return value_of(held) + chains.MANY
    return named(node, as_type=True) + chains.INSTANCE


def parameters(function: Node | None) -> list[Node]:
    """A function declarator's parameters. `(void)` has none."""
    found = operands(function.child_by_field_name("parameters")) if function else []
    return [] if len(found) == 1 and source(found[0]) == "void" else found


def takes(function: Node | None, shows_defaults: bool) -> Parameters:
    """How many arguments a function takes. A definition does not repeat the defaults that its prototype gives."""
    listed = function.child_by_field_name("parameters") if function else None
    kinds = [parameter.type for parameter in parameters(function)]
    least = kinds.count("parameter_declaration") if shows_defaults else 0
    return Parameters(least, None if "..." in source(listed) else len(kinds), virtual=False)


def parameter_types(function: Node | None) -> str:
    """The parameters without their names and defaults, comma-separated."""
    return ",".join(map(_parameter_type, parameters(function)))


def _parameter_type(parameter: Node) -> str:
    text, name = parameter.text or b"", declarator(parameter.child_by_field_name("declarator")).name
    if name:
        text = text[: name.start_byte - parameter.start_byte] + text[name.end_byte - parameter.start_byte :]
    return re.sub(r"/\*.*?\*/|=.*|\b(const|struct)\b", "", text.decode("utf-8", "replace"), flags=re.DOTALL)
