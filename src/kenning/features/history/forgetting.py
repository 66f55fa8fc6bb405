"""`journal forget`: erases a text from every file of the store, once no file in scope has it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from unicodedata import normalize

from kenning.features.history.lineage import steps
from kenning.features.history.moments import Past
from kenning.features.history.versions import place_named
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, BadWorkspace, Refused
from kenning.model.ids import path_id, typed_id
from kenning.model.results import bounded
from kenning.store.index.emptying import empty_indexes
from kenning.store.journal.journal import Erased, Journal, Record
from kenning.store.journal.upkeep.forget import Unwanted, expunge, traces, versions_of
from kenning.sync.store import Store
from kenning.sync.trees import find_workspace
from kenning.text.decoding import text_of
from kenning.worktree.location import Location, private_caches

_SHORTEST = 6
"""A shorter text would be met by chance, in hashes among other things."""
_SHOWN = 10


class StillHeld(Refused):
    """Files still have the text, so the next command would record it again."""

    code = "still-held"

    def __init__(self, paths: list[str]) -> None:
        self.paths, self.more = tuple(paths[:_SHOWN]), len(paths[_SHOWN:])
        listed = ", ".join(self.paths) + (f" and {self.more} more" if self.more else "")
        super().__init__(f"the text is still in {listed}; take it out, or deny the file in .knowledge/config.toml")


@dataclass(frozen=True)
class Forgotten:
    """What was erased or, in a dry run, would be."""

    texts: int
    packets: int
    ended: tuple[str, ...]
    """The documents, captures, drafts and other live records that went with their text, as `kind subject`."""
    more: int
    cut: str | None
    """The cut of the tombstone, if anything was found."""
    dry_run: bool


def forget(store: Store, snapshot: Snapshot, name: str | None, text: str | None, dry_run: bool) -> Forgotten:
    """Forget all the versions of what `name` names, or every text that holds `text`."""
    journal = store.journal
    journal.require_own("nothing was forgotten")
    unwanted, cut = _unwanted(journal, snapshot, name, text), None
    trees = [store.location, *_other_trees(store)]
    with store.transaction(reason="journal forget") as transaction:
        found = traces(journal, unwanted)
        if held := [*_holders(store, trees, found.versions, unwanted), *_loose_copies(store.location, unwanted)]:
            raise StillHeld(held)
        if not dry_run:
            if found.versions or found.packets:
                cut = transaction.record([Record(each.kind, each.subject) for each in found.records])
            if expunge(journal, unwanted, found) and not cut:
                cut = transaction.record([])
    if not dry_run:  # Even if nothing was found: an earlier run may have been killed just here.
        store.index.database.end()
        empty_indexes(os.path.dirname(store.location.index))
        journal.database.compact()
        for cache in {each.store for tree in trees for each in private_caches(tree)} - {store.location.store}:
            shutil.rmtree(cache, ignore_errors=True)
    ended = bounded(found.records, _SHOWN, lambda record: unwanted.without(f"{record.kind} {record.subject}"))
    sizes = len(found.versions), len(found.packets)
    return Forgotten(*sizes, ended.items, ended.more, f"@{cut}" if cut else None, dry_run)


def _unwanted(journal: Journal, snapshot: Snapshot, name: str | None, text: str | None) -> Unwanted:
    if name is not None and text is None:
        return _named(journal, snapshot, typed_id(path_id(name)))
    if name is not None or text is None:
        raise BadRequest("say what to forget: either an id, or --text")
    if re.search("[\ud800-\udfff]", text):  # It would match nothing, and so seem to be gone.
        raise BadRequest("the text to forget is not valid UTF-8; give a part of it that is")
    if not (passages := _passages([text, normalize("NFC", text), normalize("NFD", text)])):
        raise BadRequest(f"the text to forget needs at least {_SHORTEST} characters")
    return Unwanted(passages)


def _named(journal: Journal, snapshot: Snapshot, name: str) -> Unwanted:
    if not (versions := versions_of(journal, name)):
        path, block_id = place_named(snapshot, name)
        if path == block_id or not block_id.startswith(path):  # A note is all of its file.
            return _whole(snapshot, path, versions_of(journal, path))
        changes = steps(Past(snapshot).now, path, block_id)
        return Unwanted(_passages([each.text for step in changes for each in (step.new, step.old) if each]))
    return _whole(snapshot, name, versions)


def _whole(snapshot: Snapshot, subject: str, versions: list[str]) -> Unwanted:
    """All of a subject's versions, and whatever quotes the latest in full."""
    latest = []
    with suppress(Erased):
        latest = [text_of(snapshot.timeline.content(version)) for version in versions[:1]]
    return Unwanted(_passages(latest), frozenset(versions), (subject,))


def _passages(texts: list[str]) -> tuple[str, ...]:
    stripped = (text.replace("\r\n", "\n").strip() for text in texts)
    return tuple(dict.fromkeys(text for text in stripped if len(text) >= _SHORTEST))


def _other_trees(store: Store) -> Iterator[Location]:
    """The other work trees that share the store, each brought up to date in the journal."""
    location = store.location
    for top in store.git.work_trees():
        with suppress(BadWorkspace):  # It has been deleted.
            other = find_workspace(os.path.join(top, location.prefix))
            if other.store == location.store and other.tree != location.tree and os.path.exists(other.index):
                with closing(Store(other)) as its_store:
                    its_store.catch_up()
                yield other


def _holders(store: Store, trees: list[Location], versions: frozenset[str], unwanted: Unwanted) -> Iterator[str]:
    for tree in trees:
        for path, entry in sorted(store.journal.files(tree.tree).items()):
            if entry in versions or unwanted.is_in(path):
                yield path if tree is store.location else os.path.join(tree.root, path)


def _loose_copies(location: Location, unwanted: Unwanted) -> Iterator[str]:
    """The files in drafts' folders that have the text. They may be someone's work, so they are not deleted."""
    drafts = os.path.join(location.store, "drafts")
    for folder, _, names in [] if os.path.islink(drafts) else sorted(os.walk(drafts)):
        for file in (os.path.join(folder, name) for name in sorted(names)):
            if os.path.isfile(file) and not os.path.islink(file):
                with suppress(OSError), open(file, "rb") as opened:
                    if unwanted.is_in_content(opened.read()):
                        yield file
