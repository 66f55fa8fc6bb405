"""What Kenning's own servers need of a workspace, beyond its public operations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar, cast

from kenning import features
from kenning.sync.trees import find_workspace
from kenning.workspace import Workspace
from kenning.worktree.files import write_whole
from kenning.worktree.location import private_cache, private_caches
from kenning.worktree.privacy import OWNER_ONLY

if TYPE_CHECKING:
    from kenning.features.notes import Problem
    from kenning.features.review import Companion

T = TypeVar("T")


def at_once(workspace: Workspace, reads: Callable[[Workspace], T]) -> T:
    """Run some reads on one snapshot, so that they agree and catch up only once."""
    [answered] = workspace.batch([reads]).items
    if answered.error:
        raise answered.error
    return cast(T, answered.result)


def is_project(root: str) -> bool:
    """Whether a server may index a workspace unasked."""
    return features.setup.is_project(find_workspace(root))


def linked_tree(root: str, path: str) -> str | None:
    """A workspace's root in another work tree of its repository, if a path lies there."""
    return features.setup.linked_tree(find_workspace(root), path)


def hook(
    folder: str, event: bytes, render: Callable[[Sequence[Problem | Companion]], Iterable[str]]
) -> dict[str, object]:
    """The reply to an agent client's hook event. `render` puts what a review has found into words."""
    return features.setup.answer_hook(folder, event, render)


def check_offered(root: str, files: Sequence[str], are_quoted: bool) -> None:
    """Refuse files that a model may not name. If they `are_quoted`, their whole text could then be read."""
    features.memory.check_offered(find_workspace(root), files, are_quoted)


def body_lines(text: str) -> list[str]:
    """The lines of a note's file that are meant for readers."""
    from kenning.parse.knowledge.body import below_front_matter

    return below_front_matter(text)


def private_file(root: str, suffix: str) -> str:
    """The path of a file about a workspace that only this user sees."""
    location = find_workspace(root)
    return (private_cache(location) or private_caches(location)[0]).store + suffix


def write_private(file: str, content: bytes) -> None:
    """Write a new file that only this user can read."""
    write_whole(file, content, OWNER_ONLY)
