"""Fingerprints: hashes of what a block means, which no formatter and no comment changes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from kenning.model.blocks import Block, Kind
from kenning.model.ids import normal, version_of
from kenning.parse.canonical import canonical, moved
from kenning.parse.languages import PARSER_FAILURES, language_of
from kenning.parse.specs import TEXT

_DIGITS = 20
"""Enough that no edit keeps a fingerprint by chance, and few enough to read in a diff."""


def fingerprints(text: str, blocks: Sequence[Block]) -> list[str]:
    """The `scheme:hash` of some blocks of the one file that has this text. A chunk's is that of its words."""
    found = _by_language(text, [block for block in blocks if block.kind is not Kind.CHUNK])
    return [found.get(block.id) or fingerprint(TEXT.scheme, text[block.begin : block.stop].split()) for block in blocks]


def unmended(text: str, blocks: Sequence[Block]) -> Sequence[Block]:
    """All of a file's blocks, as they count for its own fingerprint."""
    with suppress(*PARSER_FAILURES):
        return language_of(blocks[0]).unmended(canonical(text), blocks)
    return blocks


def fingerprint(scheme: str, tokens: Iterable[str]) -> str:
    """The `scheme:hash` of some tokens."""
    joined = normal("\0".join(tokens))
    return f"{scheme}:{version_of(joined.encode())[:_DIGITS]}"


def _by_language(text: str, blocks: Sequence[Block]) -> dict[str, str]:
    """The fingerprints by id, less those on which the language fails."""
    found: dict[str, str] = {}
    while blocks:
        language, plain, done = language_of(blocks[0]), canonical(text), 0
        with suppress(*PARSER_FAILURES):
            for tokens in language.essence(plain, moved(blocks, text, plain)):
                found[blocks[done].id] = fingerprint(language.spec.scheme, tokens)
                done += 1
        blocks = blocks[done + 1 :]  # No fingerprint may depend on which others were asked for.
    return found
