"""The agent clients that `init` knows: where each keeps a project's servers, instructions and hooks."""

from typing import NamedTuple

PROGRAM = "kenning"
"""Names the server too. The files are shared through git, so they hold no path of one machine."""
HOOK_COMMAND = f"{PROGRAM} hook"


class Hook(NamedTuple):
    """Where a client's hooks are declared, and the event and tools at which Kenning's runs."""

    file: str
    event: str
    matcher: str


class Client(NamedTuple):
    """One client. `servers` is the key in `file` under which `entry` registers the server."""

    file: str
    servers: str
    entry: dict[str, object]
    instructions: str
    hook: Hook | None = None


_STARTED_INSIDE: dict[str, object] = {"command": PROGRAM, "args": ["mcp"]}
# An editor need not start a server in the project's folder.
_TOLD_WHERE: dict[str, object] = {"type": "stdio", "command": PROGRAM, "args": ["mcp", "-C", "${workspaceFolder}"]}

CLIENTS = {
    "claude": Client(
        ".mcp.json",
        "mcpServers",
        {"type": "stdio", **_STARTED_INSIDE},
        "CLAUDE.md",
        Hook(".claude/settings.json", "PreToolUse", "Edit|MultiEdit|NotebookEdit|Write"),
    ),
    "codex": Client(
        ".codex/config.toml",
        "mcp_servers",
        _STARTED_INSIDE,
        "AGENTS.md",
        Hook(".codex/hooks.json", "PreToolUse", "apply_patch"),
    ),
    "cursor": Client(".cursor/mcp.json", "mcpServers", _TOLD_WHERE, "AGENTS.md"),
    "vscode": Client(".vscode/mcp.json", "servers", _TOLD_WHERE, ".github/copilot-instructions.md"),
    "gemini": Client(
        ".gemini/settings.json",
        "mcpServers",
        _STARTED_INSIDE,
        "GEMINI.md",
        # Its hooks before a tool can only refuse it, so the notes come with the read that precedes an edit.
        Hook(".gemini/settings.json", "AfterTool", "read_file|write_file"),
    ),
}
