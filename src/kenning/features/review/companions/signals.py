"""Gathers the clues to each file."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from kenning.features.history import RecentHistory
from kenning.features.review.companions import cochange, structure, wording
from kenning.features.review.companions.clues import Clue, Inquiry
from kenning.features.review.companions.naming import Naming, kind_clues
from kenning.features.review.users import Use


def candidates(inquiry: Inquiry, history: RecentHistory, left_behind: Sequence[Use]) -> dict[str, dict[str, Clue]]:
    """Each file for which there is something to check, with its strongest clue of each signal."""
    found: defaultdict[str, dict[str, Clue]] = defaultdict(dict)
    for clue in chain(
        cochange.clues(inquiry, history),
        wording.clues(inquiry),
        Naming(inquiry).clues(),
        structure.clues(inquiry, left_behind),
    ):
        if clue.path in inquiry.others:
            known = found[clue.path].get(clue.signal)
            if not known or clue.strength > known.strength:
                found[clue.path][clue.signal] = clue
    return {
        path: found[path] | {clue.signal: clue for clue in kind_clues(inquiry, path)}
        for path in sorted(found)
        if any(clue.why for clue in found[path].values())
    }
