"""Speaks MCP over standard input and output.

It uses the SDK's low-level server, since the schemas that `MCPServer` makes would not fit the tool list's budget.
"""

import gc
import os
import signal
import warnings
from contextlib import nullcontext
from itertools import count
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from kenning import __version__
from kenning.interfaces.command import Access, Commands
from kenning.interfaces.mcp import calls
from kenning.interfaces.mcp.gate import Gate
from kenning.interfaces.mcp.tools import Tool
from kenning.model.errors import BadRequest, KenningWarning
from kenning.workspace import Workspace
from kenning.workspace.serving import is_project

_INSTRUCTIONS = (
    "Kenning knows this repository's code and the notes that govern it. Find with `context`, `grep` or `search`, "
    "then `read` only the ids that you need, and not whole files."
)
_REPORT_SECONDS = 0.3


class _Cancelled(Exception):
    """Ends the work of a call that the client has given up."""


class _Work:
    """A `Progress` that keeps the latest report, so that another thread can pass it on."""

    def __init__(self) -> None:
        self.report: str | None = None
        self.is_cancelled = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self.is_cancelled:
            raise _Cancelled
        self.report = f"{stage} {done} of {total} files" if done < total else None


class _Handlers:
    def __init__(self, gate: Gate, warming: _Work) -> None:
        self._gate, self._warming = gate, warming

    async def list_tools(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, self._gate.tools.values())))

    async def call_tool(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            tool = self._gate.tool(asked.name)
        except BadRequest as error:  # The protocol makes this the client's fault, and all else the tool's.
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        work = _Work()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._report, context, work)
            try:
                outcome = await anyio.to_thread.run_sync(
                    calls.answer, self._gate, tool.name, asked.arguments or {}, work, abandon_on_cancel=True
                )
            finally:
                work.is_cancelled = True
                tasks.cancel_scope.cancel()
        text = outcome.text.encode(errors="backslashreplace").decode()  # The SDK cannot send a lone surrogate.
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=outcome.is_error)

    async def _report(self, context: ServerRequestContext[Any], work: _Work) -> None:
        """Progress has to rise and the stages each start from zero, so it counts reports and puts files in words."""
        for reports in count(1):
            await anyio.sleep(_REPORT_SECONDS)
            await context.session.report_progress(reports, message=work.report or self._warming.report or "working")


def serve(root: str, commands: Commands, allow_run: bool) -> None:
    """Serve one workspace until the client leaves. Its index is built and kept warm in the background."""
    os.chdir(root)  # A file that a request names is then relative to the root, as ids are.
    gc.set_threshold(50_000, 5, 5)  # A command's settings would keep a long life's cycles for good.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The SDK would wait for a line of input first, and a kill is safe.
    warnings.simplefilter("always", KenningWarning)
    warnings.showwarning = calls.remark
    warming = _Work()
    handlers = _Handlers(Gate(root, commands, allow_run), warming)
    server = Server(
        "kenning",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )
    with Workspace(root, progress=warming).watch(buffer=1) if is_project(root) else nullcontext():
        anyio.run(_run, server)


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _described(tool: Tool) -> types.Tool:
    reads = tool.access is Access.READS
    hints = types.ToolAnnotations(
        read_only_hint=reads,
        destructive_hint=None if reads else tool.access >= Access.DESTROYS,
        open_world_hint=False,
    )
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema(), annotations=hints)
