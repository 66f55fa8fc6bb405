"""Python."""

import ast
import warnings

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.language import Repository
from kenning.parse.languages.python import essence, modules
from kenning.parse.languages.python.layout import without_outdents
from kenning.parse.languages.python.walker import PythonWalker
from kenning.parse.languages.templates.registered import with_registered
from kenning.parse.tree_language import TreeLanguage


class Python(TreeLanguage):
    """Python 3, and as much of Python 2 as the grammar takes."""

    walker = PythonWalker
    passes_methods = True
    constructors = ("__new__", "__init__")
    call_operator = "__call__"

    def tree(self, path: str, text: str) -> Node:
        root = super().tree(path, text)
        mended = super().tree(path, without_outdents(text)) if root.has_error else root
        return root if mended.has_error else mended

    def parse(self, path: str, text: str) -> Parsed:
        return with_registered(super().parse(path, text), text)

    def strict_problem(self, text: str) -> str | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text)
        except IndentationError as error:  # The grammar lets these pass.
            return f"{error.msg}, at line {error.lineno}"
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass  # It may be a later Python than this one.
        return None

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        return modules.submodule(path, name, repository)

    def nodes_of(self, root: Node, block: Block) -> list[Node]:
        return essence.nodes_of(root, block)

    def expand(self, node: Node) -> list[Node | str]:
        return essence.expand(node)


LANGUAGE = Python()
