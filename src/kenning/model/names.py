"""The names that code has for a block."""

import posixpath

from kenning.model.blocks import DEFINITIONS, Block

_PACKAGE_FILES = ("__init__", "index", "mod")


def qualified_name(block: Block) -> str:
    """A definition's dotted name in its file, without what tells overloads apart."""
    return block.id[len(block.path) + 2 :].partition("(")[0].partition("~")[0]


def dotted_name(block: Block) -> str:
    """A block's name as an import would spell it from the workspace's root."""
    *packages, module = posixpath.splitext(block.path)[0].split("/")
    names = packages if module in _PACKAGE_FILES else [*packages, module]
    return ".".join([*names, qualified_name(block)] if block.kind in DEFINITIONS else names)


def is_exported_as(block: Block, name: str) -> bool:
    """Whether `name` is the block's own under a package that holds it, as `shop.Cart` is for `shop/cart.py::Cart`."""
    package = name.removesuffix("." + qualified_name(block))
    return package != name and f"/{package.replace('.', '/')}/" in f"/{block.path}"
