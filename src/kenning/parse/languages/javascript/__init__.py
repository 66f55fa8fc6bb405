"""JavaScript, and all that TypeScript shares with it."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.language import Repository, nameless
from kenning.parse.languages.javascript import essence, modules, spelling
from kenning.parse.languages.javascript.walker import JavaScriptWalker
from kenning.parse.languages.templates.angular import with_components
from kenning.parse.specs.walked import TYPESCRIPT
from kenning.parse.syntax import flatten
from kenning.parse.tree_language import TreeLanguage


class JavaScript(TreeLanguage):
    """ECMAScript and CommonJS modules, with JSX."""

    walker: type[JavaScriptWalker] = JavaScriptWalker
    passes_methods = True
    constructors = ("constructor",)
    element_methods = frozenset({"at", "find", "findLast", "get", "pop", "shift"})
    collection_methods = frozenset({"filter", "reverse", "slice", "sort", "splice", "toReversed", "toSorted", "values"})

    def new_walker(self, path: str, text: str) -> JavaScriptWalker:
        walker = self.walker(path, text)
        walker.is_typed = self.spec is TYPESCRIPT
        return walker

    def parse(self, path: str, text: str) -> Parsed:
        return with_components(self.settled(super().parse(path, text)), path, text)

    def settled(self, parsed: Parsed) -> Parsed:
        """What a walk found, less the references that can lead nowhere."""
        return spelling.without_globals(parsed)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        return spelling.implied(path, name)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        # Prettier moves definitions on and off shared lines, so a block is found by its nodes and not by its lines.
        root, walker = self.tree(blocks[0].path, text), self.new_walker(blocks[0].path, text)
        walker.walk(root)
        walker.outline.finish()
        nodes = {entry.id: found for entry, found in walker.nodes.items()} | {blocks[0].path: [root]}
        for block in blocks:
            if block.id in nodes:
                yield nameless(flatten(nodes[block.id], self.expand), block.name)
            else:
                yield text[block.begin : block.stop].split()

    def expand(self, node: Node) -> list[Node | str]:
        return essence.expand(node)


LANGUAGE = JavaScript()
