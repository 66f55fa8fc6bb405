"""Applies the rows of every framework to one file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node

from kenning.parse.facts import Parsed
from kenning.parse.seams import spelt
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks import CALL_ROWS, TEXT_ROWS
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
    _Convention(spelt.offer_bases, needs=BASE_URL_WORDS),
    _Convention(spelt.offer_constants, needs=PATH_CONSTANT_WORDS),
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
    elif rows := tuple(_call_rows(family).rows_for(path, text)):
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
    for row in _text_rows(family).rows_for(path, text):
        match row:
            case Spelt():
                spelt.spelt(file, row)
            case Located():
                spelt.located(file, row)
            case _Convention():
                row.read(file)
    return file.finish()


@cache
def _call_rows(family: str) -> Sieve[CallRow]:
    return Sieve(CALL_ROWS, family)


@cache
def _text_rows(family: str) -> Sieve[FrameworkRow]:
    return Sieve((*TEXT_ROWS, *_CONVENTIONS), family)
