"""Cuts a block into statements, without their comments and layout.

Confirmations hold hashes of these, so a change to how a block is cut needs a new `records.FORMAT`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse.canonical import canonical
from kenning.parse.languages import PARSER_FAILURES, language_of
from kenning.parse.specs import is_prose
from kenning.parse.syntax import line_of, nodes_within, source
from kenning.parse.transcript import Transcript
from kenning.text.lines import blanked

_SEQUENCE = re.compile(
    r"(^|_)(block|body|body_statement|statements|statement_list|declaration_list|compound_statement|case)$"
    r"|^(then|do|else|begin|module|program|source_file|translation_unit|compilation_unit)$"
    r"|^(object|dictionary|hash|literal_value|initializer_list|field_initializer_list|array|list|set)$"
)
"""The types of node whose children each stand alone: the statements of a body, and the entries of a table."""
_BRANCH = re.compile(r"^(if|elif|elsif|else_if|unless|when|while|until|guard)(_|$)|_case$|^(case_clause|match_arm)$")
_IMPORT = re.compile(r"^(import|use|using|package|preproc_include|namespace_use|future_import)(_|$)")
_TEXT = re.compile(r"(^|_)string(_literal)?$|^heredoc_body$")
_LAYOUT = frozenset({"", ",", ";", "(", ")", "{", "}", "\\", "end", "do", "then"})
_TOKEN = re.compile(r"""[A-Za-z]{0,2}("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|\w+|\S""")
_SENTENCE = re.compile(r"#.*?(?:\n|\Z)|\S.*?(?:[.!?](?=\s)|\n(?=\s*[-*+#|\n])|\Z)", re.DOTALL)
QUOTE = '"'
"""Starts the token of a string, whichever quotes it was written with."""


@dataclass
class Statement:
    """A statement, less the statements inside it. An entry of a table, a line of data and a sentence are such too."""

    line: int
    is_branch: bool = False
    """Whether it is a condition under which other statements run."""
    is_import: bool = False
    depth: int = 0
    """How deep it lies: the number of statements around it, or the indentation of a line of data."""
    tokens: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    """For each token, a number that gives its order in the text."""
    shape: list[str] = field(default_factory=list)
    """Its tokens with their grouping, which tells `(a + b) * c` from `a + b * c`."""

    def add(self, token: str, offset: int) -> None:
        """Append a token, unless it is only layout."""
        if token.strip() not in _LAYOUT:
            self.tokens.append(token)
            self.offsets.append(offset)
            self.shape.append(token)


def statements(text: str, blocks: Sequence[Block]) -> list[list[Statement]]:
    """The statements of each of some blocks of the one file that has this text."""
    from kenning.parse.hosting import Host  # Every packet imports this module, and few cut a block.
    from kenning.parse.tree_language import TreeLanguage

    path, plain = blocks[0].path, canonical(text)
    language = language_of(blocks[0])
    if isinstance(language, Host):
        with suppress(*PARSER_FAILURES):
            return _of_host(language.transcribe(plain), plain, blocks)
    if isinstance(language, TreeLanguage):
        with suppress(*PARSER_FAILURES):
            root = language.tree(path, plain)
            return [_of_nodes(nodes_within(root, block)) for block in blocks]
    lines = plain.split("\n")
    own = [("\n".join(lines[block.start - 1 : block.end]), block.start) for block in blocks]
    if is_prose(path) and not language.spec.family:
        return [list(_of_sentences(*each)) for each in own]
    return [list(_of_lines(*each, language.spec.comments)) for each in own]


def tokens_in(code: str, comments: Sequence[str] = ()) -> Iterator[str]:
    """The tokens of some code in any language, less its layout. `comments` are the marks that end a line's code."""
    return (token for token in _all_tokens(code, comments) if token not in _LAYOUT)


def _all_tokens(code: str, comments: Sequence[str]) -> Iterator[str]:
    for line in code.split("\n"):
        for found in _TOKEN.finditer(line):
            if line.startswith(tuple(comments), found.start()):
                break
            yield QUOTE + found[1][1:-1] if found[1] else found[0]


def _of_host(transcript: Transcript, text: str, blocks: Sequence[Block]) -> list[list[Statement]]:
    """A block's statements are those of its code, and the lines of its markup."""
    from kenning.parse.hosting import guest_blocks
    from kenning.parse.tree_language import TreeLanguage

    assert isinstance(transcript.guest, TreeLanguage)
    root, guests = transcript.guest.tree(blocks[0].path, transcript.code), guest_blocks(blocks, transcript)
    markup, found = blanked(text, [*transcript.scripts, *transcript.unsaid]).split("\n"), []
    for block in blocks:
        code = _of_nodes(nodes_within(root, guests[block.id])) if block.id in guests else []
        for statement in code:
            statement.line = transcript.origin(statement.line)
        found.append([*code, *_of_lines("\n".join(markup[block.start - 1 : block.end]), block.start, ())])
    return found


def _of_nodes(nodes: Sequence[Node]) -> list[Statement]:
    found: list[Statement] = []
    pending: list[tuple[Node | None, Statement | None, bool]] = [(node, None, True) for node in reversed(nodes)]
    while pending:
        node, statement, stands_alone = pending.pop()
        if node and _is_remark(node):
            continue
        if node and (stands_alone or (node.is_named and _BRANCH.search(node.type))):
            is_branch, is_import = bool(_BRANCH.search(node.type)), bool(_IMPORT.match(node.type))
            statement = Statement(line_of(node), is_branch, is_import, statement.depth + 1 if statement else 0)
            found.append(statement)
        assert statement
        if node is None:
            statement.shape.append(")")
        elif node.is_named and _TEXT.search(node.type):
            statement.add(QUOTE + _unquoted(source(node)), node.start_byte)
        elif not node.child_count:
            statement.add(source(node), node.start_byte)
        else:
            is_sequence = bool(_SEQUENCE.search(node.type))
            if not is_sequence and not node.type.startswith("parenthesized"):
                statement.shape.append("(")
                pending.append((None, statement, False))
            pending += ((child, statement, is_sequence and child.is_named) for child in reversed(node.children))
    return [statement for statement in found if statement.tokens]


def _is_remark(node: Node) -> bool:
    """Whether it is a comment, or a string that stands alone as a docstring does."""
    if node.type == "expression_statement" and node.child_count == 1:
        return node.children[0].type == "string"
    return "comment" in node.type


def _unquoted(literal: str) -> str:
    return re.sub(r"""^[A-Za-z]{0,2}["'`]+""", "", literal).rstrip("\"'`")


def _of_lines(text: str, first: int, comments: Sequence[str]) -> Iterator[Statement]:
    for at, line in enumerate(text.split("\n"), first):
        shape = list(_all_tokens(line, comments))
        tokens = [token for token in shape if token not in _LAYOUT]
        if tokens:
            yield Statement(
                at, depth=len(line) - len(line.lstrip()), tokens=tokens, offsets=[at] * len(tokens), shape=shape
            )


def _of_sentences(text: str, at: int) -> Iterator[Statement]:
    done = 0
    for sentence in _SENTENCE.finditer(text):
        at += text.count("\n", done, sentence.start())
        done = sentence.start()
        tokens = [token for word in sentence[0].split() for token in tokens_in(word)]
        if tokens:
            yield Statement(at, tokens=tokens, offsets=[done] * len(tokens), shape=sentence[0].split())
