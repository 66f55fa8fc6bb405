"""Gives a block to a handler that is written where it is registered, as in `app.get("/", (req, res) => …)`.

Without one, a request would reach all the code around it. It is secondary, so it changes no other id or fingerprint.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.outline import OutlineEntry
from kenning.parse.syntax import lines_of, source
from kenning.parse.walking import TreeWalker

_LONGEST_SLUG = 80


class InlineHandler(NamedTuple):
    """The lines of `node` become a block of this name."""

    name: str
    node: Node


def set_apart(walker: TreeWalker, handlers: Sequence[InlineHandler]) -> None:
    """Add the blocks of handlers to a finished walk, with the references on their lines."""
    added: dict[OutlineEntry, None] = {}
    for name, node in sorted(handlers, key=lambda each: (each.node.start_byte, -each.node.end_byte)):
        first, last = lines_of(node)
        touched = [each for each in walker.outline.entries if each.start <= last and first <= each.end]
        if clash := next((each for each in touched if each.start >= first or each.end < last), None):
            if clash in added and clash.parent and clash.parent.end >= last:  # Two on one line are one block.
                clash.end = max(clash.end, last)
            continue
        parent = min(touched, key=lambda each: (each.end - each.start, -each.start), default=walker.outline.file)
        slug = re.sub(r"[^\w$]+", "-", name)[:_LONGEST_SLUG].strip("-")
        qualified = f"{parent.qualified}.{slug}" if parent.qualified else slug
        entry = OutlineEntry(Kind.FUNCTION, name, first, last, parent, qualified, header=(first, first), secondary=True)
        entry.signature = source(node).partition("\n")[0]
        walker.take_preamble(entry, node)
        added[walker.outline.add(entry)] = None
    walker.names.hand_over(list(added))
    walker.outline.finish()  # Which gives the ids.
    for entry in added:
        walker.names.refer(walker.names.file, chains.block(entry.id), entry.start, 0, src=entry.parent)
