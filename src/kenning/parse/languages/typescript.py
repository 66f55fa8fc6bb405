"""TypeScript. It is JavaScript with another grammar: one walker reads both."""

import re

from tree_sitter import Node

from kenning.parse.languages.javascript import JavaScript
from kenning.parse.syntax import syntax_tree

# Newer than the grammar: `export type * from`, and `in` or `out` before a type parameter. Neither bears on an edge.
_UNKNOWN_MODIFIERS = re.compile(r"(?<=\bexport )type(?= \*)|(?<=[<,\s])(?:in out|out|(?<=<)in|(?<=, )in)(?= [A-Z])")


class TypeScript(JavaScript):
    """TypeScript and TSX."""

    name = "typescript"

    def tree(self, path: str, text: str) -> Node:
        dialect = "language_tsx" if path.lower().endswith(".tsx") else "language_typescript"
        root = syntax_tree(text, "tree_sitter_typescript", dialect)
        if root.has_error:
            plainer = _UNKNOWN_MODIFIERS.sub(lambda modifier: " " * len(modifier[0]), text)
            return syntax_tree(plainer, "tree_sitter_typescript", dialect) if plainer != text else root
        return root


LANGUAGE = TypeScript()
