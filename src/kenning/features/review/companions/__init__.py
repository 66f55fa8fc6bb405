"""Companions: the files that a change may have forgotten, each with evidence that a reader can check.

A file's score is the weighted sum of its clues. A softmax over the files, and over the chance that nothing is missing,
turns the scores into probabilities, so that many lookalikes make each other unlikely.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kenning.features.history import RecentHistory
from kenning.features.review.companions.clues import Clue, Inquiry
from kenning.features.review.companions.fitted import FITTED, NOTHING_MISSING, NOTHING_PER_SIZE
from kenning.features.review.companions.signals import candidates
from kenning.features.review.users import Use

LIKELY = 0.44
"""The probability from which a companion deserves an interruption."""
GUESSES, WORTH_A_GUESS, _WORTH_MORE = 3, 0.005, 0.05
"""So many are named from the first of these probabilities, and any others from the second."""
_HISTORY = frozenset({"file history", "mutual history", "block history", "like commits", "new file history"})
"""These tell of the same commits, so only one is shown."""
_POINTED = (
    *("left behind", "undefined name", "lost name", "lost string", "same line", "same list", "same interface"),
    *("its test", "its subject", "named for it"),
)
"""These say what may be missing, and not only that a file is related. The most telling are first."""


@dataclass(frozen=True)
class Companion:
    """A file that may have to change too. Few are `likely`, and the others are only worth a glance."""

    path: str
    likely: bool
    why: str


def companions(inquiry: Inquiry, history: RecentHistory, left_behind: Sequence[Use]) -> list[Companion]:
    """Best first."""
    found = candidates(inquiry, history, left_behind)
    nothing = NOTHING_MISSING + NOTHING_PER_SIZE * size_of(len(inquiry.changed))
    odds = {path: math.exp(math.fsum(map(_score, clues.values())) - nothing) for path, clues in found.items()}
    total = 1 + math.fsum(odds.values())
    ranked = sorted(((path, odds[path] / total) for path in found), key=lambda each: -each[1])
    named = [each for each in ranked[:GUESSES] if each[1] >= WORTH_A_GUESS or _has_pointed(found[each[0]])]
    named += (each for each in ranked[GUESSES:] if each[1] >= _WORTH_MORE)
    return [Companion(path, chance >= LIKELY, _evidence(found[path])) for path, chance in named]


def value_of(signal: str, strength: float) -> float:
    """What a clue's weight is multiplied by. History gains most from never to once, and near always."""
    if signal not in _HISTORY:
        return strength
    return math.sqrt(strength) / 2 - math.log(1 - 0.97 * strength) / 4


def size_of(files: int) -> float:
    """A larger change has more clues by chance. One of a single file cannot be fitted, since no case is complete so."""
    return math.log(max(files, 2))


def _score(clue: Clue) -> float:
    return FITTED[clue.signal] * value_of(clue.signal, clue.strength)


def is_pointed(signal: str, strength: float) -> bool:
    """Whether a clue is worth naming its file for, however small the probability."""
    return signal in _POINTED and strength >= 0.5


def _has_pointed(clues: Mapping[str, Clue]) -> bool:
    return any(is_pointed(clue.signal, clue.strength) for clue in clues.values())


def _evidence(clues: Mapping[str, Clue]) -> str:
    """The best that the code says and the best that history says, unless one is slight beside the other."""
    told = sorted((clue for clue in clues.values() if clue.why), key=_score, reverse=True)
    pointed = [clues[signal] for signal in _POINTED if signal in clues and is_pointed(signal, clues[signal].strength)]
    weighty = [clue for clue in told if _score(clue) >= _score(told[0]) / 3]
    of_code = [*pointed, *(clue for clue in weighty if clue.signal not in _HISTORY)]
    of_history = [clue for clue in weighty if clue.signal in _HISTORY]
    of_history.sort(key=lambda clue: clue.signal == "like commits")  # Its count is the hardest to check.
    return "; ".join(clue.why for clue in [*of_history[:1], *of_code[:1]])
