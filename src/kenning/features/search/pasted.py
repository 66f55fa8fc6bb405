"""Takes out of a task's text what a terminal, an editor or a web page put there, so that it ranks as it was typed."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
"""A colour or a hyperlink, as in a traceback from a terminal or a CI log."""
_TYPOGRAPHY = {"\xa0": " ", "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\ufeff": ""}


def as_typed(text: str) -> str:
    """`text` with line feeds, plain spaces and quotes, and no colours, padding or common indentation."""
    plain = _ESCAPE_SEQUENCE.sub("", text)
    for fancy, simple in _TYPOGRAPHY.items():
        plain = plain.replace(fancy, simple)
    lines = (part.rstrip() for line in plain.split("\n") for part in line.rstrip().split("\r"))
    return _dedented("\n".join(lines))


def _dedented(text: str) -> str:
    if "\n" not in text:
        return text.lstrip(" \t")
    from textwrap import dedent

    return dedent(text)
