"""The methods of HTTP, as code spells them."""

import re

from tree_sitter import Node

from kenning.parse.seams.frameworks.naming import HTTP_METHODS
from kenning.parse.syntax import source

_IN_NAME = re.compile(rf"(?i)(?:\$|http|map)?({HTTP_METHODS}|del)")
_IN_VALUE = re.compile(rf"(?i)(?:\b|Method)({HTTP_METHODS})\b")


def method_in(name: str) -> str:
    """The one with which a name such as `postJson` or `MapGet` starts, if any."""
    method = found[1].upper() if (found := _IN_NAME.match(name)) else ""
    return "DELETE" if method == "DEL" else method


def methods_in(node: Node) -> str:
    """Those that an expression names, with spaces between."""
    return " ".join(_IN_VALUE.findall(source(node))).upper()
