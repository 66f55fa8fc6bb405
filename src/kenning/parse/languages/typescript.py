"""TypeScript. It is JavaScript with another grammar: one walker reads both."""

import re

from tree_sitter import Node

from kenning.parse.languages.javascript import JavaScript
from kenning.parse.specs.walked import TYPESCRIPT
from kenning.parse.syntax import syntax_tree

# Newer than the grammar: `export type * from`, and `in` or `out` before a type parameter. Neither bears on an edge.
_NEW_MODIFIER = re.compile(r"(?<=\bexport )type(?= \*)|(?<=[<,\s])(?:in out|out|(?<=<)in|(?<=, )in)(?= [A-Z])")
_COMMENT_STARTS = ("//", "/*", "*")
_TYPE_ENDS = re.compile(r"""(?:[\w\])}"']|(?<!=)>)(?:\s+//.*)?$""")


class TypeScript(JavaScript):
    """TypeScript and TSX."""

    def tree(self, path: str, text: str) -> Node:
        plain, with_elements = TYPESCRIPT.grammars
        grammar = with_elements if path.lower().endswith(".tsx") else plain
        root = syntax_tree(text, grammar)
        if not root.has_error or (plainer := _plainer(text)) == text:
            return root
        retried = syntax_tree(plainer, grammar)
        return root if retried.has_error and grammar is with_elements else retried  # There, `<` may open an element.


def _plainer(text: str) -> str:
    """The same code at the same offsets, without the valid syntax that the grammar is known to stumble on."""
    lines, last = _NEW_MODIFIER.sub(lambda modifier: " " * len(modifier[0]), text).split("\n"), ""
    for number, line in enumerate(lines):
        code = line.strip()
        # With no semicolon before it, a generic call signature is taken for the type arguments of the line above.
        if code.startswith("<") and line[0] in " \t" and _TYPE_ENDS.search(last):
            lines[number] = line[1 : line.index("<")] + ";" + line.lstrip()
        if code and not code.startswith(_COMMENT_STARTS):
            last = code
    return "\n".join(lines)


LANGUAGE = TypeScript()
