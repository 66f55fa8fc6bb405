"""Finds the statements that a note quotes, whatever their layout and comments."""

from collections.abc import Sequence

from kenning.model.blocks import Block
from kenning.parse.specs.choosing import spec_for
from kenning.parse.statements import QUOTE, Statement, tokens_in


def quoted_statements(quote: str, code: Sequence[Statement], block: Block) -> list[Statement]:
    """Those of a file's statements that hold some part of an occurrence of the quote."""
    wanted = list(tokens_in(quote, spec_for(block).comments))
    placed = [
        (offset, place, part)
        for place, statement in enumerate(code)
        for offset, token in zip(statement.offsets, statement.tokens, strict=True)
        for part in ([token] if token.startswith(QUOTE) else tokens_in(token))  # `+=` is two tokens of a quote.
    ]
    placed.sort(key=lambda each: each[0])
    tokens = [token for _, _, token in placed]
    starts = (at for at in range(len(tokens)) if tokens[at : at + len(wanted)] == wanted)
    places = {place for start in starts for _, place, _ in placed[start : start + len(wanted)]}
    inside_strings = (place for _, place, token in placed if token.startswith(QUOTE) and quote in token)
    return [code[place] for place in sorted(places.union(inside_strings))]
