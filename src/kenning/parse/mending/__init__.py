"""Tells a grammar that lags its language from a file that is broken, and reads the first as if it did not lag.

At each place where the parser fails, either the text has a typo's marks, or a few tokens are masked until the parser
gets on. No offset moves, and the finished tree shows the real text, so a masked name is still read as itself.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node

from kenning.parse.mending.masks import Mask, guards, masks, respellings
from kenning.parse.mending.site import Site
from kenning.parse.mending.trials import OutOfTrials, Trials
from kenning.parse.mending.typos import is_typo, lacks_an_end
from kenning.parse.specs import Spec
from kenning.parse.syntax import syntax_problem

_EFFORT, _EFFORT_IF_PARTIAL = 1_000_000, 200_000
"""For one file, in steps of the parser. With macros or dialects, many files have errors, and some have hundreds."""
_SOME_WAY, _WELL_PAST = 3, 6
"""In tokens that the parser must go on to take."""
_NONSENSE = b"a ] ) , , "
_DELIMITERS = b"<>{}\"'`\\"

_Use = tuple[bytes, bytes]
"""What was masked, and by what."""


class Mended(NamedTuple):
    """The best tree of a text."""

    root: Node
    problem: str | None = None
    lost: frozenset[int] = frozenset()
    """The lines on which the tree lacks some names."""


def mended(root: Node, spec: Spec) -> Mended:
    """A tree without the errors that only its grammar sees. That of a broken file is left as it is."""
    is_partial = spec.has_dialects or bool(spec.macro)
    trials = Trials(root, spec.grammars, _EFFORT_IF_PARTIAL if is_partial else _EFFORT)
    lost: set[int] = set()
    known: set[_Use] = set()
    with suppress(OutOfTrials):
        while (at := trials.failure()) is not None:
            site = Site(trials, at, spec)
            mask = _sure_mask(site, known)
            is_broken = not mask and (
                trials.is_unbalanced() or (lacks_an_end(site) if spec.has_dialects else is_typo(site))
            )
            mask = None if is_broken else mask or _least_mask(site)
            if not mask and is_partial and not is_broken:
                break  # The grammar never knew all that is valid, so this is no evidence.
            if not mask:
                is_elsewhere = known or root.is_error  # The tree's first error is then no guide.
                return Mended(root, f"syntax error at line {site.line}" if is_elsewhere else syntax_problem(root))
            known.add(_use(site, mask))
            if mask.hides_names:
                lost.update(range(trials.line(mask.begin), trials.line(mask.stop) + 1))
            trials.apply(mask.begin, mask.over(trials.data))
    whole = trials.finish()
    return Mended(whole, syntax_problem(whole) if trials.is_unbalanced() else None, frozenset(lost))


def _sure_mask(site: Site, known: set[_Use]) -> Mask | None:
    """One that excuses no likely typo. That includes a known one, as a new construct is often used many times."""
    repeated = (mask for mask in (masks(site) if known else ()) if _use(site, mask) in known)
    return (
        _sign_in_text(site)
        or _first(site, guards(site), _SOME_WAY)
        or _first(site, respellings(site), _SOME_WAY)
        or _line_break(site)
        or _first(site, repeated, _WELL_PAST)
    )


def _first(site: Site, tried: Iterable[Mask], tokens: int) -> Mask | None:
    return next((mask for mask in tried if _progress(site, mask, tokens) == tokens), None)


def _sign_in_text(site: Site) -> Mask | None:
    """Where the parser would take any nonsense it is inside some text, in which a plain sign means nothing."""
    at = site.next.begin
    if site.next.sort != "sign" or site.data[at] in _DELIMITERS or not site.takes(at, _NONSENSE):
        return None
    return Mask(at, at + 1, b"")


def _line_break(site: Site) -> Mask | None:
    """A grammar may want a body's last line to end before its brace. No line may move, so a semicolon stands in."""
    at = site.next.begin
    if site.next.text != b"}" or site.ends_line or site.last.stop == at:
        return None
    is_wanted = all(site.progress(at - 1, at, end, _SOME_WAY) for end in (b"\n", b";"))
    return Mask(at - 1, at, b";") if is_wanted else None


def _use(site: Site, mask: Mask) -> _Use:
    return site.data[mask.begin : mask.stop], mask.filler


def _least_mask(site: Site) -> Mask | None:
    """The mask that gets the parser past a site at the least loss."""
    best, farthest = None, 0
    for mask in masks(site):
        progress = _progress(site, mask, _WELL_PAST)
        refused = [token.text for token in site.after if token.begin >= mask.stop][progress : progress + 1]
        is_repeated = progress and list(map(set, refused)) == [set(site.data[mask.begin : mask.stop])]
        if progress == _WELL_PAST or is_repeated:
            return mask
        if progress > farthest:  # The next site may be that near.
            best, farthest = mask, progress
    return best


def _progress(site: Site, mask: Mask, most: int) -> int:
    return site.progress(mask.begin, mask.stop, mask.over(site.data), most)
