"""Clues from the names and lines that a change shares with other files, whatever their language."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from kenning.features.review.companions.clues import Clue, Inquiry, quoted
from kenning.features.review.patches import NAME, Patch, names_in

_MAX_NAMES = 300
"""Of one file's change. Each is looked up in the index."""
_RARE = 12
"""A name or a line that more files have points at none of them."""
_AROUND = 4
"""The lines on each side of an insertion that are taken for the list that it joins."""
_MAX_TEXTS = 30
_LITERAL = r"""\b[a-z]\w+(?:-[a-z]\w+)+|"([^"]{6,80})"|'([^']{6,80})'"""
_SHORTEST_LINE = 16
_MAX_HUNKS = 20


def clues(inquiry: Inquiry) -> Iterator[Clue]:
    """All that the wording says."""
    yield from _changed_words(inquiry)
    kept = frozenset().union(*(patch.new_names for patch in inquiry.patches))
    for patch in inquiry.patches:
        yield from _lost_names(inquiry, patch, kept)
        yield from _gained_names(inquiry, patch)
        yield from _lists(inquiry, patch)
        yield from _copies(inquiry, patch)
        yield from _literals(inquiry, patch)


def _changed_words(inquiry: Inquiry) -> Iterator[Clue]:
    """A search, with the changed lines for its query."""
    names = (name for patch in inquiry.patches for name in names_in([*patch.removed, *patch.added])[:_MAX_NAMES])
    spellings = {inquiry.term(name): name for name in names if inquiry.is_telling(name)}
    scores: defaultdict[str, float] = defaultdict(float)
    found: defaultdict[str, list[str]] = defaultdict(list)
    for term in sorted(spellings, key=lambda term: len(inquiry.holding(term))):
        holders = inquiry.holding(term)
        if len(holders) > max(_RARE, len(inquiry.others) / 10):
            break
        worth = inquiry.rarity(len(holders)) ** 2
        for path, impact in holders.items():
            scores[path] += worth * impact
            found[path].append(spellings[term])
    best = max(scores.values(), default=0)
    for path, score in scores.items():
        yield Clue("changed words", path, score / (best + 0.5), f"has {quoted(found[path])}, as the changed lines do")


def _lost_names(inquiry: Inquiry, patch: Patch, kept: frozenset[str]) -> Iterator[Clue]:
    lost = (name for name in patch.lost if name not in kept)
    for path, strength, names in _sharing(inquiry, lost):
        if spelt := [name for name in names if name in inquiry.snapshot.file_text(path)]:
            yield Clue("lost name", path, strength, f"still has {quoted(spelt)}, which left {patch.path}")


def _gained_names(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    for path, strength, names in _sharing(inquiry, patch.gained):
        yield Clue("gained name", path, strength, f"has {quoted(names)}, which came into {patch.path}")


def _sharing(inquiry: Inquiry, names: Iterable[str]) -> Iterator[tuple[str, float, list[str]]]:
    """The files that have rare ones among some names, each with a strength and those names, rarest first."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(
        filter(inquiry.is_telling, islice(names, _MAX_NAMES)), key=lambda name: len(inquiry.having(name))
    ):
        for path in inquiry.having(name) if len(inquiry.having(name)) <= _RARE else ():
            found[path].append(name)
    for path, shared in found.items():
        yield path, _saturated(sum(_worth(inquiry, name) for name in shared)), shared


def _lists(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    """A type's twin, or another list of an enum's members or a table's keys, has the old entries and not the new."""
    gained = set(patch.gained)
    for hunk in [each for each in patch.hunks if each.new_stop - each.new_begin > each.stop - each.begin][:_MAX_HUNKS]:
        new = [name for name in names_in(patch.new_lines[hunk.new_begin : hunk.new_stop]) if name in gained]
        if not new or patch.is_new:
            continue
        entry = min(new[:_MAX_NAMES], key=lambda name: len(inquiry.having(name)))
        above = patch.old_lines[max(0, hunk.begin - _AROUND) : hunk.begin]
        around = names_in([*above, *patch.old_lines[hunk.stop : hunk.stop + _AROUND]])
        distinct = {inquiry.term(name): name for name in around}.values()
        for path, strength, names in _sharing(inquiry, distinct):
            if len(names) > 1 and path not in inquiry.having(entry):
                why = f"has {quoted(names)} but not `{entry}`, which joins them at {patch.path}:{hunk.new_begin + 1}"
                yield Clue("same list", path, strength, why)


def _copies(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    """A line that was mended in one place may need it in the others."""
    moved = {line for each in inquiry.patches for line in each.added}
    imports = {at for numbers in patch.file.old.parsed.imports.values() for at in numbers}
    usual = moved | {line for at, line in enumerate(patch.old_lines, 1) if at in imports}
    lines = (line for line in dict.fromkeys(patch.removed) if len(line) >= _SHORTEST_LINE and line not in usual)
    for path, strength, line in _quoting(inquiry, lines):
        yield Clue("same line", path, strength, f"its line {line} is one that left {patch.path}")


def _literals(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    """A message that a test expects, or a class that a style sheet and a template share."""
    lost = (each for each in _literals_in(patch.removed) if each not in patch.file.new.text)
    for path, strength, line in _quoting(inquiry, lost):
        yield Clue("lost string", path, strength, f"its line {line} still has a string that left {patch.path}")
    gained = (each for each in _literals_in(patch.added) if each not in patch.file.old.text)
    for path, strength, line in _quoting(inquiry, gained):
        yield Clue("gained string", path, strength, f"its line {line} has a string that came into {patch.path}")


def _literals_in(lines: Iterable[str]) -> list[str]:
    found = (each.group(each.lastindex or 0) for line in lines for each in re.finditer(_LITERAL, line))
    return [each for each in dict.fromkeys(found) if not each.isidentifier()]


def _quoting(inquiry: Inquiry, texts: Iterable[str]) -> Iterator[tuple[str, float, int]]:
    """The files that have rare ones among some texts, each with a strength and the line of the first."""
    worth: defaultdict[str, float] = defaultdict(float)
    first: dict[str, int] = {}
    for text in islice(texts, _MAX_TEXTS):
        holders = sorted(map(inquiry.having, re.findall(NAME, text)), key=len)
        suspects = set(holders[0]).intersection(*holders[1:]) if holders else set()
        if len(suspects) > _RARE:
            continue
        offsets = {path: inquiry.snapshot.file_text(path).find(text) for path in sorted(suspects)}
        found = {path: offset for path, offset in offsets.items() if offset >= 0}
        for path, offset in found.items():
            worth[path] += 1 / len(found)
            first.setdefault(path, inquiry.snapshot.file_text(path).count("\n", 0, offset) + 1)
    return ((path, _saturated(worth[path]), line) for path, line in first.items())


def _worth(inquiry: Inquiry, name: str) -> float:
    """A plain word may be shared by chance, and a compound name hardly."""
    return (1 if len(inquiry.terms(name)) > 1 else 0.3) / len(inquiry.having(name))


def _saturated(worth: float) -> float:
    return 1 - math.exp(-worth)
