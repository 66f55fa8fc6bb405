"""The marks that a slip of the hand leaves, and that new syntax does not: something is missing, doubled or misspelt."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kenning.parse.mending.site import CLOSERS, OPENERS, Site, Token

_BINARY = re.compile(rb"[-+*/%.:,]|[-+*/!<>=:]?=|===|!==|&&|\|\|")
_COMPLETIONS = (
    b";",
    b",",
    b":",
    b" x",
    b" x;",
    b"{}",
    b"(){}",
    b" x(){}",
    b" x{}",
    b":0",
    b"():0",
    b" x():0",
    b" x=0",
    b"\nend",
)
_JUNK = re.compile(rb"([@$?!#%^~])\1\1")
_WORDS_OF_PROSE = 3
_SHORTEST_MISSPELT = 3
_FAR = 12
"""In tokens. What gets the parser so far is what was meant."""


def is_typo(site: Site) -> bool:
    """Whether the failure at a site is the writer's. Near a macro anything may be right."""
    if site.has_macro(_statement(site)):
        return False
    is_doubled = site.last.text == site.next.text and site.last.stop > 0 and site.last.text not in CLOSERS
    if is_doubled or _JUNK.search(site.data, site.last.begin, site.next.stop):
        return True
    return any(site.progress(*fix, _FAR) == _FAR for fix in _corrections(site)) or _is_prose(site)


def _corrections(site: Site) -> Iterator[tuple[int, int, bytes]]:
    """What a writer may have meant."""
    last, at = site.last, site.last.stop
    for earlier, token in pairwise(site.before[-3:]):  # A keyword that starts the next line may pass for a name.
        if token.text in site.keywords and earlier.sort == "word" and site.starts_line(token):
            yield from ((earlier.stop, earlier.stop, completion) for completion in _COMPLETIONS)
    if site.ends_line:
        yield from ((at, at, completion) for completion in _COMPLETIONS)
    elif _wants_an_operand(site):
        yield from ((at, at, operand) for operand in (b" x ", b' "" '))
    elif _ends_an_operand(site):
        yield at, at, b","
        yield from [(at, at, b";")] if last.sort == "text" else ()
    for token in (*site.before[-3:], site.next):
        if token.sort == "word" and token.text not in site.keywords:
            meant = sorted(word for word in site.keywords if _is_misspelt(token.text, word))
            yield from ((token.begin, token.stop, word) for word in meant)


def _wants_an_operand(site: Site) -> bool:
    """Whether an operator, or a keyword that starts something, is followed by a sign that cannot start a value."""
    last, following = site.last, site.next
    is_apart = following.begin > last.stop or following.text in (*CLOSERS, b";", b",", b":")
    if following.sort != "sign" or not is_apart:
        return False
    if last.text in site.keywords:
        return not _BINARY.fullmatch(site.lead.text)
    if site.data.endswith((b"->", b"=>"), 0, last.stop):
        return True
    return bool(_BINARY.fullmatch(last.text)) and site.lead.text not in site.keywords and following.text not in OPENERS


def _ends_an_operand(site: Site) -> bool:
    """A word at the start of a statement, or after another, may be a modifier that the grammar lacks."""
    if site.next.sort == "sign" and site.next.begin == site.last.stop:
        return False
    return site.last.sort != "word" or (site.lead.sort == "sign" and site.lead.text not in (b";", b"{", b"}", b")"))


def _is_misspelt(written: bytes, word: bytes) -> bool:
    """Whether a letter of a word is left out, doubled, or swapped with the next."""
    if len(word) < _SHORTEST_MISSPELT or abs(len(word) - len(written)) > 1:
        return False
    cuts = [(word[:at], word[at : at + 1], word[at + 1 :]) for at in range(len(word))]
    return any(written in (a + c, a + b + b + c, a + c[:1] + b + c[1:]) for a, b, c in cuts)


def _is_prose(site: Site) -> bool:
    """Whether there are more bare words in a row than any declaration has."""
    tokens = [*site.before[-_WORDS_OF_PROSE - 1 :], *site.after[:_WORDS_OF_PROSE]]
    is_plain = (
        site.is_name(one) and site.is_name(other) and not site.starts_line(other) for one, other in pairwise(tokens)
    )
    return "y" * _WORDS_OF_PROSE in "".join("y" if each else "n" for each in is_plain)


def _statement(site: Site) -> bytes:
    """The code from the last end of a statement to the end of the site's line."""
    tokens: list[Token] = []
    for token in reversed(site.before):
        if token.text in (b";", b"{", b"}") and tokens:
            break
        tokens.append(token)
    line_end = site.data.find(b"\n", site.next.begin)
    tokens += (token for token in site.after if token.begin < line_end)
    return b" ".join(token.text for token in tokens if token.sort == "word")
