"""What may be masked at a site. No mask takes a bracket or a quote without its fellow."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from kenning.parse.mending.site import ARROWS, CLOSERS, DECLARING, OPENERS, Site, Token

_BEHIND, _AHEAD, _LONGEST_RUN = 12, 3, 4
"""In tokens, of which a group in brackets counts as one in a run."""
_MOST_MASKS = 70
_STRUCTURE = frozenset({b"def", b"fn", b"fun", b"func", b"function", b"class", b"end", b"else", b"elif", b"elsif"})
"""The keywords that give a file its shape. To mask one would lose a block, or excuse a body that has no end."""
_SEPARATORS = (b",", b";", *CLOSERS)
_QUOTES = (b'"', b"'", b"`")


class Mask(NamedTuple):
    """A stretch that is blanked, but for a filler at its start."""

    begin: int
    stop: int
    filler: bytes
    hides_names: bool = False

    def over(self, data: bytes) -> bytes:
        """What takes the stretch's place."""
        return self.filler + re.sub(rb"[^\n]", b" ", data[self.begin + len(self.filler) : self.stop])


def respellings(site: Site) -> Iterator[Mask]:
    """A word that the grammar takes for a keyword, or for the start of one, becomes a name. Nothing is lost."""
    tokens, middle = [*site.before, *site.after], len(site.before)
    for at in sorted(range(max(0, middle - _BEHIND), min(middle + 1, len(tokens) - 1)), reverse=True):
        token, following = tokens[at : at + 2]
        is_near = not site.spec.macro and (following.text == b"(" or at >= middle - 2)
        if (
            token.text[:1].isalpha()
            and _is_used_as_name(site, token, following)
            and (token.text in site.keywords or is_near)
        ):
            yield Mask(token.begin, token.begin + 1, b"_")


def _is_used_as_name(site: Site, word: Token, following: Token) -> bool:
    sign, is_joined = following.text[:1], following.begin == word.stop
    if word.text in _STRUCTURE or (word.text in DECLARING and sign == b"="):
        return sign == b"=" and is_joined  # As an attribute is.
    return sign in b"(:?=<" or (sign == b"." and (is_joined or site.starts_line(following)))


def guards(site: Site) -> Iterator[Mask]:
    """From a keyword inside a line up to an arrow. Languages keep adding such clauses to their branches."""
    tokens, middle = [*site.before, *site.after], len(site.before)
    closers = _closers(tokens)
    for first in range(min(middle, len(tokens) - 1), 0, -1):
        if site.starts_line(tokens[first]):
            return
        ends = _run_ends(tokens, closers, first, 2 * _BEHIND) if tokens[first].text in site.keywords else ()
        stop = next((end for end in ends if end < len(tokens) and tokens[end].text in ARROWS), 0)
        if stop >= max(middle, first + 2) and not _joins_statements(tokens[first:stop]):
            yield _masks_of(site, tokens[first:stop])[0]


def masks(site: Site) -> list[Mask]:
    """The runs of tokens near a site, the least harmful first, and last the groups and lines around it."""
    tokens, middle = [*site.before, *site.after], len(site.before)
    closers, costs, worth = _closers(tokens), dict[Mask, float](), cache(partial(_worth, site))
    for first in range(max(0, middle - _BEHIND), min(middle + _AHEAD, len(tokens))):
        for length, stop in enumerate(_run_ends(tokens, closers, first)):
            distance, run = max(first - middle, middle - stop, 0), tokens[first:stop]
            if _may_go(site, run, tokens[stop : stop + 1]) and not _joins_statements(run):
                cost = length + distance / 2 + sum(map(worth, run))
                costs |= {mask: cost + extra for extra, mask in enumerate(_masks_of(site, run))}
    wider = (mask for run in _runs_around(site, tokens, closers) for mask in _masks_of(site, run))
    tails = (_masks_of(site, run)[0] for run in _clause_ends(site, tokens, closers) if site.spec.has_dialects)
    return list(dict.fromkeys([*tails, *sorted(costs, key=costs.__getitem__)[:_MOST_MASKS], *wider]))


def _worth(site: Site, token: Token) -> float:
    if token.sort == "word":
        if token.text in site.keywords:
            return 6 if site.starts_line(token) else 2.5
        return 0 if site.has_macro(token.text) else 4 if site.is_declared(token) else 2
    return 1.5


def _masks_of(site: Site, run: Sequence[Token]) -> list[Mask]:
    first, hides_names = run[0], any(token.sort == "word" for token in run)
    keeps_indent = not site.spec.closes_blocks and site.starts_line(first)
    fillers = [b"0;" if keeps_indent else b"", b"_" * len(first.text) if first.sort == "word" else b"_"]
    if len(run) == 1 and first.sort == "sign":
        fillers += (b"+", b".", b"=")
    room = run[-1].stop - first.begin
    return [Mask(first.begin, run[-1].stop, filler, hides_names) for filler in fillers if len(filler) <= room]


def _may_go(site: Site, run: Sequence[Token], following: Sequence[Token]) -> bool:
    """A keyword that is alone on its line holds the code together, and qualifies no word."""
    if any(token.text in _STRUCTURE and token.text in site.keywords for token in run):
        return False
    if any(one.text == b"{" and site.starts_line(other) for one, other in pairwise(run)) and not site.spec.macro:
        return False  # It is a body, and not an option.
    if site.spec.has_dialects and any(map(site.is_declared, run)):  # There an error that stays does less harm.
        return False
    is_alone = site.starts_line(run[0]) and all(map(site.starts_line, [*run[1:], *following][:1]))
    return not (is_alone and run[0].text in site.keywords)


def _joins_statements(run: Sequence[Token]) -> bool:
    return any(token.text == b";" for token in run)


def _closers(tokens: Sequence[Token]) -> dict[int, int]:
    """For the place of each bracket that opens a group, that of the one which closes it."""
    found, pending = {}, []
    for at, token in enumerate(tokens):
        if token.text in OPENERS:
            pending.append(at)
        elif token.text in CLOSERS and pending:
            opener = pending.pop()
            if OPENERS.index(tokens[opener].text) != CLOSERS.index(token.text):
                pending.clear()
            else:
                found[opener] = at
    return found


def _run_ends(tokens: Sequence[Token], closers: dict[int, int], at: int, most: int = _LONGEST_RUN) -> Iterator[int]:
    """The place after each further token or group from one on, up to a bracket or a quote that stands alone."""
    for _ in range(most):
        stop = closers.get(at, at) + 1
        if at == len(tokens) or any(token.text in _QUOTES for token in tokens[at:stop]):
            return
        if at not in closers and tokens[at].text in (*OPENERS, *CLOSERS):
            return
        yield (at := stop)


def _clause_ends(site: Site, tokens: Sequence[Token], closers: dict[int, int]) -> Iterator[Sequence[Token]]:
    """The runs from the site, or just before it, to the end of its clause. That is where dialects add their options."""
    middle = len(site.before)
    for first in range(middle, max(middle - _LONGEST_RUN, 0), -1):
        ends = (end for end in _run_ends(tokens, closers, first, _BEHIND) if end < len(tokens))
        stop = next((end for end in ends if tokens[end].text in _SEPARATORS), 0)
        if stop >= middle and tokens[first].text not in _SEPARATORS and _may_go(site, tokens[first:stop], ()):
            yield tokens[first:stop]


def _runs_around(site: Site, tokens: Sequence[Token], closers: dict[int, int]) -> Iterator[Sequence[Token]]:
    """The inside of each group around the site, that group with the word before it, and the lines at the site."""
    middle = len(site.before)
    groups = [(first, last) for first, last in closers.items() if first < middle <= last and tokens[first].text != b"{"]
    spans = [span for first, last in groups for span in ((first + 1, last), (first, last + 1), (first - 1, last + 1))]
    starts = [at for at, token in enumerate(tokens) if site.starts_line(token)]
    for first in [at for at in starts if at <= middle][:-3:-1]:
        ends = (end for end in _run_ends(tokens, closers, first, len(tokens)) if end >= middle)
        spans += [(first, stop) for stop in ends if stop in starts or stop == len(tokens) or tokens[stop].text == b"{"][
            :2
        ]
    for first, stop in spans:
        is_whole = first >= 0 and stop in _run_ends(tokens, closers, first, len(tokens))
        has_body = any(token.text == b"{" for token in tokens[first:stop]) and any(
            map(site.is_declared, tokens[first:stop])
        )
        if is_whole and not has_body and _may_go(site, tokens[first:stop], tokens[stop : stop + 1]):
            yield tokens[first:stop]
