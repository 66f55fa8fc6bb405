"""Recognises the text files that are not worth reading, or not safe to."""

import re

from kenning.model.scope import Omission
from kenning.parse.knowledge import place_of
from kenning.parse.specs import LOCK_FILES, MINIFIABLE_SUFFIXES, MINIFIED_NAMES, spec_of
from kenning.parse.specs.choosing import spec_named
from kenning.text.decoding import has_many_nuls
from kenning.text.lines import with_line_feeds

_MINIFIED_LINE = 500
_HEAD = 1000
_COMMENT = r"(?m)^(?: ?(?:#|//|--|;)|[ \t]*(?:/?\*|<!--)).*"
"""One that is indented is about the code below it."""
_HANDS_OFF = r"do not (?:edit|modify)\b"
_THE_FILE = r"(?:file|code|source|module|class|header|script|document|page|contents?)\b"
_ABOUT_ITSELF = (
    rf"\bthis (?:\w+ ){{0,2}}{_THE_FILE}|\bthis is\b"
    rf"|(?:^|[-:.!*]\s|{_HANDS_OFF})\W*(?:(?:the )?(?:following )?{_THE_FILE} (?:\w+ ){{0,2}}|it (?:is|was) )?"
    rf"(?:auto-?|(?:auto|machine|automatically|mechanically)[ -])?"
    rf"generated(?! (?!by|from|with|using|via|on|at|do|auto|{_THE_FILE})\w)"
)
"""Matches where what is said to be generated is the file, and not some value in it."""
_PRIVATE_KEY = re.compile(r'\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|"private_key": *"-----BEGIN')


def sniff(path: str, text: str, language: str = "") -> Omission | None:
    """Why this text should be left out, if it should."""
    name, text = path.lower(), with_line_feeds(text)
    head = text[:_HEAD]
    if "\0" in text and (not spec_named(language, path).family or has_many_nuls(text.encode())):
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
    spec, lines = spec_of(path), list(filter(_marks_as_generated, re.findall(_COMMENT, head.lower())))
    if spec.is_prose and spec.comments:
        return any(mark in line for line in lines for mark in spec.comments)
    return bool(lines)


def _marks_as_generated(comment: str) -> bool:
    if "@generated" in comment:
        return True
    return "generated" in comment and all(re.search(pattern, comment) for pattern in (_HANDS_OFF, _ABOUT_ITSELF))
