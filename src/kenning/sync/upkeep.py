"""Keeps a store small unasked. It drops only what can be made again, and never a text that a record points at."""

import os
import time
from contextlib import suppress

from kenning.model.errors import StoreError
from kenning.store.database import locked, remove
from kenning.sync.store import Store
from kenning.sync.trees import linked_trees
from kenning.worktree.location import Location

DISCARDED = ".discarded"
"""Ends the name of the file that stands beside a folder whose draft has been discarded, until it is used again."""

_DAY = 86_400
_IDLE_DAYS = 30
_LATEST_PACKETS = 500
"""So many are kept whatever their age."""


def keep_small(store: Store) -> None:
    """Follows each catch-up, and nearly always finds at once that there is nothing to do."""
    location = store.location
    with suppress(OSError, StoreError):  # It was not asked for, so it fails no command.
        drop_removed_trees(location)
        if _is_due(os.path.join(os.path.dirname(location.index), "upkeep")):
            from kenning.store.journal.upkeep.collect import drop_old_packets

            drop_unused_folders(location)
            drop_old_packets(store.journal, time.time() - _IDLE_DAYS * _DAY, _LATEST_PACKETS)


def drop_removed_trees(location: Location) -> None:
    """Delete the indexes and drafts' folders of the work trees that are gone. Their history stays in the journal."""
    folder = os.path.dirname(location.index)
    others = {name.removesuffix(".db") for name in os.listdir(folder) if name.endswith(".db")} - {location.tree, "main"}
    linked = linked_trees(location) if others else {}
    for tree in others:
        gone = location._replace(tree=tree)
        is_unknown_to_git = tree.startswith("linked-") and tree not in linked
        # One that cannot be seen from here may be on another disk, or in a container that shares the store.
        if is_unknown_to_git or (not linked.get(tree) and _is_idle(gone.index)):
            for each in _draft_folders(gone):
                _drop_folder(each)
            for file in (gone.fingerprints, gone.sightings, gone.index):
                remove(file)


def drop_unused_folders(location: Location) -> None:
    """Delete this work tree's folders of discarded drafts, and those long idle. `draft path` makes one again."""
    for folder in _draft_folders(location):
        with locked(folder + ".lock"), suppress(FileNotFoundError):
            if os.path.exists(folder + DISCARDED) or _is_idle(folder + ".json"):
                _drop_folder(folder)


def _draft_folders(location: Location) -> list[str]:
    """Each has a manifest beside it."""
    parent = os.path.join(location.store, "drafts", location.tree)
    names = os.listdir(parent) if os.path.isdir(parent) else ()
    folders = (os.path.join(parent, name.removesuffix(".json")) for name in names if name.endswith(".json"))
    return [folder for folder in folders if os.path.realpath(folder) == folder]


def _drop_folder(folder: str) -> None:
    """It is kept if it has a save that is later than its manifest, and so has not joined its draft."""
    import shutil

    from kenning.worktree.walk import walk

    manifest = folder + ".json"
    files = walk(Location(folder, None, manifest, "")) if os.path.isdir(folder) else ()
    absorbed = os.stat(manifest).st_mtime_ns
    if all(os.lstat(os.path.join(folder, name)).st_mtime_ns <= absorbed for name in files):
        os.unlink(manifest)  # First, so that what is missing is never taken for a deletion.
        shutil.rmtree(folder, ignore_errors=True)


def _is_idle(file: str) -> bool:
    return time.time() - os.stat(file).st_mtime > _IDLE_DAYS * _DAY


def _is_due(mark: str) -> bool:
    """Once a day, and not on a store's first."""
    try:
        is_due = abs(time.time() - os.stat(mark).st_mtime) > _DAY
    except FileNotFoundError:
        open(mark, "x").close()
        return False
    if is_due:
        os.utime(mark)
    return is_due
