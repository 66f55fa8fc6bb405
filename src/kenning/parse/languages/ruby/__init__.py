"""Ruby."""

import re

from tree_sitter import Node

from kenning.parse.chains import Chain
from kenning.parse.global_names import GlobalLanguage
from kenning.parse.language import Repository
from kenning.parse.languages.ruby import loading
from kenning.parse.languages.ruby.expressions import heredoc_bodies
from kenning.parse.languages.ruby.walker import RubyWalker
from kenning.parse.syntax import source

# Each of these is known by its parts, whichever brackets or keywords a formatter puts around them.
_BY_PARTS = {
    **dict.fromkeys(("block", "do_block"), "block"),
    **dict.fromkeys(("array", "string_array", "symbol_array"), "array"),
    **{kind: kind for kind in ("argument_list", "method_parameters", "lambda_parameters", "pair")},
}
_SEQUENCES = {"body_statement", "block_body", "then", "do", "parenthesized_statements"}
_SYMBOLS = {"simple_symbol", "hash_key_symbol", "bare_symbol"}
_ESCAPED_QUOTE = re.compile(r"""\\(["'\\])""")


class Ruby(GlobalLanguage):
    """Ruby, as far as it can be read without running it."""

    walker = RubyWalker
    constructors = ("initialize",)
    punctuation = frozenset({",", ";", "empty_statement", "heredoc_body", "comment"})

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return loading.locate(specifier, path, repository)

    def expand(self, node: Node) -> list[Node | str]:
        """Leaves out what RuboCop's layout rules and the common style rules change."""
        kind, parts = node.type, [part for part in node.named_children if part.type not in self.punctuation]
        if kind in _SEQUENCES and (kind != "parenthesized_statements" or len(parts) == 1):
            return [*parts]
        if kind in _BY_PARTS:
            is_optional = not parts and kind.endswith(("list", "parameters"))
            return [] if is_optional else ["<" + _BY_PARTS[kind], *parts, ">"]
        if kind in _SYMBOLS:
            return [":", source(node).lstrip(":")]
        if kind in ("string", "bare_string"):
            return ["<string", *_string(node), ">"]
        if kind == "heredoc_beginning":
            bodies = (part for body in heredoc_bodies(node) for part in body.named_children[:-1])
            return ["<heredoc", str("'" in source(node)), *bodies, ">"]
        if kind == "heredoc_content":
            return [*source(node).split()]
        return [source(node).replace("_", "")] if kind == "integer" else super().expand(node)


def _string(node: Node) -> list[Node | str]:
    """A string's text and interpolations, whichever quotes it has."""
    parts: list[Node | str] = [""]
    for part in node.named_children:
        text = source(part)
        if part.type == "interpolation":
            parts += (part, "")
        elif part.type == "escape_sequence" and not _ESCAPED_QUOTE.fullmatch(text):
            parts += (text, "")
        else:
            parts[-1] = f"{parts[-1]}{_ESCAPED_QUOTE.sub(lambda escape: escape[1], text)}"
    return parts


LANGUAGE = Ruby()
