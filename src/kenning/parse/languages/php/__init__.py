"""PHP."""

import re

from tree_sitter import Node

from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.global_names import GlobalLanguage
from kenning.parse.language import Repository
from kenning.parse.languages.php import loading
from kenning.parse.languages.php.walker import PhpWalker
from kenning.parse.languages.templates.registered import with_registered
from kenning.parse.syntax import operands, source

_BRACED = {"if_statement", "else_clause", "else_if_clause", "for_statement", "foreach_statement", "while_statement"}
_CASELESS = {"boolean", "null", "primitive_type", "cast_type", "relative_scope", "integer", "float"}
_ESCAPED_QUOTE = re.compile(r"""\\(["'$\\])""")


class Php(GlobalLanguage):
    """PHP, with any HTML around it."""

    walker = PhpWalker
    constructors = ("__construct",)
    call_operator = "__invoke"

    def parse(self, path: str, text: str) -> Parsed:
        return with_registered(super().parse(path, text), text)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return loading.locate(specifier, path, repository)

    def expand(self, node: Node) -> list[Node | str]:
        """Leaves out what PHP-CS-Fixer's style rules change: quotes, `array()`, optional brackets, keywords' case."""
        kind, parts = node.type, operands(node)
        if kind in ("string", "encapsed_string") and all(
            part.type == "string_content" or _is_quote(part) for part in parts
        ):
            return ["<string", _ESCAPED_QUOTE.sub(r"\1", source(node)[1:-1]), ">"]
        if kind in ("array_creation_expression", "list_literal"):
            return ["<" + kind, *parts, ">"]
        if kind == "compound_statement" and len(parts) == 1 and node.parent and node.parent.type in _BRACED:
            return [*parts]
        if kind == "arguments" and not parts and node.parent and node.parent.type == "object_creation_expression":
            return []
        if kind in ("heredoc_body", "nowdoc_body"):  # Its indentation follows that of the code.
            return [token for part in parts for token in (source(part).split() if not part.child_count else [part])]
        if kind in _CASELESS or (not node.is_named and kind.isalpha()):
            return [source(node).lower()]
        return [*source(node).split()] if kind == "text" else super().expand(node)


def _is_quote(part: Node) -> bool:
    return part.type == "escape_sequence" and bool(_ESCAPED_QUOTE.fullmatch(source(part)))


LANGUAGE = Php()
