"""The tokens around a place where a parser fails, cut in a way that suits any language."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kenning.parse.mending.trials import Trials
from kenning.parse.specs import Spec

_TOKEN = (
    rb"""(?P<text>"(?:[^"\\\n]|\\.)*+"|(?<![\w&<])'(?:[^'\\\n]|\\.)*+'|`[^`\n]*+`|\d[\w.]*+)"""
    rb"|(?P<word>[A-Za-z_\x80-\xff][\w\x80-\xff]*+)|(?P<sign>[-=]>|[-+*/%=!&|^~?.:@#$]++|[<>]=?|\S)"
)
_REACH = 600
"""In bytes, on each side."""
_MOST = 60
FAR = 12
"""In tokens. What gets the parser so far is what was meant."""
OPENERS, CLOSERS = (b"(", b"[", b"{"), (b")", b"]", b"}")
ARROWS = (b"->", b"=>")
DECLARING = frozenset({b"const", b"let", b"var", b"val"})


class Token(NamedTuple):
    """A word, a sign, or a literal, whose sort is `text`."""

    sort: str
    text: bytes
    begin: int
    stop: int


NO_TOKEN = Token("", b"", 0, 0)


class Site:
    """`before` ends with the last token that the parser took, and `after` starts with the one that it refused."""

    def __init__(self, trials: Trials, at: int, spec: Spec) -> None:
        self._trials, self.data, self.spec, self.keywords = trials, trials.data, spec, trials.keywords
        marks = b"|".join(re.escape(mark.encode()) for mark in spec.comments if mark != "/*") or b"(?!)"
        block = rb"/\*(?s:.*?)\*/|" if "/*" in spec.comments else b""
        self._pattern = re.compile(rb"%b(?<!\S)(?:%b).*|%b" % (block, marks, _TOKEN))
        start = self.data.rfind(b"\n", 0, max(0, at - _REACH)) + 1
        self.before = list(self._tokens(max(start, at - 2 * _REACH), at))[-_MOST:]
        self.after = list(islice(self._tokens(at, len(self.data)), _MOST))
        self.lead, self.last = [NO_TOKEN, NO_TOKEN, *self.before][-2:]
        self.next = self.after[0] if self.after else NO_TOKEN._replace(begin=len(self.data), stop=len(self.data))
        self.at = at
        self.ends_line = not self.after or b"\n" in self.data[self.last.stop : self.next.begin]
        self.line = trials.line(self.last.stop if self.ends_line else at)

    def progress(self, begin: int, stop: int, new: bytes, most: int) -> int:
        """How many tokens past the site and the stretch the parser takes, if the stretch has other bytes."""
        shift = len(new) - (stop - begin)
        ends = [each.stop + shift for each in islice(self._tokens(max(stop, self.at), len(self.data)), most)]
        ends += [len(self.data) + shift + 1] * (most - len(ends))  # To take the end is to take all that there is.
        reached = self._trials.failure_with(begin, stop, new, range(ends[0], ends[-1]))
        return sum(end <= reached for end in ends)

    def takes(self, at: int, new: bytes) -> bool:
        """Whether the parser takes all of some bytes that are inserted."""
        end = at + len(new.rstrip())
        return self._trials.failure_with(at, at, new, range(end, end + 1)) >= end

    def starts_line(self, token: Token) -> bool:
        """Whether nothing stands before a token on its line."""
        return not self.data[self.data.rfind(b"\n", 0, token.begin) + 1 : token.begin].strip()

    def is_name(self, token: Token) -> bool:
        """Whether a token is a word that is neither a keyword nor spelt as a macro."""
        return token.sort == "word" and token.text not in self.keywords and not self.has_macro(token.text)

    def is_declared(self, token: Token) -> bool:
        """Whether a token seems to be the name of a definition."""
        return self.is_name(token) and self._trials.is_declared(token.begin, token.stop)

    def follows_a_mask(self) -> bool:
        """Whether something on its line or the one above is masked, which may be why the parser fails."""
        line_above = self.data.rfind(b"\n", 0, max(self.data.rfind(b"\n", 0, self.at), 0)) + 1
        return self._trials.is_changed(line_above, self.at)

    def has_macro(self, code: bytes) -> bool:
        """Whether some code has a name that a preprocessor may replace."""
        return bool(self.spec.macro and re.search(self.spec.macro.encode(), code))

    def _tokens(self, begin: int, stop: int) -> Iterator[Token]:
        found = self._pattern.finditer(self.data, begin, stop)
        return (Token(each.lastgroup, each[0], *each.span()) for each in found if each.lastgroup)
