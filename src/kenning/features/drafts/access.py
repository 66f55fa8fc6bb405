"""Opens a writer's draft, in step with its folder if it has one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from kenning.features.drafts.draft import Draft, writers
from kenning.features.drafts.folder import Copy, DraftFolder, folder_writers
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadWorkspace
from kenning.store.database import locked
from kenning.sync.upkeep import drop_unused_folders


def read_draft(snapshot: Snapshot, writer: str) -> Draft:
    """The draft, with all that has been saved in its folder."""
    if snapshot.revision is None and Copy(snapshot.location, writer).exists:
        with changing(snapshot, writer) as draft:
            return draft
    return Draft(snapshot, writer)


def drafting(present: Snapshot) -> list[str]:
    """Those who have a draft, though it be only a save in their folder."""
    folders = {writer: read_draft(present, writer) for writer in folder_writers(present.location)}
    saved = {writer for writer, draft in folders.items() if draft.files or draft.denied}
    return sorted((set(writers(present)) - folders.keys()) | saved)


def with_draft(snapshot: Snapshot, writer: str) -> Snapshot:
    """A snapshot as one writer sees it."""
    return snapshot.with_files(read_draft(snapshot, writer).overlay())


@contextmanager
def changing(present: Snapshot, writer: str, is_discarding: bool = False) -> Iterator[Draft]:
    """The draft, which no other process changes meanwhile. Its folder follows."""
    with _opened(present, writer) as (draft, copy):
        before = list(draft.files)
        yield draft
        if copy.exists:
            copy.follow(draft, before)
            if draft.files or is_discarding:
                copy.mark(is_discarded=not draft.files)


def folder_of(present: Snapshot, writer: str) -> DraftFolder:
    """The writer's folder, made or brought up to the present. Those that are of no more use make room for it."""
    with _opened(present, writer) as (draft, copy):
        folder = copy.refresh(draft)
        copy.mark(is_discarded=False)
    drop_unused_folders(present.location)
    return folder


@contextmanager
def _opened(present: Snapshot, writer: str) -> Iterator[tuple[Draft, Copy]]:
    """Each writer has an empty database for a lock, so that writers never wait for each other."""
    copy = Copy(present.location, writer)
    lock = copy.path + ".lock"
    if any(os.path.realpath(path) != path for path in (copy.path, lock)):
        raise BadWorkspace(f"{copy.path} is reached through a symbolic link; remove that link")
    os.makedirs(os.path.dirname(lock), exist_ok=True)
    with locked(lock):
        draft = Draft(present, writer)
        if copy.exists:
            copy.absorb(draft)
        yield draft, copy
