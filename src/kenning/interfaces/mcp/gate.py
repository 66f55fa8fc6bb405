"""What a model may ask for. Every request passes here before it runs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from kenning.drafts.draftable import is_in
from kenning.interfaces.access import Access, access_of
from kenning.interfaces.command import Argument
from kenning.interfaces.mcp.tools import TOOLS, LineTool, Tool
from kenning.interfaces.request import Request
from kenning.knowledge.remembering.documents import files_in
from kenning.model.errors import BadRequest, Refused
from kenning.model.ids import file_id
from kenning.sync.location import Location, locate
from kenning.sync.scan import scan

_CLAIMS = {
    "by": ("model",),
    "origin": ("llm",),
    "trust": ("local-untrusted", "remote-untrusted"),
}
"""All that a model can say for its own words."""
_AUTHORED = ("note new", "capture", "promote")
"""The commands that store a text with its origin."""
_QUOTING = ("ingest", "capture")
"""The commands after which a file's whole text can be read. `observe` is not one, and its reports are often ignored."""
_RUN_FLAGS = ("--in", "--check", "--timeout", "--diff", "--part")
"""The flags that a request to run code may have. Any other might loosen the sandbox."""
_FILE_METAVARS = ("FILE", "DIR", "REPORT")


@dataclass(frozen=True)
class Gate:
    """The limits of one server, which runs in its workspace's root."""

    location: Location
    allow_run: bool

    @property
    def tools(self) -> dict[str, Tool]:
        """The tools that are offered."""
        return {tool.name: tool for tool in TOOLS if self.allow_run or tool.access is not Access.RUNS}

    def tool(self, name: str) -> Tool:
        """The tool with this name."""
        if name not in self.tools:
            raise BadRequest(f"there is no tool {name!r}; use {', '.join(self.tools)}")
        return self.tools[name]

    def admit(self, tool: Tool, request: Request) -> Access:
        """Refuse a request, or else mark it as a model's and say what it can do."""
        access = self._within_hints(tool, access_of(request))
        if locate(folder := request.workspace["path"]).root != self.location.root:
            raise Refused(f"{folder} is in another workspace, and this server has only {self.location.root}")
        quoted: list[str] = []
        for argument, value in _given(request):
            if argument.options.get("metavar") in _FILE_METAVARS and isinstance(value, str):
                self._confine(value)
                quoted += [value] if request.command.name in _QUOTING else []
            if access is Access.RUNS and argument.name.startswith("-") and argument.name not in _RUN_FLAGS:
                raise Refused(f"a model cannot give {argument.name} to a run; leave it out, or ask the user to run it")
        if quoted:
            self._refuse_ignored(quoted)
        if access is not Access.READS:  # To a read, `--trust` is a filter.
            _check_claims(request)
        if request.command.name in _AUTHORED:
            request.arguments["origin"] = "llm"
        if request.command.name == "batch":
            request.arguments["admit"] = partial(self.admit, tool)
        return access

    def _within_hints(self, tool: Tool, access: Access) -> Access:
        if access is Access.RUNS and not self.allow_run:
            raise Refused("this runs code, which is off; the user can start the server as `kenning mcp --allow-run`")
        if access > tool.access:
            right = next(each.name for each in TOOLS if isinstance(each, LineTool) and each.access is access)
            raise Refused(f"this does more than the `{tool.name}` tool may; send it to the `{right}` tool")
        return access

    def _confine(self, file: str) -> None:
        """Git's own files and the store are not the workspace's, though they lie in its folder."""
        real = os.path.realpath(os.path.expanduser(file))
        is_private = ".git" in real.removeprefix(self.location.root).lower().split(os.sep)
        if not is_in(real, self.location.root) or is_in(real, self.location.store) or is_private:
            raise Refused(f"{file} is not a file of the workspace; the user can give it at the command line")

    def _refuse_ignored(self, sources: list[str]) -> None:
        """People keep private files from a repository by having git ignore them."""
        listed = scan(self.location, ()).stamps
        for file in (file for source in sources for file in (files_in(source) if os.path.isdir(source) else [source])):
            name = os.path.relpath(os.path.realpath(file), self.location.root).replace(os.sep, "/")
            if os.path.isfile(file) and file_id(name) not in listed:
                advice = "name other files, or ask the user to give it at the command line"
                raise Refused(f"{file_id(name)} is ignored by git, or lies in another repository; {advice}")


def _check_claims(request: Request) -> None:
    for name, allowed in _CLAIMS.items():
        if (claim := request.arguments.get(name, allowed[0])).lower() not in allowed:
            raise Refused(f"a model cannot claim --{name} {claim}; leave it out, or give {' or '.join(allowed)}")


def _given(request: Request) -> Iterator[tuple[Argument, object]]:
    """Each value that a request gives to one of its command's own arguments."""
    for argument in request.command.arguments:
        name = argument.options.get("dest", argument.name.lstrip("-").replace("-", "_"))
        values = request.arguments.get(name, [])
        yield from ((argument, value) for value in (values if isinstance(values, list) else [values]))
