"""Recognises the text files that are not worth reading, or not safe to."""

import re

from kenning.model.scope import Omission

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
    head = text[:_HEAD]
    if _PRIVATE_KEY.search(head):
        return Omission.SECRET
    if path.endswith(_LOCK_FILES) or ("generated" in head.lower() and _GENERATED.search(head)):
        return Omission.GENERATED
    long_lines = path.endswith(_MINIFIABLE) and len(text) > _MINIFIED_LINE * (text.count("\n") + 4)
    return Omission.MINIFIED if long_lines or path.endswith(_MINIFIED_NAMES) else None
