"""Python."""

from tree_sitter import Node

from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.python import essence, modules
from kenning.parse.languages.python.walker import Walker
from kenning.parse.tree_language import TreeLanguage


class Python(TreeLanguage):
    """Python 3, and as much of Python 2 as the grammar takes."""

    name = family = "python"
    grammar = "tree_sitter_python"
    scheme = "py1"
    constructors = ("__new__", "__init__")
    call_operator = "__call__"

    def walker(self, path: str, text: str) -> Walker:
        return Walker(path, text)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        return modules.submodule(path, name, repository)

    def expand(self, node: Node) -> list[Node | str]:
        return essence.expand(node)


LANGUAGE = Python()
