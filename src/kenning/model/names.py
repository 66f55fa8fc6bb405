"""The names that code has for a block."""

from kenning.model.blocks import Block


def qualified_name(block: Block) -> str:
    """A definition's dotted name in its file, without what tells overloads apart."""
    return block.id[len(block.path) + 2 :].partition("(")[0].partition("~")[0]


def is_exported_as(block: Block, name: str) -> bool:
    """Whether `name` is the block's own under a package that holds it, as `shop.Cart` is for `shop/cart.py::Cart`."""
    package = name.removesuffix("." + qualified_name(block))
    return package != name and f"/{package.replace('.', '/')}/" in f"/{block.path}"
