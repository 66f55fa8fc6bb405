"""C and C++. They share a walker and their names, since a header may be either."""

from collections.abc import Iterable

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.global_names import CONSTRUCTOR, GlobalLanguage
from kenning.parse.language import Repository
from kenning.parse.languages.cpp import includes, lexing
from kenning.parse.languages.cpp.masking import masked
from kenning.parse.languages.cpp.walker import CppWalker
from kenning.parse.syntax import best_tree


class Cpp(GlobalLanguage):
    """C++ as it is written, with no macro expanded."""

    walker = CppWalker
    constructors = (CONSTRUCTOR,)
    call_operator = "operator()"
    element_methods = frozenset({"at", "front", "back", "value"})
    collection_methods = frozenset({"get", "data", "begin", "release"})

    def tree(self, path: str, text: str) -> Node:
        """A header may be C, and name something `new`. A file with any other suffix is in the language that it says."""
        grammars = self.spec.grammars
        return best_tree(masked(text), grammars if path.lower().endswith((".c", ".h")) else grammars[:1])

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return includes.locate(specifier, path, repository)

    def tokens(self, text: str, root: Node, block: Block, node: Node | None) -> Iterable[str]:
        # From the text and not the tree, which lacks the directives and macros that were masked.
        own = lexing.encoded(text)[node.start_byte : node.end_byte] if node else text[block.begin : block.stop].encode()
        return lexing.tokens(own)


LANGUAGE = Cpp()
