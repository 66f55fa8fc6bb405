"""Python."""

from collections.abc import Iterable, Sequence

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.language import Language, Repository
from kenning.parse.languages.python import modules
from kenning.parse.languages.python.essence import essence
from kenning.parse.languages.python.walker import Walker
from kenning.parse.syntax import syntax_problem, syntax_tree

_GRAMMAR = "tree_sitter_python"


class Python(Language):
    """Python 3, and as much of Python 2 as the grammar takes."""

    name = family = "python"
    scheme = "py1"
    constructors = ("__new__", "__init__")
    call_operator = "__call__"

    def parse(self, path: str, text: str) -> Parsed:
        root = syntax_tree(text, _GRAMMAR)
        return Walker(path, text).walk(root).finish(syntax_problem(root))

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def submodule(self, path: str, name: str, repository: Repository) -> Chain | None:
        return modules.submodule(path, name, repository)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        root = syntax_tree(text, _GRAMMAR)
        return (essence(root, block) for block in blocks)


LANGUAGE = Python()
