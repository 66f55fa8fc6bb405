"""Speaks MCP over standard input and output.

It uses the SDK's low-level server, since the schemas that `MCPServer` makes would not fit the tool list's budget.
"""

import gc
import os
import signal
import warnings
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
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
from kenning.interfaces.mcp.delivery import Delivery, capacity_of
from kenning.interfaces.mcp.gate import Gate
from kenning.interfaces.mcp.roots import workspaces_for
from kenning.interfaces.mcp.tools import Tool
from kenning.model.errors import BadRequest, KenningWarning
from kenning.workspace import Workspace
from kenning.workspace.serving import is_project

_INSTRUCTIONS = (
    "Kenning knows this repository's code and the notes that govern it. Find with `context`, `grep` or `search`, "
    "then `read` only the ids that you need, and not whole files."
)
_REPORT_SECONDS = 0.3
_ROOTS_SECONDS = 5
_LOADED_AT_ONCE = ("context", "grep", "read")
"""Claude Code hides the other tools until the model searches for them, unless its entry is the one from `init`."""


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
    def __init__(self, gate: Gate, follows_roots: bool) -> None:
        self._gate, self._start, self._follows_roots = gate, gate.root, follows_roots
        self._knows_roots, self._asking = False, anyio.Lock()
        self._warming, self._watching, self._delivery = _Work(), ExitStack(), Delivery()
        self._enter(gate.root)

    def close(self) -> None:
        self._watching.close()

    async def list_tools(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, self._gate.tools.values())))

    async def roots_changed(self, context: ServerRequestContext[Any], _: object) -> None:
        self._knows_roots = False

    async def call_tool(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            tool = self._gate.tool(asked.name)
        except BadRequest as error:  # The protocol makes this the client's fault, and all else the tool's.
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        if not await self._follow_roots(context, asked):
            return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        try:
            rest = self._delivery.rest(asked.arguments or {})
            outcome = calls.ToolResult(rest) if rest else await self._answer(context, tool, asked.arguments or {})
        except BadRequest as error:
            outcome = calls.ToolResult(f"{error.code}: {error}", is_error=True)
        hello = context.session.client_params
        parts = self._delivery.parts(outcome.text, capacity_of(hello.client_info.name if hello else "", asked.meta))
        return types.CallToolResult(content=[types.TextContent(text=each) for each in parts], is_error=outcome.is_error)

    async def _answer(self, context: ServerRequestContext[Any], tool: Tool, given: dict[str, Any]) -> calls.ToolResult:
        work = _Work()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._report, context, work)
            try:
                outcome = await anyio.to_thread.run_sync(
                    calls.answer, self._gate, tool.name, given, work, abandon_on_cancel=True
                )
            finally:
                work.is_cancelled = True
                tasks.cancel_scope.cancel()
        return outcome

    async def _follow_roots(self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams) -> bool:
        """False if the client must make the call again with its roots, which is how the newest protocol asks."""
        session = context.session
        if not (self._follows_roots and session.client_capabilities and session.client_capabilities.roots):
            return True
        async with self._asking:
            listed = (asked.input_responses or {}).get("roots")
            if not session.can_send_request and not asked.input_responses:
                # To ask costs a round trip, so a client that has started it in the right place is asked only once.
                return self._knows_roots and self._gate.root == self._start and is_project(self._start)
            must_ask, self._knows_roots = session.can_send_request and not self._knows_roots, True
            if must_ask:
                with suppress(MCPError, ValueError):  # The client has failed to say, and the server stays where it is.
                    listed = await session.send_request(types.ListRootsRequest(), types.ListRootsResult, _ROOTS_SECONDS)
            if isinstance(listed, types.ListRootsResult):
                root, *others = workspaces_for(self._start, [str(each.uri) for each in listed.roots])
                if root != self._gate.root:
                    await anyio.to_thread.run_sync(self._enter, root)
                self._gate = replace(self._gate, root=root, others=tuple(others))
        return True

    def _enter(self, root: str) -> None:
        """Build a workspace's index in the background, and keep it warm."""
        self._watching.close()
        os.chdir(root)  # A file that a request names is then relative to the root, as ids are.
        if is_project(root):
            self._watching.enter_context(Workspace(root, progress=self._warming).watch(buffer=1))

    async def _report(self, context: ServerRequestContext[Any], work: _Work) -> None:
        """Progress has to rise and the stages each start from zero, so it counts reports and puts files in words."""
        for reports in count(1):
            await anyio.sleep(_REPORT_SECONDS)
            await context.session.report_progress(reports, message=work.report or self._warming.report or "working")


def serve(folder: str, commands: Commands, allow_run: bool) -> None:
    """Serve the workspace that holds a folder, until the client leaves. For `.`, the client's roots come first."""
    gate = Gate(Workspace(folder).root, commands, allow_run)
    gc.set_threshold(5_000, 5, 5)  # Each request leaves a few large cycles, which a command never has to collect.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The SDK would wait for a line of input first, and a kill is safe.
    warnings.simplefilter("always", KenningWarning)
    warnings.showwarning = calls.remark
    with closing(_Handlers(gate, follows_roots=folder == ".")) as handlers:
        server = Server(
            "kenning",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=handlers.list_tools,
            on_call_tool=handlers.call_tool,
        )
        server.add_notification_handler(
            "notifications/roots/list_changed", types.NotificationParams, handlers.roots_changed
        )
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
    marks = {"anthropic/alwaysLoad": True} if tool.name in _LOADED_AT_ONCE else None
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema(), annotations=hints, _meta=marks
    )
