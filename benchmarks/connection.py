"""A blocking connection to `kenning mcp`, through the official client."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

KENNING = str(Path(sys.executable).with_name("kenning"))


@contextmanager
def connected(root: Path) -> Iterator[Callable[..., str]]:
    """Start a server in `root`, and give a function that calls one of its tools. An error is raised."""
    server = StdioServerParameters(command=KENNING, args=["mcp"], cwd=root, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **parameters: object) -> str:
            result = portal.call(client.call_tool, tool, parameters)
            if result.is_error:
                raise RuntimeError(result.content[0].text)
            return result.content[0].text

        yield call
