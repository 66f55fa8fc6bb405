"""The regular expressions that users write. RE2 runs them, so the time is linear in the text for any pattern."""

import re
from collections.abc import Iterator
from typing import Any

import re2

from kenning.model.errors import BadRequest
from kenning.text.lines import with_line_feeds

_ESCAPES_AND_CLASSES = r"\\.|\[(?:\\.|[^]\\])*+]?"
_NOT_IN_A_WORD = r"[^\pL\pM\pN_]"


class Regex:
    """A checked pattern. As in grep, a match lies within one line, and `^` and `$` are that line's ends."""

    def __init__(self, pattern: str, *, fixed: bool = False, ignore_case: bool = False, word: bool = False) -> None:
        if "\n" in pattern or (not fixed and r"\n" in re.findall(_ESCAPES_AND_CLASSES, pattern)):
            raise BadRequest(f"the pattern {pattern!r} has a line break, and a match lies within one line")
        source = _utf8(pattern)
        if fixed:
            source = re2.escape(source)
        try:
            _compile(source, ignore_case)  # Alone, so that an error quotes nothing but what the user wrote.
            self._anywhere = _compile(b"(?m)" + source, ignore_case)
            self._as_word = _compile(_between_words(source), ignore_case) if word else None
        except re2.error as error:
            raise BadRequest(
                f"cannot use the pattern {pattern!r}: {error.args[0].decode(errors='replace')}. The syntax is RE2's, "
                "which has no look-around or backreference; a backslash makes a sign such as ( literal"
            ) from None

    def occurs_in(self, text: str) -> bool:
        """Whether any line of a text matches."""
        return next(self.lines_in(text), None) is not None

    def lines_in(self, text: str) -> Iterator[int]:
        """The number of each line that matches, from 1."""
        return self.lines_in_utf8(_utf8(with_line_feeds(text)))

    def lines_in_utf8(self, data: bytes) -> Iterator[int]:
        """`lines_in`, for a text that need not be decoded."""
        if b"\r" in data:
            data = data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
        number, begin = 1, 0
        while begin < len(data):
            found = self._anywhere.search(data, begin)
            if not found or (found.start() == len(data) and data.endswith(b"\n")):
                return
            number += data.count(b"\n", begin, found.start())
            begin = data.rfind(b"\n", 0, found.start()) + 1
            stop = data.find(b"\n", found.start()) + 1 or len(data)
            # The bare pattern is looked for first, since RE2 skips ahead much faster to a literal start.
            if not self._as_word or self._as_word.search(data[begin:stop].removesuffix(b"\n")):
                yield number
            number, begin = number + 1, stop

    def column_in(self, line: str) -> int:
        """About how many characters of a line precede its first match, or 0 if it has none."""
        data = _utf8(line)
        found = (self._as_word or self._anywhere).search(data)
        return len(data[: found.start()].decode(errors="ignore")) if found else 0


def _between_words(source: bytes) -> bytes:
    """RE2's own `\\b` knows only ASCII, and would need the pattern to start and end with a letter."""
    edge = _NOT_IN_A_WORD.encode()
    return b"(?:^|%b)(?:%b)(?:$|%b)" % (edge, source, edge)


def _compile(source: bytes, ignore_case: bool) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_nl = True
    options.never_capture = True
    options.case_sensitive = not ignore_case
    return re2.compile(source, options)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")
