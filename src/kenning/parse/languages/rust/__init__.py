"""Rust."""

from collections.abc import Sequence

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.rust import essence, library, modules
from kenning.parse.languages.rust.walker import RustWalker
from kenning.parse.syntax import decorations_before
from kenning.parse.tree_language import TreeLanguage


class Rust(TreeLanguage):
    """Rust of any edition. No macro is expanded, but arguments that read as code are read."""

    walker = RustWalker
    element_methods = library.ELEMENT_METHODS
    collection_methods = library.COLLECTION_METHODS
    punctuation = frozenset((",", "empty_statement"))
    definitions = frozenset(
        f"{kind}_item"
        for kind in ("function", "function_signature", "struct", "enum", "union", "trait", "type", "const", "static")
    ) | {"associated_type", "macro_definition"}

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def traits_lending(self, name: str, repository: Repository) -> Sequence[str]:
        return repository.derived(modules.lenders, "").get(name, ())

    def ambient(self, name: str, path: str, repository: Repository) -> Chain | None:
        return modules.ambient(name, path, repository)

    def nodes_of(self, root: Node, block: Block) -> list[Node]:
        nodes = super().nodes_of(root, block)
        return essence.in_order([*decorations_before(nodes[0], "attribute_item"), *nodes] if nodes else [])

    def expand(self, node: Node) -> list[Node | str]:
        tokens = essence.expand(node)
        return super().expand(node) if tokens is None else tokens


LANGUAGE = Rust()
