"""The latest commits as evidence for a ranking: which words each subject has, and which files each commit changed.

Most searches read this, so it is worked out once for each `HEAD` and kept whole.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadWorkspace
from kenning.store.index.postings import term_key
from kenning.text.words import Vocabulary

_HALF_LIFE = 400
"""In commits, so that no answer depends on the clock."""
_LARGEST_COMPARED = 300_000
_LONGEST_SUBJECT = 200


class Precedent(NamedTuple):
    """A commit that is no sweep, with those of its files that have not been deleted, under today's names."""

    id: str
    age: int
    """How many commits are newer."""
    size: int
    """How many files it changed in all."""
    terms: int
    """How many search terms its subject has."""
    paths: Sequence[str]

    @property
    def recency(self) -> float:
        """From 1 for the latest, down towards 0."""
        return float(0.5 ** (self.age / _HALF_LIFE))


class Precedents:
    """The commits behind a snapshot. There are none outside git, or where git cannot read its history."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        summary = _summary(snapshot)
        self._commits, self._by_term = summary.get("commits", []), summary.get("terms", {})
        self._paths: list[str] = summary.get("paths", [])

    def __len__(self) -> int:
        return len(self._commits)

    def __getitem__(self, at: int) -> Precedent:
        name, age, size, terms, files = self._commits[at]
        return Precedent(name, age, size, terms, [self._paths[each] for each in files])

    def saying(self, term: str) -> list[int]:
        """The places of those whose subject has a term, newest first."""
        places: list[int] = self._by_term.get(str(term_key(term)), [])
        return places

    def changing(self, paths: Collection[str]) -> Iterator[Precedent]:
        """Those that changed any of some files, newest first."""
        wanted = {at for at, path in enumerate(self._paths) if path in paths}
        return (self[at] for at, commit in enumerate(self._commits) if not wanted.isdisjoint(commit[-1]))

    def added_lines(self, places: Sequence[tuple[Precedent, str]]) -> list[set[str]]:
        """For each commit and file, the lines that the one added to the other, stripped."""
        names = [(f"{commit.id}^:./{path}", f"{commit.id}:./{path}") for commit, path in places]
        blobs = self._snapshot.git.blobs((name for pair in names for name in pair), _LARGEST_COMPARED)

        def lines(name: str) -> set[str]:
            return set(map(str.strip, blobs.get(name, b"").decode(errors="replace").split("\n")))

        return [lines(new) - lines(old) for old, new in names]

    def subject(self, commit: Precedent) -> str:
        """The first line of a commit's message, with secrets masked."""
        from kenning.text.secrets import masked

        git = self._snapshot.git.maker_of(commit.id).git
        output = git.run("rev-list", "-1", "--encoding=UTF-8", "--format=%s", commit.id, "--")
        subject = masked(output.decode(errors="replace").partition("\n")[2]).strip()
        return subject if len(subject) <= _LONGEST_SUBJECT else subject[:_LONGEST_SUBJECT].rstrip() + "..."


def _summary(snapshot: Snapshot) -> dict[str, Any]:
    """Each work tree keeps the last that it worked out, after a line that says what from."""
    head = snapshot.commit()
    if not head:
        return {}
    cache, name, state = snapshot.commit_cache(), f"precedents of {snapshot.location.tree}", snapshot.state
    basis = " ".join([head, state.build, state.policy, *sorted(snapshot.git.shallow_commits)]).encode()
    kept_basis, _, kept = cache.get([name]).get(name, b"").partition(b"\n")
    if kept_basis == basis:
        return dict(json.loads(kept))
    try:
        summary, is_final = _summarize(snapshot, head)
    except BadWorkspace:
        return {}
    if is_final:
        cache.add({name: basis + b"\n" + json.dumps(summary, separators=(",", ":")).encode()})
    return summary


def _summarize(snapshot: Snapshot, head: str) -> tuple[dict[str, Any], bool]:
    """The summary, and whether it will stay so. A partial clone may yet fetch what it lacks."""
    from kenning.features.history.recent import recent_history, recent_subjects

    history, subjects, vocabulary = recent_history(snapshot, head), recent_subjects(snapshot.git, head), Vocabulary()
    commits: list[tuple[str, int, int, int, list[int]]] = []
    by_term, numbers = defaultdict[str, list[int]](list), dict[str, int]()
    for commit in history.commits:
        if not commit.files:
            continue
        terms = dict.fromkeys(vocabulary.terms(subjects.get(commit.id, "")[:_LONGEST_SUBJECT]))
        for term in terms:
            by_term[term].append(len(commits))
        files = [numbers.setdefault(path, len(numbers)) for path in commit.files]
        commits.append((commit.id, commit.age, commit.size, len(terms), files))
    hashed = {str(term_key(term)): places for term, places in by_term.items()}
    summary = {"commits": commits, "terms": hashed, "paths": list(numbers)}
    return summary, not (history.gaps and snapshot.git.is_partial)
