"""One line of history: a work tree's cuts, then the commit on which the first was made, and its ancestors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from kenning.features.history.commits import Commit, Commits, NotFetched
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import cut_named, is_denied
from kenning.model.errors import BadRequest
from kenning.model.ids import short_revision
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile, Placed
from kenning.store.journal.journal import FILE, Cut, Erased, omission_in
from kenning.store.journal.timeline import Timeline, kind_of
from kenning.text.secrets import masked

_LONGEST_CREDIT = 200
_NEAR = 3
"""A block that is cut and pasted goes in one cut and comes in another. They are at most so many edits apart."""


@dataclass(frozen=True)
class Occasion:
    """When something happened, who did it and why. `cut` is `None` for what only git knows."""

    cut: str | None
    commit: str | None
    """The commit that made the change, or else the one that was checked out."""
    time: str
    writer: str | None
    reason: str | None

    def credit(self) -> str:
        """Its writer and reason, to end a line with."""
        credit = (f" by {self.writer}" if self.writer else "") + (f": {self.reason}" if self.reason else "")
        return " ".join(credit[:_LONGEST_CREDIT].splitlines())


def occasion_of(made: Cut) -> Occasion:
    """What the journal says of a cut."""
    return Occasion(f"@{made.cut}", made.git_commit, _utc(made.time), made.writer, made.reason)


class Moment:
    """A state of the files, filtered by today's scope. This one is the time before all others, when there were none."""

    name = "the beginning"

    def files(self) -> dict[str, str]:
        """Every path, with a key that is the same at two moments only if its content is."""
        return {}

    def versions(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        """Those of some files that existed. Raises `Erased` or `NotFetched` if the text of one cannot be had."""
        return {}

    def version(self, path: str) -> ParsedFile | None:
        """One file, if it existed."""
        return self.versions([path]).get(path)

    def find(self, path: str, block_id: str) -> Placed | None:
        """One block, if it existed."""
        file = self.version(path)
        return file.find(block_id) if file else None

    def surviving(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        """`versions`, less those whose text cannot be had."""
        return self.versions(paths)

    def last_change(self, path: str) -> "Edit | None":
        """The latest moment, up to this one, at which a path may have changed."""
        return None


class Edit(Moment, ABC):
    """A moment that was reached by following one path back."""

    @property
    @abstractmethod
    def occasion(self) -> Occasion:
        """When, who and why."""

    @property
    @abstractmethod
    def before(self) -> Moment:
        """The state that it changed."""

    def earlier(self) -> list[Moment]:
        """The states of the path that it came from, of which a merge has several."""
        return [self.before]

    def changed(self) -> list[str]:
        """All the paths that it changed."""
        return differing(self.before, self)

    def neighbours(self) -> "list[AtCut]":
        """The edits just before and after it, nearest first."""
        return []


def differing(old: Moment, new: Moment) -> list[str]:
    """The paths that may differ between two moments."""
    return sorted({path for path, _ in old.files().items() ^ new.files().items()})


class Past:
    """Gives the moments of one workspace. With a `depth`, git's history ends after so many commits."""

    def __init__(self, snapshot: Snapshot, depth: int | None = None) -> None:
        self.snapshot, self.scope = snapshot, snapshot.scope
        made = None if snapshot.cut is None else snapshot.timeline.cut(snapshot.cut)
        self.timeline = snapshot.timeline.of(made) if made else snapshot.timeline
        self._commits = Commits(snapshot.git, depth, self.scope.max_file_bytes) if snapshot.git.is_usable else None

    @cached_property
    def now(self) -> Moment:
        """The moment on which the snapshot rests."""
        if self.snapshot.cut is None and self.snapshot.revision:
            return self.at_commit(self.snapshot.revision)
        return AtCut(self, self.timeline, self.snapshot.cut or self.timeline.last())

    def named(self, moment: str) -> Moment:
        """A cut, such as `@12`, or a git revision."""
        if made := cut_named(self.timeline, moment):
            return AtCut(self, self.timeline.of(made), made.cut)
        if not isinstance(found := self.at_commit(moment.strip()), AtCommit):
            raise BadRequest(f"{moment!r} is neither a cut, such as @12, nor a git commit; `kenning log` lists cuts")
        return found

    def at_commit(self, revision: str | None) -> Moment:
        """A commit, or the beginning if this clone does not have it."""
        commit = self._commits and revision and self._commits.git.commit(revision)
        return AtCommit(self, self._commits, commit) if self._commits and commit else Moment()

    def admits(self, path: str) -> bool:
        """Whether today's scope lets a path be read."""
        return kind_of(path) != FILE or not self.scope.omits(path)

    @cached_property
    def entries(self) -> dict[str | None, str | None]:
        """What the journal calls each blob that the snapshot has, so that a cut and a commit compare unread."""
        return {file.git_blob: file.entry for file in self.snapshot.files()}


class AtCut(Edit):
    """A work tree at a cut."""

    def __init__(self, past: Past, timeline: Timeline, cut: int, since: Moment | None = None) -> None:
        self._past, self._timeline, self._since = past, timeline, since
        self.cut, self.name = cut, f"@{cut}"
        self.is_first = cut == timeline.first

    @cached_property
    def occasion(self) -> Occasion:
        made = self._timeline.cut(self.cut)
        assert made, self.cut
        return occasion_of(made)

    @cached_property
    def before(self) -> Moment:
        if self._since:
            return self._since
        return self._past.at_commit(self.occasion.commit) if self.is_first else self._other(self.cut - 1)

    def files(self) -> dict[str, str]:
        return dict(self._timeline.files(self.cut))

    def versions(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        return {path: file for path in paths if self._past.admits(path) and (file := self._read(path))}

    def surviving(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        found: dict[str, ParsedFile] = {}
        for path in paths:
            with suppress(Erased):
                found |= self.versions([path])
        return found

    def last_change(self, path: str) -> Edit | None:
        if found := self._timeline.record(path, self.cut):
            return self._other(found[0])
        first = self._timeline.first
        return self._other(first) if first and first <= self.cut and kind_of(path) == FILE else None

    def changed(self) -> list[str]:
        if self.is_first or self._since:
            return super().changed()
        return [each.subject for each in self._timeline.records_at(self.cut) if each.kind == kind_of(each.subject)]

    def neighbours(self) -> "list[AtCut]":
        near = [cut for later in (False, True) for cut in self._timeline.edits(self.cut, _NEAR, later)]
        return [self._other(cut) for cut in sorted(near, key=lambda cut: abs(cut - self.cut))]

    def since(self, moment: Moment) -> "AtCut":
        """This cut, as one edit with all those after an earlier moment."""
        return AtCut(self._past, self._timeline, self.cut, moment)

    def latest_edits(self, count: int) -> "list[AtCut]":
        """The last few cuts, up to this one, that changed files."""
        return [self._other(cut) for cut in self._timeline.edits(self.cut + 1, count)]

    def _other(self, cut: int) -> "AtCut":
        return AtCut(self._past, self._timeline, cut)

    def _read(self, path: str) -> ParsedFile | None:
        found = self._timeline.record(path, self.cut)
        if found is None or found[1].is_tombstone or is_denied(self._past.scope, found[1]):
            return None
        if (version := found[1].version) is None:
            return ParsedFile(path, omission=omission_in(found[1]))
        try:
            content = self._timeline.content(version)
        except Erased as erased:
            raise Erased(f"{path} as it was at {self.name}", erased.how) from None
        return ParsedFile(path, content, stated=self._past.scope.language(path))


class AtCommit(Moment):
    """A commit's tree."""

    def __init__(self, past: Past, commits: Commits, commit: str) -> None:
        self._past, self._commits = past, commits
        self.commit, self.name = commit, short_revision(commit, 12)

    def files(self) -> dict[str, str]:
        entries = self._past.entries
        return {path: entries.get(blob) or blob for path, blob in self._commits.git.tree(self.commit).items()}

    def versions(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        found = self.surviving(paths)
        absent = [path for path in paths if path not in found and self._past.admits(path)]
        if lacking := self._commits.unfetched(self.commit, absent):
            raise NotFetched(f"{lacking[0]} as it was at {self.name}")
        return found

    def surviving(self, paths: Sequence[str]) -> dict[str, ParsedFile]:
        contents = self._commits.contents(self.commit, list(filter(self._past.admits, paths)))
        scope = self._past.scope
        found = (
            ParsedFile.admitted(path, each, scope.max_file_bytes, scope.language(path))
            for path, each in contents.items()
        )
        return {file.path: file for file in found if file.omission is not Omission.SECRET}

    def last_change(self, path: str) -> Edit | None:
        found = self._commits.last_touching(self.commit, path)
        return ByCommit(self._past, self._commits, found) if found else None


class ByCommit(AtCommit, Edit):
    """A commit that changed a path."""

    def __init__(self, past: Past, commits: Commits, made: Commit) -> None:
        super().__init__(past, commits, made.id)
        self._made = made

    @property
    def occasion(self) -> Occasion:
        return Occasion(None, self.commit, _utc(self._made.time), masked(self._made.author), masked(self._made.subject))

    @property
    def is_horizon(self) -> bool:
        """Whether a shallow clone ends here, so that it only seems to add every file."""
        return self.commit in self._commits.git.shallow_commits

    @cached_property
    def before(self) -> Moment:
        return self._past.at_commit(self.commit + "^")

    def earlier(self) -> list[Moment]:
        return [AtCommit(self._past, self._commits, parent) for parent in self._made.parents] or [Moment()]

    def changed(self) -> list[str]:
        return self._commits.changed(self.before.commit, self.commit) if isinstance(self.before, AtCommit) else []


def _utc(seconds: float) -> str:
    # Git takes dates that no calendar has.
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=min(max(seconds, 0), 2e11))
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
