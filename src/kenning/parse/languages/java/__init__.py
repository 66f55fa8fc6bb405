"""Java."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.java import conversions, essence, library
from kenning.parse.languages.java.names import CONSTRUCTOR, package_key
from kenning.parse.languages.java.walker import JavaWalker
from kenning.parse.tree_language import TreeLanguage


class Java(TreeLanguage):
    """Java, up to records, sealed types and patterns."""

    walker = JavaWalker
    constructors = (CONSTRUCTOR,)
    inherits_overloads = True
    element_methods = library.ELEMENT_METHODS
    collection_methods = library.COLLECTION_METHODS
    definitions = frozenset(
        f"{kind}_declaration"
        for kind in (
            *("class", "interface", "enum", "record", "annotation_type", "annotation_type_element"),
            *("method", "constructor", "compact_constructor", "field", "constant"),
        )
    ) | {"enum_constant"}

    def ambient(self, name: str, path: str, repository: Repository) -> Chain | None:
        return chains.space(package_key([name])) if name.isidentifier() and name.islower() else None

    def accepts(self, parameter: str, argument: str) -> bool:
        return conversions.accepts(parameter, argument)

    def expand(self, node: Node) -> list[Node | str]:
        tokens = essence.expand(node)
        return super().expand(node) if tokens is None else tokens


LANGUAGE = Java()
