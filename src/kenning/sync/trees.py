"""Tells a linked work tree from a removed one of its name, whose drafts and history the journal still has."""

import os
from contextlib import suppress

from kenning.model.ids import path_id, version_of
from kenning.worktree.git_folder import common_dir
from kenning.worktree.location import Location, locate


def find_workspace(start: str) -> Location:
    """`locate`, with the name under which the journal knows this very work tree."""
    location = locate(start)
    if location.git_dir and common_dir(location.git_dir) != location.git_dir:
        return location._replace(tree=location.tree + _generation(location, location.git_dir))
    return location


def _generation(location: Location, git_dir: str) -> str:
    """The end of its name, which is kept where git deletes it with the tree."""
    mark = f"kenning-{version_of(os.fsencode(location.tree))[:16]}"
    if known := [name.removeprefix(mark) for name in os.listdir(git_dir) if name.startswith(mark)]:
        return path_id(min(known))
    from kenning.store.journal.file import last_seen

    made = os.stat(os.path.join(git_dir, "commondir"))
    seen = last_seen(location.journal, location.tree)
    generation = f"-{made.st_mtime_ns:x}" if seen and seen < made.st_mtime else ""
    with suppress(OSError), open(os.path.join(git_dir, mark + generation), "x"):
        pass
    return generation
