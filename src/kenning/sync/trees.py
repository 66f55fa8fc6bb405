"""Tells a linked work tree from a removed one of its name, whose drafts and history the journal still has."""

import os
from contextlib import suppress

from kenning.model.ids import path_id, version_of
from kenning.worktree.git_folder import common_dir, work_tree_of
from kenning.worktree.location import Location, locate


def find_workspace(start: str) -> Location:
    """`locate`, with the name under which the journal knows this very work tree."""
    location = locate(start)
    if location.git_dir and common_dir(location.git_dir) != location.git_dir:
        return location._replace(tree=location.tree + _generation(location, location.git_dir))
    return location


def linked_trees(location: Location) -> dict[str, bool]:
    """The linked work trees that git knows, by their names in the store, each with whether its folder is there."""
    folder = os.path.join(common_dir(location.git_dir), "worktrees") if location.git_dir else ""
    trees = {}
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        git_dir, tree = os.path.join(folder, name), f"linked-{path_id(name)}"
        trees[tree + (_known_generation(tree, git_dir) or "")] = os.path.isdir(work_tree_of(git_dir) or "")
    return trees


def _mark(tree: str) -> str:
    return f"kenning-{version_of(os.fsencode(tree))[:16]}"


def _known_generation(tree: str, git_dir: str) -> str | None:
    mark = _mark(tree)
    known = [name.removeprefix(mark) for name in os.listdir(git_dir) if name.startswith(mark)]
    return path_id(min(known)) if known else None


def _generation(location: Location, git_dir: str) -> str:
    """The end of its name, which is kept where git deletes it with the tree."""
    known = _known_generation(location.tree, git_dir)
    if known is not None:
        return known
    from kenning.store.journal.file import last_seen

    made = os.stat(os.path.join(git_dir, "commondir"))
    seen = last_seen(location.journal, location.tree)
    generation = f"-{made.st_mtime_ns:x}" if seen and seen < made.st_mtime else ""
    with suppress(OSError), open(os.path.join(git_dir, _mark(location.tree) + generation), "x"):
        pass
    return generation
