"""What a model may ask for. Every request passes here before it runs."""

import os
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any

from kenning.interfaces.command import Access, Commands, Takes
from kenning.interfaces.mcp.tools import LineTool, Tool, tools_for
from kenning.interfaces.request import Request
from kenning.model.errors import BadRequest, Refused
from kenning.model.ids import split_id
from kenning.workspace import Workspace
from kenning.workspace.serving import check_offered, linked_tree

_CLAIMS = {
    "by": ("model",),
    "origin": ("llm",),
    "trust": ("local-untrusted", "remote-untrusted"),
}
"""All that a model can say for its own words."""
_FILES = (Takes.FILE, Takes.QUOTED_FILE, Takes.DOCUMENT)


@dataclass(frozen=True)
class Gate:
    """The limits of one server, which runs in its workspace's root."""

    root: str
    commands: Commands
    allow_run: bool
    others: tuple[str, ...] = ()
    """The roots of the further workspaces that the client has open."""

    @cached_property
    def tools(self) -> dict[str, Tool]:
        """The tools that are offered."""
        return {tool.name: tool for tool in tools_for(self.commands) if self.allow_run or tool.access < Access.RUNS}

    def tool(self, name: str) -> Tool:
        """The tool with this name."""
        if name not in self.tools:
            raise BadRequest(f"there is no tool {name!r}; use {', '.join(self.tools)}")
        return self.tools[name]

    def route(self, request: Request) -> tuple["Gate", Request]:
        """The gate of the workspace that a request's paths lie in, and the request as it would be made at its root."""
        arguments, folder = dict(request.arguments), request.workspace["path"]
        roots = {self._root_of(folder)} if folder != "." else set()

        def moved(given: Any) -> Any:
            if isinstance(given, list):
                return [moved(each) for each in given]
            if not isinstance(given, str) or not (os.path.isabs(given) or (folder == "." and "/" in given)):
                return given
            path, separator, rest = split_id(given)
            roots.add(root := self._root_of(path))
            if root == self.root:
                return given
            inside = os.path.relpath(os.path.realpath(os.path.join(self.root, path)), root).replace(os.sep, "/")
            return inside + ("/" if path.endswith("/") else "") + separator + rest

        naming = [each for each in request.given if each.takes in (Takes.ID, Takes.PLACE, *_FILES)]
        arguments |= {each.parameter: moved(arguments[each.parameter]) for each in naming}
        if len(roots) > 1:
            raise BadRequest(f"the paths lie in {' and in '.join(sorted(roots))}; make a call for each")
        if roots <= {self.root}:
            return self, request
        (root,) = roots
        for name in (each.parameter for each in naming if each.takes in _FILES):
            arguments[name] = _from(root, arguments[name])
        return replace(self, root=root), request._replace(
            arguments=arguments, workspace=request.workspace | {"path": root}
        )

    def admit(self, tool: Tool, request: Request) -> Access:
        """Refuse a request, or else mark it as a model's and say what it can do."""
        access, folder = self._within_hints(tool, request.delegable_access()), request.workspace["path"]
        if Workspace(os.path.join(self.root, folder)).root != self.root:
            raise Refused(f"{folder} is in another workspace, and this server has only {self.root}")
        for argument in request.given:
            given = request.arguments[argument.parameter]
            if argument.takes in _FILES:
                files = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
                check_offered(self.root, files, are_quoted=argument.takes is not Takes.FILE)
            if argument.takes is Takes.LEEWAY and access is Access.RUNS:
                raise Refused(f"a model cannot give {argument.name} to a run; leave it out, or ask the user to run it")
        if access is not Access.READS:  # To a read, `--trust` is a filter.
            _check_claims(request)
        if any(argument.parameter == "origin" for argument in request.command.arguments):
            request.arguments["origin"] = "llm"
        if request.command.dispatches:
            request.arguments["admit"] = partial(self.admit, tool)
        return access

    def _root_of(self, path: str) -> str:
        """That of the innermost workspace or linked work tree that holds a path. For any other path, its own."""
        if "\0" in path or path.startswith(("//", "\\\\")):  # On Windows, a look at such a path would call a host.
            return self.root
        real = os.path.realpath(os.path.join(self.root, path))
        roots = (linked_tree(root, real) or root for root in (self.root, *self.others))
        return max((root for root in roots if PurePath(real).is_relative_to(root)), key=len, default=self.root)

    def _within_hints(self, tool: Tool, access: Access) -> Access:
        if access is Access.RUNS and not self.allow_run:
            raise Refused("this runs code, which is off; the user can start the server as `kenning mcp --allow-run`")
        if access > tool.access:
            right = next(each for each in self.tools.values() if isinstance(each, LineTool) and each.access is access)
            raise Refused(f"this does more than the `{tool.name}` tool may; send it to the `{right.name}` tool")
        return access


def _from(root: str, files: Any) -> Any:
    if isinstance(files, list):
        return [_from(root, each) for each in files]
    return os.path.join(root, files) if isinstance(files, str) else files


def _check_claims(request: Request) -> None:
    for name, allowed in _CLAIMS.items():
        claim = request.arguments.get(name, allowed[0])
        if claim.lower() not in allowed:
            raise Refused(f"a model cannot claim --{name} {claim}; leave it out, or give {' or '.join(allowed)}")
