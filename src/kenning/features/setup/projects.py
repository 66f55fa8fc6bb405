"""Tells a project from a folder that a client only happens to have started a server in, such as a user's home."""

import os

from kenning.model.scope import KNOWLEDGE
from kenning.worktree.location import Location


def is_project(location: Location) -> bool:
    """Whether a server may index a workspace unasked: it is in git, or was set up or indexed before."""
    return bool(location.git_dir) or any(map(os.path.exists, (os.path.join(location.root, KNOWLEDGE), location.index)))
