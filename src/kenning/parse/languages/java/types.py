"""Reads Java's types: as chains, and as the simple names by which overloads are told apart."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.java import library
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source
from kenning.parse.walking import TreeWalker

_NAMES = ("type_identifier", "scoped_type_identifier", "scoped_identifier")


class JavaTypes(TreeWalker):
    """The part of the walk that reads types and declares variables."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.is_standard: dict[str, bool] = {}
        """Whether each imported name, and `*` if any wildcard does, comes from the standard library."""
        self._type_names: dict[tuple[int, str], str] = {}
        self._type_variables: set[str] = set()
        self.visitors |= dict.fromkeys(_NAMES, self.type_of)

    def type_of(self, node: Node | None, scope: LexicalScope) -> Chain:
        """Record the names in a type, and return its chain."""
        if node is None:
            return chains.UNKNOWN
        parts = operands(node)
        match node.type:
            case "type_identifier" | "scoped_type_identifier" | "scoped_identifier" | "identifier":
                return self.record(head(node), node, scope)
            case "generic_type":
                own, arguments = (
                    self.type_of(parts[0], scope),
                    [self.type_of(each, scope) for each in operands(parts[-1])],
                )
                return arguments[-1] + chains.MANY if arguments and self.is_collection(node) else own
            case "array_type":
                return self.type_of(parts[0], scope) + chains.MANY * source(parts[-1]).count("[")
            case "annotated_type" | "wildcard" | "catch_type":
                types = [self.type_of(part, scope) for part in parts]
                is_vague = not types or (node.type == "catch_type" and len(types) > 1) or parts[0].type == "super"
                return chains.UNKNOWN if is_vague else types[-1]
        self.visit([node], scope)
        return chains.FOREIGN

    def is_collection(self, node: Node) -> bool:
        """Whether a type is one of the standard collections, and not another of the same name."""
        name = erased(node)
        if name.startswith("java."):
            return name.rpartition(".")[2] in library.COLLECTIONS
        unless_imported = name in library.IN_EVERY_FILE or chains.WILDCARD in self.is_standard
        return name in library.COLLECTIONS and self.is_standard.get(name, unless_imported)

    def type_parameters(self, node: Node, inner: LexicalScope) -> None:
        """Let each type variable of a declaration stand for its bounds."""
        for parameter in operands(node.child_by_field_name("type_parameters")):
            name = next((source(part) for part in operands(parameter) if part.type == "type_identifier"), "")
            listed = (each for part in operands(parameter) if part.type == "type_bound" for each in operands(part))
            bounds = [Binding(self.type_of(each, inner), inner, parameter.start_byte) for each in listed]
            chain = self.names.anonymous(inner, bounds).itself if len(bounds) > 1 else bounds and bounds[0].chain
            inner.bind(name, Binding(chain or chains.UNKNOWN, inner, parameter.start_byte))
            self._type_variables.add(name)

    def declare(self, name: Node | None, value: Chain, type_name: str, scope: LexicalScope, at: int) -> None:
        """Bind a variable or field, whose type has this simple name."""
        scope.bind(source(name), Binding(value, scope, at))
        self.name_type(source(name), type_name, scope)

    def name_type(self, name: str, type_name: str, scope: LexicalScope) -> None:
        """Say what `declared_type` gives for a name."""
        self._type_names[id(scope.bindings), name] = type_name

    def declare_typed(self, name: Node | None, kind: Node | None, scope: LexicalScope, dimensions: int = 0) -> None:
        """Bind a variable of the type `kind`, or an array of those."""
        value = self.type_of(kind, scope) + chains.MANY * dimensions + chains.INSTANCE
        self.declare(name, value, self.simple_name(kind, "[]" * dimensions), scope, name.end_byte if name else 0)

    def simple_name(self, kind: Node | None, suffix: str = "") -> str:
        """A type's name as overloads are chosen by it."""
        name = erased(kind).rpartition(".")[2]
        return chains.UNKNOWN if not name or name.partition("[")[0] in self._type_variables else name + suffix

    def declared_type(self, name: str, innermost: LexicalScope) -> str:
        """The simple name of a variable's type, if the function or its own class declares it."""
        scope = innermost
        while name not in scope.bindings and not scope.implicit and scope.parent:
            scope = scope.parent
        return self._type_names.get((id(scope.bindings), name), chains.UNKNOWN)


def head(node: Node) -> Chain:
    """The chain of a named type, without its arguments."""
    return chains.MEMBER.join(erased(node).split(".")) or chains.UNKNOWN


def erased(node: Node | None) -> str:
    """A type as it is written, without its arguments and annotations."""
    if node is None or node.type == "type_arguments" or node.type.endswith("annotation"):
        return ""
    if node.type == "dimensions":
        return "[]" * source(node).count("[")
    if not (parts := operands(node)):
        return source(node)
    return ("." if node.type.startswith("scoped") else "").join(filter(None, map(erased, parts)))


def dimensions_of(declarator: Node) -> int:
    """How many brackets follow a variable's name."""
    return field_text(declarator, "dimensions").count("[")
