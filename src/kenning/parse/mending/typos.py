"""The marks that a slip of the hand leaves, and that new syntax does not: something is missing, doubled or misspelt."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from kenning.parse.mending.nonsense import is_nonsense
from kenning.parse.mending.site import ARROWS, CLOSERS, DECLARING, FAR, NO_TOKEN, OPENERS, Site, Token

_BINARY = re.compile(rb"[-+*/%.:,]|[-+*/!<>=:]?=|===|!==|&&|\?\?|\|\|")
_COMPLETIONS = b";|,|:| x| x;| x,|{}|(){}| x(){}| x{}|:0|():0| x():0| x=0|\nend".split(b"|")
"""What a line that was cut short may lack."""
_STRAY = re.compile(rb"""[.,;=/\\+"'-]|::|[-=]>|\*/""")
"""The signs that no language adds to mark something new."""
_BEFORE_A_NAME = (b".", b"::", b"->", b"$", b"@")
_ENDS = (b"fi", b"done", b"esac", b"endif", b"endef")
_SHORTEST_MISSPELT = 3

_Fix = tuple[int, int, bytes]
"""A stretch, and what the writer may have meant there."""


def is_typo(site: Site) -> bool:
    """Whether the failure at a site is the writer's. Near a macro anything may be right."""
    if site.has_macro(_statement(site)) or (site.spec.macro and site.follows_a_mask()):
        return False
    if (site.last.text, site.next.text) == (b",", b">"):  # Type arguments are the last list to gain a final comma.
        return False
    fixes = chain(_completions(site), _insertions(site), _removals(site), _spellings(site))
    return is_nonsense(site) or any(site.progress(*fix, FAR) == FAR for fix in fixes)


def lacks_an_end(site: Site) -> bool:
    """Whether the word that closes a body is missing, which no dialect allows."""
    ends = [b"\n%b\n" % word for word in _ENDS if word in site.keywords]
    return any(site.progress(at, at, end, FAR) == FAR for end in ends for at in (site.next.begin, site.last.begin))


def _completions(site: Site) -> Iterator[_Fix]:
    """A line may be cut short. What starts the next one can pass for its end, so the parser may fail only later."""
    ends = [site.last.stop] if site.ends_line else []
    for earlier, token in pairwise(site.before[-4:]):
        is_open = earlier.text.endswith((b"=", b">")) or (token.text in site.keywords and earlier.sort == "word")
        ends += [earlier.stop] if is_open and site.starts_line(token) else []
    return ((at, at, completion) for at in ends for completion in _COMPLETIONS)


def _insertions(site: Site) -> Iterator[_Fix]:
    lead, last, at = site.lead, site.last, site.last.stop
    if last.text in _BEFORE_A_NAME or (site.next.text == b"," and last.text in OPENERS):
        yield at, at, b"x"
    elif lead.text == b"." and last.text == b"(":
        yield lead.stop, lead.stop, b"x"
    elif site.next.text in (b"=", b".") and (last.sort != "word" or last.text in site.keywords or site.ends_line):
        yield site.next.begin, site.next.begin, b" x"
    elif site.next.text[:1] in (b"$", b"@"):
        yield site.next.begin + 1, site.next.begin + 1, b"x"
    if site.ends_line:
        return
    if site.next.text == b"}" != last.text:
        yield at, at, b";"
    if _wants_an_operand(site):
        yield from ((at, at, operand) for operand in (b" x ", b' "" '))
    elif _ends_an_operand(site):
        yield at, at, b","
        yield from [(at, at, b";")] if last.sort == "text" else ()
    if lead.text in DECLARING:
        yield at, at, b"="
    for name, word in pairwise([lead, last, site.next]):
        yield from [(name.begin, name.begin, b"class ")] if word.text in (b"extends", b"implements") else ()


def _removals(site: Site) -> Iterator[_Fix]:
    """A token may be doubled, or a sign stray. A comma that ends a list is what languages come to allow."""
    tokens = [NO_TOKEN, *site.before[-3:], *site.after[:2], NO_TOKEN]
    for earlier, token, following in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_stray = _STRAY.fullmatch(token.text) and token in (site.last, site.next)
        is_trailing = token.text == b"," and following.text in (*CLOSERS, b">", b"{")
        is_ending = token.text == b";" and site.starts_line(following)
        if (is_stray and not is_trailing and not is_ending) or (
            token.text == earlier.text and token.text not in CLOSERS
        ):
            yield token.begin, token.stop, b" "


def _spellings(site: Site) -> Iterator[_Fix]:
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
    if last.text in ARROWS:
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


def _statement(site: Site) -> bytes:
    """The code from the last line that starts a statement to the end of the site's line."""
    tokens: list[Token] = []
    for token in reversed(site.before):
        if token.text in (b";", b"{", b"}") and tokens and site.starts_line(tokens[-1]):
            break
        tokens.append(token)
    line_end = site.data.find(b"\n", site.next.begin)
    tokens += (token for token in site.after if token.begin < line_end)
    return b" ".join(token.text for token in tokens if token.sort == "word")
