"""Finds the markers that an unfinished merge leaves in a text."""

import re

# Git follows each with a label. Without one, such a line may well be the underline of a heading.
_OPENING, _CLOSING = "<<<<<<< ", ">>>>>>> "
_MARKER = rf"(?<![^\r\n])(?:<*{_OPENING}|>*{_CLOSING})[ ]*\S"


def conflict_line(text: str) -> int | None:
    """The line, counted from 1, of the first marker that opens or closes a conflict, if there is one."""
    found = (_OPENING in text or _CLOSING in text) and re.search(_MARKER, text)
    return len(re.findall(r"\r\n?|\n", text[: found.start()])) + 1 if found else None
