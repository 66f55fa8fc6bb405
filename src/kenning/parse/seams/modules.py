"""The module that a string names, where a router is given by its module."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.seams.calls import call_of
from kenning.parse.seams.facts import by_path
from kenning.parse.seams.file import SeamFile

_LOADERS = ("require", "import", "base_path")


def module_targets(file: SeamFile, node: Node) -> list[str]:
    """The targets of `"shop.urls"`, `require("./routes")` or `__DIR__ . "/admin.php"`, and none for anything else."""
    call = call_of(node)
    is_loaded = call is not None and call.name in _LOADERS
    if call and not is_loaded:
        return []
    spelt = file.values.text(call.argument(0) if call else node).rpartition("}")[2]
    if not spelt or not (is_loaded or "string" in node.type or "binary" in node.type):
        return []
    return [chains.module(spelt), by_path(spelt.lstrip("./"))]
