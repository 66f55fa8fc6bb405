"""Applies the rows of every framework to one file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from tree_sitter import Node

from kenning.parse.facts import Parsed
from kenning.parse.seams import spelt
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks import ROWS
from kenning.parse.seams.frameworks.naming import CODE
from kenning.parse.seams.frameworks.routing import BASE_URL_WORDS, PATH_CONSTANT_WORDS, RAILS_ROUTES
from kenning.parse.seams.inline import InlineHandler
from kenning.parse.seams.rails import RailsRoutes, ask_by_convention
from kenning.parse.seams.rows import (
    CallRow,
    FrameworkRow,
    Located,
    Spelt,
)
from kenning.parse.seams.sieve import Sieve
from kenning.parse.specs.walked import JAVASCRIPT, RUBY


@dataclass(eq=False, repr=False)
class _Convention(FrameworkRow):
    """What takes more than a pattern."""

    read: Callable[[SeamFile], None]


_CONVENTIONS = (
    _Convention(ask_by_convention, within=RUBY.family),
    _Convention(spelt.offer_file_routes, within=JAVASCRIPT.family, files=r"(?:^|/)(?:routes|app|pages|server)/"),
    _Convention(spelt.offer_bases, within=CODE, needs=BASE_URL_WORDS),
    _Convention(spelt.offer_bases, files=r"\.(?:properties|ya?ml|json)$", needs=BASE_URL_WORDS),
    _Convention(spelt.offer_constants, within=CODE, needs=PATH_CONSTANT_WORDS),
)


def with_called_keys(
    walk: Callable[[Sequence[InlineHandler]], Parsed], path: str, text: str, tree: Node, family: str
) -> Parsed:
    """What `walk` finds, with what the calls offer and ask for. The text may be the code inside a page.

    Only the calls tell which lambdas are handlers, so a file that has any is walked again to give them blocks.
    """
    file = SeamFile(path, text, walk(()), tree)
    if family == RUBY.family and re.search(RAILS_ROUTES, path):
        RailsRoutes(file).read(tree)
    elif rows := tuple(row for row in _rows_for(path, text, family) if isinstance(row, CallRow)):
        from kenning.parse.seams.called import CallReader  # Most files have no such row.

        CallReader(file, rows).read(family)
        if file.inline_handlers and not file.is_testing:
            parsed = walk(file.inline_handlers)
            apart = {block.id for block in parsed.blocks} - {block.id for block in file.parsed.blocks}
            file = SeamFile(path, text, parsed, tree, apart)
            CallReader(file, rows).read(family)
    return file.finish()


def with_spelt_keys(parsed: Parsed, path: str, text: str, family: str) -> Parsed:
    """A parsed file with what its text and its place offer and ask for."""
    file = SeamFile(path, text, parsed)
    for row in _rows_for(path, text, family):
        match row:
            case Spelt():
                spelt.spelt(file, row)
            case Located():
                spelt.located(file, row)
            case _Convention():
                row.read(file)
    return file.finish()


@lru_cache(maxsize=1)
def _rows_for(path: str, text: str, family: str) -> list[FrameworkRow]:
    """Both readings of a file share one pass."""
    return _sieve(family).rows_for(path, text)


@cache
def _sieve(family: str) -> Sieve:
    return Sieve((*ROWS, *_CONVENTIONS), family)
