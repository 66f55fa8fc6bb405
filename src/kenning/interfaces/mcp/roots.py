"""The workspaces that a client's roots name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from kenning.model.errors import KenningError
from kenning.workspace import Workspace
from kenning.workspace.serving import is_project


def workspaces_for(start: str, uris: list[str]) -> list[str]:
    """The roots of the workspaces to serve, with the usual one first. That is `start`, if the client has it open."""
    offered = sorted(dict.fromkeys(_workspaces(uris)), key=lambda root: not is_project(root))
    is_open = is_project(start) and any(PurePath(start).is_relative_to(root) for root in offered)
    return list(dict.fromkeys([start, *offered])) if is_open or not offered else offered


def _workspaces(uris: list[str]) -> Iterator[str]:
    for uri in map(urlsplit, uris):
        if uri.scheme == "file" and uri.netloc in ("", "localhost"):
            path = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(uri.path))  # A Windows path starts with its drive.
            with suppress(KenningError):  # It is on another machine, as when the server runs in a container.
                yield Workspace(path).root
