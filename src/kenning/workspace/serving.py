"""What Kenning's own servers need of a workspace, beyond its public operations."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from kenning import features
from kenning.sync.trees import find_workspace
from kenning.workspace import Workspace
from kenning.worktree.files import write_whole
from kenning.worktree.location import in_private_cache
from kenning.worktree.privacy import OWNER_ONLY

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


def hook(root: str, event: bytes) -> dict[str, object]:
    """The reply to an agent client's hook event."""
    return features.setup.answer_hook(root, event)


def check_offered(root: str, files: Sequence[str], are_quoted: bool) -> None:
    """Refuse files that a model may not name. If they `are_quoted`, their whole text could then be read."""
    features.memory.check_offered(find_workspace(root), files, are_quoted)


def body_lines(text: str) -> list[str]:
    """The lines of a note's file that are meant for readers."""
    from kenning.parse.knowledge.body import below_front_matter

    return below_front_matter(text)


def private_file(root: str, suffix: str) -> str:
    """The path of a file about a workspace that only this user sees."""
    return in_private_cache(find_workspace(root)).store + suffix


def write_private(file: str, content: bytes) -> None:
    """Write a new file that only this user can read."""
    write_whole(file, content, OWNER_ONLY)
