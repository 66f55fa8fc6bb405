"""Which workspace an agent means. A client may start a server or a hook anywhere, such as in a user's home."""

import os
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import PurePath

from kenning.model.errors import Refused
from kenning.model.scope import CONFIG, KNOWLEDGE
from kenning.worktree.git_folder import common_dir, git_dir_of, mismatch
from kenning.worktree.location import Location
from kenning.worktree.reading import read_config


def is_project(location: Location) -> bool:
    """Whether a server may index a workspace unasked: it is in git, was set up or indexed, or holds repositories."""
    is_known = bool(location.git_dir) or is_set_up(location.root) or os.path.exists(location.index)
    return is_known or _is_folder_of_repositories(location.root)


def is_set_up(folder: str) -> bool:
    """Whether a folder is a project with notes. The hook indexes no other."""
    return os.path.isdir(os.path.join(folder, KNOWLEDGE))


def projects_holding(file: str, homes: Sequence[Location]) -> Iterator[str]:
    """The projects that are set up and hold a file, within some workspaces or their other work trees."""
    tops = [_other_root(home, file) or home.root for home in homes]
    for folder in map(str, PurePath(file).parents):
        if is_set_up(folder) and any(PurePath(folder).is_relative_to(top) for top in tops):
            yield folder


def linked_tree(home: Location, path: str) -> str | None:
    """The root that a workspace has in another work tree of its repository, if a path lies there.

    One whose config denies less is refused, since an older branch would else show what this one keeps from a model.
    """
    root = _other_root(home, path)
    if root and (own := _denied(home.root)) and _denied(root)[-len(own) :] != own:
        raise Refused(f"the {CONFIG} of the work tree {root} lacks this one's `deny`; bring it up to date there")
    return root


def _is_folder_of_repositories(root: str) -> bool:
    """Whether they are at least half of its folders. A user's home is never one, whatever is cloned there."""
    if PurePath(os.path.realpath(os.path.expanduser("~"))).is_relative_to(root):
        return False
    folders = glob("*/", root_dir=root)
    return 0 < len(folders) <= 2 * len(glob("*/.git", root_dir=root))


def _other_root(home: Location, path: str) -> str | None:
    place = PurePath(path)
    for top in map(str, (place, *place.parents) if home.git_dir else ()):
        git_dir = git_dir_of(top)
        if git_dir and home.git_dir and common_dir(git_dir) == common_dir(home.git_dir) and not mismatch(top, git_dir):
            root = os.path.normpath(os.path.join(top, home.prefix))
            return root if top != home.top and place.is_relative_to(root) else None
    return None


def _denied(root: str) -> tuple[str, ...]:
    from kenning.worktree.config import scope_from

    return scope_from(read_config(root), root).deny
