"""Recognises the text files that are not worth reading, or not safe to."""

import re

from kenning.model.scope import Omission
from kenning.parse.knowledge import place_of
from kenning.parse.specs import LOCK_FILES, MINIFIABLE_SUFFIXES, MINIFIED_NAMES, spec_of
from kenning.text.lines import with_line_feeds

_MINIFIED_LINE = 500
_HEAD = 1000
_GENERATED = re.compile(
    r"^[ \t]*(?:#|//|/?\*|<!--|--|;).*(?:@generated|generated\b.*\bdo not (?:edit|modify)|do not edit\b.*\bgenerated)",
    re.IGNORECASE | re.MULTILINE,
)
_PRIVATE_KEY = re.compile(r'\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|"private_key": *"-----BEGIN')


def sniff(path: str, text: str) -> Omission | None:
    """Why this text should be left out, if it should."""
    name, text = path.lower(), with_line_feeds(text)
    head = text[:_HEAD]
    if "\0" in text:
        return Omission.BINARY
    if _PRIVATE_KEY.search(head):
        return Omission.SECRET
    if name.endswith(LOCK_FILES) or _says_generated(path, head):
        return Omission.GENERATED
    long_lines = name.endswith(MINIFIABLE_SUFFIXES) and len(text) > _MINIFIED_LINE * (text.count("\n") + 4)
    return Omission.MINIFIED if long_lines or name.endswith(MINIFIED_NAMES) else None


def _says_generated(path: str, head: str) -> bool:
    """Whether a comment says so. In prose `#` and `*` start none, and a note may well be about generated files."""
    if "generated" not in head.lower() or place_of(path):
        return False
    spec, lines = spec_of(path), _GENERATED.findall(head)
    if spec.is_prose and spec.comments:
        return any(mark in line for line in lines for mark in spec.comments)
    return bool(lines)
