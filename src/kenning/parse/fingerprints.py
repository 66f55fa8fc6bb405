"""Fingerprints: hashes of what a block means, which no formatter and no comment changes."""

from collections.abc import Iterable, Sequence

from kenning.model.blocks import Block
from kenning.model.ids import normal, version_of
from kenning.parse.languages import language_of
from kenning.parse.lines import with_line_feeds

_DIGITS = 20
"""Enough that no edit keeps a fingerprint by chance, and few enough to read in a diff."""


def fingerprints(text: str, blocks: Sequence[Block]) -> list[str]:
    """The `scheme:hash` of some blocks of the one file that has this text."""
    if not blocks:
        return []
    language = language_of(blocks[0].path)
    return [fingerprint(language.scheme, tokens) for tokens in language.essence(with_line_feeds(text), blocks)]


def fingerprint(scheme: str, tokens: Iterable[str]) -> str:
    """The `scheme:hash` of some tokens."""
    joined = normal("\0".join(tokens).replace("\r\n", "\n"))
    return f"{scheme}:{version_of(joined.encode())[:_DIGITS]}"
