"""Proposes notes from git's history: reverts, commits that give a reason, and code that is fixed again and again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kenning.features.notes.excerpts import shortened
from kenning.features.notes.suggesting.anchoring import is_source, surviving_lines
from kenning.features.notes.suggesting.reasons import Proposal, gist, type_of, worth_of
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, Block
from kenning.text.decoding import text_of
from kenning.worktree.git import RevisionPath
from kenning.worktree.git_log import Logged, latest_commits

_COMMITS_READ = 2000
_COMMITS_PLACED = 150
"""Of those with a reason, and of the fixes, so many each are compared with their parents."""
_MOST_FILES = 3
"""The reason for a commit that changes more source files is seldom about one block."""
_FEWEST_FIXES = 3
_LONGEST_FIXED = 100
"""In lines. A longer function draws fixes by its size alone."""
_REVERT_WORTH = 2
_REVERT = re.compile(r"(\w+(\(.*\))?: )?revert\b", re.IGNORECASE)
_FIX = re.compile(r"\b(fix(e[sd])?|bug|regression)\b(?!.*\b(typos?|lint\w*|format\w*|tests?|build)\b)", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"^(This reverts commit .*|[\w-]+-by: .*|(Fix(es)?|Close[sd]|Refs?|See):? \S+|-{3,}|#+ .*)$",
    re.IGNORECASE | re.MULTILINE,
)


def from_commits(snapshot: Snapshot) -> Iterator[Proposal]:
    """Each is anchored where lines that its commit wrote still stand."""
    head = snapshot.commit()
    logged = latest_commits(snapshot.git, head, _COMMITS_READ) if head else []
    focused = [commit for commit in logged if 0 < len(list(filter(is_source, commit.paths))) <= _MOST_FILES]
    reasoned = sorted(filter(_worth, focused), key=lambda commit: -_worth(commit))[:_COMMITS_PLACED]
    fixes = [commit for commit in focused if _FIX.search(commit.subject)][:_COMMITS_PLACED]
    places = _places(snapshot, list(dict.fromkeys([*reasoned, *fixes])))
    for commit in reasoned:
        if commit in places:
            yield _of_reason(commit, places[commit])
    fixed: dict[Block, list[Logged]] = {}
    for commit in fixes:
        if commit in places:
            fixed.setdefault(places[commit], []).append(commit)
    for block, commits in fixed.items():
        if len(commits) >= _FEWEST_FIXES and block.kind in CALLABLES and block.end - block.start < _LONGEST_FIXED:
            yield _of_fixes(block, commits)


def _reason_in(commit: Logged) -> str:
    body = re.sub(r"(?s)```.*?```|<!--.*?-->", "", commit.body)
    paragraphs = re.split(r"\n\s*\n|\n\s*[-*] ", "\n" + _BOILERPLATE.sub("", body))
    return max(map(gist, paragraphs), key=lambda text: (worth_of(text), len(text)))


def _worth(commit: Logged) -> float:
    """Whatever a revert says is a reason."""
    reason = _reason_in(commit)
    return worth_of(reason) + _REVERT_WORTH if reason and _REVERT.match(commit.subject) else worth_of(reason)


def _of_reason(commit: Logged, block: Block) -> Proposal:
    reason, subject = _reason_in(commit), _plain(commit.subject)
    if _REVERT.match(commit.subject):
        return Proposal(
            block, "gotcha", f"{subject}. {reason}", f"the revert {shortened(commit.label)}", _worth(commit)
        )
    return Proposal(block, type_of(reason), f"{subject}. {reason}", f"commit {shortened(commit.label)}", _worth(commit))


def _of_fixes(block: Block, commits: Sequence[Logged]) -> Proposal:
    latest = "; ".join(_plain(commit.subject) for commit in commits[:_FEWEST_FIXES])
    hashes = ", ".join(commit.label.partition(" ")[0] for commit in commits[:_FEWEST_FIXES])
    text = f"`{block.name}` is easy to break. Keep these fixes working: {latest}."
    return Proposal(block, "gotcha", text, f"{len(commits)} fixes, the latest {hashes}", 1 + min(len(commits), 5) / 2)


def _plain(subject: str) -> str:
    """Without a conventional prefix, and without the number of a pull request."""
    return shortened(re.sub(r"^(?!revert)\w+(\([^()]*\))?!?: |\s*\(#\d+\)", "", subject).rstrip(". "))


def _places(snapshot: Snapshot, commits: Sequence[Logged]) -> dict[Logged, Block]:
    """For each commit, the present definition that has most of its lines."""
    paths = {
        commit: [path for path in commit.paths if is_source(path) and snapshot.has_text(path)] for commit in commits
    }
    wanted = (RevisionPath(commit.id + end, path) for commit in commits for path in paths[commit] for end in ("^", ""))
    contents, places = snapshot.git.contents(wanted, snapshot.scope.max_file_bytes), {}
    for commit in commits:
        lines = Counter[Block]()
        for path in paths[commit]:
            before, after = (contents.get(RevisionPath(commit.id + end, path)) for end in ("^", ""))
            if isinstance(before, bytes) and isinstance(after, bytes):
                lines += surviving_lines(snapshot, path, text_of(before), text_of(after))
        if lines:
            places[commit] = lines.most_common(1)[0][0]
    return places
