"""The names that imports have for files and for the blocks in them."""

import posixpath

from kenning.model.blocks import DEFINITIONS, Block
from kenning.model.names import qualified_name
from kenning.parse.specs import PACKAGE_STEMS

IN_STRING = "'"
"""Starts the specifier of a dotted name in a string, such as a setting's or `mock.patch`'s."""


def dotted_name(block: Block) -> str:
    """A block's name as an import would spell it from the workspace's root."""
    *packages, module = posixpath.splitext(block.path)[0].split("/")
    names = packages if module in PACKAGE_STEMS else [*packages, module]
    return ".".join([*names, qualified_name(block)] if block.kind in DEFINITIONS else names)
