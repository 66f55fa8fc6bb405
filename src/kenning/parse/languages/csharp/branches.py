"""Reads the `#elif` and `#else` branches of a conditional, which the grammar takes for one token."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from kenning.parse.specs.walked import CSHARP
from kenning.parse.syntax import operands, syntax_tree

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b.*", re.MULTILINE)
_OPENINGS = {"declaration_list": b"class _{", "enum_member_declaration_list": b"enum _{"}


def later_branches(token: Node, has_members: bool) -> Iterator[Node]:
    """The declarations or statements of each branch that can be read alone, at their places in the file."""
    text = token.text or b""
    opening = _OPENINGS.get(token.parent.type, b"") if token.parent and has_members else b""
    for begin, stop in _spans(text):
        line_feeds = b"\n" * (token.start_point[0] + text.count(b"\n", 0, begin))
        before = opening + line_feeds.rjust(token.start_byte + begin - len(opening))
        root = syntax_tree((before + text[begin:stop] + (b"}" if opening else b"")).decode(), CSHARP.grammars[0])
        holder = operands(root)[0].child_by_field_name("body") if opening and not root.has_error else root
        if holder and not root.has_error:
            yield from holder.named_children


def _spans(text: bytes) -> Iterator[tuple[int, int]]:
    depth, heads = 0, []
    for directive in _DIRECTIVE.finditer(text):
        depth += (directive[1] == b"if") - (directive[1] == b"endif")
        if not depth and directive[1] in (b"elif", b"else"):
            heads.append(directive.span())
    return ((begin, stop) for (_, begin), (stop, _) in pairwise([*heads, (len(text), len(text))]))
