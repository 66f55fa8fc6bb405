"""What the signals share: the change that they look at, and the clues that they give."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from kenning.features.review.patches import Patch
from kenning.graph.snapshot import Snapshot
from kenning.model.scope import KNOWLEDGE, PATH_ONLY
from kenning.store.index.postings import FULL_IMPACT, IMPACT_BITS, POSITION_BITS
from kenning.text.words import Vocabulary

MEMBER = r"(\w+)(?:\(\))?[?!]*(?:\.|::|->)(\w{3,})"
_MANY_FILES = 100
_CALL = r"(?<![\w.:>])()(\w{3,})\("


class Clue(NamedTuple):
    """A sign that a file belongs to a change. Of one signal's clues to one file, the strongest counts."""

    signal: str
    path: str
    strength: float
    """From 0 to 1."""
    why: str = ""
    """What a reader can check. A clue without it only shifts the odds, and never names a file by itself."""


class Inquiry:
    """A change, and the other files, among which its companions are sought."""

    def __init__(self, snapshot: Snapshot, patches: Sequence[Patch], changed: frozenset[str]) -> None:
        """`changed` has every path that differs, whether or not it has one of the `patches`."""
        self.snapshot, self.patches, self.changed = snapshot, patches, changed
        files = (file for file in snapshot.files() if file.version or file.omission in PATH_ONLY)
        self.others = {
            file.path: file for file in files if file.path not in changed and not file.path.startswith(KNOWLEDGE)
        }
        self._paths = {file.number: path for path, file in self.others.items()}
        self.terms = cache(Vocabulary().terms)
        self.holding = cache(self._holding)

    def term(self, name: str) -> str:
        """One spelling for `cardNumber`, `CardNumber` and `card_number`."""
        return "".join(self.terms(name)[-1:])

    def having(self, name: str) -> dict[str, float]:
        """The other files that have a name in any spelling, each with how much it is about it, up to 1."""
        return self.holding(self.term(name))

    def is_telling(self, name: str) -> bool:
        """Among a few files even a keyword is rare, so there a plain word counts only if it names a block."""
        return len(self.others) >= _MANY_FILES or len(self.terms(name)) > 1 or bool(self.snapshot.blocks_named(name))

    def undefined(self, patch: Patch) -> list[tuple[str, str]]:
        """The members and functions that a file has begun to use and that no other has, each after its owner if any."""
        gained = set(patch.gained)
        used = dict.fromkeys([*re.findall(MEMBER, "\n".join(patch.added)), *re.findall(_CALL, "\n".join(patch.added))])
        new = [(owner, name) for owner, name in used if name in gained and not self.having(name)]
        return [(owner, name) for owner, name in new if self._is_only_used(name)]

    def rarity(self, count: int) -> float:
        """What it is worth to be one of so many files: 1 for the only one, and 0 for one of all."""
        total = len(self.others) + 2
        return math.log(total / max(count, 1)) / math.log(total)

    def _is_only_used(self, name: str) -> bool:
        """In a file that has no parser, and for a field, a definition is taken to be the name after a word or alone."""
        definition = re.compile(rf"(?m)^[ \t]*(?!return|await|assert|expect)(\w+ +)*{name}\b(?!\(.*\);?$)")
        is_written = any(name in each.new_names and definition.search(each.file.new.text) for each in self.patches)
        return not is_written and not self.snapshot.blocks_named(name)

    def _holding(self, term: str) -> dict[str, float]:
        paths, shift = self._paths, IMPACT_BITS + POSITION_BITS
        postings = self.snapshot.postings.in_files(term)
        return {paths[each >> shift]: (each & FULL_IMPACT) / FULL_IMPACT for each in postings if each >> shift in paths}


def quoted(names: Sequence[str], most: int = 3) -> str:
    """A few names for a sentence."""
    shown = ", ".join(f"`{name}`" for name in names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
