"""Opens a workspace's store and catches it up with the work tree. Every read starts here."""

from __future__ import annotations

import os
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from kenning.model.attribution import Attribution
from kenning.model.errors import BadWorkspace, KenningWarning, StoreError
from kenning.model.progress import Progress, silent
from kenning.model.scope import CONFIG
from kenning.store.index.index import Index, State, copy_index
from kenning.worktree.git import Git
from kenning.worktree.git_filters import record_sightings
from kenning.worktree.location import Location, is_only_read_only, private_cache, writable
from kenning.worktree.monitor import monitor_of
from kenning.worktree.policy import ScopePolicy
from kenning.worktree.privacy import open_to_group
from kenning.worktree.reading import stamp
from kenning.worktree.scan import Scan, scan

if TYPE_CHECKING:
    from kenning.model.scope import Scope
    from kenning.store.index.parses import ParseCache
    from kenning.store.index.reader import Reader
    from kenning.store.journal.journal import Journal, Record
    from kenning.store.journal.timeline import Timeline
    from kenning.sync.transaction import Transaction

_DERIVING = ("__init__.py", "model", "text", "parse", "worktree", "store", "link", "sync")
"""The first has Kenning's version, which stands for those of its grammars and its stemmer."""
_SOURCES = (".py", ".scm")
_INDEXED_AT_ONCE = 100
"""So few files are indexed in about the time that a command takes to start."""


class NeedsIndex(Exception):
    """A read that was tried without an index has asked for what only an index knows."""


class CaughtUp(NamedTuple):
    """What one catch-up did."""

    changed: tuple[str, ...] = ()
    """The paths whose text changed, came or went."""
    parsed: int = 0
    linked: int = 0


def usable(location: Location) -> Location:
    """`location`, or the same workspace with a private store if its own cannot be written or is known to be damaged."""
    if not writable(location):
        cache = in_cache(location, f"cannot write to {location.store}")
        if is_only_read_only(location) and not os.path.lexists(damage_mark(location)):
            from kenning.sync.cache import fill_cache

            fill_cache(cache, location)
        return cache
    return in_cache(location, damage_advice(location)) if os.path.lexists(damage_mark(location)) else location


def in_cache(location: Location, why: str) -> Location:
    """The same workspace with a private store, after a warning."""
    if not (private := private_cache(location)):
        raise BadWorkspace(f"{why}, nor to ~/.cache or the folder for temporary files; set KENNING_DIR to another")
    warnings.warn(f"{why}; using a private cache in {private.store}", KenningWarning, 2)
    return private


def damage_mark(location: Location) -> str:
    """The empty file that keeps writes away from a damaged journal. Its name lapses when the journal is replaced."""
    try:
        return f"{location.journal}-damaged-{abs(stamp(os.lstat(location.journal))):x}"
    except OSError:
        return ""


def damage_advice(location: Location) -> str:
    """What a user is told of a damaged journal."""
    return f"{location.journal} is damaged, and is kept as it is; `kenning status --verify` says how to save the rest"


class Store:
    """A workspace's open journal and index."""

    def __init__(self, location: Location) -> None:
        self.location = location
        if not os.path.exists(location.index):
            _seed(location.index)
        self.index = Index(location.index)
        self.git = Git(location)
        self.attribution = Attribution()
        """Goes to each transaction that names no writer or reason of its own."""
        self.caught_up = CaughtUp()
        self.policy: ScopePolicy | None = None
        """As the catch-up found it."""

    def close(self) -> None:
        """Let go of both files."""
        self.index.close()
        if "journal" in vars(self):
            self.journal.close()
        if self.location.is_shared:
            open_to_group(self.location.store)

    @cached_property
    def journal(self) -> Journal:
        """It and `reader` are first needed while git is listing, so their imports then cost no time."""
        from kenning.store.journal.journal import Journal

        return Journal(self.location.journal)

    @property
    def timeline(self) -> Timeline:
        """The journal, for reading."""
        from kenning.store.journal.timeline import Timeline

        return Timeline(self.journal, self.location.tree)

    @property
    def reader(self) -> Reader:
        """A new reader of the index."""
        from kenning.store.index.reader import Reader

        return Reader(self.index.database)

    @property
    def parses(self) -> ParseCache:
        """The parses that all the store's work trees share."""
        from kenning.store.index.parses import PARSE_CACHE, ParseCache

        path = os.path.join(os.path.dirname(self.location.index), PARSE_CACHE)
        return ParseCache(path, build(), self.index.database.used_bytes())

    @cached_property
    def scope(self) -> Scope:
        """Today's scope, as the catch-up found it."""
        config = self.reader.file(CONFIG) if self.policy and self.index.state().build == build() else None
        return (self.policy or ScopePolicy(self.location)).scope(config.encoding if config else None)

    def unindexed_files(self) -> Scan | None:
        """The work tree, if there is no index yet, building one would take a while, and it would hold nothing else."""
        if self.index.state().build == build() or self._stored() or os.path.exists(self.location.pending_commit):
            return None
        found = scan(self.location, ())
        self.git, self.policy = found.git(self.location), ScopePolicy(self.location, found)
        return found if len(found.stamps) > _INDEXED_AT_ONCE else None

    def catch_up(self, progress: Progress = silent) -> None:
        """Make the index match the work tree, and hold that state of it for reading until `close`."""
        database = self.index.database
        database.begin_reading()
        state, stamps, found, policy = self._look()
        if (
            found.stamps == stamps
            and policy == state.policy
            and self._in_step(state)
            and state.stored == self._stored()
        ):
            return
        database.end()
        with database.writing():
            if self.index.state() != state:  # Another process has been here since, and may have seen a later tree.
                state, stamps, found, policy = self._look()
            plaintext = self._plaintext() if policy != state.policy or not stamps else []
            # Only a new index is sure to have no word of it.
            self.caught_up = self._update(state, {} if plaintext else stamps, found, policy, progress)
        if plaintext:
            database.compact()
            more = f", and of {len(plaintext) - 1} more" if plaintext[1:] else ""
            held = f"the journal holds the plain text of {plaintext[0]}, which git encrypts{more}"
            warnings.warn(f"{held}; `kenning journal forget PATH` erases it", KenningWarning, 2)
        database.begin_reading()

    @contextmanager
    def transaction(self, writer: str | None = None, reason: str | None = None) -> Iterator[Transaction]:
        """Hold the journal's lock, which every writer takes. One inside another joins it."""
        from kenning.sync.transaction import Transaction

        outer = self.attribution
        self.attribution = Attribution(writer, reason) if writer or reason else outer
        try:
            with self.journal.database.writing():
                yield Transaction(self.location, self.journal, self.git, self.attribution)
        finally:
            self.attribution = outer

    def _look(self) -> tuple[State, dict[str, int], Scan, str]:
        """The index's state and stamps, then the work tree, and a hash of all that decides its scope."""
        state, monitor = self.index.state(), monitor_of(self.location)

        @cache
        def known() -> dict[str, int]:
            """Runs while git is listing. An index from other code, another journal or another machine knows nothing."""
            is_ours = state.build == build() and state.journal == self.journal.mark(state.cut)
            return monitor.remembered(state, self.reader.stamps) if is_ours else {}

        found = monitor.scan(self.location, known)
        self.git, self.policy = found.git(self.location), ScopePolicy(self.location, found)
        return state, known(), found, self.policy.version + str(self.location.is_shared)

    def _in_step(self, state: State) -> bool:
        _, cut = self.journal.position(self.location.tree)
        return (state.build, state.journal, state.cut) == (build(), self.journal.mark(cut), cut)

    def _stored(self) -> int:
        return self.journal.activity("document", "capture")

    def _plaintext(self) -> list[str]:
        if not self.policy or not self.policy.has_filters:
            return []
        from kenning.store.journal.upkeep.plaintext import plaintext_in

        return plaintext_in(self.journal, self.policy.scope())

    def _update(self, state: State, stamps: dict[str, int], found: Scan, policy: str, progress: Progress) -> CaughtUp:
        from kenning.store.index.texts import Texts
        from kenning.sync.stored import is_forbidden, stored_changes
        from kenning.sync.update import PathChange, Update

        location, reader = self.location, self.reader
        if stamps and reader.repositories != found.repositories.keys():  # Any name may now mean another block.
            stamps = {}
        scope_changed, in_step = policy != state.policy, bool(stamps) and self._in_step(state)
        if not stamps:
            self._start_afresh(state)
            self.index.set_repositories(found.repositories)
        changes = {path: PathChange(None) for path in stamps.keys() - found.stamps.keys()}
        for path, stamped in found.stamps.items() if scope_changed else found.stamps.items() - stamps.items():
            changes[path] = PathChange(found.spellings.get(path, path), stamped)
        if (stored := self._stored()) != state.stored or (stored and (scope_changed or not stamps)):
            changes |= stored_changes(reader, self.timeline, self.scope)
        texts = Texts(reader, self.journal.content)
        update = Update(
            self.index.database,
            texts,
            self.journal.keep,
            location.root,
            self.scope,
            self.parses,
            progress,
            location.journal,
            location.is_shared,
        )
        updated = update.apply(changes, scope_changed)
        if scope_changed or not stamps:
            self.parses.erase(partial(is_forbidden, self.scope))
        if self.policy and self.policy.has_filters and self.git.is_usable:
            read = {
                path for path in changes.keys() & found.stamps.keys() if (file := reader.file(path)) and file.version
            }
            record_sightings(location, self.git.converted(read))
        if records := updated.records if in_step else self._unrecorded(reader):
            self.journal.append(location.tree, self.git.head(), map(records.__getitem__, sorted(records)), None, None)
        _, cut = self.journal.position(location.tree)
        self.index.set_state(State(build(), self.journal.mark(cut), cut, stored, policy, state.generation + 1))
        return CaughtUp(tuple(sorted(updated.records)), updated.parsed, updated.linked)

    def _start_afresh(self, state: State) -> None:
        identity, _ = self.journal.position(self.location.tree)
        if state.journal.startswith(identity) and state.cut > (last := self.journal.last()):
            cause = "it has lost its log, or been replaced by an older copy"
            warnings.warn(f"{self.location.journal} ends at @{last}, not @{state.cut}: {cause}", KenningWarning, 2)
        self.index.reset()

    def _unrecorded(self, reader: Reader) -> dict[str, Record]:
        """How the index differs from the journal, after a rebuild or a kill between their two commits."""
        from kenning.store.journal.journal import FILE, Record

        recorded = {each.subject: each for _, each in self.journal.latest(FILE, tree=self.location.tree)}
        gone = {path: Record(FILE, path) for path in recorded}
        present = gone | {file.path: file.record for file in reader.files() if file.entry}
        return {path: record for path, record in present.items() if record != recorded.get(path)}


def _seed(index: str) -> None:
    """Start a new work tree's index as a copy of another's, so that only the files that differ are parsed."""
    folder = os.path.dirname(index)
    for name in sorted(os.listdir(folder), reverse=True):
        with suppress(StoreError, OSError):
            if name.endswith(".db") and copy_index(os.path.join(folder, name), index, build()):
                return


@cache
def build() -> str:
    """A hash of the code that derives the index, so that no change to it can leave an old index in use."""
    package = os.path.dirname(os.path.dirname(__file__))
    checksum, pending = 0, [os.path.join(package, name) for name in _DERIVING]
    for path in pending:
        if path.endswith(_SOURCES):
            with open(path, "rb", buffering=0) as file:
                checksum = zlib.crc32(file.read(), checksum)
        else:
            names = sorted(
                name for name in os.listdir(path) if name.endswith(_SOURCES) or ("." not in name and name[0] != "_")
            )
            pending += (os.path.join(path, name) for name in names)
    return f"{checksum:08x}"
