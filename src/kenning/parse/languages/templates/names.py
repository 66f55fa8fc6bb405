"""Finds the names in a template's expression."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\d[\w.]*+|\|\||[{,]\s*+[\w$]++\s*+:"""
    r"|(?P<lead>\|\s*+|\.)?(?P<names>[A-Za-z_$][\w$]*+(?:[?!]?\.[A-Za-z_$][\w$]*+)*+)(?P<call>\s*+\()?"
)


class DottedName(NamedTuple):
    """Such as `order.total`. The first name is empty where it follows a call or an index."""

    names: list[str]
    at: int
    is_called: bool
    is_filter: bool


def names_in(code: str, at: int) -> Iterator[DottedName]:
    """The names in some code that starts at an offset, less those in strings and the keys of objects."""
    for token in _TOKEN.finditer(code):
        if token["names"]:
            lead = token["lead"] or ""
            names = re.split(r"[?!]?\.", lead + token["names"] if lead == "." else token["names"])
            yield DottedName(names, at + token.start("names"), bool(token["call"]), lead.startswith("|"))
