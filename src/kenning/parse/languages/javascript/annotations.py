"""What a TypeScript annotation or a JSDoc comment says about a value."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parameters
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.nodes import dotted, field, literal, parameters
from kenning.parse.syntax import field_text, operands, source, terms

COLLECTION = chains.UNKNOWN + chains.MANY

_SAME = {"Awaited", "NonNullable", "Omit", "Partial", "Pick", "Promise", "PromiseLike", "Readonly", "Required"}
_SEQUENCES = {
    *("Array", "ArrayLike", "ReadonlyArray", "Set", "ReadonlySet", "WeakSet"),
    *("Iterable", "IterableIterator", "Generator", "AsyncIterable", "AsyncIterableIterator", "AsyncGenerator"),
}
_MAPPINGS = {"Map", "ReadonlyMap", "WeakMap", "Record"}
COLLECTIONS = _SEQUENCES | _MAPPINGS
_AROUND = {"type_annotation", "parenthesized_type", "constraint", "readonly_type", "union_type", "intersection_type"}
_NOTHING = {"null", "undefined", "void", "never"}
_ANYTHING = {"any", "unknown", "object", "Object", "Function"}
_PRIMITIVES = {"string", "number", "boolean", "bigint", "symbol"}

_TAG = re.compile(r"@(param|returns?|type)\s*\{([^{}]*)\}\s*\[?([\w$.]*)")
_DOCUMENTED_TYPE = re.compile(r"""(?:import\(["']([^"'\s]+)["']\)\.)?([A-Za-z_$][\w$.]*?)(?:\.?<(.*)>)?((?:\[\])*)""")


def annotated(node: Node | None) -> list[Chain]:
    """The chains of the values that have a type. `null` adds nothing, so an optional value is still certain."""
    return list(dict.fromkeys(chain for option in _options(node) for chain in _option(option)))


def _options(node: Node | None) -> Iterator[Node]:
    if node:
        yield from terms(node, lambda part: part.type in _AROUND)


def type_name(node: Node) -> Chain | None:
    """The chain of `Cart`, `shop.Cart`, `Cart<T>` or `import("./shop").Cart`, as a type."""
    match node.type:
        case "type_identifier":
            return source(node) + spelling.TYPE if source(node) else None
        case "generic_type":
            return type_name(operands(node)[0])
        case "nested_type_identifier":
            names = [*dotted(field(node, "module")), field_text(node, "name")]
            return chains.MEMBER.join(names) + spelling.TYPE if all(names) else None
        case "member_expression":
            call = field(node, "object")
            if not call or field_text(call, "function") != "import":
                return None
            specifier = literal(next(iter(operands(field(call, "arguments"))), None))
            return spelling.exported(specifier, field_text(node, "property") + spelling.TYPE) if specifier else None
    return None


def parameter_types(function: Node) -> str:
    """What tells an overload from the others: the outermost name in the type of each parameter."""
    return ",".join(_head(field(parameter, "type")) for parameter in parameters(function))


def callback_parameters(function: Node) -> Iterator[tuple[str, Chain]]:
    """The values that a function says it passes to its callbacks, each with its `spelling.passed`."""
    for position, parameter in enumerate(_given(function)):
        for callback in (each for each in _options(field(parameter, "type")) if each.type == "function_type"):
            for place, passed in enumerate(_given(callback)[: spelling.MAX_PASSED]):
                yield from ((spelling.passed(position, place), chain) for chain in annotated(field(passed, "type")))


def _given(function: Node) -> list[Node]:
    """The parameters that take one argument each."""
    return [each for each in parameters(function) if _pattern_type(each) not in ("this", "rest_pattern")]


def _pattern_type(parameter: Node) -> str:
    return (field(parameter, "pattern") or parameter).type


def arity(function: Node) -> Parameters:
    """How many arguments a signature takes."""
    given = [each.type for each in _given(function)]
    has_rest = any(_pattern_type(each) == "rest_pattern" for each in parameters(function))
    return Parameters(given.count("required_parameter"), None if has_rest else len(given))


def _head(node: Node | None) -> str:
    if not node:
        return "any"
    if node.type in _AROUND:
        return ("&" if node.type == "intersection_type" else "|").join(map(_head, operands(node)))
    if node.type in ("generic_type", "array_type"):
        return _head(operands(node)[0]) + ("[]" if node.type == "array_type" else "")
    is_word = node.type.endswith("identifier") or node.type in ("predefined_type", "literal_type")
    return re.sub(r"[^\w$.]", "", source(node)) if is_word else node.type.removesuffix("_type")


def with_arguments(name: str, arguments: list[list[Chain]]) -> list[Chain] | None:
    """The values of a built-in generic type, given those of each type argument, or `None` if it is not one."""
    if name in _SAME:
        return arguments[0] if arguments else [chains.UNKNOWN]
    if name not in COLLECTIONS:
        return None
    held = arguments[-1 if name in _MAPPINGS else 0] if arguments else []
    return [chain + chains.MANY for chain in held] or [COLLECTION]


def _option(node: Node) -> list[Chain]:
    inside = operands(node)
    match node.type:
        case "generic_type":
            arguments = [annotated(each) for each in operands(inside[-1])]
            if (values := with_arguments(source(inside[0]), arguments)) is not None:
                return values
        case "array_type":
            return [chain + chains.MANY for chain in annotated(inside[0])] or [COLLECTION]
        case "function_type":
            return [chain + chains.MANY for chain in annotated(field(node, "return_type"))] or [COLLECTION]
        case "tuple_type":
            return [COLLECTION]
        case "predefined_type" | "literal_type":
            text = source(node)
            return [] if text in _NOTHING else [chains.UNKNOWN if text in _ANYTHING else chains.FOREIGN]
        case "type_predicate_annotation" | "template_literal_type" | "index_type_query":
            return [chains.FOREIGN]
        case "this_type":
            return ["this"]
        case "type_query" if inside and dotted(inside[0]):
            return [chains.MEMBER.join(dotted(inside[0]))]
        case "lookup_type" if inside[-1].type == "literal_type":
            if name := literal(operands(inside[-1])[0]):
                return [chains.member(chain, name) for chain in annotated(inside[0])]
    named = type_name(node)
    return [named + chains.INSTANCE if named else chains.UNKNOWN]


def documented(comment: str) -> dict[str, list[Chain]]:
    """The values that a JSDoc comment gives each parameter by name, and `@returns` or `@type` under the empty name."""
    return {name if tag == "param" else "": _documented(text) for tag, text, name in _TAG.findall(comment)}


def _documented(text: str) -> list[Chain]:
    text = re.sub(r"[\s?!=]", "", text)
    options = [text] if "<" in text else text.removeprefix("(").removesuffix(")").split("|")
    return [chain for option in options if option not in _NOTHING for chain in _documented_option(option)]


def _documented_option(text: str) -> list[Chain]:
    if not (found := _DOCUMENTED_TYPE.fullmatch(text)) or found[2] in _ANYTHING:
        return [chains.UNKNOWN]
    specifier, name, arguments, brackets = found.groups()
    values = with_arguments(name, [_documented(each) for each in arguments.split(",")] if arguments else [])
    if values is None:
        # Documented types are classes, which JavaScript imports as values.
        named = spelling.exported(specifier, name + spelling.TYPE) if specifier else name.replace(".", chains.MEMBER)
        values = [chains.FOREIGN if name in _PRIMITIVES else named + chains.INSTANCE]
    return [chain + chains.MANY * brackets.count("[") for chain in values]
