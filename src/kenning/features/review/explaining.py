"""`why`: the notes, commits, comments and docs that explain a block, and what changes along with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kenning.features.history import Reason, Reasons, RecentHistory, recent_history
from kenning.features.notes import ROOT, Library, Verdicts
from kenning.features.review.companions import Companion
from kenning.features.review.companions.cochange import Cochange, shares
from kenning.features.review.knowledge import CitedNote, Mention, cited, describing, mention
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Effect, effect_of
from kenning.model.ids import folders
from kenning.model.notes import Freshness
from kenning.model.results import Item, NumberedLine, check_positive
from kenning.parse.specs import is_prose
from kenning.parse.specs.choosing import spec_for
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens

_GIVES_A_REASON = (
    r"(?i)\b(because|since|so that|otherwise|or else|in order to|to (avoid|prevent|keep|allow|ensure)|due to|reason"
    r"|why|must|cannot|can't|work-?around|hack|on purpose|deliberate(ly)?|intentional(ly)?|see|fixes)\b"
    r"|, so |https?://|#\d+"
)
_LONGEST_QUOTE = 300
_USUAL, _LIKELY = 0.3, 0.6
"""The shares of a block's commits from which a file is named, and from which it is likely."""
_ENOUGH_TIMES = 3
_ENOUGH_COMMITS = 4
"""For a block with fewer, its file's commits are used."""


@dataclass(frozen=True)
class Explanation:
    """Why a block is as it is."""

    block: Item
    notes: tuple[CitedNote, ...]
    commits: tuple[Reason, ...]
    """Those that made its lines, newest first."""
    comments: tuple[NumberedLine, ...]
    """Those in it or just above it that seem to give a reason, each on one line."""
    docs: tuple[Mention, ...]
    companions: tuple[Companion, ...]
    more: dict[str, int]
    """How many the limit cut from each of those lists, if it cut any."""
    gaps: tuple[str, ...]
    """What could not be read of its history."""


def why(snapshot: Snapshot, name: str, limit: int | None) -> Explanation:
    """Explain a block. `limit` holds for each list."""
    check_positive("limit", limit)
    block = look_up(snapshot, name)
    verdicts, reasons = Verdicts(Library(snapshot)), Reasons(snapshot, block)
    history = recent_history(snapshot, snapshot.commit())
    notes, commits, comments = _notes(verdicts, block), list(reasons), list(_comments(snapshot, block))
    docs, companions = _docs(snapshot, block), _companions(snapshot, history, block)
    return Explanation(
        snapshot.item(block),
        tuple(notes[:limit]),
        tuple(commits[:limit]),
        tuple(comments[:limit]),
        tuple(docs[:limit]),
        tuple(companions[:limit]),
        more=_cut(limit, notes=notes, commits=commits, comments=comments, docs=docs, companions=companions),
        gaps=(reasons.gap,) if reasons.gap else history.gaps,
    )


def _cut(limit: int | None, **lists: Sequence[object]) -> dict[str, int]:
    return {name: len(found) - limit for name, found in lists.items() if limit and len(found) > limit}


def _notes(verdicts: Verdicts, block: Block) -> list[CitedNote]:
    """Nearest anchor first. One on a part of a class or file explains that part, and comes after."""
    snapshot = verdicts.library.snapshot
    blocks = (each.id for each in (*snapshot.enclosing(block), *snapshot.within(block)))
    governors = verdicts.library.governors_of([*blocks, *folders(block.path), ROOT])
    found = (cited(verdicts, note, anchor) for note, anchor in governors)
    return [note for note in found if note.freshness is not Freshness.INVALID]


def _comments(snapshot: Snapshot, block: Block) -> Iterator[NumberedLine]:
    marks = spec_for(block).comments
    if is_prose(block.path):
        return
    lines = split_lines(without_tokens(snapshot.file_text(block.path)))
    start = block.start
    while start > 1 and lines[start - 2].lstrip().startswith((*marks, "*")):
        start -= 1
    docs = {at for each in snapshot.within(block) if each.doc for at in range(each.doc[0], each.doc[1] + 1)}
    said = [(at, _comment_in(line, marks, at in docs)) for at, line in enumerate(lines[start - 1 : block.end], start)]
    for is_comment, group in groupby(said, lambda each: bool(each[1])):
        paragraph = list(group)
        text = " ".join(words for _, words in paragraph)
        if is_comment and re.search(_GIVES_A_REASON, text):
            yield NumberedLine(paragraph[0][0], _shortened(text))


def _comment_in(line: str, marks: Sequence[str], is_doc: bool) -> str:
    """The words of a line's comment. A mark after an odd number of quotes is taken to be in a string."""
    if is_doc or re.match(r"\s*\* ", line):
        return line.strip(" \t#/*\"';")
    for found in re.finditer(rf"(?:^|\s)(?:{'|'.join(map(re.escape, marks or ('//', '#')))})", line):
        if not any(line.count(quote, 0, found.start()) % 2 for quote in "\"'"):
            return line[found.end() :].strip(" \t#/*;")
    return ""


def _docs(snapshot: Snapshot, block: Block) -> list[Mention]:
    """Those that give a reason come first."""
    pages = describing(snapshot, [block])
    found = [mention(snapshot, page, about, _reason_in(snapshot, page, block.name)) for page, about in pages.items()]
    return sorted(found, key=lambda each: each.quote is None)


def _reason_in(snapshot: Snapshot, page: Block, name: str) -> str | None:
    paragraphs = (each for each in re.split(r"\n\s*\n", without_tokens(snapshot.text(page))) if name in each)
    sentences = (each for text in paragraphs for each in re.split(r"(?<=[.!?]) ", " ".join(text.split())))
    return next((_shortened(each) for each in sentences if re.search(_GIVES_A_REASON, each)), None)


def _companions(snapshot: Snapshot, history: RecentHistory, block: Block) -> list[Companion]:
    """Those that are declared, and then those of the commits that touched the block."""
    found: dict[str, Companion] = {}
    for edge in (edge for each in snapshot.enclosing(block) for edge in snapshot.edges_from(each.id)):
        if effect_of(edge.rel) is Effect.PAIRS:
            path = snapshot.known(edge.dst).path
            found[path] = Companion(path, True, f"declared: {edge.src} changes_with {edge.dst}")
    cochange = Cochange(snapshot, history)
    commits = cochange.of_blocks(block.path, snapshot.file_text(block.path), [block]) if block.parent else []
    subject = block.id
    if len(commits) < _ENOUGH_COMMITS:
        commits, subject = cochange.of_file[block.path], block.path
    for share in sorted(shares(commits), key=lambda share: (-share.strength, share.path)):
        is_other = share.path != block.path and snapshot.block(share.path)
        if is_other and share.times >= _ENOUGH_TIMES and share.strength >= _USUAL:
            found.setdefault(share.path, Companion(share.path, share.strength >= _LIKELY, share.told(f"to {subject}")))
    return list(found.values())


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rstrip() + "..."
