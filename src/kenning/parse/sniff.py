"""Recognises the text files that are not worth reading, or not safe to."""

import re

from kenning.model.scope import Omission
from kenning.parse.knowledge import place_of
from kenning.text.lines import with_line_feeds

_LOCK_FILES = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", ".lock")
_MINIFIED_NAMES = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".svg", ".html")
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
    if name.endswith(_LOCK_FILES) or _says_generated(path, head):
        return Omission.GENERATED
    long_lines = name.endswith(_MINIFIABLE) and len(text) > _MINIFIED_LINE * (text.count("\n") + 4)
    return Omission.MINIFIED if long_lines or name.endswith(_MINIFIED_NAMES) else None


def _says_generated(path: str, head: str) -> bool:
    """Whether a comment says so. In Markdown `#` and `*` start none, and a note may well be about generated files."""
    if "generated" not in head.lower() or place_of(path):
        return False
    is_markdown = path.lower().endswith((".md", ".markdown", ".mdx"))
    return any(not is_markdown or "<!--" in found[0] for found in _GENERATED.finditer(head))
