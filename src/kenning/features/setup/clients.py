"""The agent clients that `init` knows: where each keeps a project's servers, instructions and hooks."""

from collections.abc import Mapping
from typing import NamedTuple

PROGRAM = "kenning"
"""Names the server too. The files are shared through git, so they hold no path of one machine."""


class HookTable(NamedTuple):
    """A JSON file in which a client's hooks are declared."""

    file: str
    events: dict[str, str]
    """Those that begin a turn, edit a file and end a turn, each with any pattern for its tools."""
    is_grouped: bool = True
    """Whether an event lists groups of commands. A file that lists them directly must state its `version`."""
    extra: Mapping[str, str] = {}
    """More keys for each command."""


class Plugin(NamedTuple):
    """For a client that has no hooks: a script of this package that calls Kenning's, and where the client loads it."""

    file: str
    source: str


class Client(NamedTuple):
    """One client. `servers` are the keys in its settings under which `entry` registers the server."""

    files: tuple[str, ...]
    """Its settings are in the first of these that exists, or else in the first."""
    servers: tuple[str, ...]
    """The first, and then each further one that is there."""
    entry: dict[str, object]
    instructions: tuple[str, ...]
    """It reads only the first of these that exists, so a new one would switch a later one off."""
    hooks: HookTable | Plugin
    signs: tuple[str, ...]
    """Paths that show that a project is worked on with it."""
    approval: str = ""
    """What its user must do before it starts the server."""
    hook_approval: str = ""


_STARTED_INSIDE: dict[str, object] = {"command": PROGRAM, "args": ["mcp"]}
# An editor need not start a server in the project's folder.
_TOLD_WHERE: dict[str, object] = {"type": "stdio", "command": PROGRAM, "args": ["mcp", "-C", "${workspaceFolder}"]}
_COPILOT_INSTRUCTIONS = (".github/copilot-instructions.md",)
_COPILOT_HOOKS = HookTable(
    ".github/hooks/kenning.json",
    {"UserPromptSubmit": "", "PreToolUse": "Edit|Write", "Stop": ""},
    is_grouped=False,
)

CLIENTS = {
    "claude": Client(
        (".mcp.json",),
        ("mcpServers",),
        {"type": "stdio", **_STARTED_INSIDE, "alwaysLoad": True},  # Or its first request leaves before the tools come.
        ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
        HookTable(
            ".claude/settings.json",
            {"UserPromptSubmit": "", "PreToolUse": "Edit|MultiEdit|NotebookEdit|Write", "Stop": ""},
        ),
        signs=(".claude", "CLAUDE.md"),
        approval="approve the server when it asks",
    ),
    "codex": Client(
        (".codex/config.toml",),
        ("mcp_servers",),
        # Or its model must search for the tools, and on a busy machine it gives the server up for the whole session.
        {**_STARTED_INSIDE, "omit_tools_from": ["deferred"], "startup_timeout_sec": 120},
        ("AGENTS.md",),
        HookTable(
            ".codex/hooks.json",
            {"UserPromptSubmit": "", "PreToolUse": "apply_patch", "Stop": ""},
            extra={"commandWindows": f"{PROGRAM} hook"},  # There its shell may be `cmd`, to which `;` is no separator.
        ),
        signs=(".codex",),
        approval="trust the project",
        hook_approval="review and trust the hooks with /hooks, since it skips them until then",
    ),
    "copilot": Client(
        (".github/mcp.json", ".mcp.json"),
        ("mcpServers",),
        {"type": "stdio", **_STARTED_INSIDE},
        _COPILOT_INSTRUCTIONS,
        _COPILOT_HOOKS,
        signs=(".github/mcp.json", ".github/copilot", ".github/hooks", *_COPILOT_INSTRUCTIONS),
        approval="trust the folder",
    ),
    "cursor": Client(
        (".cursor/mcp.json",),
        ("mcpServers",),
        _TOLD_WHERE,
        ("AGENTS.md",),
        # Its hooks before a tool can only refuse it, as Gemini's can, so the notes come with the edit's result.
        HookTable(".cursor/hooks.json", {"beforeSubmitPrompt": "", "postToolUse": "Write", "stop": ""}, False),
        signs=(".cursor", ".cursorrules"),
        approval="enable the server when it asks",
    ),
    "gemini": Client(
        (".gemini/settings.json",),
        ("mcpServers",),
        _STARTED_INSIDE,
        ("GEMINI.md",),
        HookTable(".gemini/settings.json", {"BeforeAgent": "", "AfterTool": "replace|write_file", "AfterAgent": ""}),
        signs=(".gemini", "GEMINI.md"),
        approval="trust the folder",
    ),
    "opencode": Client(
        ("opencode.json", "opencode.jsonc"),
        ("mcp", "servers"),
        {"type": "local", "command": [PROGRAM, "mcp"]},
        ("AGENTS.md", "CLAUDE.md"),
        Plugin(".opencode/plugins/kenning.js", "opencode.js"),
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
    ),
    "vscode": Client(
        (".vscode/mcp.json",),
        ("servers",),
        _TOLD_WHERE,
        _COPILOT_INSTRUCTIONS,
        _COPILOT_HOOKS,
        signs=(".vscode", *_COPILOT_INSTRUCTIONS),
        approval="trust the server when it asks",
    ),
}
