"""What is code in no language, however new. It is known by sight, so it may hold several typos."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kenning.parse.mending.site import CLOSERS, DECLARING, FAR, OPENERS, Site, Token

_JUNK = re.compile(rb"([@$?!#%^~`])\1\1")
_INFIX = re.compile(rb"[-+*/!<>=:]?=|[!=]==|[+%/]|\|\|")
_STOPS = (*CLOSERS, b";", b",")
_WORDS_OF_PROSE = 3


def is_nonsense(site: Site) -> bool:
    """Whether the line at a site is, or the one that has just ended."""
    if site.last.text in DECLARING & site.keywords and site.next.text == b"=":
        return True
    tokens = [*site.before, *site.after]
    starts = [0, *(at for at, token in enumerate(tokens) if at and site.starts_line(token)), len(tokens)]
    for first, stop in pairwise(starts):
        line, following = tokens[first:stop], tokens[stop : stop + 1]
        is_at_site = line and first <= len(site.before) <= stop
        if is_at_site and (_has_loose_signs(site, line, following) or _is_prose(site, line, following)):
            return True
    return False


def _has_loose_signs(site: Site, line: Sequence[Token], following: Sequence[Token]) -> bool:
    """Whether signs lack their operands, or numbers their operator."""
    if len(b"".join(token.text for token in line)) > 1 and all(map(_is_operator, line)):
        return True
    for one, other, third in zip(line, [*line[1:], *following], [*line[2:], *following, None], strict=False):
        has_no_operand = third and (third.text in _STOPS or (_is_operator(third) and _INFIX.fullmatch(third.text)))
        if _INFIX.fullmatch(other.text) and one.stop < other.begin and one.text != b"," and has_no_operand:
            return True
        if (one.text + other.text) == b",," or (one.text.isdigit() and other.text.isdigit()):
            return True
    return any(token.sort != "word" and _JUNK.match(site.data, token.begin) for token in line)


def _is_operator(token: Token) -> bool:
    return token.sort == "sign" and token.text not in (*OPENERS, *_STOPS)


def _is_prose(site: Site, line: Sequence[Token], following: Sequence[Token]) -> bool:
    """Whether there are more names in a row than any declaration has, or bare words that are no statement.

    One word may be a new modifier of a statement that the grammar knows.
    """
    near = [*site.before[-_WORDS_OF_PROSE - 1 :], *site.after[:_WORDS_OF_PROSE]]
    pairs = pairwise(token for token in near if token in line)
    is_plain = ("y" if site.is_name(one) and site.is_name(other) else "n" for one, other in pairs)
    if "y" * _WORDS_OF_PROSE in "".join(is_plain):
        return True
    goes_on = any(token.text not in CLOSERS for token in following) and site.next not in line[1:]
    if goes_on or any(token.sort != "word" for token in line):
        return False
    modifiers = [word for word in line if any(each.text in site.keywords for each in line if each != word)]
    return not any(site.progress(word.begin, word.stop, b"", FAR) == FAR for word in modifiers)
