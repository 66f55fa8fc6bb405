"""The commits that made a block's lines, and what their messages say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from kenning.features.history.commits import NotFetched
from kenning.features.history.lineage import Succession, steps
from kenning.features.history.moments import ByCommit, Past
from kenning.features.history.recent import MAX_COMMITS, SWEEP
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.parse.file import Placed
from kenning.parse.fingerprints import fingerprints
from kenning.text.lines import split_lines
from kenning.text.secrets import masked

MAX_VERSIONS = 30
"""Of one block. Each costs a parse."""
_LONGEST_SUBJECT, _LONGEST_BODY = 200, 600
_TOKEN = r"\w+|[-+*/%<>=!&|^~?]+"
"""Formatters add and remove brackets, commas and quotes, so those are left out."""
_TRAILER = r"(?im)^[ \t]*([a-z]+(-[a-z]+)*-(by|id|on)|cc):.*$|^\(cherry picked from commit \w+\)$|^-{3,}$"

_Pair = tuple[str, str]


@dataclass(frozen=True)
class Reason:
    """A commit that made some of a block's lines. Its message is evidence from outside, with secrets masked."""

    commit: str
    time: str
    author: str
    subject: str
    body: str
    """The rest of the message, less its trailers. A long one ends in `...`, and `git show` has it whole."""
    lines: tuple[int, ...]
    """The lines of the block, as it is now, that have something of this commit."""
    files: int
    """How many files it changed. The more, the less of its message is about this block."""


class Reasons:
    """The commits behind one block. They rest on git alone, and never on what the journal saw."""

    def __init__(self, snapshot: Snapshot, block: Block) -> None:
        self._snapshot, self._block = snapshot, block
        self.gap: str | None = None
        """Why some lines have no commit, if that is so. It is known once all the commits have been given."""

    def __iter__(self) -> Iterator[Reason]:
        """Newest first. One that only moved the block, or changed its layout or comments, is left out."""
        try:
            yield from self._blame()
        except NotFetched as lack:
            self.gap = str(lack)

    def _blame(self) -> Iterator[Reason]:
        snapshot, block = self._snapshot, self._block
        head = Past(snapshot, MAX_COMMITS).at_commit(snapshot.commit())
        committed = head.find(block.path, block.id)
        if not committed:
            return
        text = snapshot.text(block)
        lines = _lines_by_pair(text, block.start)
        unexplained = lines.keys() & _pairs(committed)
        for step in islice(steps(head, block.path, block.id), MAX_VERSIONS):
            if step.lacking:
                self.gap = step.lacking
                return
            made = unexplained - _pairs(step.old)
            unexplained -= made
            credited = sorted({line for pair in made for line in lines[pair]}) or _repunctuated(step, text, block.start)
            if credited and isinstance(step.at, ByCommit) and not _only_reformats(step):
                yield _reason(snapshot, step.at, credited)
            if not unexplained:
                return
        if unexplained:
            self.gap = "some lines are older than the commits that were read; `kenning log` goes further back"


def stated_reason(snapshot: Snapshot, block: Block) -> Reason | None:
    """The latest commit that made some of a block's lines and has more to say than its subject, and is no sweep."""
    return next((each for each in Reasons(snapshot, block) if each.body and each.files <= SWEEP), None)


def _lines_by_pair(text: str, start: int) -> dict[_Pair, set[int]]:
    """Each pair of adjacent tokens, with the lines on which it ends. No change of layout alters the pairs."""
    tokens = [(token, at) for at, line in enumerate(split_lines(text), start) for token in re.findall(_TOKEN, line)]
    found: dict[_Pair, set[int]] = {}
    for (first, _), (second, line) in pairwise([("", start), *tokens]):
        found.setdefault((first, second), set()).add(line)
    return found


def _pairs(placed: Placed | None) -> set[_Pair]:
    return set(pairwise(["", *re.findall(_TOKEN, placed.text)])) if placed else set()


def _repunctuated(step: Succession, text: str, start: int) -> list[int]:
    """The lines of a text that a step gave their brackets or indentation, which can change what they mean."""
    if not step.old or not step.new:
        return []
    came = set(split_lines(step.new.text)) - set(split_lines(step.old.text))
    return [at for at, line in enumerate(split_lines(text), start) if line in came and line.strip()]


def _only_reformats(step: Succession) -> bool:
    if not step.old or not step.new:
        return False
    return fingerprints(step.old.file.text, [step.old.block]) == fingerprints(step.new.file.text, [step.new.block])


def _reason(snapshot: Snapshot, made: ByCommit, lines: list[int]) -> Reason:
    message = masked(snapshot.git.message(made.commit)).strip()
    subject, _, rest = message.partition("\n")
    body = "\n".join(line.rstrip() for line in re.sub(_TRAILER, "", rest).splitlines() if line.strip())
    when, author = made.occasion.time, _shortened(made.occasion.writer or "", _LONGEST_SUBJECT)
    texts = _shortened(subject.strip(), _LONGEST_SUBJECT), _shortened(body, _LONGEST_BODY)
    files = made.changed() or snapshot.git.maker_of(made.commit).git.tree(made.commit)
    return Reason(made.commit, when, author, *texts, tuple(lines), len(files))


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rstrip() + "..."
