"""Go."""

from tree_sitter import Node

from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.go import essence, modules
from kenning.parse.languages.go.walker import GoWalker
from kenning.parse.tree_language import TreeLanguage


class Go(TreeLanguage):
    """Go, with generics."""

    walker = GoWalker
    passes_methods = True
    embeds = True
    punctuation = frozenset((",", ";", "empty_statement"))
    transparent = frozenset(("parenthesized_expression", "parenthesized_type", "statement_list"))
    definitions = frozenset(
        (
            "function_declaration",
            "method_declaration",
            "method_elem",
            "type_spec",
            "type_alias",
            "var_spec",
            "const_spec",
        )
    )

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def expand(self, node: Node) -> list[Node | str]:
        return essence.expand(node) or super().expand(node)


LANGUAGE = Go()
